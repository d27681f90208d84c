import tomllib

import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.scenario_file import build_evidence, build_scenario, evidence_keys
from cardsearch.tricks.cards import Seat, Suit, card_name, hand_name
from cardsearch.tricks.view import Objective
from tests.reading import parse_hand, parse_scenario

HANDS = '[hands]\nN = "K742.A62.952.K63"\nS = "AQJ85.K4.A73.Q92"\n'
FOUR_SPADES = 'contract = "4S"\nplay = "HQ H2 H5 HK"\n' + HANDS
TEN = '[[weights]]\nwhen = "hascard(west, TH)"\n'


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
        'restricted_choice = true\nwhere = ""\ngame = "Bridge"\nleader = "W"\ntrump = "S"\nneed = 10\n' + FOUR_SPADES,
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


def test_an_x_is_not_a_card_that_a_condition_gives_to_a_hidden_hand():
    scenario = parse_scenario('where = "hascard(east, 2C)"\n' + FOUR_SPADES.replace("Q92", "Qxx"))
    assert hand_name(scenario.hands[Seat.S]).endswith(".Q54")


def test_an_ending_may_have_an_x_in_its_hands_its_unseen_cards_and_its_play():
    keys = {"trump": "NT", "leader": "S", "unseen": "Kxx.x..", "play": "Sx Sx", "hands": {"N": "AQ...", "S": "x.x.."}}
    scenario = build_scenario(keys)
    assert (hand_name(scenario.hands[Seat.S]), hand_name(scenario.unseen)) == ("2.2..", "K43.3..")
    assert list(map(card_name, scenario.play.cards)) == ["S2", "S3"]


EVIDENCE = f"""
restricted_choice = false
where = "hcp(west) + spades(west) >= 9"
[constraints.W]
hcp = "5-11"
hearts = "4+"
shape = "any 4432, any 5431, 2=5=x=x"
has = "HJ"
lacks = "SK CA"
[constraints.E]
hcp = 7
{TEN}factor = 3
{TEN}factor = 0
"""


def test_a_scenario_carries_every_kind_of_evidence():
    evidence = build_scenario(tomllib.loads(EVIDENCE) | tomllib.loads(FOUR_SPADES)).evidence
    assert evidence == build_evidence(tomllib.loads(EVIDENCE))
    assert (evidence.where.text, evidence.restricted_choice) == ("hcp(west) + spades(west) >= 9", False)
    assert [(each.when.text, each.factor) for each in evidence.weights] == [("hascard(west, TH)", n) for n in (3, 0)]
    assert parse_scenario(FOUR_SPADES).evidence.restricted_choice


def test_evidence_reads_back_from_its_keys():
    evidence = build_evidence(tomllib.loads(EVIDENCE))
    assert build_evidence(evidence_keys(evidence)) == evidence
    assert evidence_keys(build_evidence({})) == {}
    more = evidence & build_evidence({"where": "long = 6  # a weak two\nhearts(east) == long"})
    assert evidence_keys(more)["where"] == "hcp(west) + spades(west) >= 9 and hearts(east) == 6"


def test_a_contract_is_not_evidence():
    with pytest.raises(CardsearchError, match=r"^mine\.toml: 'contract' is not evidence"):
        build_evidence({"contract": "4S"}, "mine.toml")


@pytest.mark.parametrize(("word", "sides"), [("none", set()), ("ns", {0}), ("ew", {1}), ("all", {0, 1})])
def test_either_side_may_be_vulnerable(word, sides):
    assert parse_scenario(f'vulnerable = "{word}"\n' + FOUR_SPADES).stakes.vulnerable == sides


@pytest.mark.parametrize("word", ["contract", "tricks", "score", "imps", "matchpoints"])
def test_a_scenario_names_its_objective(word):
    assert parse_scenario(f'objective = "{word}"\n' + FOUR_SPADES).objective == Objective(word)


@pytest.mark.parametrize(("word", "trump"), [*((suit.name, suit) for suit in Suit), ("NT", None)])
def test_an_ending_names_its_trumps_and_whist_has_no_dummy(word, trump):
    hands = {"N": ".A.AJ9.", "S": "KJ.K.T."}
    keys = {"game": "whist", "declarer": "E", "trump": word, "need": 3, "unseen": "AQ.Q.KQ876.", "hands": hands}
    view = build_scenario(keys).view()
    assert (view.layout.play.trump, view.mover, view.stakes.need, view.stakes.dummy) == (trump, Seat.S, 3, None)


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
    ('where = "hpc(west) > 9"\n' + FOUR_SPADES, "where: line 1, column 1: .*Did you mean 'hcp'"),
    ('where = "shape(west, 4332)"\n' + FOUR_SPADES, "no hand of 13 cards is 4332"),
    ("where = true\n" + FOUR_SPADES, "where must be text"),
    (FOUR_SPADES + 'where = "hcp(west) > 9"', "'where' stands below"),
    (FOUR_SPADES + TEN + 'factor = 3\nwhere = "hcp(west) > 9"', "'where' stands below"),
    (FOUR_SPADES + "[[weights]]\nfactor = 3", "weight 1 needs a condition"),
    (FOUR_SPADES + TEN + "factor = 3\n" + TEN, "weight 2 needs a `factor`"),
    (FOUR_SPADES + TEN + "facter = 3", "weight 1: unknown key 'facter'. Did you mean 'factor'"),
    *((FOUR_SPADES + TEN + f"factor = {bad}", "finite number") for bad in ("-1", "inf", "nan", "true", "9e400")),
    (FOUR_SPADES + TEN.replace("TH", "1H") + "factor = 3", "weight 1: when: line 1, column 15"),
    ("weights = 3\n" + FOUR_SPADES, "weights must be a table"),
    ('restricted_choice = "often"\n' + FOUR_SPADES, "true or false"),
    ('game = "kuhn"\nhistory = ["J"]', "'kuhn' is not .bridge. or .whist."),
    ('objective = "imsp"\n' + FOUR_SPADES, "Did you mean 'imps'"),
    ('trump = "H"\n' + FOUR_SPADES, "the contract is 4S"),
    ('leader = "N"\n' + FOUR_SPADES, "West leads when South declares"),
    ("need = true\n" + FOUR_SPADES, "need must be a whole number"),
    ("need = 0x" + "f" * 9000 + "\n" + FOUR_SPADES, "need: a number is far too long"),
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
