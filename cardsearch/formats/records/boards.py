"""A board of a hand record, whatever format it came from."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.placing import After, cards_before, first_cards
from cardsearch.formats.text import brief, plain, quoted
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import PACK, Hand, Seat
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import NO_TARGET, Printing, Scenario, hand_size, whole_deal
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Objective, Stakes

MOST_BOARDS = 1_000_000
_LONGEST_LABEL = 40
_ROOMS_APART = 128
"""The other room's table is looked for among so many of the boards that follow."""
_SPAN = re.compile(r"(\d{1,9})(?:\s*(?:-|\.\.|to)\s*)(\d{1,9})")

VULNERABILITIES = {frozenset(): "none", frozenset({0}): "ns", frozenset({1}): "ew", frozenset({0, 1}): "all"}
"""The name of each set of vulnerable sides."""


class Explanation(NamedTuple):
    """What a call was said to mean."""

    seat: Seat
    call: str
    text: str


@dataclass(frozen=True)
class Board:
    """One table's record of one deal. What the record leaves out is None."""

    source: str
    """The file, for messages."""
    label: str
    """What `--board` takes: `3` for the first board 3, and `3.2` for the second."""
    hands: tuple[Hand | None, ...] = (None,) * 4
    """For each seat, North first, before the play."""
    dealer: Seat | None = None
    vulnerable: frozenset[int] | None = None
    """The vulnerable sides."""
    contract: Contract | None = None
    passed_out: bool = False
    declarer: Seat | None = None
    result: int | None = None
    """Declarer's tricks."""
    play: Play | None = None
    """In the order played, as far as it is recorded and legal. None where trumps or the leader is unknown."""
    problem: str | None = None
    """Where and why the record is wrong. What was read before that point still stands."""
    room: str = ""
    """In a match, `o` for the open room and `c` for the closed: `--board c3` is the closed room's board 3."""
    explanations: tuple[Explanation, ...] = ()
    doubts: tuple[str, ...] = ()
    """Where the record's parts disagree, and which was followed. These stop nothing."""
    auction: Auction | None = None
    """As recorded, legal or not."""
    players: tuple[str, ...] = ("",) * 4
    """Their names, North's first."""
    other_room: "Board | None" = None
    """The same deal at the other table of a match. Only `with_other_rooms` fills it in."""

    def doubting(self, *doubts: str) -> "Board":
        return replace(self, doubts=(*self.doubts, *doubts)) if doubts else self

    @property
    def faults(self) -> tuple[str, ...]:
        return (*self.doubts, self.problem) if self.problem else self.doubts

    @property
    def auction_to_contract(self) -> Auction | None:
        """The auction with any closing passes that were left out, if that reaches the board's contract."""
        auction = self.auction and self.auction.closed()
        return auction if auction and (auction.contract, auction.declarer) == (self.contract, self.declarer) else None

    @property
    def score(self) -> int | None:
        """North-South's, where a whole deal has its result."""
        if self.passed_out:
            return 0
        if self.contract is None or self.declarer is None or self.result is None or self.size not in (0, FULL_HAND):
            return None
        side = self.declarer.side
        return self.contract.score(self.result, side in (self.vulnerable or ())) * (-1 if side else 1)

    @property
    def place(self) -> str:
        return f"{self.source}, board {self.label}"

    @property
    def unseen(self) -> Hand:
        """The cards of the hands that are not given."""
        return PACK & ~sum(filter(None, self.hands)) if None in self.hands else 0

    @property
    def size(self) -> int:
        return hand_size(self.hands, self.unseen)

    @property
    def obstacle(self) -> str | None:
        """Why there is no position to play from, if there is none."""
        if any(self.hands) and self.play is not None:
            return None
        if self.problem:
            return self.problem
        if not any(self.hands):
            return "no deal is recorded. Choose another board."
        if self.passed_out:
            return "it was passed out, so there is no play. Choose another board."
        if self.contract:
            return "no declarer is recorded. Name one with --declarer."
        return "no contract is recorded. Give --contract and --declarer, or use `solve --table` for every contract."

    def deal(self) -> tuple[Hand, ...]:
        """All four hands, North first. This needs no contract."""
        with located(self.place):
            if not any(self.hands):
                raise CardsearchError(self.obstacle)
            return whole_deal(self.hands)

    def scenario(self, after: After = 0) -> Scenario:
        """The position at some point of the recorded play."""
        with located(self.place):
            if self.obstacle or self.play is None or self.declarer is None:
                raise CardsearchError(self.obstacle)
            if self.problem and cards_before(self.play, after) > len(self.play.cards):
                raise CardsearchError(self.problem)
            play = first_cards(self.play, after)
        # The record of an ending does not say how many tricks were won before it.
        need = self.contract.tricks if self.contract and self.size == FULL_HAND else NO_TARGET
        stakes = Stakes(self.declarer, need, self.contract, self.vulnerable or frozenset())
        objective = Objective.TRICKS if need == NO_TARGET else Objective.CONTRACT
        title = f"Board {self.label}"
        return Scenario(
            title,
            self.hands,
            self.unseen,
            play,
            stakes,
            objective,
            Evidence(),
            self.place,
            Printing(vulnerable=self.vulnerable),
        )


