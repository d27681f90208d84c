"""Every reader, on damaged and on generated input: the outcome is a result or one short refusal.

What is accepted goes on through the product, and is written and read back. CARDSEARCH_FUZZ=100 tries a hundred times
as many inputs.
"""

import json
import os
import random
import tomllib
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import cardsearch
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.formats.games.efg import read_efg
from cardsearch.formats.games.numbers import parse_transform
from cardsearch.formats.records.writers import write_pbn
from cardsearch.tricks.board_set import Dealt, own_terms
from cardsearch.tricks.cards import PACK
from cardsearch.tricks.evidence.formula import write
from cardsearch.tricks.scenario import Scenario
from tests.formats.mutation import STRANGERS, mutated
from tests.reading import parse_hand, parse_scenario, read_boards

EFFORT = int(os.environ.get("CARDSEARCH_FUZZ", "1"))
STORED = Path(__file__).parents[1] / "stored"
LONGEST_MESSAGE = 700
ENDING = 4
"""Cards a hand, up to which a position is also solved."""

HANDS = "SAQJ85HK4DA73CQ92", "ST6HQJT8DQT84CA75", "SK742HA62D952CK63"
RECORDS = {
    "played.pbn": """[Board "3"]\n[Dealer "S"]\n[Vulnerable "##All"]\n[Declarer "S"]\n[Contract "4S"]\n[Result "NS 9"]
[Deal "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75"]\n{ a remark }
[Auction "S"]\n1S Pass 3S =1= Pass\n4S AP\n[Play "W"]\nHQ H2 H5 HK\nS6 SK! S3 S5\n- C3 C4 -\n*\n
[Board "#"]\n[Room "Closed"]\n[Contract "3N"]\n[Declarer "N"]\n""",
    "played.lin": "vg|Final,1,I,3,3,a,0,b,0|\nrs|4SSx-1,PASS|\nqx|o3|md|1{},{},{},|sv|b|\n".format(*HANDS)
    + "mb|1S|mb|d|an|4+ !H; 9+ HCP|mb|4S|mb|p|mb|p|mb|d|mb|ppp|\npc|HQ|pc|H2|pc|H5|pc|HK|pg||pc|S5|mc|9|\n",
    "ending.lin": "md|1SKJHKDT,SAHQDK8,SHADAJ9,SQDQ76|mb|-4SS|pc|DT|pc|DK|",
    "played.rbn": "% RBN\nN a+b:c+d:O\nB 3\nH S:AQJ85.K4.A73.Q92:T6.QJT8.QT84.A75:K742.A62.952.K63:\n"
    "A SB:1SX^14SP:PXA\n1 takeout\nC 4SX:S\nP HQ25K:S5TK3:C34-\nR 9-200\n\nC N:N:E\n{a remark}\n",
    "bare": "Two deals\n1. N:K742.A62.952.K63 - AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75\nS:KJ.K.T. A.Q.K8. .A.AJ9. Q..Q76.\n",
    "undone.lin": "md%7C1{},{},{},|mb|1N|ub|1|mb|4Sppp|pc|HQH|up|1|pc|HHHK|".format(*HANDS),
    "page.html": "<p><a onclick=\"hv_popuplin('md%7C1{}%2C{}%2C{}%7Cmb%7C-4SS%7C')\">a</a>".format(*HANDS)
    + "<a href='ddummy.htm?west=T6.QJT8.QT84.A75&amp;contract=4S&amp;declarer=S&amp;vul=All&amp;lead=QH#top'>b</a>",
    "link": "https://example.com/handviewer.html?s={}&w={}&n={}".format(*HANDS)
    + "&d=s&v=b&b=3&a=1sd(4%2B%20!H)4sppp&p=HQH2H5HKS5&c=9",
}
CONDITION = """fit = spades(north) + spades(south)  # ours
condition fit >= 3 ? hcp(west, hearts) * 2 % 5 > -1 : !hascard(east, TH) && shape(west, any 2xxx + 1xxx - 1111)"""

SCRIPT = """generate 100 produce 2\ndealer west\nvulnerable ew\npredeal north SAK, H2 south DQ\nfit = spades(north) > 2
condition fit and balanced(south)\naction printall, average "# points" hcp(north), frequency (hcp(south), 0, 20)"""

pytestmark = pytest.mark.filterwarnings("ignore::cardsearch.CardsearchWarning")
seeded = settings(derandomize=True, max_examples=10 * EFFORT, deadline=None, database=None)


@contextmanager
def may_refuse():
    try:
        yield
    except CardsearchError as error:
        if len(str(error)) > LONGEST_MESSAGE:
            pytest.fail(f"the message has {len(str(error))} characters: {str(error)[:300]}")


def show(result):
    json.dumps(result.to_dict(), allow_nan=False)
    assert result.columns()
    assert str(result)


def use_position(position):
    if not isinstance(position, Scenario):
        return use_game(position)
    saved = cardsearch.position(position, all_hands=True)
    assert tomllib.loads(cardsearch.position(unrefused(parse_scenario, saved), all_hands=True)) == tomllib.loads(saved)
    if position.size > ENDING:
        return show(cardsearch.deal(position, deals=2))
    with may_refuse():
        show(cardsearch.solve(position, jobs=1))
        deals = "".join(write_pbn([Dealt(1, [position.deal()], own_terms(position))]))
        assert [board.hands for board in read_boards(deals)] == [position.deal()]
    return show(cardsearch.analyze(position, deals=3, jobs=1))


