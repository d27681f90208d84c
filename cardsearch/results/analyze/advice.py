"""Findings in sentences: what to play, whether the two methods disagree, and how far to trust them."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum

import numpy as np

from cardsearch.analysis.findings import Case, Findings
from cardsearch.core.figures import Bounds, Figure, Note
from cardsearch.core.position import Caveat, Scale
from cardsearch.results.analyze.scene import terms_for
from cardsearch.results.bridge.inference_text import BEGAN_UNINFERRED
from cardsearch.results.numbers import UNKNOWN, bounds_text, counted, figure_text, margin_text, rounded
from cardsearch.results.page import Cell
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.view import Objective

_AGAINST_ONE = "Equilibrium values are against one equilibrium of the whole game; another may give others."
_NOTES: dict[Enum, str] = {
    Caveat.CUT_SHORT: "The run was cut short by its time limit.",
    Caveat.CANCELLED: "The run was cancelled.",
    Caveat.UNSETTLED: "The choice is not settled: more deals may show another to be better by the margin, {scale}.",
    Caveat.UNBOUNDED: (
        "The choice is not settled: no sample can rule out a rare large loss. Give the game's least and greatest "
        "payoffs as `bounds` in its scenario."
    ),
    Caveat.TIE_RULE: (
        "The advice depends on max-n's tie rule. A player whose moves tie is taken to choose among them at random; "
        "if ties are broken otherwise, {rivals} may be better."
    ),
    Caveat.BEGAN_UNINFERRED: BEGAN_UNINFERRED,
    Caveat.OTHER_ADVICE: "The advice rests on {source}. Without that, it would be {cards}.",
    Caveat.OTHER_AVERAGE: (
        "The choice rests on {source}. Without that, {cards} would be better double dummy than {own}."
    ),
    Caveat.UTILITY: "The values are expected utilities: {utility}.",
    Caveat.PARTNER_PLAYS_LOW: (
        "Single dummy assumes that partner plays the lowest card that takes the most tricks double dummy."
    ),
    Caveat.COMPARATIVE: "The objective {objective} compares cards, and has no single-dummy value.",
    Caveat.TOO_LARGE: "This position is too large for a single-dummy value.",
    Caveat.BOUNDS_FOR_TIME: "The single-dummy search stopped at true bounds. A longer --time may narrow them.",
    Caveat.BOUNDS_FOR_MEMORY: "The single-dummy search ran out of memory, and stopped at true bounds.",
    Caveat.NO_DEAL_IN_TIME: "Time ran out before any deal was searched for guesses.",
    Caveat.NO_GAP_FOUND: "No guess was found in {deals}. That does not prove there is none.",
    Caveat.GAP_FOUND: "Even the best play misguesses on at least {gap} of layouts, by {deals}. It may be more.",
    Caveat.NO_LINE: "The search found no line that makes against every defence. With more time it might.",
    Caveat.NO_OWN_LINE: "The search found no line that begins as --start says and makes. With more time it might.",
    Caveat.NOT_ZERO_SUM: "Clairvoyant is the max-n value. Belief needs a two-player zero-sum game.",
    Caveat.SAMPLED_STATES: "Belief needs every state that fits: over a sample, the search would tell them apart.",
    Caveat.OUT_OF_TIME: "The belief search ran out of time. A longer --time may let it finish.",
    Caveat.OUT_OF_MEMORY: "The belief search ran out of memory.",
    Caveat.GAVE_UP: "The belief search gave up: {cause}",
    Caveat.NON_LOCAL: (
        "Non-locality: after {action}, the best strategy is worth {belief:.3g}. Taking the locally best action at each "
        "later turn, and the first of equals, is worth {local:.3g}."
    ),
    Caveat.EACH_ALONE: (
        "Each player is taken to play for their own fewest points, and to choose at random among cards that tie. "
        "Hearts is not zero-sum, so it has no belief value."
    ),
    Caveat.PLAYED_ON: (
        "These values are estimates: each deal is played on by rules of thumb, and only its last {cards} tricks are "
        "searched. The errors shown do not cover that."
    ),
    Caveat.AS_IF_BROKEN: (
        "These values are estimates: each deal is solved as if spades could be led from the next trick on. "
        "The errors shown do not cover that."
    ),
    Caveat.PARTNER_PLAYS_BEST: "Belief assumes that your partner sees every card, and plays the lowest that does best.",
    Caveat.NO_BELIEF_YET: "Too many deals fit for a belief value. Say more of the hidden hands, or ask later.",
    Caveat.ONE_EQUILIBRIUM: _AGAINST_ONE,
    Caveat.NEAR_EQUILIBRIUM: _AGAINST_ONE + " They are approximate: its exploitability is {exploitability:.2g}.",
    Caveat.OFF_EQUILIBRIUM: "The equilibrium found never comes to this position, so it has no values.",
    Caveat.EQUILIBRIUM_CUT_SHORT: "The time ran out before an equilibrium was found.",
    Caveat.EQUILIBRIUM_NOT_BEGUN: "Time ran out before the equilibrium.",
}
_IDLE = (Caveat.COMPARATIVE, Caveat.TOO_LARGE, Caveat.NO_GAP_FOUND)
"""These only say why there is nothing to show."""
_SCORINGS = {Objective.IMPS: "teams", Objective.MATCHPOINTS: "pairs"}


def average_cell(findings: Findings, action: int) -> Cell:
    """`64% (45/70)` over every deal, `64% ± 2` in a sample."""
    if (averages := findings.averages) is None:
        return Cell(None, UNKNOWN)
    average = Figure.measured(averages.mean[action], averages.stderr[action])
    text = _exact(average.value, findings) if average.proved else figure_text(average, findings.position.scale)
    return Cell(average, "about " * findings.position.scale.estimated + text, action in averages.best)


def belief_cell(findings: Findings, action: int, brief: bool = False) -> Cell:
    """`57% (40/70)` where the value is exact, and otherwise what the bounds say."""
    bounds = findings.bounds[action]
    text = _exact(bounds.least, findings) if bounds.exact else bounds_text(bounds, findings.position.scale, brief)
    return Cell(bounds, text, action in (findings.best_in_belief or ()))


def verdict(findings: Findings) -> str:
    return " ".join([_choice(findings), *_by_scoring(findings)])


def _by_scoring(findings: Findings) -> Iterator[str]:
    """Whether the advice holds at teams and at pairs. Double dummy cannot overrule advice that allows for a guess."""
    (case, play, _), scorings = findings.verdict, dict[str, list[str]]()
    for objective, scoring in _SCORINGS.items() if case in (Case.AVERAGE_ALONE, Case.AGREEMENT) else ():
        if (other := findings.by_objective.get(objective)) and objective != findings.position.scale.objective:
            _, best, close = other.verdict
            if {*best, *close}.issuperset(play):
                holds = not set(best).isdisjoint(play)
                said = (
                    "the advice is the same" if holds else f"it is too close to call against {_names(findings, best)}"
                )
            else:
                said = f"{_names(findings, best)} is best"
            scorings.setdefault(said, []).append(scoring)
    measure = ", double dummy" * shows_belief(findings)
    return (f"At {' and at '.join(forms)}, {said}{measure}." for said, forms in scorings.items())


def _choice(findings: Findings) -> str:
    (case, play, rivals), terms = findings.verdict, terms_for(findings.position)
    on_average, in_belief = terms.on_average, terms.in_belief
    if case is Case.NO_DEAL:
        cause = "the run was cancelled" if findings.cancelled else "time ran out"
        return f"There is no advice: {cause} before the first deal."
    advice, average, belief = _names(findings, play), average_cell(findings, play[0]), belief_cell(findings, play[0])
    if case is Case.NO_CHOICE:
        return f"Play {advice}: there is no real choice.{_caution(findings, play)}"
    if case is Case.EQUILIBRIUM:
        assert findings.equilibrium
        values, scale = findings.equilibrium.values, findings.position.scale
        best, worse = (rounded(max(values[action] or 0 for action in each), scale) for each in (play, rivals))
        return (
            f"Play {advice}. In equilibrium that is worth {best}, against {worse} for {_names(findings, rivals)}, "
            "which does as well or better only against an opponent who sees everything."
        )
    if case is Case.LINE:
        return " ".join(_by_line(findings, play, rivals))
    if case is Case.DISAGREEMENT:
        tempting = max(rivals, key=lambda action: findings.bounds[action].most)
        return (
            f"Play {advice}, worth {belief} {in_belief}. The two methods disagree: {_names(findings, rivals)} is best "
            f"{on_average}, at {average_cell(findings, tempting)}, but played without seeing what is hidden it is "
            f"worth {belief_cell(findings, tempting)}."
        )
    if case is Case.AGREEMENT:
        worse = f" But {_names(findings, rivals)}, as good {on_average}, is worth less {in_belief}." if rivals else ""
        return (
            f"Play {advice}. The two methods agree: that is best {on_average}, at {average}, "
            f"and best {in_belief}, at {belief}.{worse}"
        )
    close = f" {terms.too_close.format(_names(findings, rivals))}" if rivals else ""
    if findings.position.heats and findings.averages and (unnamed := len(findings.averages.best) - len(play)):
        close = f" It ties with {counted(unnamed, 'other choice')}.{close}"
    unknown = f" Whether another choice is better {in_belief} is not known." * shows_belief(findings)
    return f"Play {advice}. That is best {on_average}, at {average}.{close}{_caution(findings, play)}{unknown}"


def shows_belief(findings: Findings) -> bool:
    return not terms_for(findings.position).plain or any(each != Bounds() for each in findings.bounds)


def _by_line(findings: Findings, play: Sequence[int], tempting: Sequence[int]) -> Iterator[str]:
    """The best line's card, then those as good, those that the average favours, and those that are still open."""
    scale, bounds = findings.position.scale, findings.bounds

    def proved(actions: Sequence[int]) -> str:
        return bounds_text(Bounds(Figure(max(bounds[action].least for action in actions))), scale)

    others = [action for action in range(len(bounds)) if action not in play]
    tied = [action for action in others if bounds[action].least >= findings.floor - scale.tolerance]
    if findings.certain:
        yield f"Play {_names(findings, play)}: the contract is certain, against any defence."
    else:
        yield f"Play {_names(findings, play)}. That begins the best line found, which makes {proved(play)}."
        if highs := [each.high for each in bounds if each.high]:
            ceiling = Bounds(high=max(highs, key=lambda high: high.value))
            yield f"The best play is worth {bounds_text(ceiling, scale)}."
    if tied:
        yield f"There is as good a line after {_names(findings, tied)}."
    if tempting:
        assert findings.averages
        rank = f"{'as good' if play[0] in findings.averages.best else 'best'} double dummy"
        found = any(bounds[action].low for action in tempting)
        line = f"the best line found after it makes {proved(tempting)}" if found else "the search did not settle it"
        guess = ", so it may leave you a guess" * (findings.certain and found)
        average = average_cell(findings, tempting[0])
        level = found and proved(tempting) == proved(play)
        contrast = "and the best line found after it is less than a point behind" if level else f"but {line}{guess}"
        yield f"{_names(findings, tempting)} is {rank}, at {average}, {contrast}."
    if not findings.certain and (open_ := [each for each in others if each not in tied and findings.may_reach(each)]):
        yield f"A longer search might find as good a line, or better, after {_names(findings, open_)}."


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
    margin = margin_text(findings.position.scale)
    if findings.raced and findings.position.heats:
        sentences.append("The weaker choices of each game were dropped early.")
    elif findings.raced:
        sentences.append(f"A card was dropped once it was unlikely to beat the best by the margin, {margin}.")
    elif len(findings.position.equals) > 1 and findings.averages and findings.averages.settled:
        sentences.append(f"No other choice is likely to beat the best average by the margin, {margin}.")
    if others := {each.used for each in findings.by_objective.values()} - {used}:
        sentences.append(f"The other columns rest on {min(others):,} deals.")
    return " ".join(sentences)


