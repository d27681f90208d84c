"""Whether one card of declarer's is an error, and what the defenders make of it."""

from dataclasses import dataclass, replace

import numpy as np

from cardsearch.analysis.practice.comparing import Fitting, departure, exact_lines, line_from
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.belief.lines.layouts import Bools
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import Card
from cardsearch.tricks.view import View


@dataclass(frozen=True, eq=False)
class Standing:
    """How declarer stands with the defenders. A turn is the number of cards that came before."""

    deal: Deals
    """The secret. It fits the play, and may yet be exchanged for another that does."""
    line: Line | None
    """What declarer is held to: the promised line, or a later one."""
    slip: int | None = None
    """The turn at which declarer was found to have fallen behind that line."""
    fixed: int | None = None
    """The turn from which the deal is one in which the contract cannot be made."""

    @property
    def free(self) -> bool:
        """Whether the defenders may choose among the deals that the line wins, without being unfair."""
        return self.line is not None and self.fixed is None and (self.slip is not None or self.line.chance == 1)


def after_card(standing: Standing, view: View, card: Card, runner: Runner, rng: np.random.Generator) -> Standing:
    """The standing after a card. In a small ending each is valued exactly; elsewhere, only one that loses a deal."""
    line, play = standing.line, view.layout.play
    if line is None or standing.fixed is not None or len(view.layout.equals) == 1:
        return standing
    if standing.slip is None and not departure(line, play.then(card)):
        return standing
    fitting, turn = Fitting.of(view, standing.deal, rng), len(play.cards)
    if standing.slip is None and (lines := exact_lines(view, runner)) is not None:
        standing = _by_exact_lines(standing, fitting, lines.get(card), next(iter(lines.values()), None), rng)
        if standing.slip is None or (line := standing.line) is None:
            return standing
    few = fitting.solvable
    made = few.made_after(card, runner)
    if not (lost := few.won_by(line) & ~made).any():
        return standing

    def as_good(other: Line) -> bool:
        return fitting.as_good(fitting.won_by(other), line)

    if standing.slip is None and few.as_good(made, line):
        found = line_from(view, card, as_good, runner, rng)
        if found and as_good(found):
            return replace(standing, line=found)
    return Standing(_one_of(few, lost, rng), line, turn if standing.slip is None else standing.slip, turn)


def _by_exact_lines(
    standing: Standing, fitting: Fitting, own: Line | None, best: Line | None, rng: np.random.Generator
) -> Standing:
    """`own` is the best line after declarer's card. It is held to the better of the old line and the best one now."""
    assert standing.line
    won, old = fitting.won_by(own), fitting.won_by(standing.line)
    line = best if best and fitting.as_good(fitting.won_by(best), standing.line) else standing.line
    # Non-locality: the old line may be right as a whole, though here another wins more.
    if not (old & ~won).any() and (old & ~fitting.won_by(line)).any():
        return standing
    if fitting.as_good(won, line):
        return replace(standing, line=own or standing.line)
    return Standing(_one_of(fitting, fitting.won_by(line) & ~won, rng), line, len(fitting.view.layout.play.cards))


def _one_of(fitting: Fitting, chosen: Bools, rng: np.random.Generator) -> Deals:
    weights = fitting.weights * chosen
    return np.asarray(rng.choice(fitting.deals, p=weights / weights.sum()))
