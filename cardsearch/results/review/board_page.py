"""The page of one reviewed board."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cardsearch.analysis.judgement import Choice
from cardsearch.analysis.mistakes import Mistake
from cardsearch.analysis.replay import PlayedCard, Replay
from cardsearch.results.analyze import Analysis
from cardsearch.results.analyze.values import value_blocks
from cardsearch.results.bridge.position_text import calls_text, contract_line, diagram, situation
from cardsearch.results.charts import BELIEF, CLAIRVOYANT, NEUTRAL, legend_above, measured
from cardsearch.results.numbers import chance_text, counted
from cardsearch.results.page import PROMPT, REPORT, TERMINAL, Axes, Block, Only, Page, Plot, Section, Strong, Table
from cardsearch.results.review import commentary
from cardsearch.results.review.card_words import better_line
from cardsearch.results.review.overview import errors_of, table_lines, worst_points
from cardsearch.tricks.cards import Seat, card_name, card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective

_COLUMNS = (Seat.W, Seat.N, Seat.E, Seat.S)
_COSTS = {
    Objective.CONTRACT: "Chance of success lost",
    Objective.TRICKS: "Tricks lost",
    Objective.SCORE: "Score lost",
    Objective.IMPS: "IMPs lost",
    Objective.MATCHPOINTS: "Matchpoints lost",
}


def board_page(replay: Replay, mistakes: Sequence[Mistake], own_evidence: bool) -> Page:
    """A terminal lists the evidence once after all the boards, unless each has its `own_evidence`."""
    record, summary, evidence = replay.record, commentary.summary(replay), commentary.evidence(replay).block
    view, result = record.open_view(0), commentary.result_line(record)
    deal = diagram(view, view.layout.hands, f"{contract_line(record.stakes, record.play.trump)} {result}".strip())
    lead = f"{record.play.first_leader.word} led the {card_symbol(record.play.cards[0])}."
    rows = commentary.rows(replay)
    deal, errors = replace(deal, lines=[*table_lines(record.board), lead]), errors_of([replay])
    sections = [
        Section("The deal", [deal, evidence], REPORT),
        Section("The errors", [worst_points(errors, len(errors), False, True)] * bool(errors), REPORT),
        Section("", [Strong(record.start.title), deal, Strong(summary) if not errors else ""], TERMINAL),
        Section("The cards that matter", [Table("", commentary.HEADER, rows)] * bool(rows), ~PROMPT),
        Section("Better lines", list(commentary.lines(replay)), ~PROMPT),
        *(Section(_heading(each.card), list(_explained(each)), REPORT) for each in mistakes),
        Section("The play", [*_costs(replay), _play(replay)], REPORT),
        Section("How far to trust this", [Only(REPORT, *_cautions(replay)), *commentary.notes(replay)], ~PROMPT),
        Section("", [evidence] * own_evidence, TERMINAL),
    ]
    return Page(sections, record.start.title or f"Board {record.label}", summary, question=_question(replay, mistakes))


def _question(replay: Replay, mistakes: Sequence[Mistake]) -> list[Block]:
    """The turn of the worst error, as its player saw it. A later turn would show what was played at this one."""
    if not mistakes:
        return []
    view, auction = max(mistakes, key=lambda each: each.card.gravity).view, replay.record.start.auction
    play = view.layout.play
    lines = [f"Auction: {calls_text(auction)}."] if auction else []
    for number, (leader, trick) in enumerate(zip(play.leaders, play.tricks, strict=False), 1):
        lines.append(f"Trick {number}, led by {leader.word}: {' '.join(map(card_symbol, trick))}.")
    seen = diagram(view, view.layout.hands, contract_line(view.stakes, play.trump), [*lines, *situation(view)])
    return [seen, "Which card do you choose, and why?"]


def _heading(card: PlayedCard) -> str:
    return f"Trick {card.trick}: {card.seat.word}'s {card_symbol(card.card)}"


def _explained(mistake: Mistake) -> Iterator[Block]:
    view, contrast, best = mistake.view, mistake.contrast, mistake.card.legal[mistake.fault.better]
    better, played = card_symbol(best), card_symbol(mistake.card.card)
    measure = "single dummy" if mistake.fault.single_dummy else "double dummy"
    yield diagram(view, view.layout.hands, f"The {better} was better, {measure}", situation(view))
    if contrast is None:
        yield "Time ran out before this card could be explained."
        return
    yield from value_blocks(contrast.findings)
    yield (
        f"Double dummy, the {better} does better than the {played} on {chance_text(contrast.gains)} of the layouts "
        f"that fitted what was known, and worse on {chance_text(contrast.losses)}."
    )
    if contrast.example:
        yield diagram(view, contrast.example, f"A layout on which the {better} gains", ["It need not be the real one."])
    else:
        yield f"So the {played} looks as good only to a player who can see the hidden hands."
    analysis = Analysis("", contrast.findings)
    if analysis.reason:
        yield analysis.reason.summary
    if plan := analysis.plans.get(card_name(best)):
        yield f"The plan: {plan.line}"
    if line := better_line(mistake.card):
        yield Strong(f"The best line found begins with the {card_symbol(line.account.line.first)}.")
        yield from line.section("").blocks


def _play(replay: Replay) -> Table:
    play = replay.record.play
    marks = {card.after: " †" for card in replay.cards if card.hindsight and card.hindsight.tricks}
    marks |= {card.after: " ?" for card in replay.cards if card.choice is Choice.MISTAKE}
    rows = []
    for trick, turns in groupby(play.turns, lambda turn: turn.trick):
        cards = {turn.seat: card_symbol(turn.card) + marks.get(turn.number, "") for turn in turns}
        winner = play.leaders[trick].name if trick <= len(play.tricks) else ""
        rows.append([str(trick), play.leaders[trick - 1].name, *(cards.get(seat, "") for seat in _COLUMNS), winner])
    key = ["? marks an error on what was known, and † another card that cost a trick in hindsight."] if marks else []
    return Table("", ("Trick", "Lead", *(seat.word for seat in _COLUMNS), "Won"), rows, key)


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
            "What each card cost against the best, by trick: on what its player knew (double or single dummy), and "
            "in hindsight. Lines reach one standard error each way. Cards that cost nothing are left out."
        )
        yield Plot("costs", caption, draw, 1.3 + 0.3 * len(cards))


def _style(card: PlayedCard) -> tuple[str, str, str]:
    in_belief = card.judgement and card.judgement.in_belief
    if not in_belief:
        return "Double dummy", CLAIRVOYANT, "o"
    return ("Single dummy", BELIEF, "D") if in_belief.exact else ("Single dummy, at least", BELIEF, ">")


def _cautions(replay: Replay) -> Iterator[Block]:
    judgements = [card.judgement for card in replay.cards if card.judgement]
    if exact := sum(each.enumerated for each in judgements):
        yield f"Judged on every deal that fits: {counted(exact, 'choice')}."
    if samples := [each.deals for each in judgements if not each.enumerated]:
        sizes = " to ".join(f"{size:,}" for size in sorted({min(samples), max(samples)}))
        choices = counted(len(samples), "choice")
        yield f"Judged on a sample of {sizes} deals: {choices}. ± is one standard error."
    yield from commentary.line_cautions([card for card in replay.cards if card.matters])
    yield commentary.AVERAGE_CAUTION
