"""Find an equilibrium by whichever method suits the game, and measure how near to one it came."""

from dataclasses import dataclass
from enum import StrEnum

from cardsearch.core.errors import CardsearchError
from cardsearch.search.equilibrium.cfr import cfr_plus, steps
from cardsearch.search.equilibrium.sequence_form import SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy

ACCURACY = 1e-6
"""The exploitability to aim for, in the game's units; in units of the largest payoff where that is below 1."""
LP_BY_DEFAULT, LP_AT_MOST = 10_000, 200_000
"""In sequences, of both players together. Beyond the first, the simplex method is slow on poker."""
PATIENCE = 5_000_000_000
"""The steps after which CFR+ gives up unless it is patient: about half a minute."""


class Method(StrEnum):
    LP = "lp"
    CFR = "cfr"


@dataclass(frozen=True)
class Solution:
    strategy: Strategy
    method: Method
    accuracy: float
    """The exploitability that was asked for. The strategy knows its own."""
    iterations: int | None
    stopped: bool

    @property
    def converged(self) -> bool:
        return self.strategy.exploitability <= self.accuracy


def method_for(form: SequenceForm, asked: Method | None = None) -> Method:
    if asked is Method.LP and form.sequences > LP_AT_MOST:
        raise CardsearchError(
            f"the game is too large for the linear programme: it has {form.sequences:,} sequences, and the limit is "
            f"{LP_AT_MOST:,}. Use --method cfr."
        )
    return asked or (Method.LP if form.sequences <= LP_BY_DEFAULT else Method.CFR)


def solve(
    form: SequenceForm,
    method: Method | None = None,
    accuracy: float | None = None,
    stop: object = None,
    patient: bool = False,
) -> Solution:
    """Once `stop` is true, this returns what it has. If `patient`, CFR+ waits for that or for the accuracy."""
    if accuracy is None:
        accuracy = ACCURACY * min(1.0, form.stake)
    if method_for(form, method) is Method.LP:
        from cardsearch.search.equilibrium.linear_programme import solve_programme  # HiGHS is slow to import

        return Solution(solve_programme(form, stop), Method.LP, accuracy, None, bool(stop))
    for iterations, strategy in cfr_plus(form, stop):
        if strategy.exploitability <= accuracy or (not patient and iterations * steps(form) > PATIENCE):
            break
    return Solution(strategy, Method.CFR, accuracy, iterations, bool(stop))
