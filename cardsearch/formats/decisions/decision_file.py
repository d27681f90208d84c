"""Decision files: scenarios that say `game = "decision"`, and hold lotteries and preferences."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.core.lottery import Outcome, Series, chances, money
from cardsearch.decisions.axioms import Chooser
from cardsearch.decisions.problem import Decision
from cardsearch.decisions.statements import AnyMix, Item, Preference, Relation, prizes_in
from cardsearch.formats.decisions.amounts import described, is_amount, parse_amount
from cardsearch.formats.decisions.lotteries import Lotteries, name_key
from cardsearch.formats.decisions.utility_text import parse_utility
from cardsearch.formats.games.game_scenario import game_named
from cardsearch.formats.request import Source
from cardsearch.formats.sources import load_keys
from cardsearch.formats.text import plain, quoted

MOST_NAMES = 500
MOST_PREFERENCES = 200
MOST_RANKED_PRIZES = 50
LONGEST_NAME = 80

_KEYS = (
    "title",
    "game",
    "unit",
    "utility",
    "wealth",
    "choices",
    "prizes",
    "preferences",
    "more_is_better",
    "lotteries",
)
_NO_DECISION = (
    'this is not a decision file, which says game = "decision" and has [lotteries]. '
    "`cardsearch examples lunch` prints one, and `cardsearch analyze` takes a position in a game."
)


def load_decision(source: Source, utility: object = None, wealth: object = None) -> Decision:
    name, mapping = load_keys(source)
    if not mapping:
        raise CardsearchError(f"{name}: {_NO_DECISION}")
    return build_decision(mapping, name, utility, wealth)


def build_decision(
    mapping: Mapping[str, Any], source: str = "decision", utility: object = None, wealth: object = None
) -> Decision:
    """A decision from the keys that a file would hold. A `utility` or a `wealth` given here replaces the file's."""
    with located(source):
        keys = _keys(mapping)
        title, unit = _text(keys, "title"), _text(keys, "unit").strip()
        lotteries = _lotteries(keys)
        preferences = _preferences(_list(keys, "preferences"), lotteries, unit)
        if not isinstance(more_is_better := keys.get("more_is_better", True), bool):
            raise CardsearchError("more_is_better must be true or false.")
        asked, stated = utility is not None or wealth is not None or "utility" in keys, _stated(keys)
        if stated and (asked or preferences or "wealth" in keys):
            raise CardsearchError(
                "the prizes have utilities of their own. Leave out any utility, wealth or preferences, "
                "or list the prizes by name alone."
            )
        choices = _choices(keys, lotteries, unit) if asked or "choices" in keys or not preferences else {}
        if not choices and not preferences:
            raise CardsearchError("there is nothing to decide. Add [lotteries], or a list of `preferences`.")
        function = parse_utility(keys.get("utility", "linear"), keys.get("wealth", 0))
    function = parse_utility(
        keys.get("utility", "linear") if utility is None else utility, function.wealth if wealth is None else wealth
    )
    chooser = Chooser(preferences, more_is_better, unit)
    return Decision(title, lotteries.named, choices, function, chooser, source, stated)


def _key(key: object) -> str:
    return plain(str(key)).strip().lower().replace("-", "_")


def _keys(mapping: Mapping[str, Any]) -> dict[str, Any]:
    keys = {_key(key): value for key, value in mapping.items()}
    if len(keys) < len(mapping):
        raise CardsearchError("a key is given twice, in different spellings. Remove one.")
    if game_named(keys) != "decision":
        if keys.keys().isdisjoint(("lotteries", "preferences")):
            raise CardsearchError(_NO_DECISION)
        if "game" in keys:
            raise CardsearchError(
                f'game is {described(keys["game"])}, which has no lotteries. Write game = "decision".'
            )
    for key, value in keys.items():
        if key not in _KEYS:
            cure = suggest(key[:80], _KEYS)
            if isinstance(value, list) and not cure.startswith("Did"):
                cure = "If it is a lottery, put it below a line that says [lotteries]."
            raise CardsearchError(f"unknown key {quoted(key)}. {cure}")
    return keys


def _text(keys: Mapping[str, Any], key: str) -> str:
    if not isinstance(text := keys.get(key, ""), str):
        raise CardsearchError(f"{key} must be text in quotes.")
    return text


def _list(keys: Mapping[str, Any], key: str) -> list[object]:
    entries = keys.get(key, [])
    if not isinstance(entries, str | list | tuple):
        raise CardsearchError(f'{key} must be a list, as in {key} = ["...", "..."].')
    if not isinstance(entries, str) and len(entries) > MOST_NAMES:
        raise CardsearchError(f"{key} has {len(entries):,} entries. Use at most {MOST_NAMES}.")
    return [entries] if isinstance(entries, str) else list(entries)


def _lotteries(keys: Mapping[str, Any]) -> Lotteries:
    definitions = keys.get("lotteries", {})
    if not isinstance(definitions, Mapping):
        raise CardsearchError("lotteries must be a table: a line that says [lotteries], then one line for each.")
    if len(definitions) > MOST_NAMES:
        raise CardsearchError(f"there are {len(definitions):,} lotteries. Use at most {MOST_NAMES}.")
    for name in definitions:
        if _key(name) in _KEYS:
            raise CardsearchError(
                f"'{name}' stands below [lotteries], so TOML makes it a lottery. Move it above that line, or rename it."
            )
    prizes = keys.get("prizes", [])
    listed = _list({"prizes": list(prizes) if isinstance(prizes, Mapping) else prizes}, "prizes")
    names = _names([*definitions, *listed])
    return Lotteries(dict(zip(names, definitions.values(), strict=False)), names[len(definitions) :])


