"""`import sorting`, against Python's stable sort. The keys must keep their very bits."""

import math
import random
import unittest

from batches import CPU, GPU, SWEEPS, Array, run_batch, simulated_gpu

TYPES = ["i1", "f2", "i4", "f4", "u8", "f8"]
TILE = 256 * 16
SIZES = [0, 1, 2, 255, TILE - 1, TILE, TILE + 1]


def keys_of(type, size, dice, distinct=None):
    """Random bits, mixed with the extremes: for reals both zeros, infinities and NaNs."""
    width = int(type[1])
    sign = 1 << (8 * width - 1)
    infinity = {"f2": 0x7c00, "f4": 0xff << 23, "f8": 0x7ff << 52}.get(type, sign - 2)
    extremes = [high | low for high in (0, sign)
                for low in (0, 1, infinity - 1, infinity, infinity + 1, sign - 1)]
    pool = [dice.choice(extremes) if dice.random() < 0.1 else dice.getrandbits(8 * width)
            for _ in range(distinct or size)]
    words = dice.choices(pool, k=size) if distinct else pool
    return Array(type, (size,), b"".join(word.to_bytes(width, "little") for word in words))


class Sorting(unittest.TestCase):
    def check(self, device, by_key, types, sizes):
        dice = random.Random(1)
        cases = {f"{type}_{size}_{distinct}": {"keys": keys_of(type, size, dice, distinct)}
                 for type in types for size in sizes
                 for distinct in ([None, 1, 30] if size == sizes[-1] else [None])}
        results, said = run_batch("sorts", ["--by-key", str(by_key)], cases, ["sorted", "places"],
                                  device)
        self.assertFalse(said)
        for name, inputs in cases.items():
            keys, (found, places) = inputs["keys"], results[name]
            ranks = [(1, 0) if math.isnan(key) else (0, key) for key in keys.numbers()]
            order = sorted(range(len(ranks)), key=ranks.__getitem__)
            width = int(keys.type[1])
            expected = b"".join(keys.data[at * width:(at + 1) * width] for at in order)
            self.assertTrue(found == Array(keys.type, keys.shape, expected), name)
            self.assertTrue(not by_key or places.numbers() == order, name)

    def test_on_a_cpu(self):
        self.check(CPU, 1, TYPES, [*SIZES, 20_000])
        self.check(CPU, 0, TYPES if SWEEPS else ["i4"], [*SIZES, 20_000])

    def test_in_tiles(self):
        self.check(GPU, 0, TYPES if SWEEPS else ["i4"], [*SIZES, 9 * TILE + 7])
        if SWEEPS:
            self.check(GPU, 1, TYPES, [*SIZES, 20 * TILE + 7])

    def test_for_races_in_groups_of_any_size(self):
        self.check(simulated_gpu(70), 1, ["i1"], [1600])
        self.check(simulated_gpu(12), 1, ["i1"], [1300])
        if SWEEPS:
            self.check(simulated_gpu(1024), 1, ["f4"], [TILE + 5])

    def test_in_little_local_memory(self):
        self.check(simulated_gpu(1024, local_bytes=9000), 1, ["u8"] if SWEEPS else ["f2"], [500])
