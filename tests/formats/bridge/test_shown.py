import pytest

from cardsearch import CardsearchError, scenario
from cardsearch.formats.bridge.shown import parse_shown, write_shown
from cardsearch.tricks.cards import Seat


def constraint(**keys):
    return scenario(constraints={"S": keys}).evidence.constraints[Seat.S]


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("15-17 balanced", {"hcp": "15-17", "shape": "balanced"}),
        ("15\u201317 points, usually balanced.", {"hcp": "15-17", "shape": "balanced"}),
        ("12 to 17 HCP (most often 14-16), semi-balanced", {"hcp": "12-17", "shape": "semibalanced"}),
        ("10\u201315, rarely a five-card major", {"hcp": "10-15", "spades": "0-4", "hearts": "0-4"}),
        ("no 4-card minor", {"diamonds": "0-3", "clubs": "0-3"}),
        ("5+ spades", {"spades": "5+"}),
        ("at least five spades and at most 1 club", {"spades": "5+", "clubs": "0-1"}),
        ("6-10 6♥", {"hcp": "6-10", "hearts": "6"}),
        ("12+ 4-5 !D", {"hcp": "12+", "diamonds": "4-5"}),
        ("a six-card heart suit, 7 or fewer points", {"hcp": "0-7", "hearts": "6"}),
        ("singleton club, void in spades", {"clubs": "1", "spades": "0"}),
        ("no hearts, diamond doubleton", {"hearts": "0", "diamonds": "2"}),
        ("11-15, 4-4-4-1", {"hcp": "11-15", "shape": "any 4441"}),
        ("12-14 4 3 3 3", {"hcp": "12-14", "shape": "any 4333"}),
        ("15-17, 5332", {"hcp": "15-17", "shape": "any 5332"}),
        ("♠5+, fewer than 4 hearts, exactly 2 clubs", {"spades": "5+", "hearts": "0-3", "clubs": "2"}),
        ("no singleton", dict.fromkeys(("spades", "hearts", "diamonds", "clubs"), "2+")),
        ("6-6 minors", {"shape": "x=x=6=6, x=x=7=6, x=x=6=7"}),
        ("5=4=x=x", {"shape": "5=4=x=x"}),
        ("a seven-card major", {"shape": ", ".join(f"{n}=x=x=x, x={n}=x=x" for n in range(7, 14))}),
    ],
)
def test_a_players_words_say_what_a_constraint_says(words, keys):
    [shown] = parse_shown(f"South: {words}")
    assert (shown.seat, shown.constraint) == (Seat.S, constraint(**keys))
    assert parse_shown(write_shown([shown])) == (shown,)


@pytest.mark.parametrize("text", ["S: 15-17; E: 5+ spades", "south has 15-17. East: 5+ S", "s:15-17\ne : 5+ spades"])
def test_each_seat_begins_its_own_words(text):
    assert [(each.seat, each.constraint) for each in parse_shown(text)] == [
        (Seat.S, constraint(hcp="15-17")),
        (Seat.E, constraint(spades="5+")),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("15-17 balanced", "does not begin with a seat"),
        ("S: 15-17, a good hand", "South: 'good hand' is not understood"),
        ("S: 17-15", "South: no hand fits"),
        ("E: 14 spades", "East: no hand fits"),
        ("S: 15-17 spaeds", "'spaeds' is not understood"),
        ("S: 5-5", "does not say which suits"),
        ("S: 6-10 hearts 6", "looks like points"),
        ("S: 12-14 5 4", "a second time"),
        ("S: exactly a four-card major", "not understood"),
        ("S:", "nothing is said"),
        ("S: " + "12 " * 1000, "at most 2,000"),
        (7, "is not text"),
    ],
)
def test_words_that_are_not_understood_are_quoted(text, message):
    with pytest.raises(CardsearchError, match=message):
        parse_shown(text)
