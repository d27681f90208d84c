"""The result of `review`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any

from cardsearch.analysis.mistakes import Mistake
from cardsearch.analysis.replay import PlayedCard, Replay
from cardsearch.core.running.stop import Cause
from cardsearch.formats.records.boards import abridged
from cardsearch.results.bridge.inference_text import BEGAN_UNINFERRED
from cardsearch.results.numbers import STOPPED, UNREAD
from cardsearch.results.page import (
    PROMPT,
    REPORT,
    TERMINAL,
    Block,
    Faint,
    Frame,
    Only,
    Page,
    Points,
    Row,
    Section,
    Strong,
    Table,
    indexed,
)
from cardsearch.results.result import SCHEMA, Columns, Command, Result, columns_of, frame, records
from cardsearch.results.review import card_words, commentary
from cardsearch.results.review.board_page import board_page
from cardsearch.results.review.overview import Digest, Error, errors_of, scorecard, tally, worst_points
from cardsearch.tricks.cards import Seat, card_name, hand_name

_WHICH_CARD = ("after", "trick", "seat", "card", "verdict", "choice")
_VALUES = ("clairvoyant", "stderr", "behind", "behind_stderr", "belief_low", "belief_high", "belief_behind")
_AS_KNOWN = ("judged_by", "best", *_VALUES, "deals", "enumerated")
_IN_HINDSIGHT = ("hindsight_cost", "hindsight_tricks", "hindsight_best")
_BOUNDS = ("sampled_high", "sampled_high_stderr", "rival_low")
_IMPS = ("imps", "imps_stderr")
_FIELDS = (*_WHICH_CARD, *_AS_KNOWN, *_IN_HINDSIGHT, *_BOUNDS, "rival", "rival_line", "better", *_IMPS)
_NUMBERS = (*_VALUES, *_BOUNDS, *_IMPS, "deals", "hindsight_cost", "hindsight_tricks")
_WORST = ("board", "after", "trick", "seat", "card", "best", "cost", "cost_stderr", "why")

WORST_SHOWN = 5


class Review(Result, eq=False):
    """Each card of a recorded play, judged in hindsight and on what its player knew. Costs are for that side."""

    boards: Sequence[Replay]
    refused: Mapping[str, str]
    """Why each board that cannot be reviewed cannot, by its label."""
    seed: int
    late: Mapping[str, Cause] = field(default_factory=dict)
    """The boards that the run did not come to."""
    command: Command = ()
    mistakes: Mapping[str, Sequence[Mistake]] = field(default_factory=dict)
    """Each board's worst, in full. Only a report has them."""
    unread: bool = False
    """Whether time ran out before the end of the file."""
    began_uninferred: bool = False
    """Whether the auctions were left out because the checkpoint's run had left them out."""
    player: str | None = None
    most: int | None = None
    """How many of the worst errors were asked for."""

    @property
    def skipped(self) -> dict[str, str]:
        return {**self.refused, **{label: f"{STOPPED[cause]}." for label, cause in self.late.items()}}

    @property
    def cut_short(self) -> bool:
        return (
            bool(self.late)
            or self.unread
            or any(each.stopped or each.lines_stopped is Cause.CANCEL for each in self.boards)
        )

    @property
    def cards(self) -> Frame:
        """One row a card, with the CSV's columns. A number that is not known is NaN."""
        return frame(self.columns(), floats=_NUMBERS)

    @property
    def worst(self) -> Frame:
        """One row an error, the costliest first. `cost` is in IMPs, and NaN where the play has no score."""
        return frame(self._worst(), floats=("cost", "cost_stderr"))

    @property
    def errors(self) -> list[Error]:
        return errors_of(self.boards)[: self.most]

    @property
    def summaries(self) -> dict[str, str]:
        """A sentence or two on each board, by its label."""
        return {replay.record.label: commentary.summary(replay) for replay in self.boards}

    @property
    def notes(self) -> list[str]:
        """All that was left out, and why."""
        return [*self._notes_on(self.boards), *self.omissions]

    @property
    def omissions(self) -> list[str]:
        """What the whole run left out. The skipped boards have a sentence for each reason."""
        labels: dict[str, list[str]] = {}
        for label, reason in self.skipped.items():
            labels.setdefault(reason, []).append(label)
        return (
            [
                f"Not reviewed, board{'s' * (len(alike) > 1)} {abridged(alike)}: {reason}"
                for reason, alike in labels.items()
            ]
            + [UNREAD] * self.unread
            + [BEGAN_UNINFERRED] * self.began_uninferred
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "seed": self.seed,
            "boards": [_board(replay, [BEGAN_UNINFERRED] * self.began_uninferred) for replay in self.boards],
            "skipped": [{"board": label, "reason": reason} for label, reason in self.skipped.items()],
            "cut_short": self.cut_short,
            "player": self.player,
            "worst": records(self._worst()),
        }

    def columns(self) -> Columns:
        rows = [{"board": each.record.label, **_card(card)} for each in self.boards for card in each.cards]
        return {name: [row[name] for row in rows] for name in ("board", *_FIELDS)}

    def page(self) -> Page:
        """A report of several boards is an index, and a prompt has one table.

        A terminal shows the boards that have a card that matters, unless it was asked for a player or the worst.
        """
        several, errors = len(self.boards) > 1, errors_of(self.boards)
        evidence = [commentary.evidence(replay) for replay in self.boards]
        shared = evidence[:1] if all(each == evidence[0] for each in evidence) else []
        pages = [board_page(each, self.mistakes.get(each.record.label, ()), not shared) for each in self.boards]
        found = tally(self.boards, self.player)
        worst = [worst_points(errors, self.most or WORST_SHOWN, several, self.player is None)] * bool(errors)
        if several:
            whole = indexed(f"A review of {self.player or 'the play'}", pages, found)
            if any(page.question for page in pages):
                whole = replace(whole, question=["Each board with an error asks for the right card. Which were they?"])
            in_full = [page for page, each in zip(pages, self.boards, strict=True) if each in self._in_full]
            opening = [
                Section("The worst decisions", [Only(TERMINAL, Strong(found)), *worst], ~PROMPT),
                Section("The boards", [scorecard(self.boards, self.player)], ~PROMPT),
                *(replace(section, media=TERMINAL) for page in in_full for section in page.on(TERMINAL)),
            ]
        else:
            [whole] = pages
            opening = [Section("", [Strong(found), *worst] * bool(errors), TERMINAL), *whole.sections]
        rows: list[Row] = [[each.record.label, *row] for each in self.boards for row in commentary.rows(each)]
        summaries = [f"Board {label}: {summary}" for label, summary in self.summaries.items()]
        lines = [f"Board {each.record.label}: {line}" for each in self.boards for line in commentary.lines(each)]
        remarks = [*summaries, *lines, *self.notes, commentary.AVERAGE_CAUTION]
        table = Table("", ("Board", *commentary.HEADER), rows, remarks)
        unshown = self._notes_on(each for each in self.boards if each not in self._in_full)
        sections = [
            *opening,
            Section("", [Only(PROMPT, table), Only(TERMINAL, *(each.block for each in shared))]),
            Section("Left out", [Points(self.omissions)] * bool(self.omissions), REPORT),
            Section("", [*unshown, *self.omissions, *map(Faint, self._legend())], TERMINAL, compact=True),
        ]
        return replace(
            whole, sections=sections, frames=lambda: {"cards": self.cards}, command=self.command, seed=self.seed
        )

    def digest(self, shown: int) -> Digest:
        """For a page that lists so many errors."""
        several, errors = len(self.boards) > 1, errors_of(self.boards)
        worst = worst_points(errors, shown, several, self.player is None)
        boards = [scorecard(self.boards, self.player)] if several else []
        rest: list[Block] = [*boards, *map(Faint, (*self._notes_on(self.boards), *self._legend()))]
        return Digest(tally(self.boards, self.player), self.omissions, worst, errors[:shown], rest)

    @cached_property
    def _in_full(self) -> set[Replay]:
        """The boards that a terminal draws."""
        if len(self.boards) == 1:
            return set(self.boards)
        brief = self.player is not None or self.most is not None
        return {each for each in self.boards if not brief and any(card.matters for card in each.cards)}

    @staticmethod
    def _notes_on(boards: Iterable[Replay]) -> list[str]:
        return [f"Board {each.record.label}: {note}" for each in boards for note in commentary.notes(each)]

    def _worst(self) -> Columns:
        rows = []
        for record, card in self.errors:
            own = _card(card)
            which = (own[name] for name in ("after", "trick", "seat", "card", "better", *_IMPS))
            rows.append((record.label, *which, " ".join(card_words.why(record, card))))
        return columns_of(_WORST, rows)

    def _legend(self) -> Iterator[str]:
        """The small print, on only what the terminal has shown."""
        in_tables = [card for each in self._in_full for card in each.cards if card.matters]
        listed = [each.card for each in self.errors]
        if any(card.fault and card.fault.imps for card in listed):
            yield "A cost in IMPs is an average over the layouts that fitted what the player knew."
        judgements = [card.judgement for card in (*in_tables, *listed) if card.judgement]
        if not all(each.enumerated for each in judgements):
            yield "± is one standard error."
        yield from commentary.line_cautions(in_tables)
        if any(card.fault and not card.fault.single_dummy for card in listed):
            yield commentary.AVERAGE_CAUTION


