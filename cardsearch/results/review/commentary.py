"""A replay in words: did anyone misplay, which cards matter, and how far to trust that."""

from collections.abc import Iterator, Sequence

from cardsearch.analysis.judgement import Choice, Judgement
from cardsearch.analysis.replay import Clash, PlayedCard, Record, Replay
from cardsearch.core.figures import Bounds, Figure, Note
from cardsearch.results.bridge.evidence_text import EvidenceText, origins_text
from cardsearch.results.bridge.inference_text import inference_text
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.numbers import STOPPED, UNKNOWN, bounds_text, counted, figure_text
from cardsearch.results.page import Cell, Row
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.cards import Seat, card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.view import Objective

HEADER = ("Trick", "Card", "Verdict", "On what was known", "In hindsight", "After")

AVERAGE_CAUTION = (
    "Where belief does not decide, cards are judged on average. That assumes sight of every card from then on, "
    "so it flatters a card that puts off a guess."
)
_LINE_CAUTION = (
    'What a card makes "at least" is proved by one line of play, against any defence. A better line may exist, '
    "so a lower figure does not prove a card worse."
)
_DISPUTE_CAUTION = (
    "A disputed card is blamed on average, but the card with the best average has no clearly better line."
)

_EACH_PLAYER = "Each player infers from that, the lead and the cards in view. By the auction alone, nine times in ten:"

CHANCES = "Percentages are points of the chance of making the contract, or of beating it."

_UNITS = {Objective.TRICKS: " tricks", Objective.SCORE: " points", Objective.IMPS: " IMPs"}


def summary(replay: Replay) -> str:
    """One sentence on the mistakes, and one on the card that matters most."""
    record = replay.record
    choices = [card for card in replay.cards if card.had_choice]
    judged = [(card, card.judgement) for card in choices if card.judgement]
    if not choices:
        return "There was no real choice: every card was forced, or equal to the others."
    if not judged:
        return "No card was judged."
    among = f"{_whose(record)} {counted(len(choices), 'real choice')}"
    if len(judged) < len(choices):
        among = f"the {len(judged)} judged of {among}"

    if mistakes := [(card, judgement) for card, judgement in judged if card.choice is Choice.MISTAKE]:
        card, judgement = max(mistakes, key=lambda each: each[0].gravity)
        found = counted(len(mistakes), "mistake" if all(each.in_belief for _, each in mistakes) else "likely mistake")
        outcome = f"and it {_in_hindsight(record, card)}" if card.hurt else "but it went unpunished"
        return (
            f"Found {found} in {among}. {'The worst' if len(mistakes) > 1 else 'It'} was {_named(record, card)} "
            f"({_as_known(record, card, judgement)}), {outcome}."
        )
    clean = f"Found no mistake in {among}."
    if disputed := sum(card.choice is Choice.DISPUTED for card in choices):
        clean += f" The average blames {counted(disputed, 'card')}, but lines dispute that."
    if hurt := [card for card, _ in judged if card.hurt]:
        card = max(hurt, key=lambda card: card.gravity)
        doubt = card.choice in (Choice.WITHIN_ERROR, Choice.DISPUTED)
        excuse = "these deals do not show that it was wrong" if doubt else "that was bad luck"
        named = _named(record, card)
        return f"{clean} {named[0].upper()}{named[1:]} {_in_hindsight(record, card)}, but {excuse}."
    if len(judged) < len(choices):
        return clean
    if all(card.hindsight and card.hindsight.hopeless for card in choices):
        aim = "made" if choices[0].seat.side == record.stakes.declarer.side else "beaten"
        return f"{clean} Even double dummy, none of them could have {aim} the contract."
    if costly := sum(bool(card.hindsight and card.hindsight.tricks) for card in replay.cards):
        return f"{clean} In hindsight {counted(costly, 'card')} cost a trick or more, but not the contract."
    return f"{clean} No card cost anything in hindsight either."


def verdict(card: PlayedCard) -> str:
    """The choice, set beside what came of it."""
    if card.choice is Choice.MISTAKE:
        return "punished mistake" if card.hurt else "lucky mistake"
    return "bad luck" if card.hurt and card.choice in (Choice.BEST, Choice.WITHIN_MARGIN) else card.choice.value


def rows(replay: Replay) -> list[Row]:
    """The rows under `HEADER`: one for each card that matters."""
    record = replay.record
    return [
        [
            Cell.of(card.trick),
            f"{card.seat.word} {card_symbol(card.card)}",
            verdict(card),
            Cell(card.judgement.cost, _as_known(record, card, card.judgement) + _bounds(card, card.judgement))
            if card.judgement
            else UNKNOWN,
            Cell(card.hindsight, _in_hindsight(record, card) + _instead(card)),
            Cell.of(card.after),
        ]
        for card in replay.cards
        if card.matters
    ]


def better_line(card: PlayedCard) -> LineText | None:
    """For a card that was blamed, the best line after another, if it beats the card's own."""
    line = card.judgement and card.judgement.brackets and card.judgement.brackets.line
    return LineText(line) if isinstance(line, Account) else None


def lines(replay: Replay) -> Iterator[str]:
    """A paragraph for each better line."""
    for card in replay.cards:
        if line := better_line(card):
            first, played = card_symbol(line.account.line.first), card_symbol(card.card)
            yield f"Trick {card.trick}, instead of {played}: {first} first {_makes(line.chance)}. {line.text}"


def line_cautions(cards: Sequence[PlayedCard]) -> Iterator[str]:
    """How to read what lines have added to the rows of these cards."""
    if any(card.judgement and card.judgement.brackets for card in cards):
        yield _LINE_CAUTION
    if any(card.choice is Choice.DISPUTED for card in cards):
        yield _DISPUTE_CAUTION


