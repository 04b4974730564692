"""What a second, slower device adds to a whole command."""

import statistics
import struct
import tempfile
from collections.abc import Iterator, Sequence

from driver.arrays import npy_header
from driver.commands import median_seconds, run_command
from driver.runner import Cases, Runner
from driver.table import Row

# Where DEFG, PoCL, NVIDIA's driver and the rest keep what they have compiled.
CACHES = ("DEFG_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME")


def striped_plate(size: int) -> bytes:
    """A .npy file whose values stay far from the subnormal ones, which are slow on a CPU."""
    row = struct.pack(f"<{size}f", *(20 + column % 64 for column in range(size)))
    return npy_header(size, size) + row * size


def beside_one_device(runner: Runner, case: str, command: Sequence[object],
                      pair: str) -> Iterator[Row]:
    def seconds(devices: str, is_cold: bool) -> float:
        with tempfile.TemporaryDirectory(dir=runner.scratch) as empty:
            caches = dict.fromkeys(CACHES, empty if is_cold else str(runner.scratch / "caches"))
            return median_seconds(command, 1, {"DEFG_DEVICES": devices, **caches})

    choices = (pair, pair.split(",")[0])
    for is_cold in (True, False):
        # In turns, so that a change in the machine's load touches both. The first round warms up.
        rounds = [[seconds(devices, is_cold) for devices in choices]
                  for _ in range(1 + runner.size(5, quick=1))][1:]
        both, alone = (statistics.median(each[side] for each in rounds) for side in (0, 1))
        yield Row(f"{case}, whole command on two devices, {'cold' if is_cold else 'warm'} caches",
                  both, "the faster device alone", alone, 1.1)


def second_device(runner: Runner) -> Iterator[Row]:
    pair = runner.unlike_devices
    if pair is None:
        runner.skip("a second, slower device: it needs two that differ")
        return
    size = runner.size(7000, quick=500)
    image = runner.scratch / "picture.pgm"
    run_command(runner.command("test_picture", {"width": size, "height": size, "picture": image}))
    sobel = runner.command("sobel", {"image": image, "result": runner.scratch / "edges.npy"})
    yield from beside_one_device(runner, f"sobel, {size}²", sobel, pair)

    # The longer runs give the second device time to be set up, and then to be tried.
    size, lengths = runner.size((4096, [100, 20_000, 100_000]), cpu=(2048, [100, 3000]),
                                quick=(256, [10]))
    plate = runner.scratch / "plate.npy"
    plate.write_bytes(striped_plate(size))
    for steps in lengths:
        heat = runner.command("heat", {"plate": plate, "steps": steps})
        yield from beside_one_device(runner, f"heat, {size}², {steps} steps", heat, pair)


CASES: Cases = {"second-device": second_device}
