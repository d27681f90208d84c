"""The result of `boards`."""

from typing import Any

from cardsearch.formats.records.boards import VULNERABILITIES, Board, abridged
from cardsearch.results.bridge.position_text import contract_symbol, result_symbol
from cardsearch.results.page import Cell, Page, Row, Section, Table
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result
from cardsearch.tricks.cards import Seat, card_name, card_symbol, hand_name
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scoring import Contract

_VULNERABLE = {"none": "None", "ns": "N-S", "ew": "E-W", "all": "Both"}


def vulnerable_cell(sides: frozenset[int] | None) -> str:
    return "" if sides is None else _VULNERABLE[VULNERABILITIES[sides]]


def signed(number: int | None) -> str | Cell:
    return "" if number is None else Cell.of(number, "+" if number else "")


def result_cell(board: Board) -> str:
    """As on a scorecard."""
    if board.contract is None or board.declarer is None:
        return "passed out" * board.passed_out
    return result_symbol(board.contract, [board.declarer], None if board.score is None else board.result)


class BoardsResult(Result):
    records: list[Board]
    """The boards, in file order."""

    boards = MainFrame()
    """One row a board."""

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "boards": list(map(_fields, self.records))}

    def columns(self) -> Columns:
        rows = list(map(_flat, self.records))
        return {name: [row[name] for row in rows] for name in rows[0]}

    def page(self) -> Page:
        header = ("Board", "Dealer", "Vul.", "Contract", "Tricks", "Lead", "Cards recorded", "Note")
        rows, sentences = [_row(board) for board in self.records], list[str]()
        if names := dict.fromkeys(name for board in self.records for name in board.players if name):
            sentences.append(f"Players: {abridged(list(names))}.")
        sentences += [f"Board {board.label}: {fault}" for board in self.records for fault in board.faults]
        if any(board.obstacle is None for board in self.records):
            sentences.append(
                "To judge the play, use `cardsearch review FILE`. For one card, use "
                "`cardsearch analyze FILE --board B --trick T --seat S`."
            )
        if any(_note(board) == "no contract" for board in self.records):
            sentences.append("To analyze a board that has no contract, add --contract and --declarer.")
        return Page([Section("", [Table("", header, rows, sentences).trimmed()])])


def _fields(board: Board) -> dict[str, Any]:
    hands = " ".join("-" if hand is None else hand_name(hand) for hand in board.hands)
    return {
        "board": board.label,
        "deal": f"N:{hands}" if any(board.hands) else None,
        "dealer": _name(board.dealer),
        "vulnerable": None if board.vulnerable is None else VULNERABILITIES[board.vulnerable],
        "contract": "Pass" if board.passed_out else str(board.contract) if board.contract else None,
        "declarer": _name(board.declarer),
        "result": board.result,
        "play": list(map(card_name, board.play.cards)) if board.play and board.play.cards else None,
        "playable": board.obstacle is None,
        "problem": " ".join(dict.fromkeys(filter(None, (board.obstacle, *board.faults)))) or None,
        "auction": list(board.auction.calls) if board.auction else None,
        "players": {seat.name: board.players[seat] or None for seat in Seat} if any(board.players) else None,
    }


def _flat(board: Board) -> dict[str, Any]:
    """The fields as a table's cells, with a column for each player."""
    fields = _fields(board)
    del fields["players"]
    joined = {name: " ".join(fields[name] or ()) or None for name in ("play", "auction")}
    return fields | joined | {seat.word.lower(): board.players[seat] or None for seat in Seat}


def _row(board: Board) -> Row:
    cards = board.play.cards if board.play else ()
    return (
        board.label + (f" ({board.room}{board.label.partition('.')[0]})" if board.room else ""),
        _name(board.dealer) or "",
        vulnerable_cell(board.vulnerable),
        _contract(board),
        "" if board.result is None else _result(board.result, board.contract if board.size in (0, FULL_HAND) else None),
        card_symbol(cards[0]) if cards else "",
        Cell.of(len(cards)) if cards else "",
        _note(board),
    )


def _name(seat: Seat | None) -> str | None:
    return None if seat is None else seat.name


def _contract(board: Board) -> str:
    if (contract := board.contract) is None:
        return ""
    return contract_symbol(contract) if board.declarer is None else result_symbol(contract, [board.declarer])


def _result(tricks: int, contract: Contract | None) -> Cell:
    if contract is None:
        return Cell.of(tricks)
    margin = tricks - contract.tricks
    return Cell(tricks, f"{tricks} ({margin:+})" if margin else f"{tricks} (=)")


def _note(board: Board) -> str:
    """In a few words, what keeps this from being a whole deal with a contract."""
    unknown = [seat.name for seat in Seat if board.hands[seat] is None]
    if board.problem:
        return "faulty"
    if board.doubts:
        return "parts differ"
    if not any(board.hands):
        return "no deal"
    if board.passed_out:
        return "passed out"
    if board.obstacle:
        return "no declarer" if board.contract else "no contract"
    if unknown:
        return f"{', '.join(unknown)} not given"
    return f"{board.size}-card ending" if board.size < FULL_HAND else ""
