from urllib.parse import quote, quote_plus

import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.notation import parse_cards
from cardsearch.formats.sources import load_boards
from cardsearch.tricks.cards import Seat

SOUTH, WEST, NORTH, EAST = "SAQJ85HK4DA73CQ92", "ST6HQJT8DQT84CA75", "SK742HA62D952CK63", "S93H9753DKJ6CJT84"
DEAL = f"md|1{SOUTH},{WEST},{NORTH},|"
AUCTION = "mb|1S|mb|p|mb|3S|mb|p|mb|4S|mb|d|mb|p|mb|p|mb|p|"
PLAY = "pc|HQ|pc|H2|pc|H5|pc|HK|pg||pc|S5|pc|ST|pc|SK|pc|S3|pg||pc|C3|pc|C4|"
BOARD = f"pn|a,b,c,d|st||{DEAL}rh||ah|Board 3|sv|b|{AUCTION}pg||{PLAY}mc|9|"
PBN = """[Board "3"][Dealer "S"][Vulnerable "All"][Declarer "S"][Contract "4SX"][Result "9"]
[Deal "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75"]
[Play "W"] HQ H2 H5 HK  ST SK S3 S5  - C3 C4 -"""
VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
HANDS = f"s={SOUTH}&w={WEST}&n={NORTH}"
LINK = f"{VIEWER}{HANDS}&d=s&v=b&b=3&a=1sp3sp4sdppp&p=HQH2H5HKS5STSKS3C3C4&c=9"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", board=None):
        (tmp_path / "DEAL").write_bytes(text.encode(encoding))
        return load_boards(tmp_path / "DEAL", board)

    return read


def facts(boards):
    names = ("label", "hands", "dealer", "vulnerable", "contract", "declarer", "result", "play", "problem")
    return [[getattr(board, name) for name in names] for board in boards]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (BOARD, BOARD.upper()),
        (BOARD, BOARD.lower()),
        (BOARD, "\r\n".join(BOARD[start : start + 7] for start in range(0, len(BOARD), 7))),
        (BOARD, f"Tuesday's deal\n\n{BOARD}"),
        ("|", " |\t"),
        (f"{NORTH},", NORTH),
        (f"{NORTH},", f"{NORTH},{EAST}"),
        (f"{NORTH},", f"SHDC,{EAST}"),
        (SOUTH, "S58JQAH4KD37AC29Q"),
        ("T", "10"),
        ("mb|3S|", "mb|3S!|an|Limit raise|"),
        ("mb|d|", "mb|X|nt|someone: bold | very|"),
        (AUCTION, "mb|1Sp3Sp4Sdppp|"),
        (AUCTION, "mb|-4SXS|"),
        ("mb|p|mb|p|mb|p|", ""),
        ("pg||", "pg|"),
        ("|pc|C3", "\npc|C3"),
        ("mc|9|", "mc|10|mc|9"),
        ("ah|Board 3|", "ah|Board 03|"),
    ],
)
def test_a_lin_board_is_the_pbn_board_in_any_spelling(read, old, new):
    assert old in BOARD
    assert facts(read(BOARD.replace(old, new))) == facts(read(PBN))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_a_lin_board_is_the_same_however_it_was_saved(read, encoding):
    assert facts(read(BOARD.replace("a,b", "Zoë,b"), encoding)) == facts(read(PBN))


@pytest.mark.parametrize(
    "link",
    [
        LINK,
        LINK.upper(),
        LINK.replace("T", "10"),
        LINK.replace("&", "&amp;"),
        LINK.replace("https://", ""),
        LINK.replace("&d=", f"&e={EAST}&nn=Ann&d="),
        LINK.replace("3sp", "3s!(a%20raise)p{and%20now?}").replace("HKS5", "HK{Trumps%20next}S5"),
        LINK.replace("1sp3sp4sdppp", "-4ssx"),
        f'<iframe height="350px" src="{LINK.removeprefix("https:")}" width="200px"/>',
        f"{VIEWER}lin={BOARD}",
        f"{VIEWER}lin={BOARD.replace('a,b', 'Ann & Bob,#2')}",
        f"{VIEWER}bbo=y&lin={quote(BOARD)}&sn=Me",
        f"{VIEWER}lin={quote_plus(BOARD)}",
        f"{VIEWER}lin={quote(quote(BOARD))}",
        BOARD,
    ],
)
def test_a_link_is_the_pbn_board_in_either_form(read, link):
    assert facts(load_boards(link)) == facts(read(link)) == facts(read(PBN))


def test_a_file_may_hold_several_links_or_be_a_shortcut(read):
    assert [board.label for board in read(f"Look at <{LINK}>\n{VIEWER}lin={BOARD}")] == ["3", "3.2"]
    assert facts(read(f"[InternetShortcut]\r\nURL={LINK}\r\n")) == facts(read(PBN))


