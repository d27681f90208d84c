"""Belief values for bridge and whist."""

from cardsearch.core.position import Belief, Bounds, Solved
from cardsearch.core.runner import Runner
from cardsearch.tricks.view import View


def prepare(view: View) -> None:
    pass


def belief(view: View, solved: Solved, runner: Runner, seed: int) -> Belief:
    return Belief((Bounds(),) * view.legal.bit_count())
