from fractions import Fraction

import pytest

from cardsearch import CardsearchError
from cardsearch.core.lottery import chances
from cardsearch.formats.decisions.decision_file import build_decision, load_decision

HEAD = 'game = "decision"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "given.toml").write_text(text, encoding="utf-8")
        return load_decision(tmp_path / "given.toml")

    return load


def test_the_game_may_be_named_in_any_case():
    assert build_decision({"Game": " Decision ", "lotteries": {"sure": 1}}).choices == {"sure": 1}


def test_nested_lotteries_multiply_out_and_their_parts_are_not_choices(load):
    decision = load(
        HEAD + '[lotteries]\nouter = [["1/3", "inner"], ["2/3", [["50%", 0], {chance = 0.5, prize = "$6"}]]]\n'
        "inner = [[0.1, 6], [0.9, 30], [0, 99]]"
    )
    assert list(decision.choices) == ["outer"]
    assert chances(decision.choices["outer"]) == {0: Fraction(1, 3), 6: Fraction(11, 30), 30: Fraction(3, 10)}


def test_every_sign_is_read_from_the_better_side():
    written = ["a < b <= $1,000", "a \N{SUCCEEDS} b = a", "b?a"]
    preferences = build_decision({"prizes": ["a", "b"], "preferences": written, "unit": "$"}).chooser.preferences
    assert list(map(str, preferences)) == ["b > a", "$1,000 >= b", "a > b", "b ~ a", "b ? a"]


def test_a_lottery_used_twice_at_each_level_is_multiplied_out_once():
    lotteries = {f"L{n}": [[0.5, f"L{n + 1}"], [0.5, f"L{n + 1}"]] for n in range(45)} | {"L45": 7}
    assert chances(build_decision({"lotteries": lotteries}).choices["L0"]) == {7: 1}


@pytest.mark.parametrize("order", [list, reversed])
def test_a_long_chain_of_lotteries_is_refused_in_either_order(order):
    chain = [*((f"L{n}", [[1, f"L{n + 1}"]]) for n in range(400)), ("L400", 1)]
    with pytest.raises(CardsearchError, match="nested over 50 deep"):
        build_decision({"lotteries": dict(order(chain))})


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append([1, endless])
    with pytest.raises(CardsearchError, match="nested over 50 deep"):
        build_decision({"lotteries": {"a": endless}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[lotteries]\nbet = [[0.8, 1], [0.1, 0]]", "lotteries.bet: the chances sum to 0.9, not 1"),
        ("[lotteries]\nbet = [[0.333, 1], [0.333, 2], [0.333, 3]]", 'sum to 0.999.*"1/3"'),
        ("[lotteries]\nbet = [[4000, 0.8], [0, 0.2]]", "4,000 is not a chance"),
        ("[lotteries]\nbet = [[-0.5, 1], [1.5, 0]]", "-0.5 is not a chance"),
        ("[lotteries]\nbet = [0.5, 1, 0.5, 2]", "branch 1 is not a chance and a prize"),
        ("[lotteries]\nbet = []", "no branches"),
        ("[lotteries]\nbet = [[1, inf]]", "not a finite number"),
        ('[lotteries]\na = [[1, "b"]]\nb = [[0.5, "a"], [0.5, 0]]', "a contains b contains a"),
        ('[lotteries]\na = "a"', "a contains a"),
        ('[lotteries]\nouter = [[1, "iner"]]\ninner = 3', "lotteries.outer: 'iner'.*Did you mean 'inner'"),
        ("[lotteries]\ns = {first = 2, grwth = 2, stop = 0.5}", "Did you mean 'growth'"),
        ("[lotteries]\ns = {first = 2, growth = 2}", "`stop` is missing"),
        ("[lotteries]\ns = {first = 2, growth = 2, stop = 0}", "stop is 0"),
        ("[lotteries]\na = 1\nwealth = 5", "Move it above"),
        ("[lotteries]\n100 = 1", "cannot name a lottery"),
        ("welth = 5\n[lotteries]\na = 1", "Did you mean 'wealth'"),
        ("bet = [[1, 5]]", r"below a line that says \[lotteries\]"),
        ('prizes = ["a"]\n[lotteries]\na = 1', "names two"),
        ('preferences = ["tea > coffee"]', "'tea' is not .* list it in `prizes`"),
        ('preferences = ["1 beats 2"]', "a sign between two things"),
        ('preferences = ["s > 3"]\n[lotteries]\ns = {first = 2, growth = 2, stop = 0.5}', "endlessly many"),
        ("", "nothing to decide"),
        ("[lotteries]\na = " + "[[1, " * 5000 + "1" + "]]" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_refused_with_its_name(load, text, message):
    with pytest.raises(CardsearchError, match=f"given.toml: .*{message}"):
        load(HEAD + text)


def test_a_misspelt_game_is_quoted(load):
    with pytest.raises(CardsearchError, match="game is 'decison'"):
        load('game = "decison"\n[lotteries]\na = 1')


@pytest.mark.parametrize("source", ["spade-or-diamond", "kuhn"])
def test_a_game_is_sent_to_analyze(source):
    with pytest.raises(CardsearchError, match=r"not a decision file.*cardsearch analyze"):
        load_decision(source)
