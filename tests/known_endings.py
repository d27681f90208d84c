"""Endings whose values were found by other programs."""

from pathlib import Path
from typing import NamedTuple

import cardsearch


class KnownEnding(NamedTuple):
    keys: dict
    deals: int
    clairvoyant: dict
    belief: dict

    @property
    def scenario(self):
        return cardsearch.scenario(**self.keys)


def _read(line):
    north, south, unseen, trump, need, deals, *leads = line.split()
    keys = {
        "hands": {"N": north, "S": south},
        "unseen": unseen,
        "trump": trump,
        "need": int(need),
        "leader": "S",
    }
    counts = [lead.split(":") for lead in leads]
    clairvoyant, belief = ({row[0]: int(row[column]) for row in counts} for column in (1, 2))
    return KnownEnding(keys, int(deals), clairvoyant, belief)


_LINES = Path(__file__).with_suffix(".txt").read_text().splitlines()
KNOWN_ENDINGS = [_read(line) for line in _LINES if not line.startswith("#")]
