import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.notation import parse_hand
from cardsearch.formats.scenario import build_scenario, parse_scenario
from cardsearch.tricks.cards import Seat, card_name, hand_name
from cardsearch.tricks.view import Objective

HANDS = '[hands]\nN = "K742.A62.952.K63"\nS = "AQJ85.K4.A73.Q92"\n'
FOUR_SPADES = 'contract = "4S"\nplay = "HQ H2 H5 HK"\n' + HANDS


def test_south_declares_and_west_leads_unless_told_otherwise():
    scenario = parse_scenario(FOUR_SPADES)
    assert (scenario.stakes.declarer, scenario.play.first_leader) == (Seat.S, Seat.W)
    assert (scenario.stakes.need, scenario.objective) == (10, Objective.CONTRACT)


def test_constraints_describe_a_hidden_hand():
    constraints = '[constraints.west]\nhcp = "5-11"\nhearts = "4+"\nspades = 2\nshape = "balanced"\nhas = "HJ"\n'
    west = parse_scenario(FOUR_SPADES + constraints + 'lacks = ["DK", "CJ"]').evidence.constraints[Seat.W]
    assert west.allows(parse_hand("T6.QJT8.QT84.A75"))
    unfit = [
        "T6.QJT8.KT84.A75",
        "T6.QT98.QT84.A75",
        "T6.QJT8.QT864.A7",
        "T6.QJT8.T864.875",
        "T96.QJT8.QT8.A75",
    ]
    assert not any(west.allows(parse_hand(hand)) for hand in unfit)


@pytest.mark.parametrize(
    "text",
    [
        FOUR_SPADES.replace('"4S"', "\u201c4♠\u201d"),
        FOUR_SPADES.replace("contract", "Contract").replace("N =", "north ="),
        FOUR_SPADES.replace('"HQ H2 H5 HK"', '["HQ", "H2", "H5", "HK"]'),
        FOUR_SPADES.replace("H2", "Hx"),
        FOUR_SPADES.replace("HK", "\uff28\uff2b."),
        f"```toml\n{FOUR_SPADES}```",
        'restricted_choice = false\ngame = "Bridge"\nleader = "W"\ntrump = "S"\nneed = 10\n' + FOUR_SPADES,
    ],
)
def test_a_position_is_the_same_however_it_is_typed(text):
    assert parse_scenario(text) == parse_scenario(FOUR_SPADES)


def test_an_x_is_not_a_card_that_another_hand_plays_or_is_known_to_hold():
    hands = {"N": "Kxxx.Axx.xxx.Kxx", "S": "AQJxx.Kx.Axx.Qxx"}
    keys = {"contract": "4S", "play": "H2 H7 Hx HK", "hands": hands, "constraints": {"E": {"has": "C2"}}}
    scenario = build_scenario(keys)
    assert hand_name(scenario.hands[Seat.S]) == "AQJ32.K3.A32.Q43"
    assert hand_name(scenario.hands[Seat.N]) == "K654.A74.654.K65"
    assert list(map(card_name, scenario.play.cards)) == ["H2", "H7", "H5", "HK"]


def test_a_play_can_be_taken_back():
    assert parse_scenario(FOUR_SPADES, after=1).play.mover == Seat.N
    with pytest.raises(CardsearchError, match="Use 0 to 4"):
        parse_scenario(FOUR_SPADES, after=5)


REFUSALS = [
    ('contrct = "4S"', "Did you mean 'contract'"),
    (FOUR_SPADES + "[constraints.W]\nheart = 4", r"in \[constraints.W\]. Did you mean 'hearts'"),
    (FOUR_SPADES + "[constraints]\nhcp = 4", "belongs to one seat"),
    (FOUR_SPADES + '[constraints.W]\nhas = "HJ"\nlacks = "HJ"', "both has and lacks HJ"),
    (FOUR_SPADES + "[constraints.W]\nhcp = 7.5", "constraints.W: hcp: '7.5' is not a range"),
    (FOUR_SPADES + 'declarer = "N"', "Move it above"),
    (FOUR_SPADES + 'north = "K742.A62.952.K63"', "North is given twice"),
    ('where = "hcp(west) > 9"\n' + FOUR_SPADES, "not supported yet"),
    (FOUR_SPADES + "[[weights]]\nfactor = 3", "not supported yet"),
    ("restricted_choice = true\n" + FOUR_SPADES, "not supported yet"),
    ('game = "kuhn"\nhistory = ["J"]', "'kuhn' is not .bridge. or .whist."),
    ('objective = "imp"\n' + FOUR_SPADES, "Did you mean 'imps'"),
    ('trump = "H"\n' + FOUR_SPADES, "the contract is 4S"),
    ('leader = "N"\n' + FOUR_SPADES, "West leads when South declares"),
    ("need = true\n" + FOUR_SPADES, "need must be a whole number"),
    ("need = 0x" + "f" * 9000 + "\n" + FOUR_SPADES, "need must be a whole number"),
    ('play = "HQ"\n' + HANDS, "what is trumps"),
    ("title = 0x" + "f" * 9000, "too long"),
    ("contract = 4S", "not valid TOML.*line 1"),
    ("# nothing yet", "empty"),
    ("play = " + "[" * 50_000, "nested too deeply"),
    ("a" + ".a" * 50_000 + " = 1", "nested too deeply"),
]


@pytest.mark.parametrize(("text", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_faulty_scenario_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(CardsearchError, match=f"^mine.toml: .*{cause}"):
        parse_scenario(text, "mine.toml")
