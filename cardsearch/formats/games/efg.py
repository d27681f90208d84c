"""Gambit's extensive-form (EFG) files, read into a `Tree`. Nodes come in prefix order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import add

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.formats.games.numbers import MOST_PLAYERS, parse_chances, parse_number
from cardsearch.formats.text import plain, quoted, unfenced
from cardsearch.games.tree import Node, Tree

MOST_NODES = 1_000_000

# A string, a brace, a word, or a quote that is never closed. Commas mean nothing.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}]|[^\s{}",]+|"', re.DOTALL)
_NODE = re.compile(r'(?<![^\s}])[cpt]\s*"(?:[^"\\]|\\.)*+"\s*\d', re.IGNORECASE)
_HEADER = re.compile(r"\s*(?:```\w*\s*)?(?=EFG\s+\d)", re.IGNORECASE)


def is_efg(text: str) -> bool:
    return bool(_HEADER.match(text))


def read_efg(text: str) -> tuple[str, Tree]:
    """The game's title, and its tree."""
    text = unfenced(text if '"' in text else plain(text))
    if any(islice(_NODE.finditer(text), MOST_NODES, None)):  # ahead of the reading, which takes far longer
        raise CardsearchError(f"the game has more than {MOST_NODES:,} nodes. Make it smaller, or write it in Python.")
    tokens = _Tokens(text)
    try:
        return _Reader(tokens).read()
    except CardsearchError as error:
        raise CardsearchError(f"line {tokens.line}: {error}") from None


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._matches = text, _TOKEN.finditer(text)
        self._ahead, self._place = next(self._matches, None), 0

    @property
    def line(self) -> int:
        """The line of the token last taken."""
        return self._text.count("\n", 0, self._place) + 1

    @property
    def ahead(self) -> str:
        return self._ahead[0] if self._ahead else ""

    def take(self, wanted: str, pattern: str = ".+") -> str:
        if self._ahead is None:
            raise CardsearchError(f"the file ends where {wanted} should come. It may be cut off: copy it again.")
        token, self._place = self._ahead[0], self._ahead.start()
        self._ahead = next(self._matches, None)
        if token == '"':
            raise CardsearchError("a quote is never closed. Close it; or the file may be cut off.")
        if not re.fullmatch(pattern, token, re.DOTALL | re.IGNORECASE):
            raise CardsearchError(f"{quoted(token)} stands where {wanted} should. Correct it, or what comes before.")
        return token

    def string(self, wanted: str) -> str:
        return re.sub(r'\\(["\\])', r"\1", self.take(f"{wanted} in quotes", '".*')[1:-1])

    def optional_string(self) -> str:
        return self.string("a name") if self.ahead.startswith('"') else ""

    def integer(self, wanted: str) -> int:
        return int(self.take(wanted, "[0-9]{1,18}"))

    def in_braces(self) -> Iterator[None]:
        """Yields as long as there is another item to take."""
        self.take("a {", "{")
        while self.ahead != "}":
            yield
        self.take("a }")


@dataclass
class _Set:
    """An information set. Chance has them too."""

    mover: int
    number: int
    name: str
    actions: tuple[str, ...]
    chances: tuple[float, ...]


@dataclass
class _Draft:
    information: _Set | None
    payoffs: tuple[float, ...]
    """The sum of the outcomes from the root to here."""
    children: list[int] = field(default_factory=list)


