"""The keys of a scenario file and the type of each. What their values mean is read in `scenario`."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.text import quoted

_NOT_YET = {
    "where": "`where` conditions are not supported yet. State the evidence under [constraints].",
    "weights": "[[weights]] are not supported yet. Remove them, or state firm evidence under [constraints].",
}
_EXPECTED = {
    "string": "text in quotes",
    "int": "a whole number",
    "value": "a whole number",
    "bool": "true or false",
    "dict": "a table, with one line a seat",
    "model": "a table of keys and values",
}


def _joined(value: object) -> object:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value


def _digits(value: object) -> object:
    """Read a number from its text, since Python would count `true` as 1."""
    return str(value) if isinstance(value, int) else value


Items = Annotated[str, BeforeValidator(_joined)]
"""One string, or a list of strings."""


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, table: object) -> object:
        """Keys may be in either case. One that is given in both is left for validation to refuse."""
        if not isinstance(table, Mapping):
            return table
        folded = {str(key).lower().replace("-", "_"): value for key, value in table.items()}
        return folded if len(folded) == len(table) else table


class ConstraintKeys(_Table):
    hcp: str = "0+"
    spades: str = "0+"
    hearts: str = "0+"
    diamonds: str = "0+"
    clubs: str = "0+"
    shape: Items | None = None
    has: Items = ""
    lacks: Items = ""


class ScenarioKeys(_Table):
    title: str = ""
    game: str = "bridge"
    contract: str | None = None
    declarer: str = "S"
    vulnerable: str = "none"
    trump: str | None = None
    need: Annotated[int, BeforeValidator(_digits)] | None = None
    leader: str | None = None
    unseen: Items | None = None
    play: Items = ""
    objective: str | None = None
    restricted_choice: bool = False
    hands: dict[str, Items] = {}
    constraints: dict[str, ConstraintKeys] = {}


def read_keys(mapping: Mapping[str, Any]) -> ScenarioKeys:
    # Another game has other keys, so its name is the fault to report.
    game = mapping.get("game")
    if isinstance(game, str):
        _check_game(game)
    try:
        keys = ScenarioKeys.model_validate(mapping)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        raise CardsearchError(_explain(fault["type"], [str(part) for part in fault["loc"]])) from None
    except ValueError:  # Python refuses to write out a number of thousands of digits
        raise CardsearchError("a number is far too long. Shorten it.") from None
    _check_game(keys.game)
    if keys.restricted_choice:
        raise CardsearchError("restricted_choice = true is not supported yet. Remove it, or set it to false.")
    for key in (*keys.hands, *keys.constraints):
        if key in ScenarioKeys.model_fields or key in _NOT_YET:
            raise CardsearchError(_misplaced(key))
    return keys


def _check_game(game: str) -> None:
    if game.strip().lower() not in ("bridge", "whist"):
        raise CardsearchError(f'game: {quoted(game)} is not "bridge" or "whist", which are what this reads.')


def _explain(kind: str, path: list[str]) -> str:
    *tables, key = path or ["the scenario"]
    if key in _NOT_YET:
        return _NOT_YET[key]
    if tables and key in ScenarioKeys.model_fields:
        return _misplaced(key)
    if tables == ["constraints"] and key in ConstraintKeys.model_fields:
        return f"constraints: '{key}' belongs to one seat. Put it under a heading such as [constraints.W]."
    if kind != "extra_forbidden":
        return f"{'.'.join([*tables, key])} must be {_EXPECTED.get(kind.partition('_')[0], 'text in quotes')}."
    if not tables and key in ("n", "e", "s", "w", "north", "east", "south", "west"):
        return f"unknown key '{key}'. Put the hands below a line that says [hands]."
    known = ConstraintKeys if tables else ScenarioKeys
    place = f" in [{'.'.join(tables)}]" if tables else ""
    return f"unknown key {quoted(key)}{place}. {suggest(key[:80], known.model_fields)}"


def _misplaced(key: str) -> str:
    return f"'{key}' stands below a [heading], so TOML puts it in that table. Move it above the first heading."
