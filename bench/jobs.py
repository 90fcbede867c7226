"""Times the jobs of jobs.csv on one CPU thread, at a sixteenth of their size, and checks every result.

The peers are SciPy, and each job written by hand around FFTW and around oneMKL. Filters are prepared outside
the timing. All take turns on the same input, and each time is the best of the rounds. SciPy allocates its
arrays in each call, and the others do not.
"""

import argparse
import csv
import ctypes
import math
import re
import statistics
import timeit
from pathlib import Path

import numpy as np
import scipy.fft
import scipy.signal

CAUSAL, SAME, TABLE, SPECTROGRAM, COSINE = range(5)
BLOCK = 4096  # Of overlap-save by hand.


class Job(ctypes.Structure):
    """As in jobs/job.hpp."""

    _fields_ = (
        *((name, ctypes.c_int64) for name in ("sort", "real_bytes", "signals", "channels", "rank")),
        *((name, ctypes.c_int64 * 3) for name in ("lengths", "taps", "padded")),
        ("hop", ctypes.c_int64),
        *((name, ctypes.c_void_p) for name in ("input", "filter", "out", "bins")),
    )


def aligned(array):
    """A copy that starts a cache line."""
    room = np.empty(array.nbytes + 64, np.uint8)
    copy = room[-room.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def sixteenth(shape, rank):
    """Halves the batch while there is one, and then the longest axis."""
    for _ in range(4):
        batch = [i for i, length in enumerate(shape[:-rank]) if length > 1]
        shape[batch[0] if batch else shape.index(max(shape))] //= 2
    return shape


class Case:
    """A row of the list: its arrays, its Job, and SciPy's way to do it."""

    def __init__(self, row):
        numbers = [int(number) for number in re.findall(r"\d+", row["detail"])]
        rank = {"image convolution": 2, "periodic Poisson": 3}.get(row["job"], 1)
        rank = {"two": 2, "three": 3}.get(row["detail"].split()[-1], rank)
        shape = sixteenth([int(length) for length in row["data"].split("x")], rank)
        self.name = f"{row['job']} {'x'.join(map(str, shape))}"
        self.dtype = np.dtype(row["precision"].replace("f", "float"))
        self.random = np.random.default_rng(1)
        self.x, self.lengths, self.axes = self.noise(shape), shape[-rank:], tuple(range(-rank, 0))
        signals, channels = [*shape[:-rank], 1, 1][:2]
        self.job = Job(
            0, self.dtype.itemsize, signals, channels, rank, (*self.lengths,), input=self.x.ctypes.data
        )
        match row["job"]:
            case "causal convolution":
                self.convolve(CAUSAL, self.noise(shape[1:]))
            case "image convolution" | "long filter":
                self.convolve(SAME, self.noise(numbers))
            case "periodic Poisson":
                self.solve(self.noise([*shape[:-1], shape[-1] // 2 + 1]))
            case "power spectrogram":
                self.analyse(*numbers)
            case _:
                self.job.sort = COSINE
                self.scipy = lambda: scipy.fft.dctn(self.x, axes=self.axes)

    def noise(self, shape):
        return aligned(self.random.random(shape, self.dtype) - 0.5)

    def give_filter(self, sort, array, bins):
        self.filter, self.bins = aligned(array), aligned(bins)
        self.job.sort, self.job.taps = sort, array.shape[-self.job.rank :]
        self.job.filter, self.job.bins = self.filter.ctypes.data, self.bins.ctypes.data

    def convolve(self, sort, taps):
        pairs = list(zip(self.lengths, taps.shape[-self.job.rank :], strict=True))
        in_blocks = sort == SAME and len(pairs) == 1
        padded = [BLOCK] if in_blocks else [scipy.fft.next_fast_len(n + m - 1, real=True) for n, m in pairs]
        bins = scipy.fft.rfftn(taps, padded, self.axes)
        self.job.padded = (*padded,)
        self.give_filter(sort, taps, bins / math.prod(padded))
        firsts = [(m - 1) // 2 if sort == SAME else 0 for _, m in pairs]
        kept = (..., *(slice(first, first + n) for first, n in zip(firsts, self.lengths, strict=True)))
        self.scipy = lambda: (
            scipy.signal.oaconvolve(self.x, taps, "same") if in_blocks else self.filtered(bins, padded)[kept]
        )

    def solve(self, table):
        self.give_filter(TABLE, table, table / self.x.size)
        self.scipy = lambda: self.filtered(table, self.lengths)

    def filtered(self, factors, lengths):
        bins = scipy.fft.rfftn(self.x, lengths, self.axes)
        bins *= factors
        return scipy.fft.irfftn(bins, lengths, self.axes, overwrite_x=True)

    def analyse(self, width, hop):
        """This takes a fraction of the time of scipy.signal's own functions."""
        window = scipy.signal.get_window("hann", width).astype(self.dtype)
        frames = np.lib.stride_tricks.sliding_window_view(self.x, width, -1)[:, ::hop]
        self.name += f" by {width}"
        self.job.hop = hop
        self.give_filter(SPECTROGRAM, window, window)
        self.scipy = lambda: np.abs(scipy.fft.rfft(frames * window)) ** 2


def open_timers(path):
    timers = ctypes.CDLL(path)
    timers.make_timer.argtypes = ctypes.POINTER(Job), ctypes.c_char_p, ctypes.c_bool
    timers.make_timer.restype = ctypes.c_void_p
    timers.seconds_of.argtypes = timers.destroy_timer.argtypes = (ctypes.c_void_p,)
    timers.seconds_of.restype = ctypes.c_double
    return timers


def best_seconds(case, timers, options):
    """By library. One that has no way to do the job is left out."""
    expected, data = case.scipy(), case.x.copy()
    out = aligned(expected)
    case.job.out = out.ctypes.data
    made = {
        name: timers.make_timer(case.job, name.encode(), options.recipes)
        for name in ("anyfft", "fftw", "mkl")
    }
    made = {name: timer for name, timer in made.items() if timer}
    case.x[...] = data  # FFTW's planner overwrites it.
    for name, timer in made.items():
        out.fill(np.nan)
        timers.seconds_of(timer)
        if not np.linalg.norm(out - expected) <= 20 * np.finfo(out.dtype).eps * np.linalg.norm(expected):
            raise SystemExit(f"{case.name}: {name} differs from SciPy")

    best = dict.fromkeys([*made, "scipy"], math.inf)
    for _ in range(options.rounds):
        for name in best:
            seconds = timers.seconds_of(made[name]) if name in made else timeit.timeit(case.scipy, number=1)
            best[name] = min(best[name], seconds)
    for timer in made.values():
        timers.destroy_timer(timer)
    return best


def main():
    parser = argparse.ArgumentParser(prog="./dev bench jobs", description=__doc__)
    parser.add_argument("timers", help=argparse.SUPPRESS)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("jobs.csv"), help="the jobs")
    parser.add_argument("--filter", default="", help="only the rows with a match for this regular expression")
    parser.add_argument("--rounds", type=int, default=15, help="each time is the best of this many")
    parser.add_argument("--recipes", action="store_true", help="print AnyFFT's recipes")
    parser.add_argument("--csv", type=Path, help="write the speeds to this file too")
    options = parser.parse_args()
    timers = open_timers(options.timers)

    libraries, speeds = ("anyfft", "scipy", "fftw", "mkl"), []
    print(
        f"{'Milliseconds':40}{''.join(f'{name:>9}' for name in libraries)}{'over scipy':>12}{'over hand':>11}"
    )
    for row in csv.DictReader(options.list.read_text().splitlines()):
        if not re.search(options.filter, ",".join(row.values())):
            continue
        case = Case(row)
        best = best_seconds(case, timers, options)
        by_hand = min(best.get(name, math.inf) for name in ("fftw", "mkl"))
        over = best["scipy"] / best["anyfft"], by_hand / best["anyfft"]
        speeds.append((case.name, *(round(each, 2) for each in over)))
        times = "".join(f"{best[name] * 1e3:9.2f}" if name in best else f"{'-':>9}" for name in libraries)
        print(f"{case.name:40}{times}{over[0]:12.2f}{over[1]:11.2f}", flush=True)
    if not speeds:
        raise SystemExit("--filter: no job matches")
    means = [statistics.geometric_mean(row[column] for row in speeds) for column in (1, 2)]
    print(f"{'Geometric mean':76}{means[0]:12.2f}{means[1]:11.2f}")
    if options.csv:
        options.csv.write_text(
            "job,scipy,by_hand\n" + "".join(",".join(map(str, row)) + "\n" for row in speeds)
        )


if __name__ == "__main__":
    main()
