"""Fit the models of calls and of opening leads, and write their weights into the package.

    python -m benchmarks.fit_inference experts-fit.jsonl.gz

The tables of one event in twenty-five are held back, and the figures that it prints are theirs. New weights change
what a checkpoint's run would deal, so raise `Inference.model` with them.
"""

import argparse
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np

from benchmarks.split_loss import split_loss
from benchmarks.tables import Table, read_tables
from benchmarks.training import Loss, choice_loss, train
from cardsearch.tricks.auction import CALLS
from cardsearch.tricks.cards import RANKS, SUIT_BITS, WHOLE_SUIT
from cardsearch.tricks.inference import calls, leads
from cardsearch.tricks.inference.calls import FACTORS, LONGEST, STRONGEST, Factors
from cardsearch.tricks.inference.network import WEIGHTS, Network

BATCH, HELD_BACK, MOST_CALLS, LEAD_EPOCHS = 256, 25, 48, 8

CUT_SHORT = 0.25
"""The share of auctions that are cut at a random call. On whole auctions alone, a factor that all four hands share
cannot be told from none, and would show as soon as `shown` takes one hand's factors away."""

WITHOUT_AUCTION = 0.08
"""The share of leads that are fitted with only the contract known."""

DROPPED = 0.1
"""The share of inputs that are left out at random. With the weights' decay, that keeps auctions from being learnt by
heart."""

NEXT_CALL = 0.2
"""The weight of the next call's loss, beside that of the splits."""


def _smoothing() -> np.ndarray:
    """From what is fitted to the outputs. A rare length or total inherits part of its commoner neighbours' factors."""
    matrix = np.eye(FACTORS + len(CALLS), dtype=np.float32)
    groups = [((LONGEST + 1) * suit, LONGEST + 1, 3) for suit in range(4)] + [(4 * (LONGEST + 1), STRONGEST + 1, 9)]
    for start, size, usual in groups:
        inner, outer = np.indices((size, size))
        beyond = (inner != usual) & ((inner - usual) * (outer - inner) > 0)
        matrix[start : start + size, start : start + size] += 0.5 * beyond
    matrix[4 * (LONGEST + 1) + STRONGEST + 1 : FACTORS] *= 0.3
    return matrix


SMOOTHING = _smoothing()


