"""A replay in words: did anyone misplay, which cards matter, and how far to trust that."""

from collections.abc import Iterator, Sequence

from cardsearch.analysis.judgement import Choice
from cardsearch.analysis.replay import Clash, PlayedCard, Record, Replay
from cardsearch.core.figures import Note
from cardsearch.results.bridge.evidence_text import EvidenceText, origins_text
from cardsearch.results.bridge.inference_text import inference_text
from cardsearch.results.numbers import STOPPED, counted
from cardsearch.results.page import Cell, Row
from cardsearch.results.review.card_words import (
    as_known,
    better_line,
    in_hindsight,
    makes,
    named,
    proved_by_lines,
    verdict_text,
)
from cardsearch.tricks.cards import Seat, card_symbol
from cardsearch.tricks.scenario import NO_TARGET

HEADER = ("Trick", "Card", "Verdict", "On what was known", "In hindsight")

AVERAGE_CAUTION = (
    "Double dummy, the player sees every card from then on. That flatters a card that puts off a guess, and knows "
    'nothing of signals, so an error found that way is only "likely".'
)
_LINE_CAUTION = (
    'What a card makes "at least" is proved by one line of play, against any defence. A better line may exist, '
    "so a lower figure does not prove a card worse."
)
_DISPUTE_CAUTION = "An unclear card is worse double dummy, but no clearly better line was found."

_EACH_PLAYER = "Each player infers from that, the lead and the cards in view. By the auction alone, nine times in ten:"


def summary(replay: Replay) -> str:
    """One sentence on the errors, and one on the card that matters most."""
    record = replay.record
    choices = [card for card in replay.cards if card.had_choice]
    judged = [card for card in choices if card.judgement]
    if not choices:
        return "There was no real choice: every card was forced, or equal to the others."
    if not judged:
        return "No card was judged."
    among = f"{_whose(record)} {counted(len(choices), 'real choice')}"
    among += f" at trick {record.trick}" * bool(record.trick)
    if len(judged) < len(choices):
        among = f"the {len(judged)} judged of {among}"

    if errors := [card for card in judged if card.fault]:
        card = max(errors, key=lambda each: each.gravity)
        sure = all(each.fault and each.fault.single_dummy for each in errors)
        outcome = (
            f"and it {in_hindsight(record, card)}"
            if card.hindsight and card.hindsight.tricks
            else "but it did not cost"
        )
        return (
            f"Found {counted(len(errors), 'error' if sure else 'likely error')} in {among}. "
            f"{'The worst' if len(errors) > 1 else 'It'} was {named(record, card)} "
            f"({as_known(record, card)}), {outcome}."
        )
    clean = f"Found no error in {among}."
    if disputed := sum(card.choice is Choice.DISPUTED for card in choices):
        clean += f" Double dummy blames {counted(disputed, 'card')}, but lines of play dispute that."
    if hurt := [card for card in judged if card.hurt]:
        card = max(hurt, key=lambda card: card.gravity)
        doubt = card.choice in (Choice.WITHIN_ERROR, Choice.DISPUTED)
        excuse = "on what was known it is too close to call" if doubt else "that was bad luck"
        name = named(record, card)
        return f"{clean} {name[0].upper()}{name[1:]} {in_hindsight(record, card)}, but {excuse}."
    if len(judged) < len(choices):
        return clean
    if all(card.hindsight and card.hindsight.hopeless for card in choices):
        aim = "made" if choices[0].seat.side == record.stakes.declarer.side else "beaten"
        return f"{clean} Even double dummy, none of them could have {aim} the contract."
    if costly := sum(bool(card.hindsight and card.hindsight.tricks) for card in replay.cards):
        return f"{clean} In hindsight {counted(costly, 'card')} cost a trick or more, but not the contract."
    return f"{clean} None cost anything in hindsight either."


def rows(replay: Replay) -> list[Row]:
    """The rows under `HEADER`: one for each card that matters."""
    return [
        [
            Cell.of(card.trick),
            f"{card.seat.word} {card_symbol(card.card)}",
            verdict_text(card),
            Cell(card.judgement and card.judgement.cost, as_known(replay.record, card) + proved_by_lines(card)),
            Cell(card.hindsight, in_hindsight(replay.record, card, cure=True)),
        ]
        for card in replay.cards
        if card.matters
    ]


def lines(replay: Replay) -> Iterator[str]:
    """A paragraph for each better line."""
    for card in replay.cards:
        if line := better_line(card):
            first, played = card_symbol(line.account.line.first), card_symbol(card.card)
            yield f"Trick {card.trick}, instead of {played}: {first} first {makes(line.chance)}. {line.text}"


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
    elif blamed := sum(card.judgement.choice is Choice.MISTAKE for card in waiting if card.judgement):
        yield f"No lines were sought for {counted(blamed, 'likely error')}. --time seeks them for every card."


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
