"""The keys of a scenario file and the type of each. What their values mean is read in `scenario_file`."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.nested import too_long
from cardsearch.formats.text import brief, quoted

MOST_WEIGHTS = 1000

_EXPECTED = {
    "string": "text in quotes",
    "int": "a whole number",
    "value": "a whole number",
    "bool": "true or false",
    "list": "a table under a [[weights]] heading",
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


def _one_or_more(value: object) -> object:
    """`[weights]` is a table, where `[[weights]]` is a list of them."""
    return [value] if isinstance(value, Mapping) else value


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


class WeightKeys(_Table):
    when: str
    factor: Annotated[float, BeforeValidator(_digits), Field(ge=0, allow_inf_nan=False)]


class EvidenceKeys(_Table):
    title: str = ""
    restricted_choice: bool = True
    where: str = ""
    constraints: dict[str, ConstraintKeys] = {}
    weights: Annotated[list[WeightKeys], BeforeValidator(_one_or_more)] = []


class ScenarioKeys(EvidenceKeys):
    game: str = "bridge"
    auction: Items | None = None
    dealer: str | None = None
    infer: bool | None = None
    shown: Items = ""
    contract: str | None = None
    declarer: str = "S"
    vulnerable: str = "none"
    trump: str | None = None
    need: Annotated[int, BeforeValidator(_digits)] | None = None
    leader: str | None = None
    unseen: Items | None = None
    lead: str | None = None
    play: Items = ""
    objective: str | None = None
    hands: dict[str, Items] = {}


Keys = TypeVar("Keys", bound=EvidenceKeys)


def read_keys(mapping: Mapping[str, Any]) -> ScenarioKeys:
    # Another game has other keys, so its name is the fault to report.
    game = mapping.get("game")
    if isinstance(game, str):
        _check_game(game)
    keys = _validate(ScenarioKeys, mapping)
    _check_game(keys.game)
    _check_seats(keys.hands)
    return keys


def read_evidence_keys(mapping: Mapping[str, Any]) -> EvidenceKeys:
    return _validate(EvidenceKeys, mapping)


def _validate(model: type[Keys], mapping: Mapping[str, Any]) -> Keys:
    try:
        keys = model.model_validate(mapping)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the fault to report.
        fault = min(error.errors(include_input=False), key=lambda fault: fault["type"] == "missing")
        path = [brief(part + 1 if isinstance(part, int) else part, 80) for part in fault["loc"]]
        raise CardsearchError(_explain(fault["type"], path)) from None
    except ValueError:  # Python refuses to write out a number of thousands of digits
        raise too_long() from None
    if len(keys.weights) > MOST_WEIGHTS:
        raise CardsearchError(f"there are {len(keys.weights):,} weights. Use at most {MOST_WEIGHTS:,}.")
    _check_seats(keys.constraints)
    return keys


def _check_seats(table: Mapping[str, object]) -> None:
    for key in table.keys() & ScenarioKeys.model_fields:
        raise CardsearchError(_misplaced(key))


def _check_game(game: str) -> None:
    if game.strip().lower() not in ("bridge", "whist"):
        raise CardsearchError(f'game: {quoted(game)} is not "bridge" or "whist", which are what this reads.')


def _explain(kind: str, path: list[str]) -> str:
    *tables, key = path or ["the scenario"]
    if tables and key in ScenarioKeys.model_fields:
        return _misplaced(key)
    if tables == ["constraints"] and key in ConstraintKeys.model_fields:
        return f"constraints: '{key}' belongs to one seat. Put it under a heading such as [constraints.W]."
    if tables[:1] == ["weights"]:
        return _explain_weight(kind, *path[1:3])
    if kind != "extra_forbidden":
        return f"{'.'.join([*tables, key])} must be {_EXPECTED.get(kind.partition('_')[0], 'text in quotes')}."
    if not tables and key in ("n", "e", "s", "w", "north", "east", "south", "west"):
        return f"unknown key '{key}'. Put the hands below a line that says [hands]."
    if key in ScenarioKeys.model_fields:
        return f"'{key}' is not evidence. Keep only constraints, where, weights and restricted_choice."
    known = ConstraintKeys if tables else ScenarioKeys
    place = f" in [{'.'.join(tables)}]" if tables else ""
    return f"unknown key {quoted(key)}{place}. {suggest(key[:80], known.model_fields)}"


def _explain_weight(kind: str, number: str, key: str = "when") -> str:
    if kind == "extra_forbidden":
        return f"weight {number}: unknown key {quoted(key)}. {suggest(key[:80], WeightKeys.model_fields)}"
    if key == "factor":
        return f"weight {number} needs a `factor` that is a finite number, 0 or more, such as factor = 3."
    return f'weight {number} needs a condition in quotes, such as when = "hascard(west, TH)".'


def _misplaced(key: str) -> str:
    return f"'{key}' stands below a [heading], so TOML puts it in that table. Move it above the first heading."
