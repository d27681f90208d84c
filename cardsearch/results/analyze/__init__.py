"""The result of `analyze`, on one position or on a folder of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from cardsearch.analysis.breakdown import Breakdown
from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Solved
from cardsearch.results.analyze import advice, values
from cardsearch.results.analyze.breakdown import key_card_section, tricks_section
from cardsearch.results.analyze.scene import Scene, ToldPlan, ToldReason, scene_of, terms_for
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.page import (
    PROMPT,
    REPORT,
    TERMINAL,
    Block,
    Faint,
    Frame,
    Frames,
    Only,
    Page,
    Section,
    Strong,
    indexed,
    sheet,
)
from cardsearch.results.result import SCHEMA, Columns, Command, Result, frame, records


class Analysis(Result, eq=False):
    """The clairvoyant and belief values of each legal action, for the side of the player to move."""

    title: str
    findings: Findings
    command: Command = ()
    breakdown: Breakdown | None = None
    """Only a report has one."""

    @property
    def actions(self) -> Frame:
        """One row an action, with the JSON's columns. What is not known is NaN."""
        return values.value_frame(self.findings)

    @property
    def per_deal(self) -> Frame:
        """One row a solved deal: its hands, its weight and each action's minimax value, or NaN once it was dropped."""
        position, solved = self.findings.position, self.findings.solved
        if solved is None:
            return frame({name: [] for name in ("weight", *position.actions)})
        values = dict(zip(position.actions, solved.values.T, strict=True))
        return frame({**position.describe(solved.deals), "weight": solved.weights, **values})

    @property
    def verdict(self) -> str:
        """What to play, and whether the two methods disagree."""
        return advice.verdict(self.findings)

    @cached_property
    def plan(self) -> ToldPlan | None:
        """The strategy that achieves the best belief value, where that is known exactly."""
        return self._scene.plan(self.findings.plan) if self.findings.plan else None

    @property
    def plans(self) -> dict[str, ToldPlan]:
        """The best strategy after each action whose belief value is exact."""
        belief, actions = self.findings.belief, self.findings.position.actions
        return {actions[action]: self._scene.plan(plan) for action, plan in belief.plans.items()} if belief else {}

    @cached_property
    def line(self) -> LineText | None:
        """The best strategy found for declarer, in a full deal or an ending."""
        return self._scene.line(self.findings.line) if self.findings.line else None

    @cached_property
    def start(self) -> LineText | None:
        """The best strategy found that begins with the cards given as `start`."""
        belief = self.findings.belief
        return self._scene.line(belief.own_line) if belief and belief.own_line else None

    @property
    def reason(self) -> ToldReason | None:
        """Why the best average cannot be had, or else why the recommended action's cannot. None without a gap."""
        belief = self.findings.belief
        return self._scene.reason(belief.reason) if belief and belief.reason else None

    @property
    def evidence(self) -> list[str]:
        """What was taken as known beside the cards. Only the trick games have evidence."""
        return list(self._scene.evidence)

    @property
    def notes(self) -> list[str]:
        """What the values assume, and why any are missing or in doubt."""
        return advice.notes(self.findings)

    def to_dict(self) -> dict[str, Any]:
        findings, plan, reason = self.findings, self.plan, self.reason
        position, averages = findings.position, findings.averages

        def named(actions: Sequence[int] | None) -> list[str] | None:
            return None if actions is None else [position.actions[action] for action in actions]

        return {
            "schema": SCHEMA,
            "title": self.title,
            "player": position.player,
            "objective": position.scale.objective,
            "seed": findings.seed,
            "deals": {"consistent": position.count, "used": findings.used, "enumerated": findings.enumerated},
            "actions": records(self.columns()),
            "best": {
                "clairvoyant": named(averages.best if averages else None),
                "belief": named(findings.best_in_belief),
                **({"each_game": named(findings.finalists if averages else None)} if position.heats else {}),
            },
            **({"estimate": True} if position.scale.estimated else {}),
            "margin": position.scale.margin,
            "settled": averages is not None and averages.settled,
            "cut_short": findings.cut_short,
            "evidence": self.evidence,
            "notes": self.notes,
            "reason": reason and reason.to_dict(),
            "plan": plan and plan.to_dict(),
            "line": self.line and self.line.to_dict(),
            "start": self.start and self.start.to_dict(),
        }

    def columns(self) -> Columns:
        return values.value_columns(self.findings)

    def page(self) -> Page:
        """A section that does not apply to the position is left out."""
        findings, scene, plan, reason = self.findings, self._scene, self.plan, self.reason
        plots = [values.values_plot(findings)] if findings.solved else []
        own_is_best = bool(self.line and self.start and self.line.account is self.start.account)
        sections = [
            Section("The position", [Only(~REPORT, Strong(self.title)), Only(~PROMPT, *scene.blocks)]),
            Section(f"What each {scene.choice} is worth", [*plots, *values.value_blocks(findings)]),
            Section("", [Strong(self.verdict)], ~REPORT),
            Section("The plan", [plan.line] if plan else [], run_in=True),
            *([self.line.section("The line")] if self.line and not plan and not own_is_best else []),
            *([self.start.section("Your line" + ", the best found" * own_is_best, own=True)] if self.start else []),
            *([reason.section()] if reason else []),
            *(section for section, _ in self._details.values()),
            Section("How far to trust this", list(self._cautions()), compact=True),
        ]
        page = Page(sections, self.title or "What to play", self.verdict, self._frames, self.command, findings.seed)
        return replace(page, question=[*scene.blocks, f"Which {scene.choice} do you choose, and why?"])

    def preview(self) -> Page:
        """The table of values alone, which is quick to lay out while a run goes on."""
        return Page([Section("", values.value_blocks(self.findings))])

    @cached_property
    def _scene(self) -> Scene:
        return scene_of(self.findings.position)

    @cached_property
    def _details(self) -> "dict[str, tuple[Section, Frame | None]]":
        """The sections of the breakdown, each with its frame."""
        findings, breakdown = self.findings, self.breakdown
        details: dict[str, tuple[Section, Frame | None]] = {}
        if breakdown and breakdown.key_card:
            details["key-card"] = key_card_section(findings, breakdown.key_card)
        if breakdown and breakdown.tricks:
            details["tricks"] = tricks_section(findings, breakdown.tricks)
        elif breakdown and findings.solved and findings.position.recount:
            late = ["Time ran out before the tricks were counted."]
            details["tricks"] = Section("How many tricks", late, REPORT), None
        return details

    @property
    def _sample(self) -> Solved | None:
        """The solved deals, if they are a sample that is long enough to plot."""
        findings = self.findings
        return None if findings.enumerated or findings.used <= values.FIRST_POINT else findings.solved

    def _cautions(self) -> Iterator[Block]:
        findings, position = self.findings, self.findings.position
        yield advice.basis(findings)
        yield Only(PROMPT, *self.evidence)
        yield from advice.notes(findings, on_page=True)
        tied = findings.averages and len(findings.averages.best) == len(position.actions)
        if tied and len(position.equals) > 1 and not findings.by_objective:
            yield Only(TERMINAL, self._scene.tie_break)
        if self.plan:
            yield Only(TERMINAL, f"The plan is shown only as it begins. {self._scene.whole_plan}")
        if self._sample:
            yield values.convergence_plot(findings, self._sample)
        yield from (Only(TERMINAL, *map(Faint, values.legend(findings))), Only(REPORT, terms_for(position).both))

    def _frames(self) -> Frames:
        frames = {"actions": self.actions, "deals": self.per_deal}
        frames |= {name: table for name, (_, table) in self._details.items() if table is not None}
        return frames | ({"convergence": values.convergence_frame(self.findings, self._sample)} if self._sample else {})


class Collection(Result, eq=False):
    title: str
    analyses: Mapping[str, Analysis]
    """By the name of the scenario's file."""
    command: Command

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "scenarios": [{"file": name, **each.to_dict()} for name, each in self.analyses.items()],
        }

    def columns(self) -> Columns:
        rows = [{"file": name, **row} for name, each in self.analyses.items() for row in records(each.columns())]
        return {column: [row[column] for row in rows] for column in rows[0]}

    def page(self) -> Page:
        verdicts = sheet(
            self.title, ("File", "Verdict"), [(name, each.verdict) for name, each in self.analyses.items()]
        )
        index = indexed(self.title, [each.page() for each in self.analyses.values()])
        return replace(index, sections=[verdicts], command=self.command)
