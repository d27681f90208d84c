"""Any small game, as the text of a Gambit EFG file."""

from collections.abc import Hashable
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.formats.games.numbers import write_chances, write_number
from cardsearch.games.tree import Tree
from cardsearch.search.limits import far_larger

MOST_NODES = 200_000
_DEEPEST_INDENT = 40


def write_efg(game: WholeGame[Any, Any], title: str = "") -> str:
    """The whole game, from its start. An information set is named by its mover's view."""
    too_large = CardsearchError(f"the game has more than {MOST_NODES:,} nodes, too many to write. Make it smaller.")
    if far_larger(game, game.start(), MOST_NODES):
        raise too_large
    names = " ".join(f'"Player {player + 1}"' for player in range(game.players))
    lines = [f'EFG 2 R {_string(title)} {{ {names} }} ""']
    sets: list[dict[Hashable, int]] = [{} for _ in range(game.players)]
    outcomes: dict[str, int] = {}
    chance_nodes, nodes, waiting = 0, 1, [(game.start(), 0)]
    while waiting:
        state, depth = waiting.pop()
        indent = " " * min(depth, _DEEPEST_INDENT)
        if game.is_over(state):
            payoffs = " ".join(map(write_number, game.utilities(state)))
            lines.append(f'{indent}t "" {outcomes.setdefault(payoffs, len(outcomes) + 1)} "" {{ {payoffs} }}')
            continue
        mover, actions = game.mover(state), game.actions(state)
        if (nodes := nodes + len(actions)) > MOST_NODES:
            raise too_large
        if mover == CHANCE:
            chance_nodes += 1
            odds = zip(actions, write_chances(game.probabilities(state)), strict=True)
            branches = " ".join(f"{_string(action)} {chance}" for action, chance in odds)
            lines.append(f'{indent}c "" {chance_nodes} "" {{ {branches} }} 0')
        else:
            view = game.information(state) if isinstance(game, Tree) else game.view(state, mover)
            # Whoever sees the whole state knows the node, even where two lines of play lead to that state.
            number = sets[mover].setdefault(object() if view == state else view, len(sets[mover]) + 1)
            branches = " ".join(map(_string, actions))
            lines.append(f'{indent}p "" {mover + 1} {number} {_string(view)} {{ {branches} }} 0')
        waiting += [(game.result(state, action), depth + 1) for action in reversed(actions)]
    return "\n".join(lines) + "\n"


def _string(label: object) -> str:
    """A quoted string on one line, with nothing that could move a terminal's cursor."""
    words = "".join(letter if letter.isprintable() else " " for letter in str(label)).split()
    return '"' + " ".join(words).replace("\\", "\\\\").replace('"', '\\"') + '"'
