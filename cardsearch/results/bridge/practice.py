"""A practice as declarer sees it. Nothing here tells where a card lies that has not been played."""

from collections.abc import Iterator

import numpy as np

from cardsearch.analysis.practice import Practice
from cardsearch.analysis.practice.fall import Fall
from cardsearch.core.figures import Bounds
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.bridge.table import TableScene
from cardsearch.results.numbers import bounds_text, chance_text
from cardsearch.results.page import TERMINAL, Block, Page
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.cards import card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective


def scene_of(game: Practice) -> TableScene:
    return TableScene(game.scenario, game.play, game.stakes.declarer, chosen=True, ended=game.over)


def waiting_text(game: Practice) -> str:
    """What happens while it is not declarer's turn."""
    if game.over:
        return f"{_result(game)} Going over your play"
    return "Looking for the best line" if game.declarers_turn else "The defenders are playing"


def promise_text(game: Practice) -> str:
    if game.promise is None:
        return ""
    if game.promise.line is None:
        return "No line was found that makes against every defence, so the cards stay as they were dealt."
    return f"The best line{' found' * (not game.promise.chance.exact)} {_makes(game.promise.chance)}."


def outcome(game: Practice) -> tuple[str, list[Block]]:
    """For a game that is closed: the result, and the lesson."""
    result = _result(game)
    if fall := game.fall:
        turn = game.play.turns[fall.where.turn]
        where = f"at trick {turn.trick}, with the {card_symbol(turn.card)}"
        blame = f"The chance {'probably ' * (not fall.proved)}fell {where}."
        return f"{result} {blame}", [" ".join(_contrast(game, fall)), *_told("The better line", fall.line)]
    if not (game.promise and (line := game.promise.line)):
        return result, [promise_text(game)] if game.promise else []
    assert game.deal is not None
    if game.slip is not None:
        luck = f"The defenders punished {_card_at(game, game.slip)}, but a second search finds that it was no error."
    elif not game.defeated:
        luck = "The defenders found no card of yours to punish."
    elif line.line.proof.wins(game.deal[np.newaxis])[0]:
        luck = "That was bad luck. Your line was about as good as the one below, which wins on other layouts."
    else:
        luck = "That was bad luck. The line below does not cover this layout either."
    return f"{result} {luck}", _told("The best line found", line)


def _result(game: Practice) -> str:
    return "You made it." if game.made else "The contract is down." if game.defeated else "You gave up."


def _card_at(game: Practice, turn: int) -> str:
    return f"the {card_symbol(game.play.cards[turn])} at trick {game.play.turns[turn].trick}"


def _contrast(game: Practice, fall: Fall) -> Iterator[str]:
    played, better = (card_symbol(card) for card in (game.play.cards[fall.where.turn], fall.where.better))
    exact = fall.before.value == 1 and fall.before.proved
    before = _makes(Bounds(fall.before, fall.before if exact else None))
    yield f"With the {better} the contract {before}; with the {played} it {_makes(fall.after)}."
    if not fall.proved:
        yield f"No line as good was found after the {played}, though there may be one."
    if game.slip is not None and game.slip != fall.where.turn:
        yield f"The defenders fixed their cards once you played {_card_at(game, game.slip)}."


def _makes(chance: Bounds) -> str:
    if chance.low and chance.exact:
        return {0.0: "cannot be made", 1.0: "is certain"}.get(chance.least, f"makes {chance_text(chance.low)}")
    return f"makes {bounds_text(chance, SCALES[Objective.CONTRACT])}"


def _told(name: str, line: Account) -> list[Block]:
    """A terminal's form has no example deal, which could be taken for the one just played."""
    heading = f"{name}, from trick {line.line.view.layout.play.trick_number}"
    return [block for section in Page([LineText(line).section(heading)]).on(TERMINAL) for block in section.blocks]
