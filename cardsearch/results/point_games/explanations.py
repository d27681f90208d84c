"""What the values of Skat, Euchre, Spades and Hearts measure; and the plan and the reason behind a belief value."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

from cardsearch.formats.bridge.notation import parse_cards
from cardsearch.point_games.rules import Rules
from cardsearch.point_games.setting import Setting
from cardsearch.results.page import Section, Table
from cardsearch.tricks.cards import Hand, card_name, card_names, card_symbol
from cardsearch.tricks.evidence import listed

if TYPE_CHECKING:  # These load the compiled search.
    from cardsearch.point_games.belief import Guess
    from cardsearch.point_games.plan import PointPlan, Rule

_MEASURES = {
    ("Skat", "points"): ("Your side's card points, on average", "Card points"),
    ("Euchre", "score"): ("What your side scores, less what the others do, on average", "Score"),
    ("Hearts", "points"): ("Minus the points that you are charged for this deal, on average", "Minus your points"),
    ("Spades", "bid"): ("The chance of making your side's bid", "Chance of success"),
    ("Spades", "set"): ("The chance of setting the other side", "Chance of success"),
    ("Spades", "nil"): ("The chance of making the nil", "Chance of success"),
}


def measure_of(setting: Setting, seat: int) -> tuple[str, str]:
    """For a table, and for a plot."""
    if setting.objective == "tricks":
        return "The tricks that your side takes, on average", "Tricks"
    aim = "winning the game"
    if setting.rules.game == "Euchre" and setting.goal:
        aim = "taking three tricks" if seat in setting.goal.makers else "euchring the makers"
    return _MEASURES.get((setting.rules.game, setting.objective), (f"Your side's chance of {aim}", "Chance of success"))


def cards_text(rules: Rules, hand: Hand) -> str:
    return " ".join(map(card_symbol, rules.sorted(hand)))


@dataclass(frozen=True, eq=False, repr=False)
class PointPlanText:
    plan: "PointPlan"

    def card(self, played: str | Sequence[str] = ()) -> str:
        """The card to play next. `played` is every card since the position, in order, the plan's own included."""
        return self.plan.card(
            list(map(card_name, parse_cards(played if isinstance(played, str) else " ".join(played))))
        )

    @property
    def line(self) -> str:
        """The first card, and rules for the second."""
        plan, rules = self.plan, self.plan.rules
        first = f"{'Play' if plan.ending.setting.table.trick else 'Lead'} the {card_symbol(plan.first)}"
        if not rules:
            return f"{first}." + " The next card depends on more than can be listed." * (rules is None)
        if not rules[0].signs:
            return f"{first}. Play the {card_symbol(rules[0].card)} next, where that is legal."
        rest = " Rarer cards call for others." * bool(rules[-1].signs)
        told = []
        for card, alike in groupby(rules, key=lambda rule: rule.card):
            signs = list(map(self._signs, alike))
            told.append(("if " + listed(signs, "or") if signs[-1] else "otherwise") + f", the {card_symbol(card)}")
        return f"{first}. At your next turn: {'; '.join(told)}.{rest}"

    def to_dict(self) -> dict[str, Any]:
        return {"action": card_name(self.plan.first), "line": self.line}

    def __repr__(self) -> str:
        return self.line

    def _signs(self, rule: "Rule") -> str:
        signs = []
        for seat, card, wins in rule.signs:
            who, ending = ("you", "") if seat == self.plan.ending.viewer else (f"player {seat + 1}", "s")
            did = (
                f"win{ending} the trick"
                if wins
                else "cannot follow"
                if card is None
                else f"plays the {card_symbol(card)}"
            )
            signs.append(f"{who} {did}")
        return " and ".join(signs)


@dataclass(frozen=True, eq=False, repr=False)
class PointReasonText:
    found: "Guess"

    @property
    def summary(self) -> str:
        found = self.found
        goal, count = "the result shown" if self._graded else "you a win", len(found.deals)
        conflict = f"no one way of playing on does so in {'both' if count == 2 else f'all {count}'}"
        return (
            f"After the {card_symbol(found.first)}, you may have to guess where the {card_symbol(found.guess)} is. "
            f"Each of these layouts can give {goal}, but {conflict}."
        )

    def section(self) -> Section:
        return Section("The guess", [self.summary, self._layouts()])

    def to_dict(self) -> dict[str, Any]:
        found, rules = self.found, self.found.setting.rules
        layouts = [
            {
                "hands": [card_names(rules.sorted(hand)) for hand in deal[: rules.players]],
                "payoff": payoff,
            }
            for deal, payoff in zip(found.deals.tolist(), found.payoffs, strict=True)
        ]
        return {
            "action": card_name(found.first),
            "guess": card_name(found.guess),
            "layouts": layouts,
            "text": self.summary,
        }

    def __repr__(self) -> str:
        table = self._layouts()
        return "\n".join((self.summary, *(" | ".join(map(str, row)) for row in (table.header, *table.rows))))

    def _layouts(self) -> Table:
        setting, rows = self.found.setting, []
        rules, seats = setting.rules, [seat for seat in setting.rules.seats if seat != setting.table.mover]
        for number, (deal, payoff) in enumerate(zip(self.found.deals.tolist(), self.found.payoffs, strict=True), 1):
            hands = (*(deal[seat] & ~setting.table.played for seat in seats), setting.unseen & ~sum(deal))
            rows.append([str(number), *(cards_text(rules, hand) for hand in hands), str(payoff) * self._graded])
        rest = "Skat" if rules.game == "Skat" else "Out of play"
        return Table("", ["Layout", *(f"Player {seat + 1}" for seat in seats), rest, "Result"], rows).trimmed()

    @property
    def _graded(self) -> bool:
        return self.found.setting.goal is not None and len(self.found.setting.goal.needs) > 1
