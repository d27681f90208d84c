"""The result of `analyze`, on one position or on a folder of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Plan, Reason
from cardsearch.results.analyze import advice
from cardsearch.results.numbers import UNKNOWN, average_figure, belief_figure
from cardsearch.results.page import BEST, Sheet
from cardsearch.results.result import SCHEMA, Columns, Command, Result, frame, records
from cardsearch.tricks.dealing.weighing import evidence_sentences
from cardsearch.tricks.position import TrickPosition

if TYPE_CHECKING:
    from pandas import DataFrame


_EXTRA_COLUMNS = {"certainty_equivalent": "Average, for certain", "equilibrium": "Equilibrium"}


@dataclass(frozen=True, repr=False, eq=False)
class Analysis(Result):
    """The clairvoyant and belief values of each legal action, for the side of the player to move."""

    title: str
    findings: Findings
    command: Command = ()

    @property
    def actions(self) -> "DataFrame":
        """One row an action, with the JSON's columns. What is not known is NaN."""
        columns = self.columns()
        return frame(columns).astype({name: float for name in columns if name not in ("action", "deals")})

    @property
    def per_deal(self) -> "DataFrame":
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

    @property
    def plan(self) -> Plan | None:
        """The strategy that achieves the best belief value, where that is known exactly."""
        return self.findings.plan

    @property
    def plans(self) -> dict[str, Plan]:
        """The best strategy after each action whose belief value is exact."""
        belief, actions = self.findings.belief, self.findings.position.actions
        return {actions[action]: plan for action, plan in belief.plans.items()} if belief else {}

    @property
    def reason(self) -> Reason | None:
        """Why the best average cannot be had, or else why the recommended action's cannot. None without a gap."""
        return self.findings.belief.reason if self.findings.belief else None

    @property
    def evidence(self) -> list[str]:
        """What was taken as known beside the cards. Only bridge and whist have evidence."""
        position = self.findings.position
        if not isinstance(position, TrickPosition):
            return []
        return advice.evidence_used(position.view.layout.evidence, evidence_sentences(position.view.layout))

    @property
    def notes(self) -> list[str]:
        """What the values assume, and why any are missing or in doubt."""
        return advice.notes(self.findings)

    def to_dict(self) -> dict[str, Any]:
        findings = self.findings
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
            },
            "margin": position.scale.margin,
            "settled": averages is not None and averages.settled,
            "cut_short": findings.cut_short,
            "evidence": self.evidence,
            "notes": self.notes,
            "reason": self.reason.to_dict() if self.reason else None,
            "plan": self.plan.to_dict() if self.plan else None,
        }

    def columns(self) -> Columns:
        averages, bounds = self.findings.averages, self.findings.bounds
        unknown = [None] * len(bounds)
        columns: Columns = {
            "action": list(self.findings.position.actions),
            "clairvoyant": averages.mean.tolist() if averages else unknown,
            "stderr": averages.stderr.tolist() if averages else unknown,
            "belief_low": [each.low and each.low.value for each in bounds],
            "belief_high": [each.high and each.high.value for each in bounds],
            "belief_stderr": [each.high and each.high.stderr for each in bounds],
            "behind": averages.behind.tolist() if averages else unknown,
            "behind_stderr": averages.behind_stderr.tolist() if averages else unknown,
            "deals": averages.deals.tolist() if averages else [0] * len(bounds),
        }
        if utility := self.findings.position.scale.utility:
            means = columns["clairvoyant"]
            columns["certainty_equivalent"] = (
                [utility.certainty_equivalent(mean) for mean in means] if averages else unknown
            )
        if self.findings.equilibrium:
            columns["equilibrium"] = list(map(_plain, self.findings.equilibrium.values))
        return columns

    def sheet(self) -> Sheet:
        """Equal actions share a row, and the best average comes first."""
        findings = self.findings
        position, averages = findings.position, findings.averages
        on_average, in_belief = set(averages.best if averages else ()), set(findings.best_in_belief or ())
        columns = self.columns()
        extras = {heading: columns[name] for name, heading in _EXTRA_COLUMNS.items() if name in columns}
        deals = {"Deals": columns["deals"]} if findings.raced else {}

        def rank(group: Sequence[int]) -> tuple[bool, float]:
            return group[0] not in on_average, averages.behind[group[0]] if averages else 0

        rows = [
            (
                " ".join(position.labels[action] for action in group),
                average_figure(findings, group[0]) + BEST * (group[0] in on_average),
                belief_figure(findings, group[0]) + BEST * (group[0] in in_belief),
                *(_extra_figure(values[group[0]]) for values in extras.values()),
                *(f"{counts[group[0]]:,}" for counts in deals.values()),
            )
            for group in sorted(position.equals, key=rank)
        ]
        plan = [f"The plan: {self.plan.line}"] if self.plan else []
        sentences = (self.verdict, *plan, advice.basis(findings), *self.evidence, *self.notes)
        guess = None
        if reason := self.reason:
            guess = Sheet(reason.summary, reason.table[0], reason.table[1:], [reason.parting] if reason.parting else [])
        return Sheet(self.title, ("Play", "Clairvoyant", "Belief", *extras, *deals), rows, sentences, guess)


def _extra_figure(value: float | None) -> str:
    return UNKNOWN if value is None else f"{round(value, 2) + 0:.2f}"


def _plain(value: float | None) -> float | None:
    """JSON cannot take every NumPy number."""
    return None if value is None else float(value)


@dataclass(frozen=True, repr=False, eq=False)
class Collection(Result):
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

    def sheet(self) -> Sheet:
        return Sheet(self.title, ("File", "Verdict"), [(name, each.verdict) for name, each in self.analyses.items()])
