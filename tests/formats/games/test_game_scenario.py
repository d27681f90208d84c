from pathlib import Path

import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.formats.sources import example_text, load_boards, load_game

NIM = """
from dataclasses import dataclass
from pathlib import Path

Path(__file__).with_suffix(".ran").touch()

@dataclass
class Nim:
    heap: int = 4
    players = 2
    def start(self): return self.heap, 0
    def mover(self, state): return state[1]
    def actions(self, state): return [take for take in (1, 2) if take <= state[0]]
    def result(self, state, take): return state[0] - take, 1 - state[1]
    def is_over(self, state): return not state[0]
    def utilities(self, state): return (1, -1) if state[1] else (-1, 1)
    def greedy(self, state): return self.actions(state)[::-1]

def heap(state): return state[0]
"""


@pytest.fixture
def load(tmp_path):
    def load(text, code=NIM, allow_code=True):
        (tmp_path / "nim.py").write_text(code)
        (tmp_path / "given.toml").write_text(text)
        return load_game(tmp_path / "given.toml", allow_code)

    return load


def test_a_python_game_takes_options_a_history_and_functions_from_beside_its_scenario(load):
    scenario = load('game = "nim.py:Nim"\nhistory = [2]\nevaluation = "heap"\nordering = "greedy"\n[options]\nheap = 7')
    assert scenario.state == (5, 1)
    assert scenario.evaluation(scenario.state) == (5, -5)
    assert scenario.ordering(scenario.state) == (2, 1)


def test_python_runs_only_when_it_is_allowed(load, tmp_path):
    for attempt in (lambda: load('game = "nim.py:Nim"', allow_code=False), lambda: load_game(f"{tmp_path}/nim.py:Nim")):
        with pytest.raises(CardsearchError, match="--allow-code"):
            attempt()
    assert not (tmp_path / "nim.ran").exists()
    assert load_game(f"{tmp_path}/nim.py:Nim", allow_code=True).state == (4, 0)
    assert (tmp_path / "nim.ran").exists()


def test_a_file_cannot_pass_for_a_bundled_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nim.py").write_text(NIM)
    Path("kuhn-call").write_text('game = "nim.py:Nim"')
    with pytest.raises(CardsearchError, match="--allow-code"):
        load_game("kuhn-call")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("state[0] - take", "state[9]", r"nim\.py, line 14: Nim\.result\(\) raised IndexError"),
        ("class Nim:", "class Nim", r"nim\.py, line 8: expected ':'"),
        ("from pathlib import Path", "import nowhere", r"nim\.py, line 3: loading the file raised ModuleNotFound"),
        ("from pathlib import Path", "raise SystemExit", "raised SystemExit"),
        ("class Nim:", "class Nims:", "Did you mean 'Nims'"),
        ("heap: int = 4", "heap: int", "needs the option 'heap'"),
    ],
)
def test_a_fault_in_the_python_is_one_message(load, old, new, cause):
    with pytest.raises(CardsearchError, match=cause):
        load('game = "nim.py:Nim"\nhistory = [1]', NIM.replace(old, new))


def test_in_nested_lists_the_players_take_turns_and_chance_takes_nobody_s(load):
    tree = load('tree = [{ chances = [0.9, "1/10"], moves = [[2, 4], 7] }, { mover = "max", on = "1/2" }]').game
    assert [node.mover for node in tree.nodes if node.actions] == [0, CHANCE, 1, 0]
    assert [node.utilities for node in tree.nodes if not node.actions] == [(2, -2), (4, -4), (7, -7), (0.5, -0.5)]
    assert (tree.actions(0), tree.probabilities(1)) == (("a", "b"), (0.9, 0.1))


def test_a_leaf_may_pay_each_player_their_own(load):
    assert load("players = 3\ntree = [[1, 2, 3], [4, 2, 1]]").game.utilities(2) == (4, 2, 1)
    assert load("tree = [{ payoffs = [3, 3] }, 1]").game.utilities(1) == (3, 3)


def test_a_line_may_hold_many_decimals(load):
    assert len(load(f"tree = {[0.5] * 300}").game.actions(0)) == 300


def test_history_takes_either_case_and_can_be_cut():
    assert cardsearch.scenario(game="Kuhn", history="j, k, CHECK").history == ("J", "K", "check")
    assert cardsearch.load("kuhn-call", after=2).history == ("K", "Q")


@pytest.mark.parametrize(("policy", "call"), [(None, 0), ("uniform", 0), ({"J": "check", "K": "bet"}, -2)])
def test_a_bet_is_evidence_as_the_policy_says(policy, call):
    result = cardsearch.analyze(cardsearch.scenario(game="kuhn", history="K Q bet", policy=policy))
    assert list(result.actions.clairvoyant) == [-1, call]


def test_a_policy_that_leaves_out_a_hand_says_which():
    with pytest.raises(CardsearchError, match="'J': this information set is missing"):
        cardsearch.analyze(cardsearch.scenario(game="kuhn", history="K Q bet", policy={"K": "bet"}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('game = "khun"', "Did you mean 'kuhn'"),
        ("game = 3", "is not a game"),
        ('game = "nim.py"', "name the class too"),
        ('game = "gone.efg"', "gone.efg: no such file"),
        ('game = "kuhn"\nhistroy = []', "Did you mean 'history'"),
        ('game = "kuhn"\nhistory = ["J", "J"]', "action 2: 'J' is not legal here. Use one of: 'Q', 'K'"),
        ('game = "kuhn"\nhistory = "J K bet call bet"', "action 5: the game is over"),
        ('game = "kuhn"\nhistory = 3', "list of labels"),
        ('game = "kuhn"\n[options]\nhistory = []', "Move it above"),
        ('game = "kuhn"\n[options]\ncards = 4', "It takes none"),
        ('game = "kuhn"\nevaluation = "start"', "in a Python game's file"),
        ('game = "nim.py:Nim"\nevaluation = "haep"', "Did you mean 'heap'"),
        ('game = "kuhn"\n[policy]\nJ = { bet = 0.5 }', "'J': the chances add up to 0.5"),
        ('game = "kuhn"\nbounds = [1, -1]', "least utility and then the most"),
        ('game = "kuhn"\ndepth = true', "whole number"),
        ('game = "brige"\ncontract = "4S"', "Did you mean 'bridge'"),
        ('game = "tree"', "needs the key `tree`"),
        ("tree = [1, { chances = [0.5, 0.6], moves = [1, 2] }]", r"tree\.b: the chances add up to 1\.1"),
        ("tree = [1, { chances = [1], moves = [1, 2] }]", "a list of 2 numbers"),
        ("tree = [1, []]", r"tree\.b: give a node its moves"),
        ("tree = { chance = [0.5, 0.5], moves = [1, 2] }", "'chance' is taken for a move"),
        ("tree = { mover = 3, a = 1 }", "the mover '3' is unknown"),
        ("tree = [1, nan]", "not a number"),
        ("players = 3\ntree = [[1, 2], [1, 2, 3]]", "3 payoffs"),
        ('tree = [{ information = "x", a = 1 }, { information = "x", b = 1 }]', "the same moves"),
        (f"tree = {'[' * 150}1{']' * 150}", "more than 100 moves deep"),
        ('game = "decision"', "cardsearch decide"),
        (example_text("spade-or-diamond"), "this is a bridge or whist position"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_scenario_names_the_file_and_the_cause(load, text, cause):
    with pytest.raises(CardsearchError, match=rf"given\.toml: .*{cause}"):
        load(text)


def test_another_game_has_no_boards_to_solve():
    with pytest.raises(CardsearchError, match="not bridge or whist"):
        load_boards("kuhn")
