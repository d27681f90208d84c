"""Whole scripts for Dealer: a condition, and the commands around it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.formats.bridge.conditions_functions import NO_ROLES, Roles
from cardsearch.formats.bridge.conditions_syntax import place_at, without_comments
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.evidence import ANY_LENGTH, Constraint, Evidence, listed
from cardsearch.tricks.scenario import Printing

_TOKEN = re.compile(r'"[^"\n]*"|[\w♠♥♦♣]+|[=!<>]=|&&|\|\||\S')
_IGNORED = ("generate", "action", "title", "seed")
_SCALES = ("pointcount", "altcount")
_COMMANDS = ("predeal", "produce", "dealer", "vulnerable", *_IGNORED, *_SCALES)
_LABELLED = ("average", "frequency")
_ACTION = re.compile(rf"print\w*|evalcontract|{'|'.join(_LABELLED)}")
_LEADING = {"and", "or", "not", "condition", "printes", *_LABELLED}
"""These words need something after them, as an operator does."""
_OPERATOR = re.compile(r"\s*+(?:[-+*/%<>=&|?]|!=|and\b|or\b)", re.IGNORECASE)
_SEAT = "north|east|south|west"
_PREDEALT = re.compile(
    rf"[\s,]*(?:(?P<seat>{_SEAT})\b|(?P<suit>spade|heart|diamond|club)s?\s*\(\s*(?P<holder>{_SEAT})\s*\)\s*==\s*"
    r"(?P<length>1[0-3]|\d)\b|(?P<holding>[SHDC♠♥♦♣](?:[2-9TJQKA]|10)*)(?![\w(]))",
    re.IGNORECASE,
)


class Script(NamedTuple):
    evidence: Evidence
    """The condition, and as constraints the cards that are predealt."""
    printing: Printing


class _Statement(NamedTuple):
    start: int
    end: int
    words: Sequence[str]
    """Its tokens, in lower case."""

    @property
    def defines(self) -> str | None:
        return self.words[0] if self.words[1:2] == ["="] else None


def parse_script(text: str, size: int | None = None, roles: Roles = NO_ROLES) -> Script:
    """A bare condition is a script too. Commands that mean nothing here are named in a warning."""
    code = without_comments(text)
    commands, rest = _commands_and_rest(code)
    if not commands:
        return Script(Evidence(where=parse_condition(text, size, roles)), Printing())
    evidence, printing = _obeyed(code, commands)
    if ignored := [f"`{name}`" for name in _IGNORED if any(each.words[0] == name for each in commands)]:
        caution(f"the script's {listed(ignored)} {'is' if len(ignored) == 1 else 'are'} ignored.")
    # Definitions that nothing at all uses were meant as a condition, and get the usual message.
    idle = [each for each in rest if each.defines and not any(each.defines in other.words for other in commands)]
    if kept := _needed(rest) or idle * (len(idle) == sum(bool(each.defines) for each in rest)):
        evidence &= Evidence(where=parse_condition(_only(code, kept), size, roles))
    return Script(evidence, printing)


def script_printing(text: str) -> Printing:
    """Its condition is not read, since who `declarer` is may depend on who deals."""
    code = without_comments(text)
    return _obeyed(code, _commands_and_rest(code)[0]).printing


def _obeyed(code: str, commands: Sequence[_Statement]) -> Script:
    evidence, printing = Evidence(), Printing()
    for command in commands:
        name = command.words[0]
        value = code[command.start + len(name) : command.end].strip()
        with located(f"{place_at(code, command.start)}, `{name}`"):
            if name == "predeal":
                evidence &= Evidence(_predealt(value))
            elif name in _SCALES:
                raise CardsearchError(
                    "another count of points is not read. Remove it, and define the count yourself: "
                    "points = 6 * aces(west) + 4 * kings(west)."
                )
            printing = _with_command(printing, name, value)
    return Script(evidence, printing)


def _commands_and_rest(code: str) -> tuple[list[_Statement], list[_Statement]]:
    commands, rest, listing = list[_Statement](), list[_Statement](), False
    statements = list(_statements(code))
    names = set(_COMMANDS) - {each.defines for each in statements}
    for statement in statements:
        first = statement.words[0]
        if statement.defines or not (first in names or (listing and _ACTION.fullmatch(first))):
            rest.append(statement)
            listing = False
        else:
            commands.append(statement)
            listing = first == "action" or first not in names
    return commands, rest


def _statements(code: str) -> Iterator[_Statement]:
    """Line breaks mean nothing, so a statement ends where a value follows a value, outside any brackets."""
    tokens = list(_TOKEN.finditer(code))
    words = [token[0].lower() for token in tokens]
    defined = {name for name, sign in pairwise(words) if sign == "="}
    commands = set(_COMMANDS) - defined
    start, depth, complete = 0, 0, False
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        before, gap = words[index - 1], code[tokens[index - 1].end() : token.start()]
        value = word[0].isalnum() or word[0] in '_"♠♥♦♣'
        opens = word == "(" and ("\n" in gap or not before[0].isalpha()) and not _ACTION.fullmatch(before)
        begins = complete and (opens or word == "!" or (value and word not in ("and", "or")))
        if before == "," and not depth and "\n" in gap and words[start] == "action" and value:  # a comma too many
            begins = not (_ACTION.fullmatch(word) or "printes" in words[start:index] or word[0] == '"')
        if words[start] in commands & {"predeal", *_SCALES}:  # These take a list, and need no commas in it.
            listing = word.isdecimal() or (words[start] == "predeal" and _PREDEALT.match(code, token.start()))
            item = _PREDEALT.match(code, token.start())
            begins &= not listing or bool(item and _OPERATOR.match(code, item.end()))
        if index > start and (word in commands or word == "condition" or before == ";" or (begins and not depth)):
            yield _Statement(tokens[start].start(), tokens[index - 1].end(), words[start:index])
            start, depth = index, 0
        depth = max(depth + (word == "(") - (word == ")"), 0)
        leading = word in commands or word in _LEADING - defined or (word[0] == '"' and before in _LABELLED)
        complete = word == ")" or (value and not leading)
    if words:
        yield _Statement(tokens[start].start(), tokens[-1].end(), words[start:])


def _needed(statements: Sequence[_Statement]) -> list[_Statement]:
    """The condition, and the definitions that it rests on. The others serve the actions, and may use any function."""
    kept, used = list[_Statement](), set[str]()
    for statement in sorted(statements, key=lambda each: (bool(each.defines), -each.start)):
        if statement.words != [";"] and (not statement.defines or statement.defines in used):
            kept.append(statement)
            used.update(statement.words)
    return sorted(kept)


def _only(code: str, statements: Sequence[_Statement]) -> str:
    """The code with spaces for all else, so that each word keeps its place."""
    parts, done = [], 0
    for start, end, _ in statements:
        parts += [re.sub(".", " ", code[done:start]), code[start:end]]
        done = end
    return "".join(parts)


def _with_command(printing: Printing, name: str, value: str) -> Printing:
    value = value.rstrip("; ")
    if name == "dealer":
        return printing._replace(dealer=notation.parse_seat(value))
    if name == "vulnerable":
        return printing._replace(vulnerable=notation.parse_vulnerable(value or "?"))
    if name in ("produce", "generate") and not re.fullmatch(r"\d{1,18}", value):
        raise CardsearchError(f"{quoted(value)} is not a number of deals. Write one, as in {name} 20.")
    return printing._replace(boards=int(value)) if name == "produce" else printing


def _predealt(text: str) -> tuple[Constraint, ...]:
    """From `west SAK, HQ east D2` or `spades(north) == 5`."""
    constraints, seat, done, text = [Constraint()] * len(Seat), None, 0, text.rstrip(",; \n")
    while done < len(text):
        if not (part := _PREDEALT.match(text, done)) or (part["holding"] and seat is None):
            raise CardsearchError(f"{quoted(text[done:].strip())} is not read. Write predeal west SAK, HQ.")
        if part["seat"]:
            seat = notation.parse_seat(part["seat"])
        elif part["suit"]:
            suit, length = notation.parse_strain(part["suit"]), int(part["length"])
            lengths = tuple(range(length, length + 1) if each is suit else ANY_LENGTH for each in Suit)
            constraints[notation.parse_seat(part["holder"])] &= Constraint(lengths=lengths)
        elif seat is not None:
            constraints[seat] &= Constraint(has=notation.named(notation.sketch_hand(part["holding"])))
        done = part.end()
    return tuple(constraints)
