"""The server as a browser meets it, one request at a time."""

import json
import re
import signal
import socket
import sys
from dataclasses import replace
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

import cardsearch
from cardsearch.api.sitting import Sitting
from cardsearch.api.table import brought as bring
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.request import Handed, PositionRequest
from cardsearch.formats.sources import taken
from cardsearch.results.page import Table, shown
from cardsearch.web.address import LONGEST_DEAL, query_of, sitting_in
from cardsearch.web.server import serve
from cardsearch.web.shelf import MOST_KEPT, Shelf

HANDS = "K742.A62.952.K63 T6.T875.KJ84.JT7 AQJ85.K4.A73.Q92 93.QJ93.QT6.A854"
PBN = f"""[Board "3"]\n[North "<b>Ann</b>"]\n[Dealer "S"]\n[Deal "N:{HANDS}"]\n[Declarer "S"]\n[Contract "4S"]
[Auction "S"]\n1S Pass 4S Pass Pass Pass\n[Play "W"]\nHQ H2 H5 HK\nS3 S2 S6 SA\n*\n\n"""


def opened(site, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=120)
    connection.request(
        "GET" if body is None else "POST", path, body, {k.replace("_", "-"): v for k, v in headers.items()}
    )
    return connection.getresponse()


def offers(request):
    return bring(request).offers


def brought(site, text=b"", **query):
    return json.load(opened(site, f"/bring?{urlencode(query)}", text))


def query_for(source):
    [offer] = offers(PositionRequest(source))
    return query_of(offer.sitting)


def last_news(site, address):
    return json.loads(opened(site, address, b"").read().decode().strip().splitlines()[-1])


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def links(html, path):
    return [unescape(each) for each in re.findall(f'(?:href|data-search)="({path}\\?[^"]*)"', html)]


@pytest.mark.parametrize(
    ("example", "options"),
    [
        ("spade-or-diamond", {}),
        ("defenders-switch", {"objective": "tricks"}),
        ("defenders-switch", {"shown": "S: 4 spades"}),
        (cardsearch.load(north="KJ965.A4.K53.AJT", south="AQT87.K6.A62.K92", auction="1S-6S", play="H2"), {}),
    ],
    ids=["ending", "objective", "shown", "line"],
)
def test_the_page_has_the_figures_of_analyze(site, example, options, monkeypatch):
    monkeypatch.undo()  # The server has the usual budget.
    news = last_news(site, f"/table/values?{query_for(example)}&{urlencode(options)}")
    result = cardsearch.analyze(example, **options)
    [table] = (each for each in result.preview().sections[0].blocks if isinstance(each, Table))
    assert news["cards"].keys() == set(result.actions.action)
    assert {average for average, _ in news["cards"].values()} == {shown(row[1]) for row in table.rows}
    page = text_of(news["html"]["news"])
    assert result.verdict in page
    assert all("".join(map(shown, row)) in page for row in table.rows)
    assert all(sentence in text_of(news["html"]["known"]) for sentence in result.evidence)


def test_a_record_keeps_its_auction_and_play_through_an_address(site):
    query = urlsplit(brought(site, PBN.encode("utf-16"), name="club.pbn")["address"]).query
    saved = opened(site, f"/table/scenario?{query}").read().decode()
    assert saved == cardsearch.position(PBN, after=1, all_hands=True).replace("the record", "club.pbn")


def test_a_position_is_saved_as_a_report(site):
    assert "A spade or a diamond?" in last_news(site, f"/table/report?{query_for('spade-or-diamond')}")["report"]


def test_names_in_a_record_stay_text(site):
    address = brought(site, (PBN + PBN.replace('"3"', '"4"')).encode(), name="<i>club.pbn")["address"]
    html = opened(site, address).read().decode()
    assert "&lt;b&gt;Ann" in html
    assert "<b>Ann" not in html
    assert "<i>" not in html


@pytest.mark.parametrize("text", ["{folder}/club.pbn", 'game = "{folder}/game.py:Game"', "spade-or-diamond"])
def test_text_that_names_a_file_opens_none(site, tmp_path, text):
    (tmp_path / "club.pbn").write_text(PBN)
    (tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert brought(site, text.format(folder=tmp_path.as_posix()).encode(), name="the pasted text").keys() == {"error"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"west": "QJT.84.J7532.86", "contract": "3NT"}, "west", "West has 12 cards"),
        ({"west": "QJZ.84.J7532.862", "contract": "3NT"}, "west", "'QJZ.84.J7532.862' is not a hand"),
        ({"west": "QJT.84.J7532.862"}, "contract", "Give the contract"),
        ({"west": "QJT.84.J7532.862", "auction": "1S 1H"}, "auction", "Call 2: West cannot"),
        ({"west": "QJT.84.J7532.862", "contract": "3NT", "play": "SA"}, "play", "West plays SA"),
        ({"west": "QJT.84.J7532.862", "contract": "3NT", "shown": "S: long"}, "shown", ""),
        ({"west": "QJT.84.J7532.862", "contract": "3NT", "shown": "E: 37 hcp"}, "shown", ""),
        ({}, "north", "Give at least one hand"),
    ],
)
def test_a_typed_mistake_is_named_at_its_field(site, typed, field, words):
    answer = brought(site, **typed)
    assert (answer["field"], answer["error"][: len(words)]) == (field, words)
    assert "--" not in answer["error"]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.test"}, {"Origin": "http://other.test"}, {"Origin": "null"}, {"Sec_Fetch_Site": "same-site"}],
)
def test_another_site_is_refused(site, headers):
    assert opened(site, "/").status == 200
    assert opened(site, "/", **headers).status == opened(site, "/bring", b"", **headers).status == 403


