"""The keys of a scenario file and the type of each. What their values mean is read in `scenario_file`.

They are checked by pydantic's core alone, since the rest of pydantic takes an eighth of a short run to import.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic_core import SchemaValidator, ValidationError, core_schema as schema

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


def _folded(table: object) -> object:
    """Keys may be in either case. One that is given in both is left for validation to refuse."""
    if not isinstance(table, Mapping):
        return table
    folded = {str(key).lower().replace("-", "_"): value for key, value in table.items()}
    return folded if len(folded) == len(table) else table


_prepared = schema.no_info_before_validator_function
_TEXT, _FLAG = schema.str_schema(), schema.bool_schema()
_ITEMS = _prepared(_joined, _TEXT)
"""One string, or a list of strings."""


class _Table:
    """Each key is annotated with its schema. One whose default is None may also be given as None."""

    keys: ClassVar[dict[str, schema.ModelField]] = {}
    checked: ClassVar[schema.CoreSchema]

    def __init_subclass__(cls) -> None:
        cls.keys = dict(cls.keys)
        for key, annotation in cls.__annotations__.items():
            [kind], default = annotation.__metadata__, vars(cls).get(key, ...)
            kind = schema.nullable_schema(kind) if default is None else kind
            cls.keys[key] = schema.model_field(
                kind if default is ... else schema.with_default_schema(kind, default=default)
            )
        fields = schema.model_fields_schema(cls.keys, extra_behavior="forbid")
        cls.checked = schema.no_info_after_validator_function(cls, _prepared(_folded, fields))

    def __init__(self, found: tuple[dict[str, Any], None, set[str]]) -> None:
        values, _, self.given = found
        vars(self).update(values)


class ConstraintKeys(_Table):
    hcp: Annotated[str, _TEXT] = "0+"
    spades: Annotated[str, _TEXT] = "0+"
    hearts: Annotated[str, _TEXT] = "0+"
    diamonds: Annotated[str, _TEXT] = "0+"
    clubs: Annotated[str, _TEXT] = "0+"
    shape: Annotated[str | None, _ITEMS] = None
    has: Annotated[str, _ITEMS] = ""
    lacks: Annotated[str, _ITEMS] = ""


class WeightKeys(_Table):
    when: Annotated[str, _TEXT]
    factor: Annotated[float, _prepared(_digits, schema.float_schema(ge=0, allow_inf_nan=False))]


class EvidenceKeys(_Table):
    title: Annotated[str, _TEXT] = ""
    restricted_choice: Annotated[bool, _FLAG] = True
    where: Annotated[str, _TEXT] = ""
    constraints: Annotated[Mapping[str, ConstraintKeys], schema.dict_schema(_TEXT, ConstraintKeys.checked)] = {}
    weights: Annotated[Sequence[WeightKeys], _prepared(_one_or_more, schema.list_schema(WeightKeys.checked))] = ()


class ScenarioKeys(EvidenceKeys):
    game: Annotated[str, _TEXT] = "bridge"
    auction: Annotated[str | None, _ITEMS] = None
    dealer: Annotated[str | None, _TEXT] = None
    infer: Annotated[bool | None, _FLAG] = None
    shown: Annotated[str, _ITEMS] = ""
    contract: Annotated[str | None, _TEXT] = None
    declarer: Annotated[str, _TEXT] = "S"
    vulnerable: Annotated[str, _TEXT] = "none"
    trump: Annotated[str | None, _TEXT] = None
    need: Annotated[int | None, _prepared(_digits, schema.int_schema())] = None
    leader: Annotated[str | None, _TEXT] = None
    unseen: Annotated[str | None, _ITEMS] = None
    lead: Annotated[str | None, _TEXT] = None
    play: Annotated[str, _ITEMS] = ""
    objective: Annotated[str | None, _TEXT] = None
    hands: Annotated[Mapping[str, str], schema.dict_schema(_TEXT, _ITEMS)] = {}


Keys = TypeVar("Keys", bound=EvidenceKeys)

_VALIDATORS = {
    each: SchemaValidator(each.checked, {"coerce_numbers_to_str": True}) for each in (EvidenceKeys, ScenarioKeys)
}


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
        keys: Keys = _VALIDATORS[model].validate_python(mapping)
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
    for key in table.keys() & ScenarioKeys.keys:
        raise CardsearchError(_misplaced(key))


def _check_game(game: str) -> None:
    if game.strip().lower() not in ("bridge", "whist"):
        raise CardsearchError(f'game: {quoted(game)} is not "bridge" or "whist", which are what this reads.')


def _explain(kind: str, path: list[str]) -> str:
    *tables, key = path or ["the scenario"]
    if tables and key in ScenarioKeys.keys:
        return _misplaced(key)
    if tables == ["constraints"] and key in ConstraintKeys.keys:
        return f"constraints: '{key}' belongs to one seat. Put it under a heading such as [constraints.W]."
    if tables[:1] == ["weights"]:
        return _explain_weight(kind, *path[1:3])
    if kind != "extra_forbidden":
        return f"{'.'.join([*tables, key])} must be {_EXPECTED.get(kind.partition('_')[0], 'text in quotes')}."
    if not tables and key in ("n", "e", "s", "w", "north", "east", "south", "west"):
        return f"unknown key '{key}'. Put the hands below a line that says [hands]."
    if key in ScenarioKeys.keys:
        return f"'{key}' is not evidence. Keep only constraints, where, weights and restricted_choice."
    known = ConstraintKeys if tables else ScenarioKeys
    place = f" in [{'.'.join(tables)}]" if tables else ""
    return f"unknown key {quoted(key)}{place}. {suggest(key[:80], known.keys)}"


def _explain_weight(kind: str, number: str, key: str = "when") -> str:
    if kind == "extra_forbidden":
        return f"weight {number}: unknown key {quoted(key)}. {suggest(key[:80], WeightKeys.keys)}"
    if key == "factor":
        return f"weight {number} needs a `factor` that is a finite number, 0 or more, such as factor = 3."
    return f'weight {number} needs a condition in quotes, such as when = "hascard(west, TH)".'


def _misplaced(key: str) -> str:
    return f"'{key}' stands below a [heading], so TOML puts it in that table. Move it above the first heading."
