"""Times anyfft's functions beside scipy.fft's on a list of cases, with one worker, and checks every result.

Each call allocates its result. The libraries take turns, and each time is the best of 15 rounds of about
1 ms, or of 3 when a call takes over 50 ms.
"""

import argparse
import collections
import csv
import functools
import math
import re
import statistics
import timeit
from pathlib import Path

import numpy as np
import scipy.fft

import anyfft


def calls_for(case):
    """The same call on the same array, for each library."""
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
    return [functools.partial(getattr(library, name), x, **arguments) for library in (anyfft, scipy.fft)]


def best_seconds(calls):
    once = [timeit.timeit(call, number=1) for call in calls]
    counts = [math.ceil(1e-3 / seconds) for seconds in once]
    rounds = [
        [timeit.timeit(call, number=count) / count for call, count in zip(calls, counts, strict=True)]
        for _ in range(3 if min(once) > 50e-3 else 15)
    ]
    return np.min(rounds, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("cpu.csv"), help="the cases")
    parser.add_argument("--filter", default="", help="only the rows with a match for this regular expression")
    options = parser.parse_args()

    speeds = collections.defaultdict(list)
    print(f"{'Microseconds':44}{'anyfft':>12}{'scipy':>12}{'speed':>8}")
    for case in csv.DictReader(options.list.read_text().splitlines()):
        row = ",".join(case.values())
        if not re.search(options.filter, row):
            continue
        calls = calls_for(case)
        ours, theirs = (call() for call in calls)
        if not np.abs(ours - theirs).max() <= 50 * np.finfo(ours.dtype).eps * np.abs(theirs).max():
            raise SystemExit(f"{row}: the results differ")
        ours, theirs = best_seconds(calls)
        speeds[case["group"]].append(theirs / ours)
        print(f"{row:44}{ours * 1e6:12.2f}{theirs * 1e6:12.2f}{theirs / ours:8.2f}", flush=True)
    if not speeds:
        raise SystemExit("--filter: no case matches")
    speeds["all"] = [each for values in speeds.values() for each in values]
    for group, values in speeds.items():
        print(f"{f'{group} ({len(values)}), geometric mean':68}{statistics.geometric_mean(values):8.2f}")


if __name__ == "__main__":
    main()
