"""The table in a browser: how soon it answers a card, and its server's memory over a long sitting.

    python -m benchmarks.table time match.lin
    python -m benchmarks.table memory match.lin --minutes 60

The record needs several boards with their play. `time` needs Playwright and Chromium, and `memory` a Unix system.
"""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from html import unescape
from threading import Event
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import numpy as np

import cardsearch
from benchmarks.cancelling import TRICK_ONE
from cardsearch.api.sitting import Sitting
from cardsearch.web.address import query_of, sitting_in

LONG_SEARCH = "Searching for the best plan"

TIMED_CLICK = """async (card) => {
  const frame = () => new Promise(requestAnimationFrame), old = document.querySelector("main");
  const painted = () => new Promise((resolve) => setTimeout(resolve));
  const until = async (test) => { while (!test()) await frame(); await painted(); return performance.now() - start; };
  const start = performance.now();
  card.click();
  const redrawn = await until(() => document.querySelector("main") !== old);
  const valued = await until(() => document.querySelector(".card small:not(:empty)"));
  const asked = performance.now();
  await (await fetch("/static/ask.js", { cache: "no-store" })).text();
  return [redrawn / 1000, valued / 1000, (performance.now() - asked) / 1000];
}"""


@contextmanager
def serving(record: str):
    command = [sys.executable, "-m", "cardsearch", "serve", record, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().strip().rstrip("/")
        finally:
            server.send_signal(signal.SIGINT)


def links(site: str, html: str, path: str) -> list[str]:
    return [site + unescape(each) for each in re.findall(rf'(?:href|data-search)="({path}\?[^"]*)"', html)]


def read(address: str, post: bool = False) -> str:
    with urlopen(address, b"" if post else None) as answer:
        return answer.read().decode()


def first_averages(address: str) -> float:
    """The seconds that `analyze` takes to its first figures, with no server and no browser."""
    cancel, moments, start = Event(), [], time.perf_counter()

    def watch(update):
        if update.result:
            moments.append(time.perf_counter())
            cancel.set()

    sitting_in(dict(parse_qsl(urlsplit(address).query))).analysis(watch, cancel)
    return moments[0] - start


def timing(options: argparse.Namespace) -> None:
    """Each card is played once the last position has its averages, and so cancels any search for its line."""
    from playwright.sync_api import sync_playwright

    hard = replace(Sitting.at(cardsearch.load(**TRICK_ONE), 1), time="600")
    with serving(options.record) as (_, site), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        boards, page, other = (
            links(site, read(site), "/table")[: options.boards],
            browser.new_page(),
            browser.new_page(),
        )
        times, positions = {}, []
        for name in ("alone", "another tab searches a line"):
            times[name] = []
            for board in boards:
                if name != "alone":
                    other.goto(f"{site}/table?{query_of(hard)}")
                    other.get_by_text(LONG_SEARCH).wait_for()
                page.goto(board)
                page.locator(".card small:not(:empty)").first.wait_for()
                for _ in range(options.cards):
                    page.wait_for_timeout(300)
                    if page.locator(".recorded").count():
                        times[name].append(page.locator(".recorded").evaluate(TIMED_CLICK))
                        positions += [page.url] * (name == "alone")
        browser.close()
    first_averages(positions[0])
    plain = np.array([first_averages(each) for each in positions])
    print(f"{len(positions)} cards. In seconds: the median, the 95th percentile and the most.")
    print(f"analyze, first averages: {_spread(plain)}")
    for name, rows in times.items():
        redrawn, valued, file = np.array(rows).T
        print(f"{name}: redrawn {_spread(redrawn)}; a plain file {_spread(file)}; first averages {_spread(valued)}")
        print(f"  medians as ratios: {np.median(redrawn) / np.median(file):.1f} to the file, ", end="")
        print(f"{np.median(valued) / np.median(plain):.1f} to analyze")


def _spread(seconds: np.ndarray) -> str:
    return " ".join(f"{each:.3f}" for each in np.percentile(seconds, [50, 95, 100]))


def listen(address: str, seconds: float) -> None:
    """Follow a search, and leave it after so long."""
    end = time.monotonic() + seconds
    with urlopen(address, b"") as stream:
        for _ in stream:
            if time.monotonic() > end:
                return


def wander(site: str, rng: np.random.Generator):
    """Yields after each page. A visit to a board tries cards, and may go on to practise it or to review it."""
    boards = links(site, read(site), "/table")
    while True:
        html = read(rng.choice(boards))
        for _ in range(rng.integers(1, 30)):
            for search in links(site, html, "/table/values"):
                listen(search, rng.exponential(1.5))
            html = read(rng.choice(links(site, html, "/table")))
            yield
        if rng.random() < 0.2 and (reviews := links(site, html, "/review")):
            listen(links(site, read(reviews[0]), "/review/errors")[0], rng.exponential(10))
        elif rng.random() < 0.5 and (games := links(site, html, "/practice")):
            with urlopen(games[0]) as begun:
                game = begun.url
            while True:
                html = read(game)
                cards = [each for each in links(site, html, "/practice") if "&card=" in each]
                if not (moves := cards or links(site, html, "/practice/step")):
                    break
                read(rng.choice(moves), post=True)
                yield


def memory(options: argparse.Namespace) -> None:
    with serving(options.record) as (server, site):
        start, parts = time.monotonic(), [[] for _ in range(6)]
        for _ in wander(site, np.random.default_rng(0)):
            part = int((time.monotonic() - start) / (60 * options.minutes) * len(parts))
            if part >= len(parts):
                break
            parts[part].append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) / 1000)
    for number, sizes in enumerate(parts, 1):
        print(f"Sixth {number}: {len(sizes)} pages, a median of {np.median(sizes):.0f} MB, at most {max(sizes):.0f}")
    print(f"The last sixth's median is {np.median(parts[-1]) / np.median(parts[1]):.2f} times the second's.")


def main() -> None:
    jobs = {"time": timing, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("record")
    parser.add_argument("--boards", type=int, default=8)
    parser.add_argument("--cards", type=int, default=12, help="to time on each board, after the lead")
    parser.add_argument("--minutes", type=float, default=60)
    options = parser.parse_args()
    jobs[options.job](options)


if __name__ == "__main__":
    main()
