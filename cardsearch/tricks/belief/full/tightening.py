"""What conflicts in groups add to the loss that pairs have shown.

The groups take what they need of each deal's weight, and the pairs keep what their two deals have left. So the gain
is the groups' mean loss, less what the pairs give up. Each is estimated from a sample of its own.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice, product, takewhile
from typing import NamedTuple

import numpy as np

from cardsearch.core.figures import Figure
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.core.statistics import standard_error
from cardsearch.tricks.belief.full.groups import Grouping
from cardsearch.tricks.belief.full.pairs import Loss, swapped
from cardsearch.tricks.belief.full.upper_bound import Sample
from cardsearch.tricks.belief.lines.cutting import Cuts
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.solver import search_state

SUITS_TOLD, TRIAL_DEALS, TRIAL_SHARE = (4, 2, 1), 12, 0.3
"""No one way to make groups suits every hand. Each is tried on so many deals, in at most that share of the time."""
FEWEST_GROUPS, GROUPS_A_PAIR = 20, 4
SMALLEST_ERROR = 0.003


class _Task(NamedTuple):
    deal: Deals
    told: int
    pair: Loss | None = None
    """If given, the task is to find how much of this the pair gives up, and not the group's loss."""


def further_loss(cuts: Cuts, blocks: Iterator[Deals], sample: Sample, runner: Runner, seed: int) -> Figure | None:
    """It samples until time runs out. None unless the gain is more than its standard error.

    `blocks` are deals drawn in proportion to their weights, and `sample` has the pairs.
    """
    view, grouping = cuts.view, Grouping(cuts)
    deals = chain.from_iterable(takewhile(lambda _: not runner.due, blocks))
    paired = [(deal, loss) for deal, loss in zip(sample.deals, sample.losses, strict=True) if loss.share]

    def work(numbered: tuple[int, _Task], stop: StopFlag) -> tuple[_Task, float] | None:
        number, task = numbered
        rng = np.random.default_rng([seed, number, 3])
        with search_state(view.layout.play.trump, stop) as state:
            forget(state)
            loss, unused = grouping.packing(state, task.deal, task.told, rng)
            if pair := task.pair:
                rival = swapped(view, task.deal, pair.swap)
                rivals_unused = unused and grouping.packing(state, rival, task.told, rng).unused
                loss = pair.share - min(unused / 2, rivals_unused * pair.share)
        return None if stop else (task, loss)

    def outcomes(tasks: Iterable[_Task], runner: Runner) -> Iterator[tuple[_Task, float]]:
        with closing(runner.map(work, enumerate(tasks))) as done:
            yield from filter(None, takewhile(bool, done))

    def main_tasks(told: int) -> Iterator[_Task]:
        pairs = iter(paired)
        for number, deal in enumerate(deals):
            if number % GROUPS_A_PAIR == 0 and (pair := next(pairs, None)):
                yield _Task(pair[0], told, pair[1])
            yield _Task(deal, told)

    trials, totals = product(islice(deals, TRIAL_DEALS), SUITS_TOLD), dict.fromkeys(SUITS_TOLD, 0.0)
    for task, loss in outcomes((_Task(*each) for each in trials), runner.within(runner.seconds_left * TRIAL_SHARE)):
        totals[task.told] += loss
    gained, given_up, gain = list[float](), list[float](), None
    for task, loss in outcomes(main_tasks(max(totals, key=totals.__getitem__)), runner):
        (given_up if task.pair else gained).append(loss)
        if len(gained) >= FEWEST_GROUPS:
            gain = _difference(gained, given_up or [0.0], len(paired) / len(sample.deals))
            if (gain.stderr or 0) <= SMALLEST_ERROR:
                break
    return gain if gain and gain.value > (gain.stderr or 0) else None


def _difference(gained: list[float], given_up: list[float], share_paired: float) -> Figure:
    errors = [standard_error(np.array(each), np.ones(len(each)), 0.5) for each in (gained, given_up)]
    value = float(np.mean(gained) - share_paired * np.mean(given_up))
    return Figure(value, math.hypot(errors[0], share_paired * errors[1]))
