"""The sections that take an average apart: by tricks, and by where a key card lies."""

from collections.abc import Iterator

import numpy as np

from cardsearch.analysis.breakdown import MOST_FEATURED, KeyCard, Placing, featured, mean_of
from cardsearch.analysis.findings import Findings
from cardsearch.core.figures import Figure
from cardsearch.core.position import Position, Solved
from cardsearch.core.statistics import CLOSE
from cardsearch.results.analyze.scene import terms_for
from cardsearch.results.analyze.values import axis_name, group_name
from cardsearch.results.charts import CHOICES, bars, measured
from cardsearch.results.numbers import chance_text, counted, figure_text
from cardsearch.results.page import REPORT, Axes, Block, Cell, Frame, Plot, Points, Row, Section, Table
from cardsearch.results.result import frame_of_rows
from cardsearch.tricks.cards import card_name, card_symbol
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective

_TRICKS = SCALES[Objective.TRICKS]


def tricks_section(findings: Findings, tricks: Solved) -> tuple[Section, Frame]:
    """`tricks` has a column for each featured card."""
    position, exact, deals = findings.position, tricks.enumerated, len(tricks.values)
    counts = range(int(tricks.values.min()), int(tricks.values.max()) + 1)
    rows, series, means = [], [], []
    for action, taken in zip(featured(findings), tricks.values.T, strict=True):
        shares = [mean_of((taken == count).astype(np.float64), tricks.weights, 1, exact) for count in counts]
        rows += [(position.actions[action], count, *share, deals) for count, share in zip(counts, shares, strict=True)]
        name = group_name(position, action)
        series.append((name, [share for share, _ in shares], [error for _, error in shares]))
        means.append(f"{figure_text(Figure.measured(*mean_of(taken, tricks.weights, 1, exact)), _TRICKS)} after {name}")

    def draw(axes: Axes) -> None:
        bars(axes, list(map(str, counts)), series, CHOICES)
        axes.set_xlabel("Tricks for your side, double dummy")
        measured(axes.yaxis, "Share of the deals", percent=True)

    text = (
        f"With all four hands in view, your side's tricks come on average to {listed(means, 'and')}. "
        f"That counts any already won, and rests on {_basis(findings, deals)}."
    )
    plot = Plot("tricks", _with_errors("How often each number of tricks is taken.", exact), draw)
    table = frame_of_rows(("action", "tricks", "share", "stderr", "deals"), rows)
    return Section("How many tricks", [text, plot] if len(counts) > 1 else [text], REPORT), table


def key_card_section(findings: Findings, key: KeyCard) -> tuple[Section, Frame]:
    position, card, scale = findings.position, card_symbol(key.card), findings.position.scale
    terms = terms_for(position)
    winners = [int(each.mean.argmax()) for each in key.placings]
    shown = sorted({*winners, *range(min(len(key.actions), len(featured(findings))))})
    names = {column: group_name(position, key.actions[column]) for column in shown}
    places = [f"{card} with {each.holder}" for each in key.placings]

    def draw(axes: Axes) -> None:
        series = [
            (name, [each.mean[column] for each in key.placings], [each.stderr[column] for each in key.placings])
            for column, name in names.items()
        ]
        bars(axes, places, series, CHOICES)
        measured(axes.yaxis, f"{axis_name(position)}, {terms.average.lower()}", scale.percent)

    def cell(placing: Placing, column: int) -> Cell:
        mean = Figure.measured(placing.mean[column], placing.stderr[column])
        return Cell(mean, figure_text(mean, scale)).marked(placing.mean.max() - mean.value <= scale.tolerance)

    rows: list[Row] = [[name, *(cell(each, column) for each in key.placings)] for column, name in names.items()]
    notes = [f"These are averages, with every card in view, on {_basis(findings, key.deals)}."]
    if len(key.actions) < len(position.equals):
        notes.append("Cards that were dropped early are not compared.")
    if not findings.enumerated:
        notes.append("The same deals picked out this card, so they may overstate how much it matters.")
    blocks: list[Block] = [
        Points(list(_findings_by_place(position, key))),
        Plot("key-card", _with_errors(f"The leading cards, by who holds the {card}.", findings.enumerated), draw, 2.8),
        Table("", ("Play", *places), rows, [" ".join(notes)]),
    ]
    table = frame_of_rows(
        ("card", "holder", "share", "share_stderr", "deals", "action", "clairvoyant", "stderr"),
        [
            (card_name(key.card), _initial(each.holder), each.share, each.share_stderr, each.deals, *value)
            for each in key.placings
            for value in zip([position.actions[action] for action in key.actions], each.mean, each.stderr, strict=True)
        ],
    )
    return Section(f"Who has the {card}?", blocks, REPORT), table


def _findings_by_place(position: Position, key: KeyCard) -> Iterator[str]:
    for each in key.placings:
        best, behind = int(each.mean.argmax()), each.mean.max() - each.mean
        names = np.array([group_name(position, action) for action in key.actions])
        tied = behind <= position.scale.tolerance
        close = names[~tied & (behind < CLOSE * each.behind_stderr)]
        value = figure_text(Figure.measured(each.mean[best], each.stderr[best]), position.scale)
        advice = f"{listed(names[tied], 'or')} is best {terms_for(position).on_average}, at {value}"
        if tied.all():
            advice = f"{'every card compared' if len(tied) > 1 else names[0]} averages {value}"
        rivals = close.tolist() if len(close) <= MOST_FEATURED else [f"{len(close)} other choices"]
        doubt = " " + terms_for(position).too_close.format(listed(rivals, "or")) if rivals else ""
        chance = chance_text(Figure.measured(each.share, each.share_stderr))
        deals = counted(each.deals, "deal")
        yield f"If {each.holder} has it (a chance of {chance}; {deals}), {advice}.{doubt}"


def _basis(findings: Findings, deals: int) -> str:
    if deals < findings.used:
        return f"the first {deals:,} of the {findings.used:,} deals solved, which came in random order"
    if not findings.enumerated:
        return f"the sample of {deals:,}"
    return "the only deal that fits" if deals == 1 else f"all {deals:,} deals that fit"


def _with_errors(caption: str, exact: bool) -> str:
    return caption if exact else f"{caption} Lines reach one standard error each way."


def _initial(holder: str) -> str:
    """A seat's letter, a player's number, or nothing for a card that is out of play."""
    return "" if holder == "nobody" else holder.split()[-1][0]