class Auctions:
    def __init__(self, tables: list[Table]) -> None:
        self.hands = np.array([table.hands for table in tables])
        self.dealers = np.array([table.auction.dealer for table in tables])
        self.sizes = np.array([len(table.auction.calls) for table in tables])
        self.vulnerable = np.array([[side in table.vulnerable for side in (0, 1)] for table in tables])
        self.tokens = np.zeros((len(tables), MOST_CALLS, 5), np.int16)
        self.calls = np.full((len(tables), MOST_CALLS + 1), -1, np.int8)
        for row, table in enumerate(tables):
            self.tokens[row, : self.sizes[row]] = list(calls.tokens_of(table.auction))
            self.calls[row, : self.sizes[row]] = [CALLS[call] for call in table.auction.calls]

    def inputs(self, rows: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Four inputs for each table, after so many calls; and the number of each seat's last call."""
        last, each = calls.last_calls(self.dealers[rows], sizes).ravel(), rows.repeat(4)
        sides = self.vulnerable[each[:, None], (self.dealers[each, None] + last[:, None] + (0, 1)) % 2]
        return calls.inputs_of(self.tokens[each].astype(np.int64), last, sides), last

    def batch(self, rng: np.random.Generator) -> tuple[np.ndarray, Loss]:
        rows = rng.integers(len(self.sizes), size=BATCH)
        sizes = np.where(rng.random(BATCH) < CUT_SHORT, rng.integers(1, self.sizes[rows]), self.sizes[rows])
        inputs, last = self.inputs(rows, sizes)
        given = inputs.nonzero()
        inputs[given] = (rng.random(len(given[0])) > DROPPED) / (1 - DROPPED)
        following = self.calls[rows.repeat(4), last + 1]

        def loss(outputs: np.ndarray) -> tuple[float, np.ndarray]:
            outputs, called, goes_on = outputs @ SMOOTHING, (last >= 0)[:, None], following >= 0
            logs = (outputs[:, :FACTORS] * called).astype(float).reshape(BATCH, 4, -1)
            value, by_factor = split_loss(self.hands[rows], logs)
            slopes = np.zeros_like(outputs)
            slopes[:, :FACTORS] = np.round(by_factor.reshape(len(last), -1), 9) * called
            slopes[goes_on, FACTORS:] = NEXT_CALL * choice_loss(outputs[goes_on, FACTORS:], following[goes_on])[1]
            return value / BATCH / 2, slopes @ SMOOTHING.T / BATCH

        return inputs, loss

    def logs(self, model: Network) -> np.ndarray:
        """[table, seat, factor], after each whole auction."""
        parts = np.array_split(np.arange(len(self.sizes)), 1 + len(self.sizes) // 2000)
        outputs = [model(self.inputs(rows, self.sizes[rows])[0])[:, :FACTORS] for rows in parts]
        return np.concatenate(outputs).reshape(len(self.sizes), 4, -1)


class Leads:
    def __init__(self, tables: list[Table], logs: np.ndarray, rng: np.random.Generator) -> None:
        contexts, hands, cards = [], [], []
        for table, known in zip(tables, logs, strict=True):
            if table.lead is not None:
                auction, leader = table.auction, table.auction.declarer.after()
                seen = rng.random() > WITHOUT_AUCTION
                contexts.append(
                    leads.context_of(auction if seen else None, Factors.of(known * seen), auction.contract, leader)
                )
                hands.append(table.hands[leader])
                cards.append(table.lead)
        self.contexts, (self.suits, self.places) = np.array(contexts), np.divmod(cards, SUIT_BITS)
        self.holdings = np.array(hands)[:, None] >> SUIT_BITS * np.arange(4) & WHOLE_SUIT

    def of_suits(self, rows: np.ndarray) -> tuple[np.ndarray, Loss]:
        held = self.holdings[rows] > 0
        return leads.suit_inputs(self.holdings[rows][held], self.contexts[rows][held]), _among(held, self.suits[rows])

    def of_cards(self, rows: np.ndarray) -> tuple[np.ndarray, Loss]:
        holdings, contexts = self.holdings[rows, self.suits[rows]], self.contexts[rows, self.suits[rows]]
        held = holdings[:, None] >> np.arange(len(RANKS)) & 1 == 1
        row, place = np.nonzero(held)
        return leads.card_inputs(holdings[row], place, contexts[row]), _among(held, self.places[rows])


def _among(allowed: np.ndarray, chosen: np.ndarray) -> Loss:
    """The loss of a choice in each row. There is one output for each entry that is allowed."""

    def loss(outputs: np.ndarray) -> tuple[float, np.ndarray]:
        scores = np.full(allowed.shape, -np.inf)
        scores[allowed] = outputs[:, 0]
        value, slopes = choice_loss(scores, chosen)
        return value / len(chosen), slopes[allowed][:, None] / len(chosen)

    return loss


def fit_calls(auctions: Auctions, epochs: float, decay: float, rng: np.random.Generator) -> Network:
    sizes, steps = [calls.INPUTS, 192, 256, 256, len(SMOOTHING)], int(epochs * len(auctions.sizes) / BATCH)
    *layers, last = train(sizes, partial(auctions.batch, rng), steps, 3e-3, decay).layers
    return Network([layer.astype(np.float16).astype(np.float32) for layer in (*layers, last @ SMOOTHING)])


def fit_choice(batch_of, count: int, rng: np.random.Generator) -> Network:
    sizes = [batch_of(np.arange(1))[0].shape[1], 64, 64, 1]
    return train(sizes, lambda: batch_of(rng.integers(count, size=BATCH)), LEAD_EPOCHS * count // BATCH, 5e-3, 0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", type=Path)
    parser.add_argument("--epochs", type=float, default=11)
    parser.add_argument("--decay", type=float, default=0.3)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    tables = [table for table in read_tables(options.tables) if len(table.auction.calls) <= MOST_CALLS]
    held = [table for table in tables if crc32(table.event.encode()) % HELD_BACK == 0]
    deals = {table.hands for table in held}
    fitted = [table for table in tables if table.hands not in deals]

    auctions, held_auctions = Auctions(fitted), Auctions(held)
    models = {"calls": fit_calls(auctions, options.epochs, options.decay, rng)}
    logs = held_auctions.logs(models["calls"])
    gain = -split_loss(*(each.repeat(3, axis=0) for each in (held_auctions.hands, logs)))[0] / len(held) / 6 / np.log(2)
    print(f"{len(fitted):,} tables fitted and {len(held):,} held back. Calls gain {gain:.3f} bits on a pair of hands.")

    led, held_led = Leads(fitted, auctions.logs(models["calls"]), rng), Leads(held, logs, rng)
    for name, stage in (("suits", Leads.of_suits), ("cards", Leads.of_cards)):
        models[name] = fit_choice(partial(stage, led), len(led.suits), rng)
        inputs, loss = stage(held_led, np.arange(len(held_led.suits)))
        print(f"The choice among {name} costs {loss(models[name](inputs))[0] / np.log(2):.3f} bits a lead.")
    layers = {f"{name}.{n}": layer for name, model in models.items() for n, layer in enumerate(model.layers)}
    np.savez_compressed(options.out, **{name: layer.astype(np.float16) for name, layer in layers.items()})


if __name__ == "__main__":
    main()
