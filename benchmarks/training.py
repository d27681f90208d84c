"""Fitting a `Network` by gradient descent, in NumPy."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from cardsearch.tricks.inference.network import Network

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]
"""From a batch's outputs to its loss, and the loss's slope in each output."""


def train(
    sizes: list[int], batch: Callable[[], tuple[np.ndarray, Loss]], steps: int, rate: float, decay: float, seed: int = 0
) -> Network:
    """AdamW, with a rate that rises briefly and then falls in a straight line. `sizes` run from inputs to outputs."""
    rng = np.random.default_rng(seed)
    layers = [rng.normal(0, min(n, 200) ** -0.5, (n + 1, m)).astype(np.float32) for n, m in pairwise(sizes)]
    layers[-1] *= 0.1
    moments, losses = [np.zeros((2, *layer.shape), np.float32) for layer in layers], []
    for step in range(1, steps + 1):
        inputs, loss = batch()
        value, slopes = gradient(layers, inputs, loss)
        now = rate * min(step / 200, 1.0) * (1 - step / steps)
        for layer, slope, (mean, square) in zip(layers, slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.002 * (slope * slope - square)
            layer -= now * (mean / (np.sqrt(square / (1 - 0.998**step)) + 1e-6) + decay * layer)
        losses.append(value)
        if step % max(1, steps // 10) == 0:
            print(f"step {step:,} of {steps:,}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
    return Network(layers)


def gradient(layers: list[np.ndarray], inputs: np.ndarray, loss: Loss) -> tuple[float, list[np.ndarray]]:
    seen = [inputs]
    for layer in layers[:-1]:
        seen.append(np.maximum(seen[-1] @ layer[:-1] + layer[-1], 0))
    value, slope = loss(seen[-1] @ layers[-1][:-1] + layers[-1][-1])
    slope, slopes = slope.astype(np.float32), []
    for depth in reversed(range(len(layers))):
        # The constant keeps the moments of an unused input from becoming denormal numbers, which are slow.
        slopes.insert(0, np.vstack([seen[depth].T @ slope, slope.sum(axis=0)]) + np.float32(1e-15))
        if depth:
            slope = slope @ layers[depth][:-1].T * (seen[depth] > 0)
    return value, slopes


def choice_loss(scores: np.ndarray, chosen: np.ndarray) -> tuple[float, np.ndarray]:
    """The total log loss of choosing one column of each row by softmax, and its slope."""
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    rows = np.arange(len(chosen))
    value = -np.log(chances[rows, chosen] + 1e-30).sum()
    chances[rows, chosen] -= 1
    return float(value), np.where(np.abs(chances) < 1e-9, 0, chances)
