"""Records as programs and people really write them: each is read rightly, or says where it is in doubt."""

from pathlib import Path
from urllib.parse import quote

import pytest

import cardsearch
from cardsearch import CardsearchError, CardsearchWarning

CASES = Path(__file__).parents[2] / "cases"
VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
DEAL = "N:KQ74.A83.J62.K95 T92.QJT5.A94.872 AJ86.K72.KQ3.A64 53.964.T875.QJT3"
ENDING = '[Deal "N:.A.AJ9. Q..Q76. KJ.K.T. A.Q.K8."][Contract "S"][Declarer "S"][Play "S"]\n'
MD = "md|1SAJ86HK72DKQ3CA64,S53H964DT875CQJT3,SKQ74HA83DJ62CK95,|"
FOUR_SPADES = "mb|1S|mb|p|mb|4S|mb|p|mb|p|mb|p|"
RBN = "H W:53.964.T875.QJT3:KQ74.A83.J62.K95:T92.QJT5.A94.872:\n"


def case(name):
    return (CASES / name).read_text(encoding="utf-8")


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "record").write_text(text, encoding="utf-8")
        return cardsearch.boards(tmp_path / "record").to_dict()["boards"]

    return read


def pbn(tags):
    return f'[Deal "{DEAL}"]\n{tags}\n'


BY_SOUTH = {"contract": "4S", "declarer": "S"}
BOARD_11 = {"board": "11", "deal": DEAL, "dealer": "S", "vulnerable": "none", **BY_SOUTH}
READ = [
    (case("undo-bid.lin"), BY_SOUTH),
    (case("undo-play.lin"), {"play": "CQ C5 C2 CA HK H4 H3 H5"}),
    (f"{MD}{FOUR_SPADES}pc|CQC5C2|up|2|pc|CK|", {"play": "CQ CK"}),
    (f"{MD}{FOUR_SPADES}pc|CQ|pc|C5|mc|9|up|1|", {"play": "CQ", "result": None}),
    (case("suit-only-card.lin"), {"play": "CQ C5 C2 CA"}),
    (f"{MD}{FOUR_SPADES}pc|cqccca|pc|c|", {"play": "CQ C5 C2 CA C4"}),
    (quote(case("undo-bid.lin")), BY_SOUTH),
    (case("undo-bid.lin").replace(",", "%2C"), {"deal": DEAL}),
    (case("unfinished.pbn"), {"result": None, "play": "SK H3 S4 S3"}),
    (ENDING + '[Result "EW 1"]', {"result": 3}),
    (ENDING + '[Result "EW 1 NS 3"]', {"result": 3}),
    (pbn('[Contract "4S"][Declarer "S"][Result "-1"]'), {"result": 9}),
    (case("redoubled-r.pbn").replace("\n", "\n\n"), {"board": "1", "contract": "3NTXX", "result": 10}),
    (case("redoubled-r.pbn"), {"contract": "3NTXX", "declarer": "S"}),
    (case("extra-dot.pbn"), {"deal": "N:KQ743.A83.J6542. T92.QJT5.A9.8752 AJ86.K72.KQ3.A64 5.964.T87.KQJT93"}),
    (case("link-no-dealer.txt"), {"dealer": "N", **BY_SOUTH, "play": "CQ"}),
    (case("link-no-dealer.txt").strip() + "#top", {"play": "CQ"}),
    (f"See [this]({case('link-no-dealer.txt').strip()}).", {"play": "CQ"}),
    (f"{VIEWER}lin={quote(MD + FOUR_SPADES)}#top", BY_SOUTH),
    (case("bridgewebs-link.txt"), {**BOARD_11, "play": "CQ"}),
    (case("bridgewebs-link.txt").replace("=AJ86", "=9862").replace("=T92", "=AJT"), BY_SOUTH),
    (f"{MD}{FOUR_SPADES}nt|see ?lin=md%7C1%7Cmc%7C13%7C|pc|CQ|", {"play": "CQ", "result": None}),
    (f"{case('bridgewebs-link.txt')}\n\n{DEAL}", BOARD_11),
    (case("myhands.html"), {**BOARD_11, "play": "CQ C5 C2 CA"}),
    (f"<p>Try <a href='{case('bridgewebs-link.txt').strip().replace('&', '&amp;')}'>this</a> <a href='/'>", BOARD_11),
    (case("other-format.rbn"), {**BOARD_11, "contract": "3NT", "result": 10}),
    (f"T A title\n\n{case('other-format.rbn').lower()}".replace("\n", "\n\n"), {"board": "11", "contract": "3NT"}),
    (RBN + "A SB:1S!PP1N^1:XRPP:P\n1 a note\n{R 3\nremark}", {"contract": "1NTXX", "declarer": "E", "result": None}),
    (RBN + "C 4S:S\nP CQ52A:SA342:S6-\nR 10+420", {"play": "CQ C5 C2 CA SA S3 S4 S2 S6", "result": 10}),
    (DEAL, {"board": "1", "deal": DEAL}),
    (f'\n7. "{DEAL.lower()}"\n', {"board": "7", "deal": DEAL}),
]


