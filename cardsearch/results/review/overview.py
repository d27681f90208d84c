"""What a review opens with: its tally, the worst decisions, and a scorecard of the boards."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from cardsearch.analysis.replay import PlayedCard, Record, Replay
from cardsearch.core.figures import Figure
from cardsearch.formats.records.boards import Board, abridged
from cardsearch.results.bridge.boards import result_cell, signed
from cardsearch.results.bridge.position_text import calls_text, contract_symbol, seating_text
from cardsearch.results.numbers import counted, figure_text
from cardsearch.results.page import Block, Cell, Points, Row, Table
from cardsearch.results.review import card_words
from cardsearch.tricks.cards import Seat, card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.scoring import imps
from cardsearch.tricks.view import Objective

MOST_SEATINGS = 4
"""Where the players change places more often, a scorecard names only each declarer."""


class Error(NamedTuple):
    record: Record
    card: PlayedCard


class Digest(NamedTuple):
    tally: str
    omissions: Sequence[str]
    worst: Points
    errors: Sequence[Error]
    """One for each point."""
    rest: Sequence[Block]


def errors_of(replays: Sequence[Replay]) -> list[Error]:
    """The costliest first."""
    found = [Error(replay.record, card) for replay in replays for card in replay.cards if card.fault]
    return sorted(found, key=lambda each: each.card.gravity, reverse=True)


def tally(replays: Sequence[Replay], player: str | None) -> str:
    faults = [each.card.fault for each in errors_of(replays) if each.card.fault]
    judged = counted(sum(card.judgement is not None for replay in replays for card in replay.cards), "real choice")
    kind = "error" if all(fault.single_dummy for fault in faults) else "likely error"
    found = f"{counted(len(faults), kind) if faults else 'no error'} in {judged}"
    boards = f" on {len(replays):,} boards" * (len(replays) > 1)
    boards = f" at trick {trick}{boards}" if replays and (trick := replays[0].record.trick) else boards
    cost = ""
    if 1 < len(costs := [fault.imps for fault in faults if fault.imps and fault.imps.value > 0]) == len(faults):
        total = Figure.measured(sum(each.value for each in costs), math.hypot(*(each.stderr or 0 for each in costs)))
        cost = f" Together they cost about {figure_text(total, SCALES[Objective.IMPS])} IMPs, on average."
    return f"{f'{player} made' if player else 'Found'} {found}{boards}.{cost}"


def worst_points(errors: Sequence[Error], shown: int, name_boards: bool, name_players: bool) -> Points:
    def told(record: Record, card: PlayedCard) -> str:
        assert card.fault
        contract, player = record.stakes.contract, record.player(card.after)
        place = f"Board {record.label}, trick" if name_boards else "Trick"
        role = "in" if player.side == record.stakes.declarer.side else "defending"
        name = record.board.players[player] if record.board and name_players else ""
        who = f"{name} ({player.word})" if name else player.word
        verb = "led" if card.after % len(Seat) == 0 else "played"
        played = f"{verb} the {card_symbol(card.card)}{' from dummy' * (card.seat is not player)}"
        cost = f", by {text}" if (text := card_words.imps_text(card)) else ""
        line = card_words.better_line(card)
        return " ".join(
            [
                f"{place} {card.trick}{f', {role} {contract_symbol(contract)}' if contract else ''}:",
                f"{who} {played}. The {card_symbol(card.legal[card.fault.better])} was better{cost}.",
                *card_words.why(record, card),
                *([f"A better line: {line.text}"] if line and name_boards else []),
            ]
        )

    heading = f"The worst {shown:,}" if len(errors) > shown else "The errors"
    points = [told(*each) for each in errors[:shown]]
    return Points(points, f"{heading}, costliest first:" * (len(errors) > 1), numbered=True)


def scorecard(replays: Sequence[Replay], player: str | None) -> Table:
    """Scores are for the player's side, or else for North-South."""
    rows: list[Row] = []
    boards = [(replay, replay.record.board) for replay in replays if replay.record.board]
    seatings = list(_seatings([board for _, board in boards]))
    for replay, board in boards:
        sign = -1 if player and min(replay.record.seats).side else 1
        here, there = board.score, board.other_room.score if board.other_room else None
        swing = None if here is None or there is None else sign * imps(here - there)
        declarer = board.players[replay.record.stakes.declarer] * (len(seatings) > MOST_SEATINGS)
        errors = sum(card.fault is not None for card in replay.cards)
        own = [board.label, calls_text(board.auction) if board.auction else "", result_cell(board), declarer]
        other = result_cell(board.other_room) if board.other_room else ""
        rows.append([*own, signed(here and sign * here), other, signed(swing), Cell.of(errors) if errors else ""])
    header = "Board", "Auction", "Result", "Declarer", "Score", "Other room", "IMPs", "Errors"
    notes = [
        f"Scores are for {f'the side of {player}' if player else 'North-South'}. An auction begins with its dealer."
    ]
    return Table("", header, rows, [" ".join(notes + seatings * (len(seatings) <= MOST_SEATINGS))]).trimmed()


def table_lines(board: Board | None) -> Iterator[str]:
    """What the record says beside the cards."""
    if board and any(board.players):
        yield f"Players: {seating_text(board.players)}."
    if board and board.auction:
        yield f"Auction: {calls_text(board.auction)}."
    if board and (here := board.score) is not None:
        yield f"Score for North-South: {signed(here)}."
        if (other := board.other_room) and other.score is not None:
            swing = imps(here - other.score)
            gain = f"{counted(abs(swing), 'IMP')} to {'North-South' if swing > 0 else 'East-West'} here"
            yield f"Other room: {result_cell(other)}, {signed(other.score)}. That is {gain if swing else 'no swing'}."


def _seatings(boards: Sequence[Board]) -> Iterator[str]:
    for players, alike in groupby(sorted(boards, key=lambda each: each.players), key=lambda each: each.players):
        if any(players):
            labels = [each.label for each in alike]
            where = "Players" if len(labels) == len(boards) else f"On {abridged(labels)}"
            yield f"{where}: {seating_text(players)}."
