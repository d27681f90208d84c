"""Scenario files: TOML in, a checked `Scenario` out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.formats.bridge import notation, scenario_keys
from cardsearch.formats.bridge.auction_text import agreed, parse_auction
from cardsearch.formats.bridge.conditions_functions import NO_ROLES, Roles, roles_of
from cardsearch.formats.bridge.constraints import parse_range, parse_shapes, write_constraint
from cardsearch.formats.bridge.placing import After, first_cards, place_cards
from cardsearch.formats.bridge.scenario_keys import ConstraintKeys, EvidenceKeys, ScenarioKeys
from cardsearch.formats.bridge.shown import parse_shown
from cardsearch.formats.text import quoted
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import PACK, Card, Hand, Seat, Suit, card_name, cards_in, hand_of
from cardsearch.tricks.evidence import MOST_POINTS, Condition, Constraint, Evidence, Weight, listed
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import NO_TARGET, Printing, Scenario, check_hands, hand_size
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Objective, Stakes

Value = TypeVar("Value")


def build_scenario(mapping: Mapping[str, Any], source: str = "scenario", after: After | None = None) -> Scenario:
    """A scenario from the keys and values that a file would hold."""
    with located(source):
        keys = scenario_keys.read_keys(mapping)
        printing = _printing(keys.where)
        if keys.dealer is not None:
            printing = printing._replace(dealer=_read("dealer", notation.parse_seat, keys.dealer))
        auction, contract, declarer = _bidding(keys, Seat.S if printing.dealer is None else printing.dealer)
        sketches = {
            seat: _read(f"hands.{seat.name}", notation.sketch_hand, text)
            for seat, text in _by_seat("hands", keys.hands).items()
        }
        shared = None if keys.unseen is None else _read("unseen", notation.sketch_hand, keys.unseen)
        written = _play(keys, contract, declarer)
        roles = roles_of(declarer, written.first_leader, written.mover) if contract or keys.trump is not None else {}
        stated, _ = _script(keys.where, None, roles)
        for seat, predealt in zip(Seat, stated.constraints, strict=True):
            if predealt.has.bit_count() == FULL_HAND:
                sketches.setdefault(seat, list(cards_in(predealt.has)))
        if "vulnerable" in keys.given:
            printing = printing.under(_read("vulnerable", notation.parse_vulnerable, keys.vulnerable))
        marked = _marked(keys, stated, set(Seat) - sketches.keys())
        hands, unseen, play = place_cards(sketches, shared, written, declarer, marked)
        check_hands(hands, unseen)  # all that follows depends on the size of a hand
        size = hand_size(hands, unseen)
        stakes = _stakes(keys, contract, declarer, play.first_leader, size)
        if stakes is None and (idle := sorted(keys.given & {"declarer", "leader", "objective"})):
            caution(f"{source}: with no contract or trumps, there is no use for {listed(f'`{key}`' for key in idle)}.")
        stakes = stakes and replace(stakes, vulnerable=printing.vulnerable or frozenset())
        objective = _objective(keys, stakes)
        evidence = _evidence(keys, _script(keys.where, size, roles)[0], size, unseen | sum(filter(None, hands)), roles)
        shown = _read("shown", parse_shown, keys.shown)
        play = play if after is None else first_cards(play, after)
    return Scenario(
        keys.title, hands, unseen, play, stakes, objective, evidence, source, printing, auction, keys.infer, shown
    )


def build_evidence(
    mapping: Mapping[str, Any],
    source: str = "evidence",
    size: int = FULL_HAND,
    pack: Hand = PACK,
    roles: Roles = NO_ROLES,
) -> Evidence:
    """Evidence from its keys alone, for hands of `size` cards that are dealt from `pack`."""
    with located(source):
        keys = scenario_keys.read_evidence_keys(mapping)
        stated, printing = _script(keys.where, size, roles)
        if printing != Printing():
            caution(f"{source}: `dealer`, `vulnerable` and `produce` are not evidence, and are ignored.")
        return _evidence(keys, stated, size, pack, roles)


def evidence_keys(evidence: Evidence) -> dict[str, Any]:
    """The keys that `build_evidence` would read this from, but for those that have their defaults."""
    stated = {seat.name: write_constraint(evidence.constraints[seat]) for seat in Seat}
    keys = {
        "where": evidence.where and evidence.where.text,
        "constraints": {seat: table for seat, table in stated.items() if table},
        "weights": [{"when": each.when.text, "factor": each.factor} for each in evidence.weights],
    }
    choice = {} if evidence.restricted_choice else {"restricted_choice": False}
    return choice | {key: value for key, value in keys.items() if value}


def _read(key: str, parse: Callable[..., Value], text: str, *limits: int) -> Value:
    with located(key):
        return parse(text, *limits)


def _by_seat(name: str, table: Mapping[str, Value]) -> dict[Seat, Value]:
    by_seat = {}
    for key, value in table.items():
        seat = _read(name, notation.parse_seat, key)
        if seat in by_seat:
            raise CardsearchError(f"{name}: {seat.word} is given twice. Remove one.")
        by_seat[seat] = value
    return by_seat


def _bidding(keys: ScenarioKeys, dealer: Seat) -> tuple[Auction | None, Contract | None, Seat]:
    """The auction, the contract and the declarer."""
    auction, contract = None, None
    declarer = _read("declarer", notation.parse_seat, keys.declarer) if "declarer" in keys.given else None
    if keys.contract is not None:
        with located("contract"):
            contract, declarer = notation.parse_declared(keys.contract, declarer)
    if keys.auction is not None:
        with located("auction"):
            if keys.game.strip().lower() == "whist":
                raise CardsearchError("whist has none. Remove it.")
            auction = parse_auction(keys.auction, dealer)
        contract, bidder = agreed(auction, contract, declarer)
        declarer = declarer if bidder is None else bidder
    return auction, contract, Seat.S if declarer is None else declarer


def _play(keys: ScenarioKeys, contract: Contract | None, declarer: Seat) -> Play:
    """The play as written: it may still hold an `x`."""
    lead = None if keys.lead is None else _read("lead", notation.parse_card, keys.lead)
    cards = tuple(notation.after_lead(lead, _read("play", notation.sketch_cards, keys.play)))
    leader = declarer.after() if keys.leader is None else _read("leader", notation.parse_seat, keys.leader)
    if keys.trump is not None:
        trump = _read("trump", notation.parse_strain, keys.trump)
        if contract and contract.trump != trump:
            raise CardsearchError(f"trump is {quoted(keys.trump)}, but the contract is {contract}. Remove one.")
        return Play(trump, leader, cards)
    if contract is None and (cards or keys.need is not None):
        raise CardsearchError('nothing says what is trumps. Add a contract, or a trump such as trump = "NT".')
    return Play(contract.trump if contract else None, leader, cards)


def _stakes(keys: ScenarioKeys, contract: Contract | None, declarer: Seat, leader: Seat, size: int) -> Stakes | None:
    if contract is None and keys.trump is None:
        return None
    whist = keys.game.strip().lower() == "whist"
    if contract and size == FULL_HAND and not whist and leader != declarer.after():
        raise CardsearchError(
            f"leader is {leader.word}, but {declarer.after().word} leads when {declarer.word} declares. "
            "Remove `leader`, or correct `declarer`."
        )
    if keys.need is not None:
        if keys.need == NO_TARGET:
            raise CardsearchError(f"need is {keys.need}, out of {size} tricks. Use 1 to {size}.")
        need = keys.need
    elif contract:
        need = contract.tricks if size == FULL_HAND else NO_TARGET
    else:
        need = size // 2 + 1 if whist else NO_TARGET
    return Stakes(declarer, need, contract, whist=whist)


def _objective(keys: ScenarioKeys, stakes: Stakes | None) -> Objective:
    if keys.objective is None:
        aimless = stakes is not None and stakes.contract is None and stakes.need == NO_TARGET
        return Objective.TRICKS if aimless else Objective.CONTRACT
    return notation.parse_objective(keys.objective)


def _marked(keys: EvidenceKeys, stated: Evidence, seats: set[Seat]) -> Hand:
    """The cards that the evidence puts in these hands, which an `x` elsewhere therefore cannot be."""
    tables = _by_seat("constraints", keys.constraints)
    cards: list[Card] = []
    for seat in tables.keys() & seats:
        cards += _read(f"constraints.{seat.name}: has", notation.parse_cards, tables[seat].has)
    for implied in (stated.constraints, *([stated.where.split()[0]] if stated.where else [])):
        cards += (card for seat in seats for card in cards_in(implied[seat].has))
    return hand_of(cards)


def _evidence(keys: EvidenceKeys, stated: Evidence, size: int, pack: Hand, roles: Roles) -> Evidence:
    """`stated` is what `where` says."""
    constraints = [Constraint()] * 4
    for seat, table in _by_seat("constraints", keys.constraints).items():
        with located(f"constraints.{seat.name}"):
            constraints[seat] = _constraint(table, size, pack)
    conditions: dict[str, Condition] = {}
    for number, weight in enumerate(keys.weights, 1):
        if weight.when not in conditions:
            conditions[weight.when] = _condition(f"weight {number}: when", weight.when, size, roles)
    weights = tuple(Weight(conditions[table.when], table.factor) for table in keys.weights)
    return Evidence(tuple(constraints), None, weights, keys.restricted_choice) & stated


def _printing(text: str) -> Printing:
    if not text.strip():
        return Printing()
    from cardsearch.formats.bridge.dealer_script import script_printing  # lark is slow to import

    with located("where"):
        return script_printing(text)


def _script(text: str, size: int | None, roles: Roles) -> tuple[Evidence, Printing]:
    if not text.strip():
        return Evidence(), Printing()
    from cardsearch.formats.bridge.dealer_script import parse_script  # lark is slow to import

    with located("where"):
        return parse_script(text, size, roles)


def _condition(key: str, text: str, size: int | None, roles: Roles) -> Condition:
    from cardsearch.formats.bridge.conditions import parse_condition  # lark is slow to import

    with located(key):
        return parse_condition(text, size, roles)


def _constraint(keys: ConstraintKeys, size: int, pack: Hand) -> Constraint:
    constraint = Constraint(
        points=_read("hcp", parse_range, keys.hcp, MOST_POINTS),
        lengths=tuple(_read(suit.word, parse_range, getattr(keys, suit.word), FULL_HAND) for suit in Suit),
        has=hand_of(_read("has", notation.parse_cards, keys.has)),
        lacks=hand_of(_read("lacks", notation.parse_cards, keys.lacks)),
    )
    for card in cards_in(constraint.has & constraint.lacks):
        raise CardsearchError(f"no hand both has and lacks {card_name(card)}. Remove one.")
    for card in cards_in(constraint.has & ~pack):
        raise CardsearchError(f"has: {card_name(card)} is not in this ending. Remove it, or add it to `unseen`.")
    if keys.shape is None:
        return constraint
    return replace(constraint, shapes=_read("shape", parse_shapes, keys.shape, size))