@pytest.mark.parametrize("encode", [quote, quote_plus, str])
def test_the_plus_of_an_explanation_survives_a_link(encode):
    (board,) = load_boards(f"{VIEWER}lin={encode(BOARD.replace('mb|3S|', 'mb|3S|an|4+ !S|'))}")
    assert board.explanations == ((Seat.N, "3S", "4+ !S"),)


def test_a_link_with_one_hand_is_a_lead_problem():
    (board,) = load_boards(f"{VIEWER}w={WEST}&d=s&a=1np3nppp")
    assert board.scenario().view().layout.hidden == (Seat.N, Seat.E, Seat.S)


@pytest.mark.parametrize("link", ["https://example.invalid/abc", f"{VIEWER}myhand=M-1-2"])
def test_a_link_that_holds_no_deal_is_not_fetched(link):
    with pytest.raises(CardsearchError, match="never fetched"):
        load_boards(link)


@pytest.mark.parametrize(("digit", "dealer"), list(zip("1234", "SWNE", strict=True)))
def test_the_dealer_calls_first(read, digit, dealer):
    (board,) = read(DEAL.replace("md|1", f"md|{digit}") + "mb|1N|mb|d|mb|r|mb|p|mb|p|mb|p|")
    assert (board.dealer.name, board.declarer.name, str(board.contract)) == (dealer, dealer, "1NTXX")


@pytest.mark.parametrize(("code", "sides"), [("o", set()), ("0", set()), ("n", {0}), ("E", {1}), ("b", {0, 1})])
def test_each_letter_names_the_vulnerable_sides(read, code, sides):
    assert read(f"{DEAL}sv|{code}|")[0].vulnerable == sides


def test_a_board_may_be_passed_out_or_never_bid(read):
    passed, unbid, unfinished = read(f"{DEAL}{'mb|p|' * 4}\n{DEAL}\n{DEAL}mb|1S|mb|p|")
    assert "passed out" in passed.obstacle
    assert all("no contract" in board.obstacle for board in (unbid, unfinished))


def test_a_label_before_the_deal_belongs_to_that_deal(read):
    boards = read(f"ah|Board 7|sv|n|{DEAL}{AUCTION}ah|Board 9|sv|e|{DEAL}")
    assert [(board.label, board.vulnerable) for board in boards] == [("7", {0}), ("9", {1})]


def test_a_match_has_two_rooms_and_a_list_of_results(read):
    match = (
        "vg|Final,Second half,I,12,13,Us,40,Them,41|\nrs|4SSx-1,3NN+1,PASS,4SS=|\n"
        f"qx|o12|{DEAL}{AUCTION}nt|chat|{PLAY}\nqx|c12|{DEAL}\nqx|o13|{DEAL}\nqx|c13|pg||"
    )
    first, second, passed, unplayed = read(match)
    assert [(str(board.contract), board.result) for board in (first, second)] == [("4SX", 9), ("3NT", 10)]
    assert passed.passed_out
    assert "no deal" in unplayed.obstacle
    assert [read(match, board=name) for name in (12, "o12", "12.2", "C12")] == [[first], [first], [second], [second]]


def test_anyone_may_lead_in_an_ending(read):
    (board,) = read("md|1SKJHKDTC,SAQHQDKC,SHADAJ9C,SHDQ876C|mb|-4SS|pc|DT|pc|DK|")
    assert (board.play.first_leader, list(board.play.cards)) == (Seat.S, parse_cards("DT DK"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("SK742", "SA742", "md: SA is given twice"),
        ("SK742", "SK74", "md: North has 12 cards"),
        ("md|1", "md|5", "md: .* is not a deal"),
        ("md|1", "md|", "mb: there is an auction but no dealer"),
        ("sv|b", "sv|q", "sv: 'q' does not say who"),
        ("mb|3S", "mb|3Z", "mb: '3Z' is not a call"),
        ("pc|ST", "pc|D4", "pc: West plays D4 to trick 2, but that is a revoke"),
        ("pc|ST", "pc|S1", "pc: 'S1' is not a card"),
        ("mc|9", "mc|1", "mc: declarer cannot take 1"),
        ("mc|9", "mc|all", "mc: 'all' is not a claim"),
    ],
)
def test_one_bad_board_does_not_hide_the_others(read, old, new, cause):
    before, bad, after = read("\n".join([BOARD, BOARD.replace(old, new), BOARD]))
    with pytest.raises(CardsearchError, match=rf"board 3\.2: line 2, {cause}"):
        bad.scenario(11)
    assert (before.problem, after.problem, after.play) == (None, None, before.play)


def test_every_recorded_play_in_real_files_replays_legally(corpus):
    for path in sorted((corpus / "lin").iterdir()):
        boards, text = load_boards(path), path.read_text(encoding="utf-8")
        assert [board.problem for board in boards] == [None] * text.count("md|")
        played = [board for board in boards if board.play]
        assert sum(len(board.play.cards) for board in played) == text.count("pc|")
        assert all(board.scenario(len(board.play.cards) - 1).view().legal for board in played)
        assert all(board.result is not None for board in played)
