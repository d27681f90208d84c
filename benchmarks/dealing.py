"""Deals a second, set-up and PBN included, beside endplay's dealer with the same conditions."""

import argparse
import multiprocessing
import time

import cardsearch

REQUESTS = {
    "7-5 majors, 18+; six clubs": "shape(north, 75xx + 57xx) and hcp(north) >= 18 and clubs(east) >= 6",
    "1NT; five spades": (
        "shape(north, any 4333 + any 4432 + any 5332) and hcp(north) >= 15 and hcp(north) <= 17 and spades(south) >= 5"
    ),
    "25+ points together": "hcp(north) + hcp(south) >= 25",
}


def ours(where: str, deals: int) -> float:
    start = time.perf_counter()
    pbn = cardsearch.deal(cardsearch.scenario(where=where), deals=deals).to_pbn()
    return pbn.count("[Deal ") / (time.perf_counter() - start)


def theirs(where: str, seconds: float) -> float:
    """In a process of its own, since it cannot be told to stop while it looks for a deal."""
    found, started = multiprocessing.Value("q", 0), multiprocessing.Event()
    process = multiprocessing.Process(target=_deal_with_endplay, args=(where, found, started))
    process.start()
    started.wait(60)
    process.join(seconds)
    if not process.is_alive():
        raise RuntimeError(f"endplay gave up on: {where}")
    process.terminate()
    process.join()
    return found.get_obj().value / seconds


def _deal_with_endplay(where, found, started) -> None:
    from endplay.dealer import generate_deals

    started.set()
    for deal in generate_deals(where, produce=10**9, max_attempts=-1, seed=0):
        deal.to_pbn()
        found.value += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100_000, help="for cardsearch")
    parser.add_argument("--seconds", type=float, default=10, help="for endplay, on each request")
    options = parser.parse_args()

    cardsearch.deal(cardsearch.scenario(where="hcp(west) > 9"), deals=1).to_pbn()  # imports
    print(f"{'deals a second':28}{'cardsearch':>12}{'endplay':>10}")
    for name, where in REQUESTS.items():
        print(f"{name:28}{ours(where, options.deals):12,.0f}{theirs(where, options.seconds):10,.1f}")


if __name__ == "__main__":
    main()
