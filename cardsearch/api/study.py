"""The research studies."""

import json
import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from numbers import Number
from pathlib import Path
from threading import Event
from typing import Any, cast, get_origin

from pydantic import ValidationError

from cardsearch.api.analyze import analyze
from cardsearch.api.reports import report_of
from cardsearch.api.request import out_folder, takes
from cardsearch.api.running import ClusterSource, Progress, Running, cancellable, runner_for
from cardsearch.core.errors import CardsearchError, suggest, whole_number
from cardsearch.core.running.runner import Runner, Watch
from cardsearch.formats.sources import example_text
from cardsearch.formats.writing import write_files
from cardsearch.report.files import files_of
from cardsearch.results.result import Command, command_of
from cardsearch.results.studies import Studies, StudyResult
from cardsearch.results.studies.gallery import GALLERY, LONG_STUDIES, gallery_page, markdown_index
from cardsearch.studies import Study, StudyOptions

STUDIES = ("endings", "synthetic-trees", "poker", "suits", "sample-size")
"""Those that `study_all` runs. It leaves the folders of the long ones alone."""


def study(
    name: str,
    *,
    quick: bool = False,
    out: str | os.PathLike[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: ClusterSource = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    watch: Watch | None = None,
    cancel: Event | None = None,
    **options: Any,
) -> StudyResult:
    """Run a study. `options` change its design, and `out` is a folder for its page, plots and tables.

    Part of a study is no fair sample, so `watch` hears only of progress, and setting the event `cancel` is an error.
    """
    if name == "all":
        raise CardsearchError("study() runs one study. Use study_all() for all of them.")
    if name not in (names := (*STUDIES, *LONG_STUDIES)):
        raise CardsearchError(f"there is no study {name!r}. {suggest(str(name), names)}")
    seed, folder, design = whole_number("seed", seed, 0), out_folder(out), _design(name)
    chosen = _chosen(design, quick, options)
    # Keep the changes as they were understood: a range or an array cannot be typed again as it was given.
    changes = {key: value for key, value in chosen.model_dump(mode="json").items() if key in options}
    if record := changes.get("record"):
        # The page is for publishing, so it shows no folder, and no record that was given as text or a link.
        changes["record"] = Path(record).name if os.path.isfile(record) else "FILE"  # noqa: PTH113 (never raises)
    subject = {"command": "study", "study": name, "seed": seed}
    how = Running(jobs=jobs, cluster=cluster, checkpoint=checkpoint, progress=progress, watch=watch, cancel=cancel)
    with how.running(subject, design.prepare) as runner:
        result = _run(name, chosen, seed, runner, _command(name, quick, seed, changes))
    if folder is not None:
        write_files(files_of(result.report, folder))
    return result


@dataclass(frozen=True, kw_only=True)
class _Request(Running):
    quick: bool = False
    out: str | os.PathLike[str] | None = None
    seed: int = 0


@takes(_Request)
def study_all(request: _Request) -> Studies:
    """Run all but the two long studies. With `out`, each gets a folder there, beside the gallery and an index.

    `watch` hears of the studies finished so far. Setting the event `cancel` returns those, and writes nothing.
    """
    quick, jobs, cancel = request.quick, request.jobs, request.cancel
    seed, folder, results = whole_number("seed", request.seed, 0), out_folder(request.out), []
    subject = {"command": "study", "study": "all", "seed": seed}
    with request.running(subject, _prepare_all) as runner:
        for name in STUDIES:
            chosen = _chosen(_design(name), quick, {})
            try:
                results.append(_run(name, chosen, seed, runner, _command(name, quick, seed, {})))
            except CardsearchError:
                if not (results and runner.stopped):
                    raise
                return Studies(results, cut_short=True)
            runner.progress("Studies", len(results), len(STUDIES), Studies(tuple(results)))
    if folder is None:
        return Studies(results)
    pages, quiet = {result.name: result.report for result in results}, runner_for(jobs, cancel=cancel)
    reports = {example_text(name): report_of(analyze(name, jobs=jobs, cancel=cancel), quiet) for name in GALLERY}
    files: dict[Path, str] = {}
    for name, page in (pages := pages | {"gallery": gallery_page(reports)}).items():
        if quiet.stopped:
            return Studies(results, cut_short=True)
        files |= files_of(page, folder / name)
    kept = [name for name in LONG_STUDIES if (folder / name / "index.html").is_file()]
    index = markdown_index(pages, shlex.join(_command("all", quick, seed, {})), kept)
    write_files(files | {folder / "README.md": index})
    return Studies(results)


def _design(name: str) -> Study:
    return cast(Study, import_module(f"cardsearch.studies.{name.replace('-', '_')}"))


def _prepare_all() -> None:
    for name in STUDIES:
        _design(name).prepare()


def _run(name: str, options: StudyOptions, seed: int, runner: Runner, command: Command) -> StudyResult:
    with cancellable(runner, f"the study {name} had finished"):
        runner.prepare(_design(name).prepare)
        tables = _design(name).run(options, seed, runner.reporting(lambda _: None))
        runner.raise_if_stopped()
    page = import_module(f"cardsearch.results.studies.{name.replace('-', '_')}").describe(tables, options)
    return StudyResult(name, seed, options.model_dump(), replace(page, command=command, seed=seed))


def _chosen(design: Study, quick: bool, changes: Mapping[str, Any]) -> StudyOptions:
    model, options = design.Options, {**(design.QUICK if quick else {}), **changes}
    try:
        return model.model_validate({key: _as_meant(model, key, value) for key, value in options.items()})
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0]) if fault["loc"] else "options"
        if fault["type"] == "extra_forbidden":
            raise CardsearchError(f"this study has no option {key!r}. {suggest(key, model.model_fields)}") from None
        raise CardsearchError(f"{key} is {options.get(key)!r}. {fault['msg']}.") from None


def _as_meant(model: type[StudyOptions], key: str, value: object) -> object:
    """A path is its text, and one value where a list is due is a list of one."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    listed = key in model.model_fields and get_origin(model.model_fields[key].annotation) in (list, tuple)
    return [value] if listed and isinstance(value, str | Number) else value


def _command(name: str, quick: bool, seed: int, options: Mapping[str, Any]) -> Command:
    typed = {key: json.dumps(value) if isinstance(value, list) else value for key, value in options.items()}
    changes = [word for key, value in typed.items() for word in ("--set", f"{key}={value}")]
    return (*command_of("study", name, quick=quick, seed=seed), *changes)
