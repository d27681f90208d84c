"""A position of Skat, Euchre, Spades or Hearts, in its players' words."""

from collections.abc import Iterator

from cardsearch.point_games.position import ChoicePosition, PointPosition
from cardsearch.point_games.rules import HEARTS_POINTS, TO_WIN, TRUMPS
from cardsearch.point_games.setting import Setting
from cardsearch.results.analyze.scene import Scene
from cardsearch.results.numbers import counted
from cardsearch.results.page import Block, Points, Row, Table
from cardsearch.results.point_games.explanations import PointPlanText, PointReasonText, cards_text, measure_of
from cardsearch.tricks.cards import card_symbol, hand_of, suit_of
from cardsearch.tricks.evidence import listed

MOST_UNSEEN_SHOWN = 18


def point_scene(position: object) -> Scene:
    assert isinstance(position, PointPosition | ChoicePosition)
    setting, (measure, axis) = position.setting, measure_of(position.setting, position.seat)
    evidence, blocks = list(_evidence(setting, position.seat)), list[Block]()
    if isinstance(position, ChoicePosition):
        own = setting.hands[position.seat] | hand_of(position.options[0].away)
        terms = "Skat" if len(position.heats) > 1 else _terms(setting)[:-1]
        blocks.append(f"{terms}. Player {position.player} holds {cards_text(setting.rules, own)}.")
        blocks.append(f"Player {setting.start.leader + 1} will lead.")
    else:
        blocks += [_terms(setting), _hands(setting), " ".join(_situation(setting))]
    blocks += [Points(evidence, "What is assumed:")] * bool(evidence)
    return Scene(
        blocks,
        "card" if isinstance(position, PointPosition) else "option",
        measure,
        axis,
        evidence,
        plan=PointPlanText,
        whole_plan="In Python, plan.card plays all of it.",
        reason=PointReasonText,
    )


def _terms(setting: Setting) -> str:
    rules, goal = setting.rules, setting.goal
    if goal is None:
        return "Hearts."
    first = goal.makers[0] + 1
    if rules.game == "Skat":
        return f"Skat: player {first} plays {rules.variant}."
    if rules.game == "Euchre":
        alone = ", and goes alone" * (rules.sitting_out is not None)
        return f"Euchre: player {first} made {suit_of(rules.order[0]).word} trumps{alone}."
    aims = [f"take {counted(goal.needs[0], 'trick')}"] * (goal.needs[0] > 0)
    aims += [f"keep player {seat + 1} from taking any" for seat in goal.nil]
    side = listed(str(seat + 1) for seat in sorted(goal.makers))
    return "Spades." if setting.objective == "tricks" or not aims else f"Spades: players {side} must {listed(aims)}."


def _hands(setting: Setting) -> Table:
    rules, table, rows = setting.rules, setting.table, list[Row]()
    counts_each = rules.game in ("Spades", "Hearts")
    for seat in rules.seats:
        held, hidden = setting.known[seat] & ~table.played, setting.size - setting.known[seat].bit_count()
        cards = " and ".join([cards_text(rules, held)] * bool(held) + [f"{hidden} unseen"] * bool(hidden))
        rows.append([str(seat + 1), cards, str(table.taken[seat]) * (counts_each and any(table.taken))])
    return Table("", ["Player", "Holds", "Points" if rules.points else "Tricks"], rows).trimmed()


def _situation(setting: Setting) -> Iterator[str]:
    rules, table, goal = setting.rules, setting.table, setting.goal
    if 0 < setting.hidden.bit_count() <= MOST_UNSEEN_SHOWN:
        yield f"Unseen: {cards_text(rules, setting.hidden)}."
    if goal and rules.game == "Skat" and rules.points:
        so_far = goal.so_far(table)
        yield f"Declarer has {counted(so_far, 'point')}, and {'needs 61' if so_far < TO_WIN else 'so has won'}."
    elif goal and rules.game == "Euchre" and setting.tricks_left < rules.full_hand:
        yield f"The makers have won {counted(goal.so_far(table), 'trick')}."
    if goal and goal.lost(table):
        yield f"The {'null' if rules.game == 'Skat' else 'nil'} is already lost."
    if rules.unled and not table.broken:
        yield f"{suit_of(rules.unled.bit_length() - 1).word.capitalize()} are not broken."
    if table.trick:
        cards = (f"{card_symbol(card)} from {table.seat_at(turn) + 1}" for turn, card in enumerate(table.trick))
        yield f"This trick: {', '.join(cards)}."
    yield f"Player {table.mover + 1} is to {'play' if table.trick else 'lead'}."


def _evidence(setting: Setting, viewer: int) -> Iterator[str]:
    rules, hidden = setting.rules, setting.hidden
    for seat in (seat for seat in rules.seats if seat != viewer):
        barred = setting.barred[seat] & hidden
        voids = [name for name, suit in rules.suits.items() if 0 < hand_of(suit) & hidden == hand_of(suit) & barred]
        others = barred & ~hand_of(card for name in voids for card in rules.suits[name])
        more = "no more" if not setting.known[seat] & ~setting.table.played else "no other"
        facts = [f"has {more} {listed(voids, 'or')}"] if voids else []
        facts += [f"lacks {cards_text(rules, others)}"] * bool(others)
        for _, suit, allowed in (each for each in setting.lengths if each.seat == seat):
            most = "" if len(allowed) == 1 else "+" if allowed[-1] >= setting.size else f"-{allowed[-1]}"
            facts.append(f"began with {allowed[0]}{most} {suit}")
        if facts:
            yield f"Player {seat + 1} {listed(facts)}."
    spare = setting.spare
    if spare and rules.game == "Skat":
        counts = ", and count for declarer" * (TRUMPS in rules.suits)
        yield f"Any two of the unseen cards are as likely to be in the skat{counts}."
    elif spare:
        yield f"{spare} of the unseen cards {'is' if spare == 1 else 'are'} out of play."
    if (
        setting.goal is None
        and sum(setting.start.taken) + rules.worth(setting.unseen | sum(setting.hands)) < HEARTS_POINTS
    ):
        yield "Nobody can shoot the moon, since `points` does not say who took the rest."