def notes(findings: Findings, on_page: bool = False) -> list[str]:
    return [_note(note) for note in findings.notes if not (on_page and note.kind in _IDLE)]


def _note(note: Note) -> str:
    def text(figure: object) -> object:
        match figure:
            case Scale():
                return margin_text(figure)
            case Figure(share, float(error)):
                return f"{share:.1%} ± {100 * error:.1f}"
            case list():
                return listed(figure, "or")
            case int():
                return counted(figure, "sampled deal")
        return figure

    return _NOTES[note.kind].format_map({name: text(figure) for name, figure in note.figures.items()})


def _caution(findings: Findings, actions: Sequence[int]) -> str:
    """What belief adds to the average of these actions, if it says the same of them all. It starts with a space."""
    worth, *others = {belief_cell(findings, action).text for action in actions}
    if others or findings.bounds[actions[0]] == Bounds():
        return ""
    terms = terms_for(findings.position)
    in_belief, average = terms.in_belief, terms.the_average
    if all(map(findings.overstated, actions)):
        return f" But {average} overstates what can be had: {in_belief} it is worth {worth}."
    return "" if findings.bounds[actions[0]].low is None else f" {in_belief.capitalize()} it is worth {worth}."


def _names(findings: Findings, actions: Iterable[int]) -> str:
    labels = [findings.position.labels[action] for action in actions]
    return "any of them" if len(labels) == len(findings.position.labels) > 2 else listed(labels, "or")


def _exact(value: float, findings: Findings) -> str:
    """An exact value, with the count of deals won, where every deal is simply won or lost and all weigh the same."""
    scale, solved = findings.position.scale, findings.solved
    countable = (
        scale.percent
        and not scale.estimated
        and solved is not None
        and solved.enumerated
        and np.ptp(solved.weights) == 0
        and np.isin(solved.values, (0, 1)).all()
    )
    tally = f" ({round(value * findings.used)}/{findings.used})" if countable else ""
    return rounded(value, scale) + tally
