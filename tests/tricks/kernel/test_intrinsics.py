import numba
import numpy as np

from cardsearch.tricks.kernel.intrinsics import gather, gather_plainly, scatter, scatter_plainly


def test_the_processor_gathers_and_scatters_bits_as_the_loops_do():
    native = numba.njit(lambda word, mask: (gather(word, mask), scatter(word, mask)))
    gathered, scattered = numba.njit(gather_plainly), numba.njit(scatter_plainly)
    assert native(0b101100, 0b111010) == (0b1010, 0b110000)
    words = np.random.default_rng(0).integers(-(1 << 63), 1 << 63, (500, 2)).tolist()
    for word, mask in [*words, (-1, -1), (-1, 0)]:
        assert native(word, mask) == (gathered(word, mask), scattered(word, mask))
