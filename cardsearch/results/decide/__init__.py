"""The result of `decide`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from cardsearch.core.lottery import Number, Prize, chances, numeral
from cardsearch.decisions.axioms import MOST_BREACHES, Axiom, Breach
from cardsearch.decisions.fitting import Fit
from cardsearch.decisions.problem import MOST_PRICED, Decision, Valuation
from cardsearch.results.decide.wording import DEMANDS, amount, exact, explain, in_words, prize_name, prospects
from cardsearch.results.page import Cell, Frame, Page, Row, Section, Strong, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame, records

_FIGURES = ("expected_value", "expected_utility", "certainty_equivalent", "risk_premium")
_LEGEND = (
    "The certainty equivalent is the sure amount that is just as good. The risk premium is what you would give up "
    "of the expected value to have it."
)


class DecisionAnalysis(Result):
    decision: Decision
    valuations: dict[str, Valuation]
    """Each choice's valuation, with exact fractions where there are any."""
    fit: Fit | None
    """It is None where no preference is stated, or an axiom is broken."""
    breaches: tuple[Breach, ...]

    @property
    def choices(self) -> Frame:
        return frame(self._choice_columns())

    @property
    def best(self) -> list[str]:
        """The choices of maximum expected utility."""
        return [name for name, valuation in self.valuations.items() if valuation.best]

    def to_dict(self) -> dict[str, Any]:
        utility = self.decision.utility
        name = "stated utilities" if self.decision.stated else utility.name
        return {
            "schema": SCHEMA,
            "title": self.decision.title,
            "utility": name if self.valuations else None,
            "wealth": float(utility.wealth),
            "choices": [_record(name, valuation) for name, valuation in self.valuations.items()],
            "best": self.best,
            "preferences": self._preferences() if self.decision.chooser.preferences else None,
        }

    def columns(self) -> Columns:
        """The choices if there are any, and otherwise the fit or the breaches."""
        if self.valuations:
            return self._choice_columns()
        if self.fit:
            return self._fit_columns(self.fit)
        found = [
            (number, breach, each) for number, breach in enumerate(self.breaches, 1) for each in breach.preferences
        ]
        return {
            "breach": [number for number, _, _ in found],
            "axiom": [str(breach.axiom) for _, breach, _ in found],
            "preference": [str(preference) for _, _, preference in found],
        }

    def page(self) -> Page:
        decision = self.decision
        sheets = []
        if shown := {**decision.lotteries, **decision.choices}:
            rows = [[name, prospects(outcome, self._unit)] for name, outcome in shown.items()]
            sheets.append(sheet(decision.title, ["Lottery", "Prizes and their chances"], rows))
        if self.valuations:
            sheets.append(self._stated_sheet() if decision.stated else self._choice_sheet())
        if decision.utility.wealth and self.valuations:
            sheets.append(self._price_sheet())
        if self.fit:
            sheets.append(self._fit_sheet(self.fit))
        if self.breaches:
            sheets += [self._axiom_sheet(), *map(self._breach_sheet, self.breaches)]
        if decision.title and not shown:
            title, *table = sheets[0].blocks
            sheets[0] = replace(sheets[0], blocks=[Strong(f"{decision.title}: {title}"), *table])
        return Page(sheets)

    @property
    def _unit(self) -> str:
        return self.decision.chooser.unit

    def _choice_columns(self) -> Columns:
        valuations = self.valuations.values()
        figures = {figure: [_float(getattr(each, figure)) for each in valuations] for figure in _FIGURES}
        best, prices = [each.best for each in valuations], [_float(each.buying_price) for each in valuations]
        return {"choice": list(self.valuations), **figures, "best": best, "buying_price": prices}

    def _fit_columns(self, fit: Fit) -> Columns:
        ranked = _ranked(fit)
        return {
            "prize": [float(prize) if isinstance(prize, Fraction) else prize for prize in ranked],
            "utility": [float(fit.utilities[prize]) for prize in ranked],
            "exact": [exact(fit.utilities[prize]) for prize in ranked],
        }

    def _preferences(self) -> dict[str, Any]:
        breaches = [
            {
                "axiom": str(each.axiom),
                "preferences": list(map(str, each.preferences)),
                "why": explain(each, self._unit),
            }
            for each in self.breaches
        ]
        fit = records(self._fit_columns(self.fit)) if self.fit else None
        return {"consistent": self.fit is not None, "fit": fit, "breaches": breaches}

    def _choice_sheet(self) -> Section:
        def row(name: str, valuation: Valuation) -> Row:
            utility = valuation.expected_utility
            expected = (
                "out of range" if utility is None else "infinite" if math.isinf(utility) else f"{float(utility):,.7g}"
            )
            return [
                name,
                amount(valuation.expected_value, self._unit),
                Cell(utility, expected, valuation.best and len(self.valuations) > 1),
                amount(valuation.certainty_equivalent, self._unit),
                amount(valuation.risk_premium, self._unit),
            ]

        header = ["Choice", *(figure.replace("_", " ").capitalize() for figure in _FIGURES)]
        rows = [row(*each) for each in self.valuations.items()]
        legend = _LEGEND + " * marks the most expected utility." * (len(rows) > 1)
        return sheet(f"With {self.decision.utility}", header, rows, [" ".join(self._verdict()), legend])

    def _price_sheet(self) -> Section:
        rows: list[Row] = [
            [name, amount(each.buying_price, self._unit), amount(each.certainty_equivalent, self._unit)]
            for name, each in self.valuations.items()
        ]
        notes = [
            "A buyer bears the risk with the wealth less the price, and a seller with all the wealth. "
            "A price below 0 is paid to whoever takes the lottery on."
        ]
        if any(each.buying_price is None for each in self.valuations.values()):
            notes.append(
                f"The most to pay is sought for at most {MOST_PRICED} choices, and is undefined where the wealth, or "
                "some outcome after paying, is beyond the utility's range. A table may need more points."
            )
        return sheet("Buying and selling", ["Choice", "Most to pay", "Least to sell for"], rows, notes)

    def _stated_sheet(self) -> Section:
        several = len(self.valuations) > 1
        rows: list[Row] = [
            [name, Cell(each.expected_utility, f"{_float(each.expected_utility):,.7g}", each.best and several)]
            for name, each in self.valuations.items()
        ]
        utilities = ", ".join(f"{prize} {numeral(utility)}" for prize, utility in self.decision.stated.items())
        notes = [f"Choose {' or '.join(self.best)}. * marks the most expected utility."] * several
        return sheet(
            "With stated utilities", ["Choice", "Expected utility"], rows, [*notes, f"Utilities: {utilities}."]
        )

    def _verdict(self) -> Iterator[str]:
        best, valuations = self.best, self.valuations
        worth = valuations[best[0]].certainty_equivalent
        sure = "more than any sure amount" if worth == math.inf else f"{amount(worth, self._unit)} for certain"
        if len(valuations) == 1:
            yield f"Taking {best[0]} is worth {sure}."
        elif worth == math.inf and len(best) > 1:
            yield f"Expected utility cannot rank {' and '.join(best)}: each is worth {sure}."
        else:
            yield f"Choose {' or '.join(best)}, worth {sure}."
        most = max(each.expected_value for each in valuations.values() if each.expected_value is not None)
        richest = [name for name, each in valuations.items() if each.expected_value == most]
        if set(richest).isdisjoint(best):
            yield f"Expected value alone would choose {' or '.join(richest)}."
        if most == math.inf:
            yield f"There is no finite mean for {' or '.join(richest)}: its chances shrink too slowly for its prizes."
        if any(each.expected_utility is None for each in valuations.values()):
            yield "A utility that is out of range for floating point still has its certainty equivalent, which decides."

    def _fit_sheet(self, fit: Fit) -> Section:
        def figure(utility: Fraction) -> Cell:
            return Cell(utility, f"{float(utility):.6g}")

        rows: list[Row] = [[prize_name(prize, self._unit), figure(fit.utilities[prize])] for prize in _ranked(fit)]
        rows += [
            [f"{name} (expected)", figure(fit.expected(outcome))]
            for name, outcome in self.decision.lotteries.items()
            if chances(outcome).keys() <= fit.utilities.keys()
        ]
        count = len(self.decision.chooser.preferences)
        agreed = "your preference" if count == 1 else f"all {count} of your preferences"
        sentence = (
            f"Expected utility under this function agrees with {agreed}, checked in exact fractions. "
            "Other functions may fit too, and may differ on choices that you did not rank."
        )
        return sheet("A utility function fits, so no axiom is broken", ["Prize", "Utility"], rows, [sentence])

    def _axiom_sheet(self) -> Section:
        broken = {breach.axiom for breach in self.breaches}
        rows = [[axiom.capitalize(), "broken" if axiom in broken else "no breach found"] for axiom in Axiom]
        more = [f"Only the first {MOST_BREACHES} breaches were sought."] * (len(self.breaches) == MOST_BREACHES)
        return sheet("No utility function fits these preferences", ["Axiom", "Finding"], rows, more)

    def _breach_sheet(self, breach: Breach) -> Section:
        rows = [[str(each), in_words(each)] for each in breach.preferences]
        sentences = [f"The axiom: {DEMANDS[breach.axiom]}", explain(breach, self._unit)]
        if len(rows) > 1:
            sentences.append("Withdraw any one of these preferences, and this breach is gone.")
        return sheet(f"{breach.axiom.capitalize()} is broken", ["You said", "Meaning"], rows, sentences)


def _ranked(fit: Fit) -> list[Prize]:
    return sorted(fit.utilities, key=fit.utilities.__getitem__, reverse=True)


def _float(number: Number | None) -> float | None:
    return None if number is None else float(number)


def _record(name: str, valuation: Valuation) -> dict[str, Any]:
    """JSON has no infinity, so such a figure is null, and is named under `infinite` with its sign."""
    figures = {figure: getattr(valuation, figure) for figure in (*_FIGURES, "buying_price")}
    infinite = {figure: 1 if number > 0 else -1 for figure, number in figures.items() if number and math.isinf(number)}
    return {
        "choice": name,
        **{figure: None if figure in infinite else _float(number) for figure, number in figures.items()},
        "infinite": infinite,
        "exact": {figure: text for figure, number in figures.items() if (text := exact(number))},
    }
