"""Findings in sentences: what to play, whether the two methods disagree, and how far to trust them."""

import math
from collections.abc import Iterable, Sequence

from cardsearch.analysis.findings import Findings
from cardsearch.core.figures import Figure
from cardsearch.core.statistics import Averages
from cardsearch.results.numbers import UNKNOWN, average_figure, belief_figure, margin_figure
from cardsearch.tricks.evidence import Evidence

CLOSE = 2
"""An action within this many standard errors of the best is too close to call."""

NO_AUCTION = "No evidence from the auction was used: only the cards seen and played."


def verdict(findings: Findings) -> str:
    position, averages = findings.position, findings.averages
    if len(position.equals) == 1:
        caution = _caution(findings, averages, position.equals[0]) if averages else []
        return " ".join([f"Play {_names(findings, position.equals[0])}: there is no real choice.", *caution])
    if averages is None:
        return "There is no advice: time ran out before the first deal."
    in_belief = findings.best_in_belief
    if not set(averages.best) & set(findings.contenders):
        return _disagreement(findings, averages.best, in_belief or _proved_best(findings))
    if in_belief:
        return _agreement(findings, averages.best, in_belief)
    return _average_alone(findings, averages)


def basis(findings: Findings) -> str:
    """Which deals the figures rest on."""
    count, used = findings.position.count, findings.used
    if findings.enumerated:
        weighted = "" if findings.evenly_weighted else ", each weighted by how likely it is"
        return "Solved the only deal that fits." if used == 1 else f"Solved all {used:,} deals that fit{weighted}."
    if not used:
        return "No deal was solved."
    among = f" of {count:,}" if count is not None and count < 10**9 else ""
    sentences = [f"Sampled {used:,}{among} deals that fit (seed {findings.seed}). ± is one standard error."]
    margin = margin_figure(findings.position.scale)
    if findings.raced:
        sentences.append(f"A card was dropped once it was unlikely to beat the best by the margin, {margin}.")
    elif len(findings.position.equals) > 1 and findings.averages and findings.averages.settled:
        sentences.append(f"No other choice is likely to beat the best average by the margin, {margin}.")
    return " ".join(sentences)


def evidence_used(evidence: Evidence, sentences: list[str]) -> list[str]:
    """What was taken as known beside the cards. A reader could otherwise suppose that the bidding was."""
    stated = evidence.where or evidence.weights or evidence.constraints != Evidence().constraints
    return sentences if stated or evidence.origins else [NO_AUCTION, *sentences]


def notes(findings: Findings) -> list[str]:
    """What the reader should know before relying on the verdict."""
    found = ["The run was cut short by its time limit."] if findings.cut_short else []
    if findings.averages and not findings.averages.settled:
        margin = margin_figure(findings.position.scale)
        found.append(f"The choice is not settled: more deals may show another to be better by the margin, {margin}.")
    if utility := findings.position.scale.utility:
        found.append(f"The values are expected utilities: {utility}.")
    if findings.equilibrium and findings.equilibrium.note:
        found.append(findings.equilibrium.note)
    return [*found, *(findings.belief.notes if findings.belief else ())]


def _disagreement(findings: Findings, on_average: list[int], in_belief: list[int]) -> str:
    tempting = max(on_average, key=lambda action: (findings.bounds[action].high or Figure(0)).value)
    return (
        f"Play {_names(findings, in_belief)}, worth {belief_figure(findings, in_belief[0])} in belief. "
        f"The two methods disagree: {_names(findings, on_average)} is best on average, at "
        f"{average_figure(findings, tempting)}, but played without seeing what is hidden it is worth "
        f"{belief_figure(findings, tempting)}."
    )


def _agreement(findings: Findings, on_average: list[int], in_belief: list[int]) -> str:
    both = [action for action in on_average if action in in_belief]
    sentence = (
        f"Play {_names(findings, both)}. The two methods agree: that is best on average, at "
        f"{average_figure(findings, both[0])}, and best in belief, at {belief_figure(findings, both[0])}."
    )
    if tempting := [action for action in on_average if action not in in_belief]:
        sentence += f" But {_names(findings, tempting)}, as good on average, is worth less in belief."
    return sentence


def _average_alone(findings: Findings, averages: Averages) -> str:
    best = [action for action in averages.best if action in findings.contenders]
    sentences = [f"Play {_names(findings, best)}. That is best on average, at {average_figure(findings, best[0])}."]
    if close := [
        action
        for action, behind in enumerate(averages.behind)
        if action not in averages.best and behind < CLOSE * averages.behind_stderr[action]
    ]:
        sentences.append(f"These deals cannot tell it from {_names(findings, close)}.")
    sentences += _caution(findings, averages, best)
    sentences.append("Whether another choice is better in belief is not known.")
    return " ".join(sentences)


def _caution(findings: Findings, averages: Averages, actions: Sequence[int]) -> list[str]:
    """What belief adds to the average of these actions, if it says the same of them all."""
    worth, *others = {belief_figure(findings, action) for action in actions}
    if others or worth == UNKNOWN:
        return []
    if all(_overstated(findings, averages, action) for action in actions):
        return [f"But the average overstates what can be had: in belief it is worth {worth}."]
    return [] if findings.bounds[actions[0]].low is None else [f"In belief it is worth {worth}."]


def _overstated(findings: Findings, averages: Averages, action: int) -> bool:
    """Whether the bound on belief is below the average by more than either one's error explains."""
    high = findings.bounds[action].high
    if high is None:
        return False
    error = math.hypot(averages.stderr[action], high.stderr or 0)
    return bool(averages.mean[action] - high.value > CLOSE * error + findings.position.scale.tolerance)


def _proved_best(findings: Findings) -> list[int]:
    """The actions with the highest proved belief value."""
    return [action for action, bounds in enumerate(findings.bounds) if bounds.least == findings.floor]


def _names(findings: Findings, actions: Iterable[int]) -> str:
    *others, last = labels = [findings.position.labels[action] for action in actions]
    if len(labels) == len(findings.position.labels) > 2:
        return "any of them"
    return f"{', '.join(others)} or {last}" if others else last