@pytest.mark.parametrize(("text", "facts"), READ, ids=range(len(READ)))
def test_a_record_means_what_its_writer_meant(read, text, facts):
    [board] = read(text)
    board["play"] = board["play"] and " ".join(board["play"])
    assert {name: board[name] for name in facts} == facts
    assert board["problem"] is None or "no contract" in board["problem"]


DOUBTS = [
    (case("tags-against-auction.pbn"), "tags and the auction differ: 4S by East against 4S by South"),
    (pbn('[Contract "4SX"][Declarer "S"][Auction "S"] 4S AP'), "4SX by South against 4S by South"),
    (pbn('[Contract "4S"][Declarer "S"][Auction "S"] AP'), "against a passed-out board"),
    (pbn('[Dealer "N"][Auction "S"] 4S AP'), "South calls first"),
    (pbn('[Contract "1S"][Declarer "S"][Auction "S"] 1S Pass +'), "only the contract so far"),
    (pbn('[Auction "S"] 3NT AP 4S AP'), "after the end of the auction"),
    (pbn('[Auction "S"] 4S 2H AP'), "West cannot call 2H after 4S"),
    (pbn('[Contract "4S"][Declarer "S"][Auction "S"] 4Z AP'), "The auction is left out"),
    (pbn('[Contract "4S"][Declarer "S"][Play "E"] C2 CA CQ C5'), "Check the Declarer tag"),
    (pbn('[Contract "4S"][Declarer "S"][Play "W"] - C5 - -'), "North plays with no lead recorded"),
    (pbn('[Contract "4S"][Declarer "S"][Result "NS 9 EW 5"]'), "do not add up"),
    (case("lead-out-of-turn.pbn"), "East leads out of turn"),
    (f"{MD}mb|4S|mb|p|mb|d|mb|ppp|", "North cannot call X after 4S"),
    (f"{MD}{FOUR_SPADES}pc|CQ|up|2|", "cannot be taken back"),
    (f"rs|3NN=,|qx|o1|{MD}{FOUR_SPADES}", "3NT by North against 4S by South"),
    (f"rs|4SS=,|qx|o1|{MD}{FOUR_SPADES}mc|9|", "10 tricks, which differs from the claim of 9"),
    (RBN + "A SZ:1NP3NA\nC 4S:S", "4S by South against 3NT by South"),
    (RBN + "C 4S:S\nP CQ52:SA", "has 3 cards"),
]


@pytest.mark.parametrize(("text", "doubt"), DOUBTS, ids=[doubt for _, doubt in DOUBTS])
def test_parts_that_differ_are_reported_and_the_board_can_still_be_played(read, text, doubt):
    [board] = read(text)
    assert doubt in board["problem"]
    assert board["playable"]


def test_a_board_in_doubt_is_played_by_its_tags_with_a_warning():
    with pytest.warns(CardsearchWarning, match="tags and the auction differ"):
        assert cardsearch.load(CASES / "tags-against-auction.pbn").stakes.declarer.name == "E"


@pytest.mark.parametrize("comment", ["{ sad :-{ }", "{ sad :-{ } so", "{ a { b { c }"])
def test_a_stray_brace_swallows_no_board(read, comment):
    assert [each["board"] for each in read(case("brace-in-comment.pbn").replace("{ sad :-{ }", comment))] == list("123")


