import pytest

import cardsearch
from cardsearch.core.running.runner import StopFlag
from cardsearch.studies.mining import Pattern, fault_of, shrunk

QUEST = {"cards": 3, "count": 2, "least_cost": 0, "seed": 0}


def pattern(north, south, unseen, trump="S", need=3):
    hands = {"N": north, "S": south}
    return Pattern.of(cardsearch.scenario(hands=hands, unseen=unseen, trump=trump, need=need, leader="S"))


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined")
    return cardsearch.mine(**QUEST, out=folder, jobs=1, checkpoint=folder / "kept"), folder


def test_analyze_reproduces_each_saved_ending(mined):
    result, folder = mined
    assert len(result.positions) == 2
    for row in result.positions.itertuples():
        again = cardsearch.analyze(folder / f"{row.name}.toml", jobs=1)
        values, best = again.actions.set_index("action"), again.to_dict()["best"]
        assert set(best["clairvoyant"]).isdisjoint(best["belief"])
        assert row.tempting in best["clairvoyant"]
        assert values.belief_low[row.best] - values.belief_low[row.tempting] == pytest.approx(row.cost)
        assert f"{values.clairvoyant[row.tempting]:.1%}" in result.texts[row.name]


def test_a_second_run_finds_the_same_and_leaves_an_edited_file_alone(mined):
    result, folder = mined
    kept, edited = result.texts
    (folder / f"{edited}.toml").write_text("# mine now")
    for _ in range(2):
        assert cardsearch.mine(**QUEST, out=folder, jobs=2, checkpoint=folder / "kept").to_dict() == result.to_dict()
    assert {path.stem for path in folder.glob("*.toml")} == {kept, edited, f"{edited}-2"}
    assert (folder / f"{edited}.toml").read_text() == "# mine now"


def test_spot_cards_and_the_order_of_side_suits_make_no_new_ending():
    one = pattern(".A.AJ9.", "KJ.K.T.", "AQ.Q.KQ876.")
    assert one == pattern(".AJ9..9", "K2.T..5", "A7.KQ432..3")
    assert one == Pattern.of(one.scenario())
    assert one != pattern(".A.AJ9.", "KJ.K.T.", "AQ.Q.KQ876.", trump="NT")


def test_shrinking_drops_an_idle_trick_and_keeps_the_fault():
    padded, stop = pattern("KT2.2.2.", "AJ3.3.A.", "Q98765.AK.43.", "NT", 4), StopFlag()
    small, valued = shrunk(padded, fault_of(padded, 0, stop), 0, stop)
    assert small.size < padded.size
    assert valued.least_cost.low > 0


def test_running_out_of_tries_is_not_running_out_of_time():
    assert "Found 0 of 5 in 3 tries" in repr(short := cardsearch.mine(tries=3, least_cost=0.9, jobs=1))
    assert not short.cut_short
    assert cardsearch.mine(time=1e-9, jobs=1).cut_short


@pytest.mark.parametrize(
    "bad", [{"cards": 2}, {"count": 0}, {"player": "dummy"}, {"least_cost": 5}, {"time": 0}, {"out": __file__}]
)
def test_a_bad_option_is_named(bad):
    with pytest.raises(cardsearch.CardsearchError, match=next(iter(bad))):
        cardsearch.mine(**bad)