def check_count(boards: int, source: str) -> None:
    if boards > MOST_BOARDS:
        raise CardsearchError(f"{source}: there are more than {MOST_BOARDS:,} boards. Split the file.")


def tell_apart(boards: Iterable[Board]) -> Iterator[Board]:
    """Give a label of its own to each board whose number came before: 3, 3.2, 3.3."""
    seen: Counter[str] = Counter()
    labels: set[str] = set()
    for board in boards:
        number = label = brief(board.label, _LONGEST_LABEL)
        while label in labels:  # a file may have a board 3.2 of its own
            seen[number] += 1
            label = f"{number}.{seen[number] + 1}"
        labels.add(label)
        check_count(len(labels), board.source)
        yield board if label == board.label else replace(board, label=label)


def with_other_rooms(file: Iterable[Board]) -> Iterator[Board]:
    """The boards in order. One that is of a match's room waits a while for the other table to be read."""
    waiting, tables = deque[Board](), dict[tuple[object, str], Board]()

    def other(board: Board) -> Board | None:
        return tables.get((board.hands, "o" if board.room == "c" else "c")) if board.room else None

    for board in file:
        waiting.append(board)
        if board.room and any(board.hands):
            tables[board.hands, board.room] = board
        while waiting and (not waiting[0].room or other(waiting[0]) or len(waiting) > _ROOMS_APART):
            yield replace(first := waiting.popleft(), other_room=other(first))
    yield from (replace(board, other_room=other(board)) for board in waiting)


def select_boards(file: Iterable[Board], labels: str | int | None) -> Iterable[Board]:
    """The boards that `--board` names, in file order: one, or a list such as `1-4,7`. A span has every table."""
    if labels is None:
        return file
    if not names_several(labels):
        return [select_board(file, labels)]
    boards, parts = list(file), plain(str(labels)).split(",")
    if own := [board for board in boards if _goes_by(board, _spelling(labels))]:
        return own
    chosen: set[str] = set()
    for part in filter(None, map(str.strip, parts)):
        if span := _SPAN.fullmatch(part):
            low, high = sorted(map(int, span.groups()))
            numbers = ((board, board.label.partition(".")[0]) for board in boards)
            found = [board for board, number in numbers if number.isdecimal() and low <= int(number) <= high]
            if not found:
                raise _no_such(boards, f"there is no board from {low} to {high}")
            chosen.update(board.label for board in found)
        else:
            chosen.add(select_board(boards, part).label)
    return [board for board in boards if board.label in chosen] or [select_board(boards, labels)]


def names_several(labels: object) -> bool:
    return "," in (text := plain(str(labels)).strip()) or bool(_SPAN.fullmatch(text))


def select_board(file: Iterable[Board], label: str | int | None) -> Board:
    """The board that `--board` names. A file of one deal needs no label. It is read no further than need be."""
    wanted, boards = _spelling(label), []
    for board in file:
        if label is not None and _goes_by(board, wanted):
            return board
        boards.append(board)
    dealt = [board for board in boards if any(board.hands) or board.problem] or boards
    first_table = [board for board in boards if _goes_by(board, wanted.removesuffix(".1"))]
    if found := dealt * (len(dealt) == 1) if label is None else first_table:
        return found[0]
    if label is not None and names_several(label):
        raise _no_such(dealt, f"{quoted(str(label))} is not one board, and only review, solve and boards take several")
    raise _no_such(
        dealt, f"there are {len(dealt)} boards" if label is None else f"there is no board {quoted(str(label))}"
    )


def abridged(labels: Sequence[str]) -> str:
    return ", ".join(labels if len(labels) <= 12 else [*labels[:10], "...", labels[-1]])


def _goes_by(board: Board, spelling: str) -> bool:
    name = board.label.lstrip("0").lower()
    return spelling == name or bool(board.room and spelling == board.room + name.partition(".")[0])


def _spelling(label: object) -> str:
    return str(label).strip().lstrip("0").lower()


def _no_such(boards: Sequence[Board], fault: str) -> CardsearchError:
    labels = abridged([board.label for board in boards])
    return CardsearchError(f"{boards[0].source}: {fault}. Choose one with --board: {labels}.")
