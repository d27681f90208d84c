"""The analysis of every scenario in a folder."""

import os
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from cardsearch.api.analyze import analyze, posed
from cardsearch.api.arguments import seconds_limit
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.games.named_games import BUILT_IN
from cardsearch.formats.sources import example_names
from cardsearch.results.analyze import Analysis, Collection
from cardsearch.results.result import command_of

_HOW_TO_RUN = ("deals", "seed", "time", "belief", "jobs", "cluster", "checkpoint", "progress")

LEAST_SECONDS = 0.01


def is_folder(source: str) -> bool:
    """A folder does not hide the example or the game whose name it has."""
    return os.path.isdir(source) and source not in (*example_names(), *BUILT_IN)  # noqa: PTH112 (never raises)


def analyze_folder(folder: Path, **options: Any) -> Collection:
    """Each TOML file, with the options of `analyze`. All are checked before any is solved, and they share `time`."""
    if options.get("checkpoint") is not None:
        raise CardsearchError(f"{folder}: a checkpoint serves one position. Leave out --checkpoint.")
    seconds, paths = seconds_limit(options.get("time")), _scenarios(folder, options.get("evidence"))
    stated = {name: value for name, value in options.items() if name not in _HOW_TO_RUN}
    _check(paths, stated)
    analyses: dict[str, Analysis] = {}
    start = monotonic()
    for path in paths:
        if seconds is not None:
            share = (start + seconds - monotonic()) / (len(paths) - len(analyses))
            options["time"] = max(LEAST_SECONDS, round(share, 2))
        analysis = analyze(path, **options)
        analyses[path.name] = replace(analysis, title=analysis.title or path.stem)
    how = {"deals": options.get("deals"), "seed": options.get("seed", 0), "time": seconds}
    command = command_of("analyze", folder, **stated, **how, no_belief=not options.get("belief", True))
    return Collection(f"The scenarios in {folder.resolve().name}", analyses, command)


def _scenarios(folder: Path, evidence: str | None) -> list[Path]:
    """The file of evidence may lie among them."""
    paths = sorted(path for path in folder.glob("*.toml") if not path.name.startswith("."))
    paths = [path for path in paths if evidence is None or path.resolve() != Path(evidence).resolve()]
    if not paths:
        raise CardsearchError(f"{folder}: this folder has no scenario. Name one with .toml files, or a single file.")
    return paths


def _check(paths: list[Path], stated: dict[str, Any]) -> None:
    faults = []
    for path in paths:
        try:
            posed(path, **stated)
        except CardsearchError as error:
            faults.append(str(error))
    if faults:  # A bad option is the same fault in every file.
        raise CardsearchError("\n".join(dict.fromkeys(faults)))
