"""The commands for research: `match`, `study` and `mine`."""

from ast import literal_eval
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import cardsearch
from cardsearch.cli.options import After, AllowCode, Board, Form, Report, Seconds, Seed, with_running
from cardsearch.cli.output import Format, emit, warn
from cardsearch.cli.report import check_report, save_report
from cardsearch.core.errors import CardsearchError

_SOURCE = "kuhn, leduc, an EFG file, file.py:Class, a scenario or a hand record."
_AGAINST = "Everyone's opponent. By default each other, or in bridge peeking."
_OUT = "The folder to write. The default is reports/NAME; for all, reports."
_CHANGES = "Change the design, such as cards=[3,4]."
_POLICIES = "random, averaging, averaging:N, voting, voting:N, belief, equilibrium or peeking."


@with_running
def match(
    source: Annotated[str, Argument(metavar="SOURCE", help=_SOURCE)],
    policies: Annotated[list[str], Argument(metavar="POLICY...", help=_POLICIES)],
    against: Annotated[str | None, Option(metavar="POLICY", help=_AGAINST)] = None,
    deals: Annotated[int, Option(metavar="N", help="How many deals each policy plays from each seat.")] = 1000,
    seed: Seed = 0,
    board: Board = None,
    after: After = None,
    objective: Annotated[str | None, Option(metavar="O", help="In bridge: contract, tricks or score.")] = None,
    allow_code: AllowCode = False,
    report: Report = None,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Play policies on the same deals, and compare their results."""
    from cardsearch.cli.status import Status

    check_report(report, source, **shared)
    position: dict[str, Any] = {"board": board, "after": after, "objective": objective, "allow_code": allow_code}
    with Status() as status:
        result = cardsearch.match(
            source, policies, against=against, deals=deals, seed=seed, progress=status, **position, **shared
        )
    emit(result, form)
    for note in result.notes if form is Format.CSV else ():
        warn(f"note: {note}")
    save_report(result, report)


@with_running
def study(
    name: Annotated[str, Argument(metavar="NAME", help="endings, synthetic-trees, poker, suits, sample-size, or all.")],
    quick: Annotated[bool, Option("--quick", help="A small version, which takes seconds.")] = False,
    out: Annotated[str | None, Option(metavar="DIR", help=_OUT)] = None,
    changes: Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_CHANGES)] = None,
    seed: Annotated[int, Option(metavar="S", help="The same seed gives the same tables.")] = 0,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Run a research study, and write its page, plots and tables."""
    from cardsearch.cli.status import Status

    folder = Path("reports", "" if name == "all" else name) if out is None else Path(out)
    options = dict(map(_change, changes or ()))
    with Status() as status:
        given = {"quick": quick, "out": folder, "seed": seed, "progress": status, **shared}
        for key in options:
            if name == "all":
                raise CardsearchError(f"--set {key} changes one study. Name that study, or leave it out.")
            if key in ("name", "watch", "cancel", *given):
                raise CardsearchError(f"--set {key} is no part of a study's design. See `cardsearch study --help`.")
        result = cardsearch.study_all(**given) if name == "all" else cardsearch.study(name, **given, **options)
    emit(result, form)
    warn(f"wrote {folder / ('README.md' if name == 'all' else 'index.html')}")


@with_running
def mine(
    cards: Annotated[int, Option(metavar="N", help="Cards a hand before shrinking, from 3 to 7.")] = 4,
    count: Annotated[int, Option(metavar="K", help="How many different endings to find.")] = 5,
    player: Annotated[str, Option(metavar="WHO", help="Whose problem: declarer, defender or any.")] = "any",
    least_cost: Annotated[float, Option(metavar="P", help="The least chance that the wrong card must cost.")] = 0.02,
    shrink: Annotated[bool, Option(help="Drop tricks and suits for as long as the fault stays.")] = True,
    tries: Annotated[int, Option(metavar="N", help="Give up after so many random endings.")] = 20_000,
    seed: Annotated[int, Option(metavar="S", help="The same seed finds the same endings.")] = 0,
    time: Seconds = None,
    out: Annotated[str, Option(metavar="DIR", help="The folder for the scenario files.")] = "mined",
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Find endings where averaging picks the wrong card, and save them."""
    from cardsearch.cli.status import Status

    criteria: dict[str, Any] = {"cards": cards, "player": player, "least_cost": least_cost, "shrink": shrink}
    with Status() as status:
        result = cardsearch.mine(
            count=count, tries=tries, seed=seed, time=time, out=out, progress=status, **criteria, **shared
        )
    emit(result, form)
    if result.texts:
        warn(f"saved in {out}, as NAME.toml for `cardsearch analyze`")


def _change(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise CardsearchError(f"--set {text!r} has no value. Write KEY=VALUE.")
    try:
        return key.strip().replace("-", "_"), literal_eval(value.strip())
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return key.strip().replace("-", "_"), value
