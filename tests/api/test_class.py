"""Boards for a class, quizzes, and the odds of one suit."""

import re
from math import comb

import pytest

import cardsearch
from cardsearch import CardsearchError

VULNERABLE = "none ns ew all ns ew all none ew all none ns all none ns ew".split()  # noqa: SIM905


def read_back(text, tmp_path):
    (path := tmp_path / "boards.txt").write_text(text)
    return cardsearch.boards(path).boards


@pytest.mark.parametrize("form", ["to_pbn", "to_lin"])
def test_a_set_of_boards_has_the_usual_dealers_and_vulnerability(form, tmp_path):
    dealt = cardsearch.deal(boards="17-32", where="hcp(south) >= 15")
    boards = read_back(getattr(dealt, form)(), tmp_path)
    assert boards.board.tolist() == list(map(str, range(17, 33)))
    assert ("".join(boards.dealer), boards.vulnerable.tolist()) == ("NESW" * 4, VULNERABLE)
    plain = cardsearch.deal(deals=16, where="hcp(south) >= 15").per_deal
    assert boards.deal.tolist() == [f"N:{row.N} {row.E} {row.S} {row.W}" for row in plain.itertuples()]


@pytest.mark.parametrize("form", ["to_pbn", "to_lin"])
def test_the_hands_of_an_auction_turn_with_the_dealer(form, tmp_path):
    dealt = cardsearch.deal(boards=4, auction="1NT-3NT", south="AJ5.K43.AQ7.J642")
    boards = read_back(getattr(dealt, form)(), tmp_path)
    assert ("".join(boards.declarer), set(boards.contract)) == ("NESW", {"3NT"})
    assert [deal[2:].split()[seat] for seat, deal in enumerate(boards.deal)] == ["AJ5.K43.AQ7.J642"] * 4


@pytest.mark.parametrize("boards", [0, "5-3", "x", 10_001])
def test_a_bad_set_is_refused(boards):
    with pytest.raises(CardsearchError, match="boards is"):
        cardsearch.deal(boards=boards)


def test_a_printed_set_has_a_diagram_a_board_and_its_evidence_in_words(tmp_path):
    [page, _] = cardsearch.write_report(cardsearch.deal(boards=3, where="15 <= hcp(south) <= 17"), tmp_path / "a.html")
    html = page.read_text(encoding="utf-8")
    assert html.count('class="diagram"') == 3
    assert "South deals, East-West vulnerable." in html
    assert "South has 15\u201317 points" in html


def played():
    hands = {"N": "AQ...", "S": "32...", "W": "4.2..", "E": "K.3.."}
    return cardsearch.scenario(trump="NT", need=2, leader="S", hands=hands, play="S2 S4 SQ")


@pytest.mark.parametrize(
    ("make", "answer"),
    [
        (lambda: cardsearch.analyze("spade-or-diamond", jobs=1), "57%"),
        (lambda: cardsearch.suit("AJ32", "K954", target=3), "Cash the ace"),
        (lambda: cardsearch.review(played(), jobs=1), "was better"),
        (lambda: [cardsearch.suit("AQ", "32"), cardsearch.suit("AQ", "43")], "to the queen"),
    ],
)
def test_a_quiz_asks_first_and_hides_the_answer(make, answer, tmp_path):
    html = cardsearch.write_report(make(), tmp_path / "quiz.html", quiz=True, jobs=1)[0].read_text(encoding="utf-8")
    shown = re.sub("<style>.*?</style>|<details>.*?</details>", "", html, flags=re.DOTALL)
    assert 'class="diagram"' in shown
    assert "?" in shown
    assert answer in html
    assert answer not in shown


def test_a_doubleton_queen_is_counted_exactly():
    odds = cardsearch.odds(north="AJ32", south="K954", vacant=(11, 6))
    chances = odds.holdings.set_index(["seat", "honour", "length"]).chance
    assert chances["W", "Q", 2] == pytest.approx(4 * comb(12, 9) / comb(17, 11))
    assert [table.chance.sum() for table in (odds.splits, odds.layouts)] == pytest.approx([1, 1])


def test_one_suit_of_a_position_agrees_with_the_odds_of_the_whole():
    whole, diamonds = (cardsearch.odds("spade-or-diamond", suit=suit) for suit in (None, "diamonds"))
    splits = whole.splits.query("suit == 'D'").set_index("split").chance
    assert diamonds.splits.set_index("split").chance.to_dict() == pytest.approx(splits.to_dict())
    king = diamonds.holdings.query("seat == 'W' and honour == 'K'").chance.sum()
    assert king == pytest.approx(whole.cards.set_index(["seat", "card"]).chance["W", "DK"])


def test_of_cards_that_all_make_the_contract_the_best_at_pairs_is_named():
    ending = cardsearch.scenario(
        trump="NT",
        contract="3NT",
        need=1,
        leader="S",
        hands={"N": "AK3...", "S": "Q42..."},
        unseen="JT9765...",
        play="S2 S5",
    )
    verdict = cardsearch.analyze(ending, all_objectives=True, jobs=1).verdict
    assert verdict.endswith("At teams and at pairs, ♠A or ♠K is best, double dummy.")


def test_a_lead_by_every_objective_has_the_figures_of_each_alone():
    options = {"deals": 6, "belief": False, "jobs": 1}
    table = cardsearch.analyze("opening-lead", all_objectives=True, **options).actions
    for objective in ("contract", "tricks", "imps", "matchpoints"):
        alone = cardsearch.analyze("opening-lead", objective=objective, **options).actions
        assert table[objective].tolist() == pytest.approx(alone.clairvoyant.tolist())
