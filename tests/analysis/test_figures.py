import pytest

from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Scale
from cardsearch.results.numbers import bounds_text, figure_text, rounded

CHANCE = Scale("contract", step=1, margin=0.02, percent=True)
TRICKS = Scale("tricks", step=1, margin=0.05)
SCORE = Scale("score", step=100, margin=10)


@pytest.mark.parametrize(
    ("value", "shown"), [(1, "100%"), (0.9997, "99.97%"), (45 / 70, "64%"), (0.0004, "0.04%"), (0, "0%")]
)
def test_only_certainty_is_shown_as_certain(value, shown):
    assert rounded(value, CHANCE) == shown


def test_an_error_is_never_rounded_to_nothing():
    assert figure_text(Figure(1, 0.0005), CHANCE) == "100% ± 0.05"
    assert figure_text(Figure(9.5, 0.001), TRICKS) == "9.50 ± 0.001"
    assert figure_text(Figure(-0.2, 12.3), SCORE) == "0 ± 12"


@pytest.mark.parametrize(
    ("bounds", "shown"),
    [
        (Bounds(), "-"),
        (Bounds(Figure(0.5, 0.01), Figure(0.5)), "at least 50% ± 1, at most 50%"),
        (Bounds.between(0.419, 0.441), "41\N{EN DASH}45%"),
        (Bounds.between(0.29, 0.56), "29\N{EN DASH}56%"),
        (Bounds.between(0, 1), "0\N{EN DASH}100%"),
        (Bounds.between(0.419, None), "at least 41%"),
        (Bounds.between(None, 0.441), "at most 45%"),
        (Bounds(None, Figure(0.634, 0.01)), "at most 63% ± 1"),
        (Bounds(Figure(0.5), Figure(0.634, 0.01)), "at least 50%, at most 63% ± 1"),
    ],
)
def test_a_bound_reads_as_a_bound_and_is_rounded_outwards(bounds, shown):
    assert bounds_text(bounds, CHANCE) == shown


def test_a_range_of_scores_below_zero_keeps_its_signs_apart():
    assert bounds_text(Bounds.between(-120.5, -50), SCORE) == "-121 to -50"
