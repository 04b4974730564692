"""race.py CASE PROGRAM ROUNDS PEERS SHAPE...: times a case's program and its peers on one input."""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import compiler_peers
import numpy_peers

# On a GPU, everyone queues so many calls back to back, which hides the host's own time.
QUEUED_CALLS = 10


def check(name, found, exact):
    # A near tie may go either way.
    is_right = (np.mean(found != exact) < 1e-3 if exact.dtype.kind == "i"
                else np.abs(found - exact).max() <= 1e-3 * np.abs(exact).max())
    if not is_right:
        sys.exit(f"the result of {name} is wrong")


# Each of these returns a call, what waits for its result, and what brings that to the host.

def on_host(module, case, inputs):
    function = getattr(importlib.import_module(f"{module}_peers"), case)
    return partial(function, *inputs), None, np.asarray


def with_torch(module, case, inputs):
    torch = importlib.import_module(module)
    function = torch.compile(partial(getattr(compiler_peers, case), torch), dynamic=False)
    arrays = [torch.tensor(array, device="cuda") for array in inputs]
    return (partial(function, *arrays), lambda _: torch.cuda.synchronize(),
            lambda result: result.cpu().numpy())


def with_jax(module, case, inputs):
    jax = importlib.import_module(module)
    function = jax.jit(partial(getattr(compiler_peers, case), jax.numpy))
    return partial(function, *map(jax.numpy.asarray, inputs)), jax.block_until_ready, np.asarray


PEERS = {"NumPy": ("numpy", on_host), "Numba": ("numba", on_host),
         "torch.compile": ("torch", with_torch), "JAX": ("jax", with_jax)}


def seconds_of(call, wait):
    count = QUEUED_CALLS if wait else 1
    start = time.perf_counter()
    for _ in range(count):
        result = call()
    if wait:
        wait(result)
    return (time.perf_counter() - start) / count


def cold_seconds(command):
    with tempfile.TemporaryDirectory() as folder:
        caches = dict.fromkeys(("DEFG_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), folder)
        start = time.perf_counter()
        subprocess.run(command, env={**os.environ, **caches}, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def main():
    case, program, rounds, peers, *shapes = sys.argv[1:]
    dice = np.random.default_rng(1)
    inputs = [dice.random(tuple(map(int, shape.split("x"))), np.float32) + 0.5 for shape in shapes]
    result = Path(program).with_name("result.npy")
    command = [program, "--result", result]
    for flag, array in zip("abc", inputs):
        command += [f"--{flag}", result.with_stem(flag)]
        np.save(command[-1], array)
    print("cold =", cold_seconds([*command, "--rounds", "1", "--calls", "1"]))
    found = np.load(result)
    calls = 1 if "NumPy" in peers else QUEUED_CALLS
    times = subprocess.run([*command, "--rounds", str(1 + int(rounds)), "--calls", str(calls)],
                           stdout=subprocess.PIPE, check=True).stdout.split()
    print("DEFG =", statistics.median(map(float, times[1:])))

    # At a GPU's sizes NumPy would run out of memory, so there the peers are the reference.
    if "NumPy" in peers:
        check("DEFG", found, getattr(numpy_peers, case)(*(array.astype(float) for array in inputs)))
    for name in peers.split(","):
        module, prepare = PEERS[name]
        call, wait, fetch = prepare(module, case, inputs)
        check(f"DEFG or {name}", found, fetch(call()))
        print(name, "=", statistics.median(seconds_of(call, wait) for _ in range(int(rounds))))


if __name__ == "__main__":
    main()
