"""The search for positions where averaging picks the wrong card."""

import itertools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from pathlib import Path

from cardsearch.api.request import out_folder, seconds_limit, takes
from cardsearch.api.running import Running
from cardsearch.core.errors import CardsearchError, suggest, whole_number
from cardsearch.formats.writing import write_files
from cardsearch.results.mine import MineResult
from cardsearch.studies.endings.values import prepare
from cardsearch.studies.mining import FEWEST_CARDS, LEADERS, MOST_CARDS, Criteria, search


@dataclass(frozen=True, kw_only=True)
class _Request(Running):
    cards: int = 4
    count: int = 5
    player: str = "any"
    least_cost: float = 0.02
    shrink: bool = True
    tries: int = 20_000
    seed: int = 0
    time: float | None = None
    out: str | os.PathLike[str] | None = None


@takes(_Request)
def mine(request: _Request) -> MineResult:
    """Find `count` endings in which the best average costs at least `least_cost` of the chance of success.

    Each starts with `cards` a hand, and is then shrunk. `out` is a folder for their scenario files. `watch` hears
    of the endings found so far, and setting the event `cancel` ends the run.
    """
    player, least_cost = request.player, request.least_cost
    if not isinstance(player, str) or player not in LEADERS:
        raise CardsearchError(f"player is {player!r}. {suggest(str(player), LEADERS)}")
    if isinstance(least_cost, bool) or not isinstance(least_cost, Real) or not 0 <= float(least_cost) < 1:
        raise CardsearchError(f"least_cost is {least_cost!r}. Use a chance from 0 to below 1: 0.05 is five points.")
    cards, seed = whole_number("cards", request.cards, FEWEST_CARDS, MOST_CARDS), whole_number("seed", request.seed, 0)
    count, tries = whole_number("count", request.count, 1), whole_number("tries", request.tries, 1)
    seconds, folder = seconds_limit(request.time), out_folder(request.out)
    criteria = Criteria(cards, player, float(least_cost), bool(request.shrink), seed)
    result = partial(MineResult, seed, count, tries)
    subject = {"command": "mine", **criteria._asdict()}
    with request.running(subject, prepare) as runner:
        runner.prepare(prepare)
        finds, tried = search(criteria, count, tries, runner.within(seconds).reporting(lambda so_far: result(*so_far)))
    mined = result(finds, tried, cut_short=len(finds) < count and tried < tries, cancelled=bool(runner.stopped))
    if folder is not None:
        write_files(_unsaved(mined.texts, folder))
    return mined


def _unsaved(texts: Mapping[str, str], folder: Path) -> dict[Path, str]:
    """A file that has been edited is left alone, and its ending is saved beside it with a number."""
    files = {}
    for name, text in texts.items():
        paths = (folder / f"{name}{f'-{copy}' * (copy > 1)}.toml" for copy in itertools.count(1))
        path = next(path for path in paths if not os.path.lexists(path) or _holds(path, text))
        if not os.path.lexists(path):
            files[path] = text
    return files


def _holds(path: Path, text: str) -> bool:
    try:
        return path.is_file() and path.read_bytes() == text.encode()
    except OSError:
        return False
