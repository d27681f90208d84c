import json
from dataclasses import replace
from math import comb

import numpy as np
import pytest
from typer.testing import CliRunner

import cardsearch
from cardsearch.api.bridge import odds
from cardsearch.cli.commands import app
from cardsearch.core.errors import CardsearchError
from cardsearch.tricks.cards import card_name, cards_in
from cardsearch.tricks.dealing import Dealer, likelihood
from cardsearch.tricks.dealing.tally import Tally
from tests.tricks.test_dealing import NORTH, SOUTH, brute_force, random_layout
from tests.tricks.test_weighing import NINE_TRUMPS, weighted

PARTNERS = {"hands": {"N": NORTH, "S": SOUTH}}


@pytest.mark.parametrize("hidden", [2, 3])
def test_counted_odds_are_those_of_the_deals_one_by_one(hidden, monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.dealing.LISTABLE", 0)
    rng, compared = np.random.default_rng(hidden), 0
    while compared < 20:
        layout = random_layout(rng, hidden)
        layout = replace(layout, evidence=replace(layout.evidence, restricted_choice=True))
        some = (card_name(card)[::-1] for card in rng.choice(list(cards_in(layout.unseen)), 2).tolist())
        stated = [(f"hascard({layout.hidden[0].word.lower()}, {card})", 3) for card in some]
        layout = weighted(layout, *stated, ("hcp(west) > 4 and spades(east) < 2", 0.25))
        if len(deals := np.array(brute_force(layout))) > 1:
            listed, counted = Tally(), Dealer(layout).tally()
            listed.add(deals, likelihood(layout, deals))
            for name in ("cards", "splits", "points"):
                assert np.allclose(getattr(counted, name), getattr(listed, name) / listed.total)
            compared += 1


def test_four_missing_trumps_split_as_the_books_say():
    splits = odds(cardsearch.scenario(**PARTNERS)).splits.query("suit == 'S'").set_index("split")
    assert splits.chance.to_dict() == pytest.approx(
        {f"{west}-{4 - west}": comb(4, west) * comb(22, 13 - west) / comb(26, 13) for west in range(5)}
    )
    assert not splits.stderr.any()


def test_on_lead_each_hidden_hand_has_a_third_of_each_card_and_of_the_points():
    found = odds(cardsearch.scenario(contract="3NT", hands={"W": NORTH}))
    assert found.cards.chance.tolist() == pytest.approx([1 / 3] * 3 * 17)
    means = (found.points.points * found.points.chance).groupby(found.points.seat).sum()
    assert means.to_dict() == pytest.approx({"N": 10, "E": 10, "S": 10})
    assert found.lengths.groupby(["seat", "suit"]).chance.sum().tolist() == pytest.approx([1] * 12)


@pytest.mark.parametrize(("restricted", "jack"), [(True, 9 / 14), (False, 9 / 19)])
def test_after_the_queen_drops_the_jack_is_onside_at_nearly_two_to_one(restricted, jack):
    found = odds(cardsearch.scenario(**NINE_TRUMPS, restricted_choice=restricted))
    assert found.cards.set_index(["seat", "card"]).chance["W", "SJ"] == pytest.approx(jack)
    assert "SQ" not in set(found.cards.card)
    assert found.to_dict()["exact"]


def test_sampled_odds_show_errors_that_cover_the_counted_ones():
    counted = odds(cardsearch.scenario(**PARTNERS, where="hcp(west) >= 8"))
    sample = odds(cardsearch.scenario(**PARTNERS, where="hcp(west) > hcp(east)"), deals=4000)
    assert (abs(sample.cards.chance - counted.cards.chance) < 4.5 * sample.cards.stderr).all()
    assert sample.to_dict()["deals"] == {"consistent": None, "sampled": 4000}
    assert "±" in repr(sample)
    assert "±" not in repr(counted)


def test_the_command_prints_a_page_and_the_same_tables_for_programs():
    def run(form):
        return (
            CliRunner()
            .invoke(app, ["odds", "spade-or-diamond", "--where", "hascard(west, AS)", "--format", form])
            .stdout
        )

    found = json.loads(run("json"))
    assert {"seat": "E", "card": "SQ", "chance": pytest.approx(4 / 7), "stderr": 0} in found["cards"]
    assert len(run("csv").splitlines()) == 1 + sum(
        len(found[name]) for name in ("cards", "splits", "lengths", "points")
    )
    assert "57.1%" in run("table")
    assert "Exact, over all 35 deals" in run("table")


def test_a_game_without_tricks_has_no_odds():
    with pytest.raises(CardsearchError, match="is for bridge and whist"):
        odds("kuhn-call")
