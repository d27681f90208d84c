"""A place in the play of a hand, and what can be asked there from the table in a browser."""

from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from threading import Event

from cardsearch.api.analyze import analyze
from cardsearch.api.bridge import load
from cardsearch.api.request import of_tricks, seconds_limit, with_objective
from cardsearch.core.errors import located
from cardsearch.core.running.runner import Watch
from cardsearch.formats.bridge.notation import parse_cards, parse_seat
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.formats.bridge.scenario_writer import write_scenario
from cardsearch.formats.bridge.shown import write_shown
from cardsearch.formats.nested import read_toml
from cardsearch.formats.request import InlinePosition
from cardsearch.results.analyze import Analysis
from cardsearch.results.bridge.table import EVERYONE, TableScene
from cardsearch.tricks.cards import card_names
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.scenario import NO_TARGET, Scenario


@dataclass(frozen=True)
class Sitting:
    """All that says what the table shows. It is text throughout, so that an address can hold it."""

    deal: str
    """A scenario, with every hand that is known and all of the recorded play."""
    play: str = ""
    """The cards played so far, which may leave the record."""
    seat: str = ""
    """Whose view: a seat, `EVERYONE`, or by default that of whoever is to play."""
    shown: str = ""
    infer: str = ""
    """`yes` or `no`, to overrule the scenario."""
    objective: str = ""
    time: str = ""

    @classmethod
    def at(cls, scenario: Scenario, cards: int) -> "Sitting":
        """After so many cards of its play. What hands have shown is kept apart, so that the user can change it."""
        deal = write_scenario(replace(_played_for(scenario), shown=()), all_hands=True)
        return cls(deal, card_names(scenario.play.cards[:cards]), shown=write_shown(scenario.shown))

    def scene(self) -> TableScene:
        with located("the address"):
            record = _record(self.deal)
            now = replace(record, play=replace(record.play, cards=tuple(parse_cards(self.play))))
            seat = now.play.mover if self.seat in ("", EVERYONE) else parse_seat(self.seat)
        return TableScene(now, record.play, None if self.seat == EVERYONE else seat, bool(self.seat))

    def scenario(self) -> Scenario:
        """The position, with what the user has added."""
        loaded = load(self.scene().scenario, shown=self.shown or None, infer={"yes": True, "no": False}.get(self.infer))
        return of_tricks(with_objective(loaded, self.objective or None), "serve")

    def check_evidence(self) -> None:
        """Refuse what was shown if no deal fits it."""
        if self.shown and (scene := self.scene()).mover is not None and scene.takes_evidence:
            with located("--shown"):
                Dealer(self.scenario().layout())

    def analysis(self, watch: Watch | None, cancel: Event) -> Analysis:
        """As on the command line."""
        return analyze(self.scenario(), time=seconds_in(self.time), all_objectives=None, watch=watch, cancel=cancel)

    def typed(self) -> dict[str, str]:
        """The position as it would be typed. That leaves out its title, its objective, and most kinds of evidence."""
        keys = read_toml(self.deal)
        keys |= {parse_seat(seat).word.lower(): hand for seat, hand in keys.get("hands", {}).items()}
        keys |= {"play": self.play, "shown": self.shown}
        return {name: str(keys[name]) for name in TYPED if keys.get(name)}

    def as_declarer_knows(self, scene: TableScene) -> "Sitting | None":
        """Without the defenders' hands and the later play, but with a recorded lead. None if it cannot be practised.

        `scene` is its own.
        """
        now, stakes = scene.scenario, scene.stakes
        table, side = scene.known, stakes.declarer.side
        if stakes.whist or stakes.need == NO_TARGET or None in table.hands[side::2]:
            return None
        seen = table.seen_by(stakes.declarer, stakes.dummy)
        play = now.play if now.play.cards or now.play.mover.side == side else scene.record.first(1)
        bare = replace(now, hands=seen.hands, unseen=seen.unseen, play=play)
        if bare.made is not None:
            return None
        return replace(Sitting.at(bare, len(play.cards)), shown=self.shown, infer=self.infer)


TYPED = (*(each.name for each in fields(InlinePosition)), "shown")
"""The names under which a position can be typed."""


@lru_cache(maxsize=4)
def _record(deal: str) -> Scenario:
    """Every position of a board has the same."""
    return _played_for(build_scenario(read_toml(deal), "the hand"))


def seconds_in(text: str) -> float | None:
    with suppress(ValueError):
        return seconds_limit(float(text))
    return seconds_limit(text or None)


def _played_for(scenario: Scenario) -> Scenario:
    """The scenario, if it has a contract or trumps."""
    if scenario.stakes is None:
        scenario.view()  # It says what is missing.
    return scenario
