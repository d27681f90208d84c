"""Names for information sets that a person can read, and that are the same in every run."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass


def view_label(view: object) -> str:
    """`("K", ("check", "bet"))` is `K check bet`."""
    return " ".join(_words(view).split()) or "start"


def distinct(labels: Iterable[str]) -> list[str]:
    """The labels in order, with `#2`, `#3` and so on after any that has come before."""
    uses: dict[str, int] = {}
    for label in labels:
        name = label
        while name in uses:
            uses[label] += 1
            name = f"{label} #{uses[label]}"
        uses[name] = 1
    return list(uses)


def _words(view: object) -> str:
    if type(view).__str__ is not object.__str__:
        return str(view)
    if isinstance(view, tuple):
        return " ".join(map(_words, view))
    if isinstance(view, frozenset):  # Its own order changes from run to run.
        return "{" + " ".join(sorted(map(_words, view))) + "}"
    if is_dataclass(view):
        return " ".join(_words(getattr(view, field.name)) for field in fields(view) if field.compare)
    return "" if view is None else str(view)
