import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from cardsearch.core.lottery import Lottery, chances
from cardsearch.decisions.axioms import Axiom
from cardsearch.decisions.fitting import Fit, solve, solve_exactly
from cardsearch.decisions.statements import comparisons
from cardsearch.formats.decisions.decision_file import build_decision
from cardsearch.results.decide.wording import explain

LOTTERIES = {
    "ab": [[0.5, "a"], [0.5, "b"]],
    "ac": [[0.5, "a"], [0.5, "c"]],
    "bc": [[0.5, "b"], [0.5, "c"]],
    "mostly a": [[0.9, "a"], [0.1, "b"]],
    "two steps": [[0.8, "a"], [0.2, "ab"]],
    "ab or bc": [[0.5, "ab"], [0.5, "bc"]],
    "mostly ab": [[0.9, "ab"], [0.1, "bc"]],
    "all but a": [["0.99999999999999999999", "a"], ["1e-20", "c"]],
    "poor": [[0.5, 10], [0.5, 0]],
    "rich": [[0.5, 20], [0.5, 0]],
}


def chooser(*preferences, **keys):
    keys = {"prizes": list("abcd"), "lotteries": LOTTERIES, "preferences": preferences, **keys}
    return build_decision(keys).chooser


@pytest.mark.parametrize(
    ("axiom", "guilty", "words"),
    [
        ("orderability", ["a ? b"], "decline to rank"),
        ("orderability", ["a > a"], "better than itself"),
        ("orderability", ["a > b", "a ~ b"], "in two ways"),
        ("transitivity", ["a > b", "b > c", "c > a"], "a > b > c > a"),
        ("transitivity", ["a ~ b", "c ~ b", "a > c"], "a > c ~ b ~ a"),
        ("continuity", ["a > b", "b > any mix of a and c"], "however small the chance of c"),
        ("continuity", ["b > a", "any mix of c and a > b"], "however small the chance of c"),
        ("substitutability", ["a ~ b", "ac > bc"], "the same lottery"),
        ("substitutability", ["a > b", "bc >= ac"], "the same lottery"),
        ("monotonicity", ["a > b", "ab >= mostly a"], "40% from b to a"),
        ("monotonicity", ["ab > bc", "ab or bc > mostly ab"], "40% from bc to ab"),
        ("monotonicity", ["a > b", "c > b", "b > any mix of a and c"], "50% from b to c"),
        ("monotonicity", ["poor ~ rich"], "50% from 10 to 20"),
        ("monotonicity", ["5 > a", "a > 10"], "More money is better"),
        ("decomposability", ["two steps > mostly a"], "same prizes with the same chances"),
    ],
)
def test_the_broken_axiom_is_named_with_only_the_statements_that_break_it(axiom, guilty, words):
    [breach] = chooser("d > 1", *guilty, "2 > d").check()
    assert (breach.axiom, sorted(map(str, breach.preferences))) == (axiom, sorted(guilty))
    assert words in explain(breach, "")


def test_separate_breaches_are_all_reported():
    breaches = chooser("a > b > c > a", "poor > rich").check()
    assert [breach.axiom for breach in breaches] == [Axiom.TRANSITIVITY, Axiom.MONOTONICITY]


def test_less_money_may_be_better_if_the_file_says_so():
    fit = chooser("poor > rich", more_is_better=False).check()
    assert fit.utilities[10] > fit.utilities[20]


def test_no_single_chance_however_small_breaks_continuity():
    fit = chooser("a > b > c", "b > all but a").check()
    assert 0 < fit.utilities["a"] - fit.utilities["b"] < Fraction(1, 10**20)


def test_a_contradiction_at_one_tiny_chance_is_not_blamed_on_continuity():
    [breach] = chooser("all but a > b", "b > any mix of a and c").check()
    assert breach.axiom is not Axiom.CONTINUITY


def random_lotteries(rng, prizes):
    lotteries = {}
    for name in "ABCDEF":
        parts = rng.sample([*prizes, *lotteries], rng.randint(2, 3))
        weights = [rng.randint(1, 3) for _ in parts]
        lotteries[name] = [[Fraction(weight, sum(weights)), part] for weight, part in zip(weights, parts, strict=True)]
    return lotteries


def test_preferences_that_come_from_a_utility_always_get_a_fit():
    rng = random.Random(1)
    for _ in range(40):
        truth = Fit({prize: Fraction(rng.randint(0, 3)) for prize in "abcd"})
        lotteries = random_lotteries(rng, "abcd")
        named = build_decision({"prizes": list("abcd"), "lotteries": lotteries}).lotteries
        worth = truth.utilities | {name: truth.expected(lottery) for name, lottery in named.items()}
        pairs = [sorted(rng.sample(sorted(worth), 2), key=worth.get) for _ in range(15)]
        stated = chooser(*(f"{y} {'>' if worth[y] > worth[x] else '~'} {x}" for x, y in pairs), lotteries=lotteries)
        assert all(map(stated.check().agrees, comparisons(stated.preferences)))


def test_random_preferences_get_a_fit_or_a_minimal_proof_and_highs_agrees_with_exact_fractions():
    rng, seen = random.Random(2), Counter()
    for _ in range(150):
        prizes = ["a", "b", "0", "5", "20"]
        things = [*prizes, *"ABCDEF", "any mix of a and 5"]
        texts = [
            rng.choice([" > ", " > ", " >= ", " ~ "]).join(rng.sample(things, 2)) for _ in range(rng.randint(2, 6))
        ]
        stated = chooser(*texts, lotteries=random_lotteries(rng, prizes))
        compared = list(comparisons(stated.preferences))
        assert type(solve(compared)) is type(solve_exactly(compared))
        found = stated.check()
        if isinstance(found, Fit):
            assert all(map(found.agrees, compared))
            seen["fit"] += 1
            continue
        for breach in found:
            seen[breach.axiom] += 1
            assert explain(breach, "$").endswith(".")
            if breach.draw:
                better = Lottery(tuple((chance, step.better.outcome) for chance, step in breach.draw))
                worse = Lottery(tuple((chance, step.worse.outcome) for chance, step in breach.draw))
                assert chances(better) == chances(worse)
                assert any(step.strict for _, step in breach.draw)
                for left_out in breach.preferences:
                    fewer = tuple(each for each in breach.preferences if each is not left_out)
                    if breach.axiom is Axiom.CONTINUITY or not any(each.sweeping for each in fewer):
                        assert isinstance(replace(stated, preferences=fewer).check(), Fit)
    assert min(seen[kind] for kind in ("fit", Axiom.MONOTONICITY, Axiom.SUBSTITUTABILITY)) >= 5