def _board(replay: Replay, shared_notes: Sequence[str]) -> dict[str, Any]:
    record = replay.record
    start, stakes = record.start, record.stakes
    return {
        "board": record.label,
        "deal": "N:" + " ".join(map(hand_name, start.deal())),
        "contract": str(stakes.contract) if stakes.contract else None,
        "declarer": stakes.declarer.name,
        "result": record.result,
        "objective": start.objective.value,
        "seats": [seat.name for seat in Seat if seat in record.seats],
        "evidence": commentary.evidence(replay).sentences,
        "summary": commentary.summary(replay),
        "notes": [*commentary.notes(replay), *shared_notes],
        "cards": [_card(card) for card in replay.cards],
    }


def _card(card: PlayedCard) -> dict[str, Any]:
    row: dict[str, Any] = dict.fromkeys(_FIELDS)
    row.update(after=card.after, trick=card.trick, seat=card.seat.name, card=card_name(card.card))
    row.update(verdict=card_words.verdict(card), choice=card.choice.value)
    if not card.had_choice:
        row.update(best=card_name(card.card), behind=0.0, behind_stderr=0.0, belief_behind=0.0, deals=0)
    if judgement := card.judgement:
        in_belief, average = judgement.in_belief, judgement.averages[card.legal.index(card.card)]
        row.update(
            judged_by="belief" if in_belief else "average",
            best=card_name(card.legal[judgement.cost.best]),
            clairvoyant=average.value,
            stderr=average.stderr or 0.0,
            behind=judgement.on_average.amount,
            behind_stderr=judgement.on_average.stderr,
            belief_low=judgement.belief.low and judgement.belief.low.value,
            belief_high=judgement.belief.high and judgement.belief.high.value,
            belief_behind=in_belief.amount if in_belief and in_belief.exact else None,
            deals=judgement.deals,
            enumerated=judgement.enumerated,
        )
    if judgement and (brackets := judgement.brackets):
        if not brackets.high.proved:
            row.update(sampled_high=brackets.high.value, sampled_high_stderr=brackets.high.stderr)
        if (rival := brackets.rival) is not None:
            line = card_words.better_line(card)
            row.update(
                rival=card_name(card.legal[rival]), rival_low=brackets.lows[rival], rival_line=line and line.text
            )
    if fault := card.fault:
        row.update(better=card_name(card.legal[fault.better]))
        row.update(imps=fault.imps and fault.imps.value, imps_stderr=fault.imps and (fault.imps.stderr or 0.0))
    if hindsight := card.hindsight:
        row.update(
            hindsight_cost=hindsight.cost, hindsight_tricks=hindsight.tricks, hindsight_best=card_name(hindsight.best)
        )
    return row
