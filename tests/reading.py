"""Text straight to a hand or a scenario, with no file between."""

from cardsearch.core.errors import located
from cardsearch.formats import records
from cardsearch.formats.bridge.notation import fill, sketch_hand
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.formats.nested import read_toml


def parse_hand(text, placed=0):
    return fill(sketch_hand(text), placed)


def parse_scenario(text, source="scenario", after=None):
    with located(source):
        mapping = read_toml(text)
    return build_scenario(mapping, source, after)


def read_boards(text):
    return list(records.read_boards(text))