class _Reader:
    def __init__(self, tokens: _Tokens) -> None:
        self.tokens, self.players = tokens, 0
        self.sets: dict[tuple[int, int], _Set] = {}
        self.outcomes: dict[int, tuple[float, ...]] = {}

    def read(self) -> tuple[str, Tree]:
        title = self.prologue()
        drafts: list[_Draft] = []
        unfinished: list[_Draft] = []  # the ancestors that await more children
        while unfinished or not drafts:
            draft = self.node(unfinished[-1].payoffs if unfinished else (0.0,) * self.players)
            if unfinished:
                parent = unfinished[-1]
                parent.children.append(len(drafts))
                if parent.information and len(parent.children) == len(parent.information.actions):
                    unfinished.pop()
            drafts.append(draft)
            if draft.information:
                unfinished.append(draft)
        if self.tokens.ahead:
            extra = quoted(self.tokens.take("more"))
            raise CardsearchError(f"the tree is complete, but {extra} follows. Remove it, or add a missing action.")
        return title, self.tree(drafts)

    def prologue(self) -> str:
        tokens = self.tokens
        tokens.take("EFG", "EFG")
        tokens.take("the version, 2,", "2")
        tokens.take("the letter R", "[RD]")
        title = tokens.string("the title")
        self.players = len([tokens.string("a player's name") for _ in tokens.in_braces()])
        if not self.players:
            raise CardsearchError('the game has no players. Name them: { "Player 1" "Player 2" }.')
        if self.players > MOST_PLAYERS:
            raise CardsearchError(f"the game has {self.players:,} players. Use at most {MOST_PLAYERS}.")
        tokens.optional_string()
        return " ".join(title.split())

    def node(self, so_far: tuple[float, ...]) -> _Draft:
        kind = self.tokens.take("a node (c, p or t)", "[cpt]").lower()
        self.tokens.string("the node's name")
        information = None if kind == "t" else self.information(CHANCE if kind == "c" else self.player())
        outcome = self.outcome()
        return _Draft(information, tuple(map(add, so_far, outcome)) if outcome else so_far)

    def player(self) -> int:
        number = self.tokens.integer("the player's number")
        if not 1 <= number <= self.players:
            raise CardsearchError(f"there is no player {number}. Use 1 to {self.players}.")
        return number - 1

    def information(self, mover: int) -> _Set:
        tokens = self.tokens
        number, name = tokens.integer("the information set's number"), tokens.optional_string()
        known = self.sets.get((mover, number))
        if known and tokens.ahead != "{":
            return known
        actions, chances = [], []
        for _ in tokens.in_braces():
            actions.append(" ".join(tokens.string("an action").split()))
            if mover == CHANCE:
                chances.append(parse_number(tokens.take("the action's chance")))
        if not actions:
            raise CardsearchError("a node has no actions. Give it some, or make it a terminal node (t).")
        odds = parse_chances(chances) if chances else ()
        described = _Set(mover, number, " ".join(name.split()), _distinct(actions), odds)
        if mover == CHANCE and described != known:
            known = None  # some programs give every chance node the same number
        if known and known.actions != described.actions:
            raise CardsearchError(
                f"information set {number} of player {mover + 1} had other actions before: "
                f"{quoted(' '.join(known.actions))}. Give the same ones, or another number."
            )
        self.sets[mover, number] = known or described
        return known or described

    def outcome(self) -> tuple[float, ...]:
        """The outcome's payoffs: empty for outcome 0, which is none."""
        tokens = self.tokens
        number = tokens.integer("the outcome's number")
        tokens.optional_string()
        if tokens.ahead != "{":
            if number and number not in self.outcomes:
                raise CardsearchError(f"outcome {number} has no payoffs. Give them; or the file may be cut off.")
            return self.outcomes[number] if number else ()
        payoffs = tuple(parse_number(tokens.take("a payoff")) for _ in tokens.in_braces())
        if len(payoffs) != self.players:
            raise CardsearchError(f"there are {len(payoffs)} payoffs for {self.players} players. Give one each.")
        if number and self.outcomes.setdefault(number, payoffs) != payoffs:
            raise CardsearchError(f"outcome {number} had other payoffs before. Give the same ones, or another number.")
        return payoffs

    def tree(self, drafts: Sequence[_Draft]) -> Tree:
        """An information set goes by its name where that is its own, and else by player and number: `2:14`."""
        sets = {key: each for key, each in self.sets.items() if each.mover != CHANCE}
        numbered = {key: f"{each.name} {each.mover + 1}:{each.number}".strip() for key, each in sets.items()}
        uses = Counter(["", *numbered.values(), *(each.name for each in sets.values())])
        labels = {key: each.name if uses[each.name] == 1 else numbered[key] for key, each in sets.items()}
        nodes = [
            Node(at.mover, at.actions, tuple(draft.children), at.chances, (), labels.get((at.mover, at.number)))
            if (at := draft.information)
            else Node(utilities=draft.payoffs)
            for draft in drafts
        ]
        return Tree(nodes, self.players)


def _distinct(actions: Sequence[str]) -> tuple[str, ...]:
    """Gambit lets labels be empty or equal. Then each gets its number."""
    if all(actions) and len(set(actions)) == len(actions):
        return tuple(actions)
    return tuple(f"{action} {number}".strip() for number, action in enumerate(actions, 1))
