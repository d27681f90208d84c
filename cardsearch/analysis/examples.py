"""The result of `examples`."""

import tomllib
from dataclasses import dataclass
from typing import Any

from cardsearch.analysis.result import SCHEMA, Columns, Result, records
from cardsearch.analysis.sheet import Sheet


@dataclass(frozen=True, repr=False)
class Examples(Result):
    texts: dict[str, str]
    """Each bundled scenario's TOML, by name."""

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "examples": records({**self.columns(), "text": list(self.texts.values())})}

    def columns(self) -> Columns:
        titles = [tomllib.loads(text).get("title", "") for text in self.texts.values()]
        return {"name": list(self.texts), "title": titles}

    def sheet(self) -> Sheet:
        rows = list(zip(*self.columns().values(), strict=True))
        use = "`cardsearch analyze NAME` runs one, and `cardsearch examples NAME` prints it."
        return Sheet("", ("Name", "Title"), rows, [use])