def evidence(replay: Replay) -> EvidenceText:
    """What every player was taken to know, and then what the calls told each, whenever that changed."""
    record = replay.record
    told = list(inference_text(record.unseen_table, replay.portraits, _EACH_PLAYER))
    if record.start.inference and not replay.portraits:
        told.append("The opening lead is evidence for those who cannot see the leader's hand.")
    latest: dict[Seat, tuple[Note, ...]] = {}
    for card in replay.cards:
        player = record.player(card.after)
        if card.inferred and card.inferred != latest.get(player):
            told.append(" ".join([f"{player.word}, from trick {card.trick}:", *origins_text(card.inferred)]))
            latest[player] = card.inferred
    return EvidenceText.of(record.start.evidence_on(Seat), any(card.restricted for card in replay.cards), told)


def notes(replay: Replay) -> Iterator[str]:
    """What was left out of this board, and why."""
    if replay.record.board:
        yield from (f"The record is in doubt: {doubt}" for doubt in replay.record.board.doubts)
    if replay.record.problem:
        yield f"The record is followed only as far as it is sound: {replay.record.problem}"
    yield from map(clash_text, replay.clashes)
    if replay.stopped:
        last = max((card.after for card in replay.cards if card.judgement), default=-1)
        left = [card for card in replay.cards if card.choice is Choice.NOT_JUDGED and card.after > last]
        cause = STOPPED[replay.stopped].capitalize()
        yield f"{cause}: {counted(len(left), 'choice')} left out, from trick {left[0].trick} on."
    waiting = [card for card in replay.cards if card.awaits_lines]
    if replay.lines_stopped:
        yield f"{STOPPED[replay.lines_stopped].capitalize()}: no lines for {counted(len(waiting), 'choice')}."
    elif blamed := sum(card.choice is Choice.MISTAKE for card in waiting):
        yield f"No lines were sought for {counted(blamed, 'likely mistake')}. --time seeks them for every card."


def clash_text(clash: Clash) -> str:
    return f"{clash.player.word} is not judged from trick {clash.trick} on: {clash.error}"


def result_line(record: Record) -> str:
    if record.result is None:
        return ""
    stakes, taken = record.stakes, counted(record.result, "trick")
    if stakes.need == NO_TARGET or stakes.whist:
        return f"{stakes.declarer.word}'s side took {taken}."
    return f"Made, with {taken}." if record.result >= stakes.need else f"Down {stakes.need - record.result}."


def _whose(record: Record) -> str:
    if len(record.seats) == len(Seat):
        return "the players'"
    players = sorted(record.seats - {record.stakes.dummy})
    return " and ".join(seat.word for seat in players) + "'s"


def _named(record: Record, card: PlayedCard) -> str:
    hand = "dummy" if card.seat is record.stakes.dummy else card.seat.word
    return f"{hand}'s {card_symbol(card.card)} at trick {card.trick}"


def _as_known(record: Record, card: PlayedCard, judgement: Judgement) -> str:
    objective, cost = record.start.objective, judgement.cost
    measure = "in belief" if judgement.in_belief else "on average"
    if judgement.choice is Choice.BEST:
        return f"nothing better {measure}"
    if not cost.amount:
        return f"nothing much better {measure}"
    scale = SCALES[objective]
    figure = Figure.measured(cost.amount, cost.stderr)
    amount = figure_text(figure, scale) if cost.exact else bounds_text(Bounds(low=figure), scale)
    return f"{card_symbol(card.legal[cost.best])} better by {amount}{_UNITS.get(objective, '')} {measure}"


def _bounds(card: PlayedCard, judgement: Judgement) -> str:
    """What lines proved of the played card, of the card that it is measured against, and of its best rival."""
    if (brackets := judgement.brackets) is None:
        return ""
    played = card.legal.index(card.card)
    rivals = {
        action: _makes(brackets.lows[action])
        for action in (judgement.cost.best, brackets.rival)
        if action is not None and action != played and brackets.lows[action]
    }
    makes = {played: _makes(brackets.lows[played], brackets.high), **rivals}
    return "".join(f"; {card_symbol(card.legal[action])} {text}" for action, text in makes.items())


def _makes(low: float, high: Figure | None = None) -> str:
    scale = SCALES[Objective.CONTRACT]
    if low == 1:
        return "is certain"
    if high and high.proved and high.value - low <= scale.tolerance:
        return f"makes {figure_text(high, scale)}"
    bounds = Bounds(Figure(low) if low else None, high if high and high.value < 1 else None)
    return f"makes {bounds_text(bounds, scale)}" if bounds.low or bounds.high else "has no line yet"


def _in_hindsight(record: Record, card: PlayedCard) -> str:
    hindsight, objective = card.hindsight, record.start.objective
    if hindsight is None:
        return UNKNOWN
    if not hindsight.tricks:
        return "cost nothing"
    if objective is Objective.CONTRACT and card.hurt:
        made = None if record.result is None else record.result >= record.stakes.need
        if card.seat.side == record.stakes.declarer.side:
            return "gave the defenders a chance" if made else "cost the contract"
        return "gave declarer a chance" if made is False else "let the contract make"
    tricks = f"cost {counted(hindsight.tricks, 'trick')}"
    if objective is Objective.CONTRACT:
        return f"only {tricks}"
    return f"{tricks}, {hindsight.cost:.0f} points" if objective is Objective.SCORE else tricks


def _instead(card: PlayedCard) -> str:
    return f"; {card_symbol(card.hindsight.best)} would not" if card.hindsight and card.hindsight.tricks else ""