@pytest.mark.parametrize("change", ["deal=", "deal=%E2%99%A0", "play=SA+SA", "play=ZZ", "seat=Q"])
def test_a_damaged_address_gets_a_message(site, change):
    answer = opened(site, f"/table?{query_for('spade-or-diamond')}&{change}")
    assert (answer.status, "address" in answer.read().decode()) == (400, True)


def test_a_bookmark_from_a_release_still_opens(site):
    """The file is never changed."""
    address = Path(__file__).with_name("bookmark.txt").read_text().strip()
    page = text_of(opened(site, address).read().decode())
    assert "A spade or a diamond?" in page
    assert "North to play" in page
    assert sitting_in(dict(parse_qsl(urlsplit(address).query))).scenario().objective == "tricks"


def test_an_address_holds_a_deal_up_to_its_limit():
    longest = Sitting("#" * LONGEST_DEAL)
    assert sitting_in(dict([query_of(longest).split("=")])) == longest
    with pytest.raises(CardsearchError, match="too many for an address"):
        query_of(Sitting("#" * (LONGEST_DEAL + 1)))


def test_a_seat_sees_only_its_own_hand_and_dummy():
    [offer] = offers(PositionRequest(PBN))
    scene = Sitting(offer.sitting.deal, "HQ", "E").scene()
    assert [place.seat.name for place in scene.places if place.suits] == ["N", "E"]
    assert not scene.advised
    assert Sitting(offer.sitting.deal, "HQ HA").scene().steps["record"] == "HQ"


def test_a_seat_never_sees_a_hand_that_the_source_only_implies_or_that_is_not_yet_down():
    north, _, south, west = HANDS.split()
    [offer] = offers(PositionRequest(north=north, south=south, west=west, contract="4S"))
    assert Sitting(offer.sitting.deal, "HQ H2", "S").scene().choices_tell
    assert [place.seat.name for place in Sitting(offer.sitting.deal, "", "S").scene().places if place.suits] == ["S"]


def test_what_a_hand_has_shown_can_be_replaced():
    [offer] = offers(
        PositionRequest(Handed("a", 'contract = "3NT"\nshown = "E: 5+ hearts"\nhands.W = "QJT.84.J7532.862"'))
    )
    assert offer.sitting.shown == "E: 5+ hearts"
    assert len(replace(offer.sitting, shown="E: 0-2 hearts").scenario().shown) == 1


def test_a_bare_deal_is_given_a_contract(site):
    typed = dict(parse_qsl(urlsplit(brought(site, f"N:{HANDS}".encode(), name="a")["address"]).query))
    assert " ".join(typed[seat] for seat in ("north", "east", "south", "west")) == HANDS
    assert brought(site, **typed, contract="4S")["address"].startswith("/table?")


@pytest.mark.parametrize("example", ["spade-or-diamond", "finesse-first", "defenders-switch", PBN], ids="abcd")
def test_a_position_typed_again_is_the_same(example):
    [offer] = offers(PositionRequest(example))
    [again] = offers(PositionRequest(**offer.sitting.typed()))
    before, after = (each.sitting.scenario() for each in (offer, again))
    assert (after.hands, after.play, after.stakes, after.auction) == (
        (before.hands, before.play, before.stakes, before.auction)
    )


def test_a_record_that_the_server_no_longer_has_gets_a_message(site):
    answer = opened(site, "/boards?record=0")
    assert (answer.status, "Bring it again" in answer.read().decode()) == (400, True)


def test_stale_addresses_do_not_push_out_a_record_and_only_the_latest_are_kept():
    shelf = Shelf()
    for number in range(MOST_KEPT + 1):
        shelf.keep(number, str(number))
        assert (shelf.get(0), shelf.get(-1 - number)) == ("0", None)
    assert (shelf.get(1), len(shelf.values())) == (None, MOST_KEPT)


def test_a_caution_on_a_typed_hand_is_shown_at_the_form(site):
    answer = brought(site, north="K42.K96.KQ8.J754", south="A53.AQ32.A94.AK3", auction="1NT 3NT")
    assert answer["caution"]
    assert answer["address"].startswith("/table?")


def test_the_end_of_the_play_shows_the_score_and_the_hands_as_they_were():
    ending = 'contract = "4S"\nneed = 1\nleader = "S"\nunseen = "A2..."\n[hands]\nN = "3..."\nS = "K..."'
    scene = Sitting(ending, "SK SA S3 S2", "S").scene()
    assert scene.status == "The play is over: 4♠ by S -1, which scores -50 for North-South."
    assert [place.suits[0][1][0].name for place in scene.places] == ["S3", "S2", "SK", "SA"]


def test_whist_has_values_but_no_practice(site):
    whist = 'game = "whist"\ntrump = "S"\nneed = 1\nleader = "S"\nunseen = "KQJ.432.."\nhands.S = "A.A.."'
    query = query_for(Handed("a", whist))
    assert last_news(site, f"/table/values?{query}")["cards"].keys() == {"SA", "HA"}
    assert not links(opened(site, f"/table?{query}").read().decode(), "/practice")


def test_a_game_that_the_table_does_not_show_is_refused_by_name():
    with pytest.raises(CardsearchError, match="not bridge or whist"):
        taken("kuhn")


def test_a_port_in_use_gets_a_message():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(CardsearchError, match="cannot be used"):
        serve(None, other.getsockname()[1], print)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent Ctrl-C")
def test_ctrl_c_in_mid_search_stops_the_server_quietly(serving):
    with serving("trick-two") as (server, site):
        query = urlsplit(opened(site, "/").headers["location"]).query
        stream = opened(site, f"/table/values?{query}", b"")
        assert any(b"cards" in line for line in stream)
        server.send_signal(signal.SIGINT)
        assert (server.wait(30), server.stderr.read()) == (130, "")
