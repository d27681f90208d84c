"""The main job, for a position in any game, or for every scenario in a folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic

from cardsearch.analysis import every_objective
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.without_auction import SHARE, infers, without_auction
from cardsearch.api.request import Solving, of_tricks, takes, with_objective
from cardsearch.api.running import READING_SHARE, TimeLimit
from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.figures import Note
from cardsearch.core.position import Caveat, Position
from cardsearch.core.running.runner import Update
from cardsearch.core.utility import Utility
from cardsearch.formats.bridge.notation import parse_cards
from cardsearch.formats.decisions.utility_text import parse_utility
from cardsearch.formats.request import PositionRequest, each_of, given
from cardsearch.formats.sources import load_scenario
from cardsearch.games.scenario import GameScenario
from cardsearch.results.analyze import Analysis, Collection
from cardsearch.results.result import Command, command_of
from cardsearch.tricks.objectives import is_scored
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import FULL_HAND

LEAST_SECONDS = 0.01
"""For one scenario of a folder."""

SET_UP_SHARE = 0.75
"""Of a time limit, for reading the position and preparing to deal it."""


@dataclass(frozen=True, kw_only=True)
class AnalyzeRequest(Solving, PositionRequest):
    start: str | Sequence[str] | None = None
    utility: object = None
    wealth: float | None = None
    equilibrium: bool = False
    allow_code: bool = False
    all_objectives: bool | None = False
    """None, which the command line passes, asks for them at an opening lead."""
    on_averages: Callable[[Analysis], None] | None = None

    @property
    def script(self) -> str | None:
        if self.start is None:
            return None
        return " ".join(map(str, self.start)) if isinstance(self.start, list | tuple) else str(self.start)

    @property
    def command(self) -> Command:
        stated = given(self, PositionRequest)
        own = {name: getattr(self, name) for name in ("objective", "utility", "wealth", "equilibrium", "allow_code")}
        own["all_objectives"] = self.all_objectives
        return command_of("analyze", stated.pop("source", None), **stated, **own, start=self.script, **self.effort)


@takes(AnalyzeRequest)
def analyze(request: AnalyzeRequest) -> Analysis:
    """Value each legal card or action for the player to move, using only what that player can see.

    The source, the evidence and `case` state the position, as for `load`.

    Without `deals`, a small position is enumerated and a large one is sampled until the choice is settled.
    `start`, such as "HA SK", prices a line in which declarer and dummy play those cards first.
    `all_objectives` adds each card's chance, tricks, IMPs and matchpoints, double dummy.
    `time` is in seconds. `utility`, such as "log", values the payoff plus `wealth`. `on_averages` receives
    the result so far, just before the belief search. `cluster` is a Dask scheduler's address or a `Client`, and
    `checkpoint` is a file from which the same call resumes. `watch` hears of the result so far as the run goes,
    and setting the event `cancel` ends it.
    """
    return analyze_one(request)


def analyze_one(request: AnalyzeRequest) -> Analysis:
    def watch(update: Update) -> None:
        if request.on_averages and update.stage == "belief" and update.result.findings.belief is None:
            request.on_averages(update.result)
        if request.watch:
            request.watch(update)

    limit = TimeLimit(request.time)
    due, doubts = limit.due(SET_UP_SHARE, request.cancel), list[Note]()
    title, position = load_position(request, due)
    if request.infer is None and request.began_without_inference(_subject(position, request)):
        assert isinstance(position, TrickPosition)
        position = position.as_stated(due)
        doubts.append(Note(Caveat.BEGAN_UNINFERRED))
    load, kept = partial(position.without_dealing().prepare, request.belief), SHARE * infers(position)
    scored = every_objective.SHARE * _by_every_objective(position, request)
    running = replace(request, watch=watch if request.on_averages else request.watch).running
    with running(_subject(position, request), load) as runner:
        seconds = limit.left()
        findings = analyze_position(
            position,
            runner.reporting(partial(Analysis, title)),
            deals=request.deals,
            seed=request.seed,
            seconds=seconds and seconds * (1 - kept - scored),
            belief=request.belief,
            equilibrium=request.equilibrium,
        )
        if scored and findings.solved:
            turn = runner.within(seconds and seconds * scored)
            findings = replace(findings, by_objective=every_objective.by_every_objective(findings, request.deals, turn))
        doubts += without_auction(findings, runner.within(seconds and seconds * kept)) if kept else ()
    findings = replace(findings, doubts=(*findings.doubts, *doubts))
    if not findings.cancelled:
        for plan in filter(
            None, (findings.plan or findings.line, findings.belief.own_line if findings.belief else None)
        ):
            plan.prepare()
    return Analysis(title, findings, request.command)


def _by_every_objective(position: Position, request: AnalyzeRequest) -> bool:
    if not isinstance(position, TrickPosition) or len(position.equals) == 1:
        return False
    view = position.view
    opening_lead = view.layout.tricks_left == FULL_HAND and not view.layout.play.cards and is_scored(view)
    return opening_lead and view.utility is None if request.all_objectives is None else bool(request.all_objectives)


def _subject(position: Position, request: AnalyzeRequest) -> dict[str, object]:
    return {"command": "analyze", **position.subject, "seed": request.seed}


def load_position(request: AnalyzeRequest, due: object = None) -> tuple[str, Position]:
    """The title and the position. This is the last place that knows which game it is, and nothing is solved yet."""
    if request.utility is None and request.wealth is not None:
        raise CardsearchError("wealth matters only to a utility. Add one, such as --utility log.")
    utility = None if request.utility is None else parse_utility(request.utility, request.wealth or 0.0)
    loaded = with_objective(load_scenario(request, request.allow_code), request.objective)
    with located("--start"):
        start = parse_cards(request.script) if request.script else []
    if start and not request.belief:
        raise CardsearchError("--start needs the belief search. Leave out --no-belief.")
    if request.all_objectives:
        of_tricks(loaded, "--all-objectives")
    build: Callable[[], Position]
    if isinstance(loaded, GameScenario) and not start:
        build = partial(_of_game, loaded, utility, due)
    elif (hands := of_tricks(loaded, "--start")).stakes is None and request.source is None and not hands.auction:
        raise CardsearchError(
            "there is no contract. Add one, such as --contract 3NT, or for an ending --trump. "
            "To choose a contract for two hands, use `cardsearch contracts`."
        )
    else:
        build = partial(TrickPosition, replace(hands.view(), utility=utility), start, due)
    with located(loaded.source):
        position = build()
        if request.equilibrium and not position.equilibrium:
            raise CardsearchError(
                "an equilibrium needs a small two-player zero-sum game. Leave out --equilibrium. "
                "For a small bridge ending, use `cardsearch equilibrium`."
            )
    return loaded.title, position


def _of_game(scenario: GameScenario, utility: Utility | None, due: object) -> Position:
    from cardsearch.games.position import GamePosition  # Bridge does not wait for the general searches.

    return scenario.own_position(utility) or GamePosition(scenario, utility, due)


def analyze_folder(folder: Path, request: AnalyzeRequest) -> Collection:
    """Each TOML file. All are checked before any is solved, and they share the request's `time`."""
    if request.checkpoint is not None:
        raise CardsearchError(f"{folder}: a checkpoint serves one position. Leave out --checkpoint.")
    start, paths = monotonic(), _scenarios(folder, request)
    analyses: dict[str, Analysis] = {}
    for path in paths:
        share = request.time and (start + request.time - monotonic()) / (len(paths) - len(analyses))
        time = None if share is None else max(LEAST_SECONDS, round(share, 2))
        analysis = analyze_one(replace(request, source=path, time=time))
        analyses[path.name] = replace(analysis, title=analysis.title or path.stem)
    return Collection(f"The scenarios in {folder.resolve().name}", analyses, replace(request, source=folder).command)


def _scenarios(folder: Path, request: AnalyzeRequest) -> list[Path]:
    """The file of evidence may lie among them."""
    evidence = [Path(str(each)).resolve() for each in each_of(request.evidence)]
    paths = sorted(path for path in folder.glob("*.toml") if not path.name.startswith("."))
    if not (paths := [path for path in paths if path.resolve() not in evidence]):
        raise CardsearchError(f"{folder}: this folder has no scenario. Name one with .toml files, or a single file.")
    faults, due = [], TimeLimit(request.time).due(READING_SHARE)
    for path in paths:
        try:
            load_position(replace(request, source=path), due)
        except CardsearchError as error:
            faults.append(str(error))
    if faults:  # A bad option is the same fault in every file.
        raise CardsearchError("\n".join(dict.fromkeys(faults)))
    return paths