def use_game(game):
    for command in (partial(cardsearch.analyze, deals=3, jobs=1), cardsearch.search_game, cardsearch.equilibrium):
        with may_refuse():
            show(command(game))
    exported = cardsearch.export(game)
    tree = unrefused(read_efg, exported)[1]
    again = unrefused(read_efg, cardsearch.export(tree))[1]
    assert [vars(node) | {"information": 0} for node in again.nodes] == [
        vars(node) | {"information": 0} for node in tree.nodes
    ]


def use_record(path):
    listing = cardsearch.boards(path)
    show(listing)
    assert len({board.label for board in listing.records}) == len(listing.records)
    for board in listing.records[:2]:
        with may_refuse():
            after = len(board.play.cards) if board.play else 0
            use_position(cardsearch.load(path, board=board.label, after=after, explanations=True))


def use_condition(text):
    condition = parse_condition(text)
    assert unrefused(parse_condition, condition.text).tree == condition.tree
    assert write(unrefused(parse_condition, write(condition.tree)).tree) == write(condition.tree)
    show(cardsearch.analyze(STORED / "ending.toml", where=text, deals=3, jobs=1, belief=False))


def unrefused(read, written):
    try:
        return read(written)
    except CardsearchError as error:
        pytest.fail(f"what was written cannot be read: {error}\n{written[:1000]}")


def use_scenario(path):
    use_position(cardsearch.load(path))


USES = {
    **dict.fromkeys(("bridge.toml", "ending.toml", "whist.toml", "mined.toml"), use_scenario),
    **dict.fromkeys(("tree.toml", "kuhn.toml", "tricks.toml", "hearts.toml", "kuhn.efg"), use_scenario),
    **dict.fromkeys(("deals.pbn", "endings.pbn", *RECORDS), use_record),
    "evidence.toml": lambda path: use_position(cardsearch.load(STORED / "ending.toml", evidence=path)),
    "script.dlr": lambda path: show(cardsearch.deal(path, deals=2)),
    "decision.toml": lambda path: show(cardsearch.decide(path)),
    "strategy.json": lambda path: show(cardsearch.equilibrium("kuhn", policy=path)),
    "condition": lambda path: use_condition(path.read_text(encoding="utf-8")),
}


def sample(name):
    return (RECORDS | {"condition": CONDITION, "script.dlr": SCRIPT}).get(name) or (STORED / name).read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("name", USES)
def test_a_damaged_file_gives_a_result_or_a_short_refusal(name, tmp_path):
    rng, path = random.Random(name), tmp_path / name
    path.write_text(sample(name), encoding="utf-8")
    USES[name](path)
    for _ in range(10 * EFFORT):
        path.write_text(mutated(sample(name), rng), encoding="utf-8")  # a failure leaves its input here
        with may_refuse():
            USES[name](path)


jumbles = st.lists(st.sampled_from(STRANGERS), max_size=6).map("".join)
atoms = st.one_of(st.integers(-2, 14), st.floats(), st.booleans(), st.sampled_from(STRANGERS), jumbles)
KEYS = ["mover", "chances", "information", "moves", "payoffs", "chance", "prize", "first", "growth", "stop", "log", "W"]
values = st.recursive(
    atoms,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


def slots(nest):
    for key in nest if isinstance(nest, dict) else range(len(nest)):
        yield nest, key
        if isinstance(nest[key], dict | list):
            yield from slots(nest[key])


@pytest.mark.parametrize("name", ["bridge", "ending", "tree", "kuhn", "tricks", "hearts", "decision"])
@seeded
@given(value=values, place=st.integers(0, 1000))
def test_any_value_of_any_key_gives_a_result_or_a_short_refusal(name, value, place):
    keys = tomllib.loads(sample(f"{name}.toml"))
    every = list(slots(keys))
    nest, key = every[place % len(every)]
    nest[key] = value
    with may_refuse():
        show(cardsearch.decide(keys)) if name == "decision" else use_position(cardsearch.scenario(**keys))


@seeded
@given(st.lists(st.sampled_from([*"SHDCAKT92x.- ♠", "10"]), max_size=12).map("".join) | jumbles)
def test_whatever_is_read_as_cards_is_in_the_pack(text):
    with may_refuse():
        assert not parse_hand(text) & ~PACK
    with may_refuse():
        assert all(PACK >> card & 1 for card in notation.parse_cards(text))
    with may_refuse():
        north, south = parse_holdings(text, "Qx")
        assert not north & south
    with may_refuse():
        assert 1 <= notation.parse_contract(text).level <= 7


@seeded
@given(st.sampled_from(["log:2", "exponential:500", "table:0=0,100=0.7,400=1", "power:3", "linear:2,1"]), st.integers())
def test_a_damaged_utility_or_transform_gives_a_result_or_a_short_refusal(written, seed):
    text = mutated(written, random.Random(seed))
    with may_refuse():
        show(cardsearch.decide("st-petersburg", utility=text))
    with may_refuse():
        show(cardsearch.analyze(STORED / "kuhn.toml", utility=text, wealth=5, jobs=1))
    with may_refuse():
        assert parse_transform(text).name
