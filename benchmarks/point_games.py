"""Time the solver of Skat, Euchre, Spades and Hearts on one core, and compare it with plain search.

python -m benchmarks.point_games time
python -m benchmarks.point_games agree --count 2000
python -m benchmarks.point_games estimates
"""

import argparse
import random
from time import perf_counter

import numpy as np

from cardsearch.point_games import rules as games, solver
from cardsearch.point_games.rules import Rules, Table
from cardsearch.point_games.setting import Goal, Setting
from cardsearch.point_games.solver import Method
from cardsearch.tricks.cards import Suit, cards_in, hand_of
from tests.point_games.endings import GAMES, plain_values, random_position

SUITS = tuple(suit.word for suit in Suit)


def shuffled(rules: Rules, size: int, rng: random.Random) -> list[int]:
    cards = rng.sample(rules.order, size * rules.players)
    return [hand_of(cards[seat :: rules.players]) if seat < rules.players else 0 for seat in range(4)]


def whole_deal(rules: Rules, goal: Goal, deal: list[int]) -> Setting:
    hands, nobody = tuple(deal[: rules.players]), (0,) * rules.players
    return Setting(Table(rules, 0, nobody), goal, "", rules.full_hand, hands, rules.pack & ~sum(deal), nobody)


def skat_deal(rng: random.Random, contracts: tuple[str, ...]) -> tuple[Setting, list[int]]:
    """Whoever has the most trumps and aces declares, and puts away two cards of short suits. In null, low cards do."""
    deal = shuffled(games.skat("null"), 10, rng)

    def use(rules: Rules, hand: int, card: int) -> float:
        if not rules.trumps:
            return card % 16
        return (
            8 * (rules.trumps >> card & 1)
            + 4 * (rules.points.get(card) == 11)
            + (hand & rules.suit_with[card]).bit_count() / 8
        )

    options = ((games.skat(each), seat) for each in contracts for seat in range(3))
    rules, seat = max(
        options, key=lambda each: sum(use(each[0], deal[each[1]], card) for card in cards_in(deal[each[1]]))
    )
    twelve = deal[seat] | rules.pack & ~sum(deal)
    deal[seat] = hand_of(sorted(cards_in(twelve), key=lambda card: use(rules, twelve, card))[2:])
    goal = Goal.chance([seat], 61, kitty=True) if rules.trumps else Goal.chance([seat], 0, nil=[seat])
    return whole_deal(rules, goal, deal), deal


def any_skat_deal(rng: random.Random) -> tuple[Setting, list[int]]:
    """Anyone declares any game, from the hand as it was dealt."""
    rules, seat = games.skat(rng.choice([*SUITS, "grand", "null"])), rng.randrange(3)
    goal = Goal.chance([seat], 61, kitty=True) if rules.trumps else Goal.chance([seat], 0, nil=[seat])
    return whole_deal(rules, goal, deal := shuffled(rules, 10, rng)), deal


def fit(count: int) -> None:
    """Climb on the move order's weights, by the nodes that Skat deals take. `time` uses other deals."""
    rng, weights = random.Random(1), np.array(solver.kernel("ordering").WEIGHTS)
    deals = [skat_deal(rng, ("grand",) if number % 4 == 0 else SUITS) for number in range(count)]

    def cost(trial: np.ndarray) -> float:
        nodes = []
        for setting, deal in deals:
            with solver.search_state(setting, None) as state:
                state["weights"], state["nodes"], state["killers"] = trial, 0, 0
            solver.deal_values(setting, np.array([deal]), 0)
            nodes.append(state["nodes"])
        return float(np.sqrt(nodes).mean() ** 2)

    least, steps = cost(weights), np.array([60, 3, 3, 4, 5, 25, 3, 25, 8, 20, 25, 20])
    for shrink in (1, 1.5):
        for place in np.ndindex(weights.shape):
            for sign in (1, -1):
                trial, gained = weights.copy(), False
                while True:
                    trial[place] += sign * round(steps[place[1]] / shrink)
                    if (found := cost(trial)) >= 0.995 * least:
                        break
                    weights, least, gained = trial.copy(), found, True
                if gained:
                    break
        print(f"{least:.0f}", *map(tuple, weights.tolist()), sep="\n", flush=True)


