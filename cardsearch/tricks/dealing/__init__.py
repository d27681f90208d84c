"""The deals that fit a layout: their number, all of them, or a sample in proportion to their weights.

A deal is a row of the four hands, North first, as they were before the play.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import chain, count, islice
from operator import or_

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Floats
from cardsearch.tricks.cards import Hand
from cardsearch.tricks.dealing.demands import (
    Bools,
    Fact,
    Ints,
    clashing,
    demands_of,
    no_deal,
    played_facts,
    stated_facts,
)
from cardsearch.tricks.dealing.pooling import ways_to_deal
from cardsearch.tricks.dealing.portraits import Portrait, portrait_of
from cardsearch.tricks.dealing.strata import Strata
from cardsearch.tricks.dealing.tally import Tally
from cardsearch.tricks.dealing.weighing import log_weights, shares_of_heaviest, weights_of, whole_weights
from cardsearch.tricks.evidence import Constraint, listed, quote
from cardsearch.tricks.inference import leaning_of
from cardsearch.tricks.view import Layout

BLOCK = 1024
"""Tries from one random stream. Changing it changes the deals that a seed gives."""

LISTABLE = 50_000
"""So few deals are listed and filtered, not drawn and rejected. Nine cards in each of two hands lie in 48,620 ways."""

TRIAL_TRIES, TRIAL_DEALS = 1_000_000, 30
"""Evidence is refused unless so many tries give so many deals. That bounds the wait for each block of a sample."""

SLOWER = 2
"""With three or four hands hidden a try takes longer, so the trial is this many times shorter."""

PORTRAIT_DEALS, PORTRAIT_BLOCKS = (200, 2000), 20
"""The fewest deals from which a hand is described and the most, and how many blocks are drawn for them."""

MOST_TRIES = 100_000_000
"""Some minutes of work."""


class Dealer:
    """Deals that honour the evidence, who played each card, and the voids shown.

    Raises `CardsearchError` where there are none, naming the facts that clash, or where they are too rare to find.
    """

    count: int | None
    """The exact number of deals that fit. None where some evidence is met by rejection, among too many to list."""

    def __init__(self, layout: Layout, due: object = None) -> None:
        """Once `due` is true it cuts its preparations short. The deals then come more slowly, but as fairly."""
        self._layout, self._weights, self._leaning = layout, weights_of(layout), leaning_of(layout)
        evidence = layout.evidence
        implied, self._rest = evidence.where.split() if evidence.where else ((Constraint(),) * 4, None)
        self._stated = [*stated_facts(evidence.constraints), *stated_facts(implied, " (by `where`)")]
        self._played = list(played_facts(layout.play))
        self._strata = Strata(layout, demands_of(layout, self._stated + self._played), self._weights, due)
        self._listed: tuple[Ints, Floats] | None = None
        self._tries_a_deal = 1.0
        if self._strata.count > LISTABLE:
            self._strata.refine(due)
        if not self._strata.count:
            raise CardsearchError(self._clash())
        if self._rest and self._rest.seats.isdisjoint(layout.hidden):
            if not self._rest.holds(next(self._strata.every(1)))[0]:
                raise CardsearchError(no_deal(layout, self._conditions()[:1]))
            self._rest = None

        counted = self._rest is None and self._strata.all_fit
        self.count = self._strata.count if counted else None
        if self._weights or self._leaning or not counted:
            self._prepare_to_reject(due)

    def every_deal(self) -> Ints:
        """Each deal once. They take 32 bytes each, so look at `count` first."""
        if self._listed:
            return self._listed[0]
        deals = np.concatenate([block[self._fit(block)] for block in self._strata.every(4 * BLOCK)])
        if not len(deals):
            raise CardsearchError(self._clash())
        return deals

    def weigh(self, deals: Ints) -> Floats:
        """The weights of deals that fit, scaled together: to whole numbers, where those are not too large."""
        if self._leaning:
            return shares_of_heaviest(log_weights(self._weights, deals) + self._leaning.logs(deals))
        return whole_weights(self._weights, deals)

    def sample(self, seed: int) -> Iterator[Ints]:
        """Endless blocks, some empty, in proportion to weight and with replacement. Deal i depends on `seed` and i."""
        tries = BLOCK if self._tries_a_deal < 4 else 4 * BLOCK
        return (self._draw(np.random.default_rng([seed, block]), tries) for block in count())

    def first_deals(self, seed: int, most: int, blocks: int) -> Ints:
        """The start of a sample, from at most so many blocks. Rare deals make it shorter, and not slower."""
        deals = chain.from_iterable(islice(self.sample(seed), blocks))
        return np.array(list(islice(deals, most)), np.int64).reshape(-1, 4)

    def tally(self) -> Tally | None:
        """The tally of every deal, where they can be counted or listed."""
        if self._listed:
            tally = Tally()
            tally.add(*self._listed)
            return tally
        # Cutting these strata any further would change the deals that a seed gives.
        return None if self._rest else self._strata.copy().tally()

    @cached_property
    def portraits(self) -> tuple[Portrait, ...]:
        """Of the hands on which something is inferred. There are none where deals are too slow to find."""
        if self._leaning is None:
            return ()
        deals = self.first_deals(0, PORTRAIT_DEALS[-1], PORTRAIT_BLOCKS)
        return tuple(portrait_of(seat, deals) for seat in self._leaning.seats if len(deals) >= PORTRAIT_DEALS[0])

    def reach(self, tries: int = MOST_TRIES) -> int:
        """About how many deals a sample yields in so many tries."""
        return int(tries / self._tries_a_deal)

    def check_reach(self, deals: int) -> None:
        """Refuse a sample that would take too long to draw."""
        if deals > self.reach():
            raise CardsearchError(
                f"only about 1 try in {_rounded(self._tries_a_deal)} gives a deal that fits, so {deals:,} deals would "
                f"take too long. Ask for {_rounded(self.reach() / 2)} or fewer, or loosen the evidence."
            )

    def _prepare_to_reject(self, due: object) -> None:
        """List the deals where they are few. Otherwise make sure that drawing finds them soon enough."""
        if self._strata.count > LISTABLE:
            most = TRIAL_TRIES // (SLOWER if len(self._layout.hidden) > 2 else 1)
            rng, found, tries = np.random.default_rng(0), 0, 0
            while found < TRIAL_DEALS and tries < most:
                if due and tries >= BLOCK:
                    self._tries_a_deal = tries / max(found, 1)
                    return
                batch = min(max(tries, 200), 4 * BLOCK, most - tries)
                found, tries = found + len(self._draw(rng, batch)), tries + batch
            if found >= TRIAL_DEALS:
                self._tries_a_deal = tries / found
                return
            if self._strata.count > most:
                raise CardsearchError(self._too_rare(found, tries))
        deals = self.every_deal()
        self._listed, self.count = (deals, self.weigh(deals)), len(deals)

    def _draw(self, rng: np.random.Generator, tries: int) -> Ints:
        if self._listed:
            deals, weights = self._listed
            return deals[rng.choice(len(deals), tries, p=weights / weights.sum())]
        deals = self._strata.draw(rng, tries)
        return deals[self._rest.holds(deals)] if self._rest else deals

    def _fit(self, deals: Ints) -> Bools:
        """What the demands leave to be checked."""
        fit: Bools = log_weights([weight for weight in self._weights if not weight.factor], deals) == 0
        return fit & where.holds(deals) if (where := self._layout.evidence.where) else fit

    def _conditions(self) -> list[str]:
        """What `_fit` checks, in words."""
        where = self._layout.evidence.where
        barred = [f"{quote(weight.when)} is false (its factor is 0)" for weight in self._weights if not weight.factor]
        return [f"{quote(where)} is true", *barred] if where else barred

    def _clash(self) -> str:
        layout = self._layout

        def countable(facts: list[Fact]) -> bool:
            return bool(ways_to_deal(layout, demands_of(layout, facts)).count)

        def possible(stated: list[Fact]) -> bool:
            ways = ways_to_deal(layout, demands_of(layout, stated + self._played))
            return ways.count > LISTABLE or (
                ways.count > 0 and any(self._fit(each).any() for each in ways.every(BLOCK))
            )

        if not countable(facts := self._stated + self._played):
            return no_deal(layout, clashing(facts, countable))
        return no_deal(layout, [*clashing(self._stated, possible), *self._conditions()])

    def _too_rare(self, found: int, tries: int) -> str:
        where = self._layout.evidence.where
        if self._rest and where:
            aim = f"where {quote(where)}"
            cure = (
                "Loosen it, or join to it with `and` the plain limits that it implies, such as hcp(west) >= 15 or "
                "spades(west) >= 6: those are dealt directly, however rare"
            )
        elif self._weights:
            aim, cure = "in proportion to the weights", "Use fewer weights, or factors nearer to 1"
        elif self._stated:
            aim, cure = f"in which {listed(map(str, self._stated))}", "Loosen that, or give one of the hands"
        else:
            aim, cure = "that fit the play", "Give another of the hands"
        if self._leaning:
            aim, cure = f"{aim}, given the auction", f"{cure}. Or leave the auction out, with --no-infer"
        # With no success in n tries, a chance of 3/n or more is refuted at the 5% level.
        rarity = f"rarer than 1 in {_rounded(tries / 3)}, if there are any"
        rarity = f"about 1 in {_rounded(tries / found)}" if found else rarity
        deals = f"only {found} deal{'s' * (found > 1)}" if found else "no deal"
        return f"found {deals} in {tries:,} tries {aim}. Such deals are {rarity}: too rare to deal. {cure}."


def likelihood(layout: Layout, deals: Ints) -> Floats:
    """Each deal's weight, which is 0 unless it fits the evidence and the voids shown.

    The deals must have the visible hands, and the cards played, in their places.
    """
    where = layout.evidence.where
    fits = where.holds(deals) if where else np.ones(len(deals), np.bool_)
    for seat in layout.hidden:
        fits = fits & (deals[:, seat] & layout.missing & ~layout.may_hold(seat) == 0)
        if (constraint := layout.evidence.constraints[seat]) != Constraint():
            fits &= constraint.allows_each(deals[:, seat])
    logs = log_weights(weights_of(layout), deals) + (leaning.logs(deals) if (leaning := leaning_of(layout)) else 0)
    # The limits keep the ratio of any two weights finite.
    return np.where(fits & np.isfinite(logs), np.exp(logs.clip(-350, 350)), 0.0)


def telling_cards(layout: Layout) -> Hand:
    """The cards that the stated evidence may tell apart. To that, two others of one suit are alike."""
    evidence = layout.evidence
    claims = (*filter(None, [evidence.where]), *(each.when for each in weights_of(layout)))
    cards: Hand = reduce(or_, [each.telling for each in evidence.constraints] + [each.telling for each in claims])
    return cards


def _rounded(number: float) -> str:
    """The number to two figures."""
    return f"{float(f'{number:.2g}'):,.0f}"
