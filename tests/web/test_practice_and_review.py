"""Practice and review, as a browser meets them."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

import cardsearch
from cardsearch.api.sitting import Sitting
from cardsearch.formats.request import PositionRequest
from cardsearch.tricks.cards import Seat, card_name, card_symbol, cards_in
from cardsearch.web.address import query_of, sitting_in
from tests.web.test_server import PBN, brought, last_news, links, offers, opened, query_for, text_of

ENDING = 'trump = "NT"\nneed = 3\nleader = "S"\n[hands]\nN = "KT2.2.."\nE = "Q54.A.."\nS = "AJ3.3.."\nW = "876.K.."\n'

CRASHED = """[Board "3"]\n[South "Ann"]\n[Declarer "S"]\n[Contract "7NT"]
[Deal "N:A32.AKQ.AKQ.5432 J76.7654.7654.76 KQ4.J32.J32.AKQJ T985.T98.T98.T98"]\n[Play "W"]\nS5 SA S6 SK\n*\n\n"""
"""Declarer has thirteen top tricks, and plays two of them to the first."""
MATCH = CRASHED + CRASHED.replace('"3"', '"4"').replace("Ann", "Bea")


def sitting_at(address):
    return sitting_in(dict(parse_qsl(urlsplit(address).query)))


def begun(site, query):
    return opened(site, f"/practice?{query}").headers["location"]


def to_declarers_turn(site, game, heard):
    """The page once the server has nothing left to do. All that it sent is added to `heard`."""
    while True:
        heard.append(html := opened(site, game).read().decode())
        if not (steps := links(html, "/practice/step")):
            return html
        heard.append(opened(site, steps[0], b"").read().decode())


def cards_offered(html):
    return [each for each in links(html, "/practice") if "&card=" in each]


def test_no_hidden_card_is_sent_before_it_is_played(site):
    bare = Sitting(ENDING).as_declarer_knows(Sitting(ENDING).scene())
    game, heard, pages = begun(site, query_of(bare)), [], []
    while choices := cards_offered(to_declarers_turn(site, game, heard)):
        assert opened(site, game.replace("/practice", "/practice/hands")).status == 400
        pages, heard = [*pages, *heard], [opened(site, choices[0], b"").read().decode()]
    scene = sitting_at(opened(site, links(heard[-1], "/practice/hands")[0]).headers["location"]).scene()
    hands, cards = scene.scenario.hands, scene.record.cards
    for page in pages:
        count = len(re.findall(r"[♠♥♦♣]", text_of(page.partition("The tricks")[2])))
        assert {sitting_at(each) for each in links(page, "/[a-z/]+") if "deal=" in each} <= {sitting_at(game)}
        for card in set(cards_in(hands[Seat.E] | hands[Seat.W])) - set(cards[:count]):
            assert card_symbol(card) not in text_of(page)
            assert f'"{card_name(card)}"' not in page
    assert len(pages) > 5


def test_the_address_of_a_practice_has_neither_the_defenders_hands_nor_the_later_play(site):
    [address] = links(opened(site, f"/table?{query_for(PBN)}&play=").read().decode(), "/practice")
    scene = sitting_at(address).scene()
    assert [seat.name for seat in Seat if scene.scenario.hands[seat]] == ["N", "S"]
    assert list(map(card_name, scene.record.cards)) == ["HQ"]


def test_two_games_do_not_disturb_each_other_and_a_stale_card_is_not_played(site):
    one, other = (begun(site, query_for("spade-or-diamond")) for _ in range(2))
    first, *_, last = cards_offered(to_declarers_turn(site, one, []))
    before = to_declarers_turn(site, other, [])
    assert "West to play" in opened(site, first, b"").read().decode()
    assert "That card was not played" not in opened(site, first, b"").read().decode()
    assert "That card was not played" in opened(site, last, b"").read().decode()
    assert opened(site, other).read().decode() == before
    assert "You gave up." in opened(site, other, b"").read().decode() + to_declarers_turn(site, other, [])


@pytest.mark.parametrize("example", ["opening-lead", "defenders-switch"])
def test_a_hand_cannot_be_practised_without_declarers_cards(site, example):
    assert not links(opened(site, f"/table?{query_for(example)}").read().decode(), "/practice")
    assert "cannot be practised" in opened(site, begun(site, query_for(example))).read().decode()


def test_a_players_errors_are_those_of_review_and_each_leads_to_its_position(site):
    key = urlsplit(brought(site, MATCH.encode(), name="club.pbn")["address"]).query
    html = last_news(site, f"/review/errors?{key}&player=Bea")["html"]["news"]
    worst = cardsearch.review(MATCH, player="Bea").worst
    scenes = [sitting_at(each).scene() for each in links(html, "/table")]
    assert [(each.scenario.title, len(each.scenario.play.cards)) for each in scenes] == [
        (f"Board {row.board}", row.after) for row in worst.itertuples()
    ]
    assert "Bea made 1 " in html
    assert "Did you mean" in last_news(site, f"/review/errors?{key}&player=Beb")["error"]


def test_the_hand_at_the_table_is_reviewed_with_what_was_shown(site):
    [offer] = offers(PositionRequest(CRASHED))
    table = opened(site, f"/table?{query_of(offer.sitting)}&shown=E:+3%2B+hearts").read().decode()
    [search] = links(opened(site, links(table, "/review")[0] + "&seat=S").read().decode(), "/review/errors")
    [position] = links(last_news(site, search)["html"]["news"], "/table")
    assert (sitting_at(position).play, sitting_at(position).shown) == ("S5 SA S6", "E: 3+ hearts")
