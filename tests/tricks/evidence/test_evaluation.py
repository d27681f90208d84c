import pickle
from random import Random

import numpy as np
import pytest

from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.tricks.cards import Seat
from tests.reading import parse_hand
from tests.tricks.evidence import twin

pytestmark = pytest.mark.filterwarnings("ignore::cardsearch.CardsearchWarning")  # Odd conditions are the point.

DEALS = twin.random_deals(60)
SPELT = twin.spelt(DEALS)


@pytest.mark.parametrize("name", twin.COUNTS)
def test_each_count_is_what_a_player_would_count(name):
    for counted in (twin.count(name, 1), twin.count(name, 3, 2)):
        values = np.array([counted.value(deal) for deal in SPELT])
        for value in set(values):
            assert (parse_condition(f"{counted.text} == {value}").holds(DEALS) == (values == value)).all()


@pytest.mark.parametrize(
    ("holding", "losers"),
    {"": 0, "A": 0, "K": 1, "AK": 0, "AQ": 1, "K2": 1, "QJ": 2, "Q32": 2, "AJT": 2, "JT98": 3, "AKQ2": 0}.items(),
)
def test_an_honour_saves_a_loser_only_if_it_is_guarded(holding, losers):
    deal = np.array([[parse_hand(f"{holding}..."), 0, 0, 0]])
    assert parse_condition(f"losers(north) == {losers}").holds(deal).all()


def test_arithmetic_on_arrays_agrees_with_arithmetic_deal_by_deal():
    rng = Random(1)
    for _ in range(150):
        number = twin.random_number(rng, 2)
        values = np.array([number.value(deal) for deal in SPELT], int)
        assert (parse_condition(f"{number.text} == {values[0]}").holds(DEALS) == (values == values[0])).all()


def test_any_condition_picks_the_deals_that_its_twin_picks():
    rng = Random(2)
    for _ in range(150):
        text, value = twin.random_condition(rng, 3)
        assert parse_condition(text).holds(DEALS).tolist() == [bool(value(deal)) for deal in SPELT], text


def test_a_verdict_does_not_depend_on_the_deals_beside_it():
    condition = parse_condition("hcp(west) + spades(east) > 13 or shape(north, any 4333)")
    verdicts = condition.holds(DEALS)
    assert (condition.holds(np.tile(DEALS, (300, 1))) == np.tile(verdicts, 300)).all()
    assert (condition.holds(np.asfortranarray(DEALS)[::2]) == verdicts[::2]).all()
    assert condition.holds(DEALS[:0]).shape == (0,)


def test_a_condition_survives_pickling_once_it_has_been_used():
    condition = parse_condition("unused = hcp(north) \n condition hcp(west) > hcp(east)")
    verdicts = condition.holds(DEALS)
    copy = pickle.loads(pickle.dumps(condition))
    assert (copy, hash(copy), copy.seats) == (condition, hash(condition), {Seat.E, Seat.W})
    assert (copy.holds(DEALS) == verdicts).all()


def test_two_conditions_can_be_written_as_one_though_their_names_clash():
    rng = Random(3)
    for _ in range(40):
        numbers = (twin.random_number(rng, 2).text for _ in range(2))
        first, second = (parse_condition(f"a = {a}; a > 1 or {twin.random_condition(rng, 3).text}") for a in numbers)
        joined = parse_condition((first & second).text)
        assert (joined.holds(DEALS) == first.holds(DEALS) & second.holds(DEALS)).all()
