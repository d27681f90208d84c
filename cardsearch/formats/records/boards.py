"""A board of a hand record, whatever format it came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.placing import first_cards
from cardsearch.formats.text import brief, quoted
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import PACK, Hand, Seat
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import NO_TARGET, Printing, Scenario, hand_size, whole_deal
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Objective, Stakes

MOST_BOARDS = 1_000_000
_LONGEST_LABEL = 40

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

    def scenario(self, after: int = 0) -> Scenario:
        """The position after so many cards of the recorded play."""
        with located(self.place):
            if self.obstacle or self.play is None or self.declarer is None:
                raise CardsearchError(self.obstacle)
            if self.problem and after > len(self.play.cards):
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


def select_board(file: Iterable[Board], label: str | int | None) -> Board:
    """The board that `--board` names. A file of one deal needs no label. It is read no further than need be."""
    wanted, boards = str(label).strip().lstrip("0").lower(), []
    for board in file:
        if label is not None and _goes_by(board, wanted):
            return board
        boards.append(board)
    dealt = [board for board in boards if any(board.hands) or board.problem] or boards
    first_table = [board for board in boards if _goes_by(board, wanted.removesuffix(".1"))]
    if found := dealt * (len(dealt) == 1) if label is None else first_table:
        return found[0]
    fault = f"there are {len(dealt)} boards" if label is None else f"there is no board {quoted(str(label))}"
    labels = abridged([board.label for board in dealt])
    raise CardsearchError(f"{boards[0].source}: {fault}. Choose one with --board: {labels}.")


def abridged(labels: Sequence[str]) -> str:
    return ", ".join(labels if len(labels) <= 12 else [*labels[:10], "...", labels[-1]])


def _goes_by(board: Board, spelling: str) -> bool:
    name = board.label.lstrip("0").lower()
    return spelling == name or bool(board.room and spelling == board.room + name.partition(".")[0])
