import pytest

from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.running.runner import Runner
from cardsearch.results.analyze.advice import notes, verdict
from tests.analysis.toy import Wagers


def findings(*bounds, limits=(50, 70), deals=None, **position):
    return analyze_position(Wagers(limits, bounds=bounds, **position), Runner(1), deals=deals)


def exact(value):
    return Bounds.between(value, value)


@pytest.mark.parametrize(
    ("bounds", "best"),
    [
        ((exact(0.5), exact(0.4)), [0]),
        ((exact(0.3), exact(0.1 + 0.2)), [0, 1]),
        ((Bounds.between(0.45, 0.5), Bounds.between(None, 0.4)), [0]),
        ((Bounds.between(0.45, 0.5), Bounds.between(0.3, 0.46)), None),
        ((exact(0.5), Bounds.between(0.3, 0.5)), None),
        ((exact(0.5), Bounds()), None),
        ((exact(0.5), Bounds(None, Figure(0.1, 0.01))), None),
        ((Bounds(Figure(0.5, 0.01), Figure(0.5)), exact(0.1)), None),
        ((Bounds(), Bounds()), None),
    ],
)
def test_only_proved_bounds_settle_the_best_action_in_belief(bounds, best):
    assert findings(*bounds).best_in_belief == best


def test_equal_actions_tie_in_belief_without_an_exact_value():
    bounds = Bounds.between(0.4, 0.5), Bounds.between(0.4, 0.5), Bounds.between(0.1, 0.2)
    assert findings(*bounds, limits=(50, 50, 70), equals=[[0, 1], [2]]).best_in_belief == [0, 1]


def test_where_the_methods_disagree_the_advice_follows_belief():
    said = verdict(findings(exact(0.5), exact(0.4)))
    assert said.startswith("Play a, worth 50% (50/100) in belief. The two methods disagree: b")


def test_bounds_can_show_a_disagreement_before_they_name_the_best():
    said = verdict(
        findings(Bounds.between(0.4, 0.5), Bounds.between(0.3, 0.6), Bounds.between(None, 0.2), limits=(50, 60, 70))
    )
    assert said.startswith("Play a,")
    assert "disagree: c" in said
    assert "at most 20%" in said


def test_belief_breaks_a_tie_between_averages():
    said = verdict(findings(exact(0.5), exact(0.4), limits=(50, 50)))
    assert said.startswith("Play a. The two methods agree")
    assert "But b" in said


def test_without_belief_values_no_agreement_is_claimed():
    said = verdict(findings())
    assert said.startswith("Play b")
    assert "not known" in said


def test_a_small_sample_names_the_actions_it_cannot_separate():
    found = findings(limits=(68, 70), deals=60)
    assert "cannot tell it from a" in verdict(found)
    assert "not settled" in notes(found)[0]


def test_a_sampled_bound_well_below_the_average_shows_that_the_average_overstates():
    said = verdict(findings(*[Bounds(None, Figure(0.45, 0.01))] * 2))
    assert "the average overstates what can be had" in said
    assert "at most 45% ± 1" in said


def test_a_sampled_bound_within_its_error_of_the_average_shows_nothing():
    assert "overstates" not in verdict(findings(*[Bounds(None, Figure(0.69, 0.01))] * 2))


def test_an_overstated_average_is_reported_even_where_there_is_no_choice():
    said = verdict(findings(*[Bounds(None, Figure(0.45, 0.01))] * 2, limits=(70, 70), equals=[[0, 1]]))
    assert "no real choice. But the average overstates" in said
