"""A practice as declarer sees it. Nothing here tells where a card lies that has not been played."""

from collections.abc import Iterator

import numpy as np

from cardsearch.analysis.practice import Practice
from cardsearch.analysis.practice.fall import Fall
from cardsearch.core.figures import Bounds, Figure
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.bridge.table import TableScene
from cardsearch.results.numbers import bounds_text, chance_text
from cardsearch.results.page import Block, Points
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
    if game.promise.line:
        return f"The best line{' found' * (not game.promise.chance.exact)} {_makes(game.promise.chance)}."
    if game.promise.chance.exact:
        return "Against the best defence the contract cannot be made."
    return "No line was found that is sure to make on any layout."


def rules_text(game: Practice) -> str:
    if game.promise and not game.promise.line:
        return "The defenders' cards have been dealt afresh, and will stay where they are."
    return (
        "The defenders' cards are dealt afresh, and are not yet fixed. If your line is worse than the best, "
        "the cards will be placed to beat it. If it is as good, you have the real odds."
    )


def outcome(game: Practice) -> tuple[str, list[Block]]:
    """For a game that is closed: the result, and the lesson."""
    result = _result(game)
    if fall := game.fall:
        turn = game.play.turns[fall.where.turn]
        where = f"at trick {turn.trick}, with the {card_symbol(turn.card)}"
        blame = f"{'Even so, the' if game.made else 'The'} chance {'probably ' * (not fall.proved)}fell {where}."
        followed = len(fall.line.line.view.layout.play.cards) < turn.number
        name = "The line that you had kept to until then" if followed else "The better line"
        return f"{result} {blame}", [" ".join(_contrast(game, fall)), *_told(name, fall.line)]
    if not (game.promise and game.standing and (line := game.promise.line)):
        return result, [promise_text(game)] if game.promise else []
    if (slip := game.standing.slip) is not None:
        luck = f"The defenders punished {_card_at(game, slip)}, but a second search finds that it was no error."
    elif not game.defeated:
        luck = "The defenders found no card of yours to punish." * game.made
    elif line.line.proof.wins(game.standing.deal[np.newaxis])[0]:
        luck = "That was bad luck. The line below would have made here, but yours was about as good."
    else:
        luck = "That was bad luck. The line below does not cover this layout either."
    return f"{result} {luck}".rstrip(), [promise_text(game), *_told("The line", line)]


def _result(game: Practice) -> str:
    return "You made it." if game.made else "The contract is down." if game.defeated else "You gave up."


def _card_at(game: Practice, turn: int) -> str:
    return f"the {card_symbol(game.play.cards[turn])} at trick {game.play.turns[turn].trick}"


def _contrast(game: Practice, fall: Fall) -> Iterator[str]:
    played, better = (card_symbol(card) for card in (game.play.cards[fall.where.turn], fall.where.better))
    before, after = fall.before.low, fall.after.low
    close = before and after and chance_text(Figure(before.value)) == chance_text(Figure(after.value))
    worse = "a little less" if close else f"it {_makes(fall.after)}"
    yield f"On what you knew by then, with the {better} the contract {_makes(fall.before)}; with the {played} {worse}."
    if not fall.proved:
        yield f"No line as good was found after the {played}, though there may be one."
    if game.standing and (fixed := game.standing.fixed) is not None and fixed != fall.where.turn:
        yield f"The defenders fixed their cards once you played {_card_at(game, fixed)}."


def _makes(chance: Bounds) -> str:
    if chance.low and chance.exact:
        return {0.0: "cannot be made", 1.0: "is certain"}.get(chance.least, f"makes {chance_text(chance.low)}")
    if chance.high and not chance.high.value:
        return "fails in every deal that was tried"
    return f"makes {bounds_text(chance, SCALES[Objective.CONTRACT])}"


def _told(name: str, account: Account) -> list[Block]:
    """It has no example deal, which could be taken for the one just played."""
    line, words = account.line, LineText(account)
    start = f"{name} begins at trick {line.view.layout.play.trick_number}, with the {card_symbol(line.first)}."
    kinds = words.makes_when
    return [f"{start} {words.text}", " ".join(kinds) if line.chance == 1 else Points(kinds, "Where it works:")]