def test_a_second_table_needs_neither_deal_nor_number(read):
    first, second = read(case("second-table.pbn"))
    assert (second["board"], second["deal"], second["contract"]) == ("11.2", first["deal"], "3NT")
    assert len(second["play"]) == 4
    first, second = read(f"N a+b:c+d:O\nB 3\n{RBN}C 4S:S\n\nN e+f:g+h:C\nC 3N:N")
    assert (second["board"], second["deal"], second["declarer"]) == ("3.2", DEAL, "N")
    first, second, third = read(f"B 1\n{RBN}A SB:3NA\nR 9\n\nC 4S:N\n\nB 2\nC 4S:N")
    assert [(each["contract"], each["vulnerable"]) for each in (first, second)] == [("3NT", "all"), ("4S", "all")]
    assert third["deal"] is None
    run_on = (
        f'[Board "1"][Deal "{DEAL}"][Contract "3N"]\n[Board "1"][Room "Closed"][Contract "4S"]\n[Board "2"]{pbn("")}'
    )
    assert [(each["board"], each["contract"]) for each in read(run_on)] == [("1", "3NT"), ("1.2", "4S"), ("2", None)]


def test_lines_between_bare_deals_are_named(read):
    with pytest.warns(CardsearchWarning, match="not line 1, 3"):
        assert len(read(f"Tuesday\n{DEAL}\n4S by South\n{DEAL}")) == 2


def test_an_unfinished_play_has_no_result_in_a_review():
    assert "Down" not in repr(cardsearch.review(CASES / "unfinished.pbn", seat="W", deals=2, belief=False).page())


def test_a_link_may_give_an_ending_its_trumps_and_leader():
    play = cardsearch.load(f"{VIEWER}n=hadaj9&e=saqd87&s=skjhkdt&w=hqdkq6&a=-ss").play
    assert (play.trump.name, play.mover.name) == ("S", "S")


@pytest.mark.parametrize("said", ["5+!S;12+HCP", "5+!S%3B12+HCP", "5%2B+%21S%3B+12%2B+HCP", "5+%20!S;%2012+%20HCP"])
def test_a_plus_in_a_typed_explanation_means_or_more(said):
    link = f"{VIEWER}w=sk83hqj72dt94ca65&d=s&a=1s({said})p4sppp"
    assert "5+ spades, 12+ HCP" in " ".join(cardsearch.odds(link, explanations=True).to_dict()["evidence"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.dup", b"0" * 78 + b"YN1  0 36 ", "DUP"),
        ("deals", b"0" * 78 + b" " * 32, "BRI"),
        ("a.bri", b"0" * 78 + b" " * 32 + b"\0" * 18, "BRI"),
        ("deals.txt", b"[Document]\nHeadline=\nFrom board=1\n", "DLM"),
        ("game", b'NFG 1 R "" { "1" "2" } { 1 1 }\n1 -1', "NFG"),
        ("a.xlsx", b"PK\3\4\0\0", "spreadsheet"),
        ("notes.txt", b"South played well", "in no format"),
    ],
)
def test_a_format_that_is_not_read_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CardsearchError, match=cause):
        cardsearch.boards(tmp_path / name)


def test_solve_takes_a_contract_or_hands_as_options():
    on_board = cardsearch.solve(CASES / "solve-contract.pbn", contract="4S", declarer="S", play="CQ", time=60)
    hands = dict(zip(("north", "east", "south", "west"), DEAL[2:].split(), strict=True))
    assert on_board.to_dict() == cardsearch.solve(**hands, contract="4S", play="CQ").to_dict()
    assert on_board.to_dict()["boards"][0]["player"] == "N"
    with pytest.warns(CardsearchWarning, match="no use for --contract"):
        cardsearch.solve(**hands, contract="4S", table=True)


@pytest.mark.parametrize("command", [cardsearch.review, cardsearch.solve])
def test_a_time_limit_ends_the_reading_of_a_long_file(tmp_path, command):
    (tmp_path / "long.lin").write_text(f"{MD}{FOUR_SPADES}pc|CQ|\n" * 5000)
    result = command(tmp_path / "long.lin", time=0.01)
    assert result.cut_short
    assert "rest of the file was not read" in result.notes[-1]
    assert len(" ".join(result.notes)) < 500
