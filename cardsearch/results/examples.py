"""The result of `examples`."""

import re
import tomllib
from typing import Any

from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, records


class Examples(Result):
    texts: dict[str, str]
    """Each bundled scenario's TOML, by name."""

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "examples": records({**self.columns(), "text": list(self.texts.values())})}

    def columns(self) -> Columns:
        titles = [tomllib.loads(text).get("title", "") for text in self.texts.values()]
        named = (re.search(r"cardsearch (\w+) ", text) for text in self.texts.values())
        commands = [found[1] if found else "analyze" for found in named]  # the first that its comment names
        return {"name": list(self.texts), "title": titles, "command": commands}

    def page(self) -> Page:
        rows = list(zip(*self.columns().values(), strict=True))
        use = "`cardsearch COMMAND NAME` runs one, and `cardsearch examples NAME` prints it."
        return Page([sheet("", ("Name", "Title", "Command"), rows, [use])])
