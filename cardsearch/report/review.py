"""The report of `review`: one board, or an index of several."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from matplotlib.axes import Axes

from cardsearch.analysis.replay import PlayedCard, Replay
from cardsearch.core.running.runner import Runner
from cardsearch.report.mistakes import mistake_sections
from cardsearch.results.bridge.position_text import contract_line, evidence_blocks, position_diagram
from cardsearch.results.charts import BELIEF, CLAIRVOYANT, NEUTRAL, legend_above, measured
from cardsearch.results.page import Block, Document, Plot, Points, Section, Sheet, indexed_document
from cardsearch.results.review import Review, commentary
from cardsearch.tricks.cards import Seat, card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective

_COLUMNS = (Seat.W, Seat.N, Seat.E, Seat.S)
_COSTS = {
    Objective.CONTRACT: "Chance of success lost",
    Objective.TRICKS: "Tricks lost",
    Objective.SCORE: "Points lost",
    Objective.IMPS: "IMPs lost",
    Objective.MATCHPOINTS: "Matchpoints lost",
}


def review_document(review: Review, runner: Runner) -> Document:
    boards = [_board(replay, review.seed, runner) for replay in review.boards]
    if len(boards) == 1:
        [document] = boards
    else:
        mistakes = sum(card.verdict.endswith("mistake") for replay in review.boards for card in replay.cards)
        judged = sum(card.judgement is not None for replay in review.boards for card in replay.cards)
        summary = (
            f"Found {commentary.counted(mistakes, 'likely mistake')} in the {commentary.counted(judged, 'choice')} "
            f"judged, on {commentary.counted(len(boards), 'board')}."
        )
        document = indexed_document("A review of the play", boards, summary)
    left_out = [Section("Left out", [Points(review.omissions)])] if review.omissions else []
    return replace(
        document,
        sections=[*document.sections, *left_out],
        tables={"cards": review.cards},
        command=shlex.join(review.command),
        seed=review.seed,
    )


def _board(replay: Replay, seed: int, runner: Runner) -> Document:
    record = replay.record
    contract = contract_line(record.stakes, record.play.trump)
    lead = f"{record.play.first_leader.word} led the {card_symbol(record.play.cards[0])}."
    diagram = position_diagram(record.open_view(0), contract, [lead, commentary.result_line(record)])
    sections = [Section("The deal", [diagram, *evidence_blocks(commentary.evidence(replay))])]
    if rows := commentary.rows(replay):
        hint = "After is the number of cards played before it. cardsearch analyze takes that as --after."
        sections.append(Section("The cards that matter", [Sheet("", commentary.HEADER, rows, [hint])]))
    sections += mistake_sections(replay, seed, runner)
    sections.append(Section("The play", [*_costs(replay), _play(replay)]))
    sections.append(Section("How far to trust this", list(_cautions(replay))))
    return Document(record.start.title or f"Board {record.label}", commentary.summary(replay), sections)


def _play(replay: Replay) -> Sheet:
    play = replay.record.play
    marks = {
        card.after: " ?" if card.verdict.endswith("mistake") else " †" for card in commentary.cards_that_matter(replay)
    }
    rows = []
    for trick, start in enumerate(range(0, len(play.cards), 4)):
        turns = range(start, min(start + 4, len(play.cards)))
        cards = {play.seats[turn]: card_symbol(play.cards[turn]) + marks.get(turn, "") for turn in turns}
        winner = play.leaders[trick + 1].name if len(turns) == 4 else ""
        rows.append([str(trick + 1), play.leaders[trick].name, *(cards.get(seat, "") for seat in _COLUMNS), winner])
    key = ["? marks a mistake on what was known, and † another card that cost a trick in hindsight."] if marks else []
    return Sheet("", ("Trick", "Lead", *(seat.word for seat in _COLUMNS), "Won"), rows, key)


def _costs(replay: Replay) -> Iterator[Plot]:
    """No plot where no card cost anything."""
    cards = [card for card in replay.cards if card.hurt or (card.judgement and card.judgement.cost.amount > 0)]
    objective = replay.record.start.objective

    def draw(axes: Axes) -> None:
        for place, card in enumerate(cards):
            if card.judgement:
                cost, (name, colour, marker) = card.judgement.cost, _style(card)
                axes.errorbar(cost.amount, place - 0.14, xerr=cost.stderr or None, fmt=marker, color=colour, label=name)
            if card.hindsight:
                axes.plot(card.hindsight.cost, place + 0.14, "x", color=NEUTRAL, label="In hindsight")
        axes.set_yticks(
            range(len(cards)), [f"{each.trick}. {each.seat.word} {card_symbol(each.card)}" for each in cards]
        )
        axes.set_ylim(len(cards) - 0.5, -0.5)
        axes.axvline(0, color=NEUTRAL, linewidth=0.6)
        measured(axes.xaxis, _COSTS[objective], SCALES[objective].percent)
        handles, names = axes.get_legend_handles_labels()
        once = dict(zip(names, handles, strict=True))
        legend_above(axes, handles=list(once.values()), labels=list(once))

    if cards:
        caption = (
            "What each card cost against the best, by trick: on what its player knew (on average, or in belief), and "
            "in hindsight. Lines reach one standard error each way. Cards that cost nothing are left out."
        )
        yield Plot("costs", caption, draw, 1.3 + 0.3 * len(cards))


def _style(card: PlayedCard) -> tuple[str, str, str]:
    in_belief = card.judgement and card.judgement.in_belief
    if not in_belief:
        return "On average", CLAIRVOYANT, "o"
    return ("In belief", BELIEF, "D") if in_belief.exact else ("In belief, at least", BELIEF, ">")


def _cautions(replay: Replay) -> Iterator[Block]:
    judgements = [card.judgement for card in replay.cards if card.judgement]
    if exact := sum(each.enumerated for each in judgements):
        yield f"Judged on every deal that fits: {commentary.counted(exact, 'choice')}."
    if samples := [each.deals for each in judgements if not each.enumerated]:
        sizes = " to ".join(f"{size:,}" for size in sorted({min(samples), max(samples)}))
        choices = commentary.counted(len(samples), "choice")
        yield f"Judged on a sample of {sizes} deals: {choices}. ± is one standard error."
    if replay.record.start.objective is Objective.CONTRACT:
        yield commentary.CHANCES
    yield commentary.AVERAGE_CAUTION
    yield from commentary.notes(replay)
