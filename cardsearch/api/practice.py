"""A game of practice, which several requests may play at once."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event, Lock

import numpy as np

from cardsearch.analysis.practice import Practice, Promise
from cardsearch.api.sitting import Sitting
from cardsearch.core.errors import CardsearchError
from cardsearch.core.running.runner import Runner, Watch
from cardsearch.formats.bridge.notation import parse_card
from cardsearch.results.bridge.table import EVERYONE


class Game:
    """If one of the `earlier` games was of the same position, its best line need not be sought again."""

    def __init__(self, sitting: Sitting, earlier: Sequence["Game"] = ()) -> None:
        if (own := sitting.as_declarer_knows(sitting.scene())) is None:
            raise CardsearchError(
                "this position cannot be practised. That needs a hand of bridge with declarer's cards, dummy's, "
                "and a contract that is not yet made or defeated."
            )
        self.sitting, self.now, self._lock = sitting, Practice(own.scenario()), Lock()
        promises = (each.now.promise for each in reversed(earlier) if each.sitting == sitting)
        self._promise: Promise | None = next(filter(None, promises), None)

    def play(self, name: str, after: str) -> bool:
        """Play a card of declarer's if just so many have come before it. Returns whether it stands there."""
        now, card = self.now, parse_card(name)
        if now.awaits_declarer and after == str(len(now.play.cards)):
            self._move(now, now.then(card))
        return (after, card) in ((str(turn.number), turn.card) for turn in self.now.play.turns)

    def give_up(self) -> None:
        self._move(now := self.now, now.given_up())

    def step(self, watch: Watch, cancel: Event) -> None:
        """Do the next thing that is not declarer's to do, if there is one."""
        if not ((now := self.now).awaits_declarer or now.closed):
            self._move(now, now.advanced(Runner(watch=watch, cancel=cancel), np.random.default_rng(), self._promise))

    def face_up(self) -> Sitting:
        """All four hands, where the chance fell or else where the game began."""
        game = self.now
        if not game.closed or game.standing is None:
            raise CardsearchError("the hands are shown only once a practice is over. Go back, and play it out.")
        start = len((game.promise.view.layout.play if game.promise else game.play).cards)
        whole = replace(game.scenario, hands=tuple(game.standing.deal.tolist()), unseen=0)
        return replace(Sitting.at(whole, game.fall.where.turn if game.fall else start), seat=EVERYONE)

    def _move(self, before: Practice, after: Practice) -> None:
        """A move counts only if no other has been made meanwhile."""
        with self._lock:
            self.now = after if self.now is before else self.now