def _stated(keys: Mapping[str, Any]) -> dict[str, Fraction]:
    stated, prizes = {}, keys.get("prizes")
    for name, utility in prizes.items() if isinstance(prizes, Mapping) else ():
        with located(f"prizes: the utility of {quoted(name)}"):
            stated[name_key(name)] = parse_amount(utility)
    return stated


def _names(written: Iterable[object]) -> list[str]:
    names: list[str] = []
    for each in written:
        name = name_key(each) if isinstance(each, str) else ""
        if not 0 < len(name) <= LONGEST_NAME or is_amount(name) or SIGN.search(name):
            raise CardsearchError(
                f"{described(each)} cannot name a lottery or a prize. Use up to {LONGEST_NAME} letters, with none of "
                "> < = ~ ?. An amount needs no name."
            )
        if name in names:
            raise CardsearchError(f"{quoted(name)} names two lotteries or prizes. Rename or remove one.")
        names.append(name)
    return names


def _preferences(texts: list[object], lotteries: Lotteries, unit: str) -> tuple[Preference, ...]:
    preferences: list[Preference] = []
    for text in texts:
        if not isinstance(text, str):
            raise CardsearchError(f'preferences: {described(text)} is not a preference. Write each as "A > B".')
        if len(preferences) + len(SIGN.findall(text)) > MOST_PREFERENCES:
            raise CardsearchError(f"there are over {MOST_PREFERENCES} preferences. Split the file.")
        with located(f"preferences: {quoted(text)}"):
            preferences += parse_preferences(text, lotteries, unit)
    if (count := len(prizes_in(preferences))) > MOST_RANKED_PRIZES:
        raise CardsearchError(f"the preferences involve {count:,} prizes. Use at most {MOST_RANKED_PRIZES}.")
    return tuple(preferences)


def _choices(keys: Mapping[str, Any], lotteries: Lotteries, unit: str) -> dict[str, Outcome]:
    if "choices" not in keys:
        return {name: outcome for name, outcome in lotteries.named.items() if name not in lotteries.parts}
    choices = {}
    with located("choices"):
        for choice in _list(keys, "choices"):
            if isinstance(choice, list | tuple | Mapping):
                raise CardsearchError("each is a name or an amount. Define a lottery under [lotteries].")
            outcome = lotteries.outcome(choice)
            named = isinstance(choice, str) and not is_amount(choice)
            choices[money(outcome, unit) if isinstance(outcome, Fraction) and not named else str(choice)] = outcome
    return choices


_FORWARDS = (
    dict.fromkeys((">", "\N{SUCCEEDS}"), Relation.BETTER)
    | dict.fromkeys((">=", ">~", *"\u2265\u227d\u227f\u2ab0"), Relation.AT_LEAST)
    | dict.fromkeys(("~", "=", "==", *"\u223c\u2248"), Relation.SAME)
    | {"?": Relation.INCOMPARABLE}
)
_BACKWARDS = dict.fromkeys(("<", "\N{PRECEDES}"), Relation.BETTER) | dict.fromkeys(
    ("<=", "<~", *"\u2264\u227c\u227e\u2aaf"), Relation.AT_LEAST
)
SIGN = re.compile(f"({'|'.join(map(re.escape, sorted(_FORWARDS | _BACKWARDS, key=len, reverse=True)))})")
_MIX = "any mix of "


def parse_preferences(text: str, lotteries: Lotteries, unit: str) -> list[Preference]:
    """One preference for each sign in the text."""
    parts = [name_key(part) for part in SIGN.split(text)]
    if len(parts) == 1 or not all(parts):
        raise CardsearchError(
            "a preference has a sign between two things: > (better), >= (at least as good), ~ (just as good) "
            "or ? (cannot be compared)."
        )
    sides = [_side(words, lotteries, unit) for words in parts[::2]]
    preferences = []
    for left, sign, right in zip(sides, parts[1::2], sides[1:], strict=False):
        if isinstance(left, AnyMix) and isinstance(right, AnyMix):
            raise CardsearchError("only one side may be `any mix of`. Name a prize or a lottery on the other.")
        backwards = sign in _BACKWARDS
        preferences.append(
            Preference(right, _BACKWARDS[sign], left) if backwards else Preference(left, _FORWARDS[sign], right)
        )
    return preferences


def _side(words: str, lotteries: Lotteries, unit: str) -> Item | AnyMix:
    if not words.lower().startswith(_MIX):
        return _item(words, lotteries, unit)
    names = re.split(" and ", words[len(_MIX) :], flags=re.IGNORECASE)
    if len(names) != 2:
        raise CardsearchError("a mix is of two things. Write: any mix of A and B.")
    return AnyMix(*(_item(name, lotteries, unit) for name in names))


def _item(name: str, lotteries: Lotteries, unit: str) -> Item:
    outcome = lotteries.outcome(name)
    if any(isinstance(prize, Series) for prize in chances(outcome)):
        raise CardsearchError(
            f"{quoted(name)} has endlessly many prizes, and the axioms are about lotteries with a last one. "
            "List it in `choices` to value it."
        )
    return Item(money(outcome, unit) if isinstance(outcome, Fraction) and is_amount(name) else name, outcome)
