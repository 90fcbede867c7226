"""Times anyfft's functions beside scipy.fft's on a list of cases, with one worker, and checks every result.

Each call allocates its result. The libraries take turns, and each time is the best of 15 rounds of about
1 ms, or of 3 when a call takes over 50 ms.
"""

import argparse
import collections
import csv
import functools
import itertools
import math
import re
import statistics
import timeit
from pathlib import Path

import numpy as np
import scipy.fft

import anyfft


def same_call(name, x, **arguments):
    return [functools.partial(getattr(library, name), x, **arguments) for library in (anyfft, scipy.fft)]


def calls_for(case):
    lengths = tuple(int(length) for length in case["lengths"].split("x"))
    batch, rank = int(case["batch"]), len(lengths)
    interleaved = case["layout"] == "interleaved"
    shape = (*lengths, batch) if interleaved else (batch, *lengths) if batch > 1 else lengths
    axes = tuple(range(rank)) if interleaved else tuple(range(-rank, 0))
    real = np.dtype(case["precision"].replace("f", "float"))
    x = np.random.default_rng(1).random((*shape, 2) if case["kind"] == "c2c" else shape, real) - 0.5
    if case["kind"] == "c2c":
        x = x.view(np.result_type(real, 1j))[..., 0]
    if case["kind"] == "c2r":
        x = scipy.fft.rfftn(x, axes=axes)
    name = {"c2c": "fft", "r2c": "rfft", "c2r": "irfft"}[case["kind"]] + ("n" if rank > 1 else "")
    # Defaults are left out, since SciPy takes longer over arguments that are given.
    arguments = {} if len(shape) == rank or axes == (-1,) else {"axes": axes} if rank > 1 else {"axis": 0}
    if case["kind"] == "c2r" and lengths[-1] % 2:
        arguments |= {"s": lengths} if rank > 1 else {"n": lengths[0]}
    return same_call(name, x, **arguments)


def best_seconds(calls, rounds):
    once = [timeit.timeit(call, number=1) for call in calls]
    counts = [math.ceil(1e-3 / seconds) for seconds in once]
    times = [
        [timeit.timeit(call, number=count) / count for call, count in zip(calls, counts, strict=True)]
        for _ in range(min(rounds, 3) if min(once) > 50e-3 else rounds)
    ]
    return np.min(times, axis=0)


def listed_calls(path):
    for case in csv.DictReader(path.read_text().splitlines()):
        yield case["group"], ",".join(case.values()), functools.partial(calls_for, case)


def loops_over(name, lengths):
    """There are more lengths than either library keeps plans for."""
    random = np.random.default_rng(1)
    signals = [random.random(length) for length in random.permutation(lengths)]

    def loop(function):
        anyfft.clear_plan_cache()
        for x in signals:
            result = function(x)
        return result

    return [functools.partial(loop, getattr(library, name)) for library in (anyfft, scipy.fft)]


def everyday_calls():
    """What scripts do that a list of cases cannot say."""
    random = np.random.default_rng(1)
    for name, lengths in itertools.product(("fft", "rfft", "dct"), (range(20, 1020), range(1000, 8000, 7))):
        yield "new lengths", f"{name} of each of {lengths}", functools.partial(loops_over, name, lengths)
    tiny = {"reals": random.random(8), "integers": np.arange(8), "a list": [1.0, 2.0, 3.0, 4.0]}
    for name, (kind, x), n in itertools.product(("fft", "rfft", "irfft", "dct"), tiny.items(), (None, 16)):
        yield "tiny", f"{name} of {kind}, n={n}", functools.partial(same_call, name, x, n=n)
    yield "tiny", "fftn of (4, 4, 4)", functools.partial(same_call, "fftn", random.random((4, 4, 4)))
    shapes = (300, 200), (2, 20000), (20000, 3), (30, 40, 50)
    for shape, (order, dtype) in itertools.product(
        shapes, (("C", "float64"), ("F", "float64"), ("C", "int16"))
    ):
        x = np.array(random.random(shape) * 100, dtype, order=order)
        group = "integers" if dtype == "int16" else f"order {order}"
        for name, axis in itertools.product(("fft", "rfft", "dct"), (*range(len(shape)), None)):
            name, arguments = (name + "n", {}) if axis is None else (name, {"axis": axis})
            row = f"{name} of {shape} {dtype} {order}, axis={axis}"
            yield group, row, functools.partial(same_call, name, x, **arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("cpu.csv"), help="the cases")
    parser.add_argument("--everyday", action="store_true", help="new lengths, tiny arrays, axes and integers")
    parser.add_argument("--filter", default="", help="only the rows with a match for this regular expression")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()

    speeds = collections.defaultdict(list)
    print(f"{'Microseconds':44}{'anyfft':>12}{'scipy':>12}{'speed':>8}")
    for group, row, make_calls in everyday_calls() if options.everyday else listed_calls(options.list):
        if not re.search(options.filter, row):
            continue
        calls = make_calls()
        ours, theirs = (call() for call in calls)
        if not np.abs(ours - theirs).max() <= 50 * np.finfo(ours.dtype).eps * np.abs(theirs).max():
            raise SystemExit(f"{row}: the results differ")
        ours, theirs = best_seconds(calls, options.rounds)
        speeds[group].append(theirs / ours)
        print(f"{row:44}{ours * 1e6:12.2f}{theirs * 1e6:12.2f}{theirs / ours:8.2f}", flush=True)
    if not speeds:
        raise SystemExit("--filter: no case matches")
    speeds["all"] = [each for values in speeds.values() for each in values]
    for group, values in speeds.items():
        summary = f"{group} ({len(values)}): least {min(values):.2f}, geometric mean"
        print(f"{summary:68}{statistics.geometric_mean(values):8.2f}")


if __name__ == "__main__":
    main()
