"""CFR+ (Tammelin, 2014): regrets that never go below zero, turns at learning, and an average that favours late play."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np

from cardsearch.search.equilibrium.sequence_form import SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy

BURST = 5_000_000
"""The steps between two looks at the stop flag: some hundredths of a second."""
FIRST_CHECK, CHECK_GROWTH = 100, 1.2
"""Measuring exploitability costs as much as dozens of iterations, so it is done ever more rarely."""


def prepare() -> None:
    """Load the kernel, or compile it if this is its first use."""
    import_module("cardsearch.search.equilibrium.cfr_kernel")


def steps(form: SequenceForm) -> int:
    """The work of one iteration."""
    return len(form.matrix[0]) + 2 * form.sequences


def cfr_plus(form: SequenceForm, stop: object = None) -> Iterator[tuple[int, Strategy]]:
    """Now and then, the iterations done and their average strategy. It ends only when `stop` is true."""
    from cardsearch.search.equilibrium.cfr_kernel import AVERAGE, ROWS, iterate

    first, second = ((np.zeros((ROWS, side.sequences)), side.parents, side.starts) for side in form.sides)
    done, check, burst = 0, FIRST_CHECK, max(1, BURST // steps(form))
    while True:
        while done < check and not stop:
            until = min(check, done + burst)
            iterate(*first, *second, *form.matrix, done, until)
            done = until
        yield done, Strategy.in_proportion(form, first[0][AVERAGE], second[0][AVERAGE])
        if stop:
            return
        check = max(done + FIRST_CHECK, round(done * CHECK_GROWTH))