def time(count: int) -> None:
    rng = random.Random(0)
    kinds = {"any game by anyone": (), "suit": SUITS, "grand": ("grand",), "null": ("null",)}
    for kind, contracts in kinds.items():
        deals = [skat_deal(rng, contracts) if contracts else any_skat_deal(rng) for _ in range(count + 1)]
        seconds, won = [], []
        for setting, deal in deals:
            start = perf_counter()
            won += solver.deal_values(setting, np.array([deal]), setting.goal.makers[0]).tolist()
            seconds.append(perf_counter() - start)
        mean, median, most = (1000 * each(seconds[1:]) for each in (np.mean, np.median, max))
        print(f"Skat, {kind}: {mean:.2f} ms a deal, median {median:.2f}, most {most:.0f}; {np.mean(won):.0%} won")
    rules = games.euchre(Suit.H)
    deals = np.array([shuffled(rules, 5, rng) for _ in range(20 * count)])
    setting, start = whole_deal(rules, Goal((0, 2), (3, 5), (-2, 1, 2), 0), deals[0].tolist()), perf_counter()
    solver.deal_values(setting, deals, 0)
    print(f"Euchre, its score: {1000 * (perf_counter() - start) / len(deals):.4f} ms a deal")
    seconds = []
    for seed in range(count // 4 + 1):
        rules, nobody = games.hearts(), (0,) * 4
        deal = shuffled(rules, 6, rng)
        taken = (26 - rules.worth(sum(deal)), 0, 0, 0) if seed % 2 else nobody
        setting, start = Setting(Table(rules, 0, taken), None, "", 6, tuple(deal), 0, nobody), perf_counter()
        solver.card_values(setting, np.array([deal]), list(cards_in(deal[0])))
        seconds.append(perf_counter() - start)
    print(f"Hearts, every lead of six cards: {1000 * np.mean(seconds[1:]):.1f} ms, most {1000 * max(seconds[1:]):.0f}")


def agree(count: int) -> None:
    for game in GAMES:
        differences, ours, plain = 0, 0.0, 0.0
        for seed in range(count):
            setting, deal = random_position(game, 4 if seed % 4 == 0 else 3, 1000 + seed)
            start = perf_counter()
            expected, middle = plain_values(setting, deal), perf_counter()
            [values] = solver.card_values(setting, np.array([deal]), list(expected))
            ours, plain = ours + (perf_counter() - middle) * bool(seed), plain + middle - start
            differences += not np.allclose(values, list(expected.values()))
        print(f"{game}: {differences} of {count:,} endings differ; {plain / ours:.0f} times as fast", flush=True)


def estimates(count: int) -> None:
    """Each estimate beside the exact value, on the largest endings that can be solved both ways."""
    cases = ("hearts", 7, Method.PLAYED_ON), ("spades", 8, Method.AS_IF_BROKEN), ("nil", 8, Method.PLAYED_ON)
    for game, size, method in cases:
        errors, regrets, blind = [], [], []
        for seed in range(count):
            setting, deal = random_position(game, size, seed, 3)
            if method is Method.AS_IF_BROKEN and setting.table.broken:
                continue
            cards = list(cards_in(setting.table.legal(setting.held)))
            [exact], [rough] = (
                solver.card_values(setting, np.array([deal]), cards, None, way) for way in (Method.EXACT, method)
            )
            errors.append(np.abs(exact - rough).mean())
            regrets.append(exact.max() - exact[rough == rough.max()].mean())
            blind.append(exact.max() - exact.mean())
        print(
            f"{game}, {len(errors)} endings of {size}: mean error {np.mean(errors):.3f}; "
            f"its card loses {np.mean(regrets):.3f}, and a random one {np.mean(blind):.3f}",
            flush=True,
        )


def main() -> None:
    jobs = {"time": time, "agree": agree, "estimates": estimates, "fit": fit}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=jobs)
    parser.add_argument("--count", type=int, default=400)
    options = parser.parse_args()
    jobs[options.what](options.count)


if __name__ == "__main__":
    main()
