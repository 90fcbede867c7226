"""Times the jobs of jobs.csv on an NVIDIA GPU beside PyTorch and CuPy, and checks every result.

Then it times half precision beside cuFFT's, which PyTorch calls, and a window that is written as load code
beside the same transform without one. Filters are prepared outside the timing. All take turns on the same
input, and each time is the best of the rounds. A copy is the time to move the input and the output once.
"""

import argparse
import csv
import re
import statistics
from pathlib import Path

import cupy
import cupyx.scipy.fft
import cupyx.scipy.signal
import torch

import anyfft

CALLS = 5  # In one round.
HEADER = "job", "data", "speed", "copies"


def noise(shape, dtype=torch.float32):
    return torch.rand(shape, dtype=dtype, device="cuda") - 0.5


def causal_convolution(x, _):
    n, taps = x.shape[-1], noise(x.shape[1:])
    bins = torch.fft.rfft(taps, 2 * n)
    return (
        anyfft.Convolution(x, taps, "causal"),
        lambda: torch.fft.irfft(torch.fft.rfft(x, 2 * n) * bins)[..., :n].contiguous(),
    )


def image_convolution(x, detail):
    taps = noise([int(number) for number in re.findall(r"\d+", detail)])
    pairs = list(zip(x.shape[1:], taps.shape, strict=True))
    padded = [cupyx.scipy.fft.next_fast_len(n + m - 1) for n, m in pairs]
    kept = (..., *(slice((m - 1) // 2, (m - 1) // 2 + n) for n, m in pairs))
    bins = torch.fft.rfft2(taps, padded)
    return (
        anyfft.Convolution(x, taps, "same", rank=2),
        lambda: torch.fft.irfft2(torch.fft.rfft2(x, padded) * bins, padded)[kept].contiguous(),
    )


def periodic_poisson(x, _):
    squares = [torch.fft.fftfreq(n, dtype=x.dtype, device="cuda") ** 2 for n in x.shape]
    table = -1 / (squares[0][:, None, None] + squares[1][:, None] + squares[2][: x.shape[2] // 2 + 1])
    table[0, 0, 0] = 0
    return (
        anyfft.Convolution(x, table, "circular", rank=3, table=True),
        lambda: torch.fft.irfftn(torch.fft.rfftn(x) * table, x.shape),
    )


def long_filter(x, detail):
    taps = noise([int(detail.split()[0])])
    arrays = cupy.asarray(x), cupy.asarray(taps)
    return anyfft.Convolution(x, taps, "same"), lambda: cupyx.scipy.signal.oaconvolve(*arrays, "same")


def power_spectrogram(x, detail):
    width, hop = (int(number) for number in re.findall(r"\d+", detail))
    window = torch.hann_window(width, device="cuda")
    return (
        anyfft.Stft(x, window.cpu().numpy(), hop, output="power"),
        lambda: (torch.stft(x, width, hop, window=window, center=False, return_complex=True).abs() ** 2).mT,
    )


def cosine_transform(x, detail):
    axes, array = tuple(range(-{"two": 2, "three": 3}.get(detail.split()[-1], 1), 0)), cupy.asarray(x)
    return anyfft.Plan("dct", x, axes=axes), lambda: cupyx.scipy.fft.dctn(array, axes=axes)


JOBS = {
    "causal convolution": causal_convolution,
    "image convolution": image_convolution,
    "periodic Poisson": periodic_poisson,
    "long filter": long_filter,
    "power spectrogram": power_spectrogram,
    "DCT-II": cosine_transform,
}


def seconds_of(call):
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    call()  # So that the device is busy while the first timed call is being issued.
    start.record()
    for _ in range(CALLS):
        call()
    stop.record()
    stop.synchronize()
    return start.elapsed_time(stop) / 1e3 / CALLS


def reals_of(array):
    tensor = torch.as_tensor(array, device="cuda")
    return torch.view_as_real(tensor) if tensor.is_complex() else tensor


class Table:
    def __init__(self, options):
        self.options, self.rows = options, []
        print(torch.cuda.get_device_name())
        print(f"{'Microseconds':44}{'anyfft':>10}{'peer':>10}{'copies':>8}{'peer':>8}{'speed':>8}")

    def wants(self, name):
        return re.search(self.options.filter, name)

    def add(self, job, data, x, ours, peer, expected=None, **arguments):
        """Returns our speed over the peer's."""
        out = ours(x, **arguments)
        result, right = reals_of(out), reals_of(peer() if expected is None else expected)
        error = (result.double() - right).norm() / right.double().norm()
        if not error <= 20 * torch.finfo(result.dtype).eps:
            raise SystemExit(f"{job} {data}: the results differ by {error:.2g}")

        source, copy = torch.empty(
            (2, (x.nbytes + out.nbytes) // 256 * 128), dtype=torch.uint8, device="cuda"
        )
        calls = lambda: ours(x, out=out, **arguments), peer, lambda: copy.copy_(source)
        rounds = [[seconds_of(call) for call in calls] for _ in range(self.options.rounds)]
        own, theirs, copying = (min(each) for each in zip(*rounds, strict=True))
        self.rows.append((job, data, round(theirs / own, 2), round(own / copying, 2)))
        figures = "".join(f"{each:8.2f}" for each in (own / copying, theirs / copying, theirs / own))
        print(f"{f'{job} {data}':44}{own * 1e6:10.0f}{theirs * 1e6:10.0f}{figures}", flush=True)
        if self.options.recipes:
            print(f"    {ours.recipe}")
        return theirs / own


def time_jobs(table):
    speeds = []
    for row in csv.DictReader(table.options.list.read_text().splitlines()):
        if not table.wants(",".join(row.values())):
            continue
        dtype = {"f32": torch.float32, "f64": torch.float64}[row["precision"]]
        x = noise([int(length) for length in row["data"].split("x")], dtype)
        data = row["data"] + "".join(
            f" by {width}" for width in re.findall(r"window of (\d+)", row["detail"])
        )
        speeds.append(table.add(row["job"], data, x, *JOBS[row["job"]](x, row["detail"])))
    if speeds:
        print(f"{'Geometric mean':80}{statistics.geometric_mean(speeds):8.2f}")


def time_half_precision(table, length):
    x = torch.view_as_complex(noise(((1 << 26) // length, length, 2), torch.float16))
    ours = anyfft.FusedTransform("fft", x, out_dtype=torch.float16)
    table.add("half precision", f"{len(x)}x{length}", x, ours, lambda: torch.fft.fft(x))


def time_load_code(table, name, length):
    x = noise(((1 << 26) // length, length), torch.complex64 if name == "fft" else torch.float32)
    window = torch.hann_window(length, device="cuda")
    source = f"x *= static_cast<const float*>(user_data)[offset % {length}];"
    ours, plain = anyfft.FusedTransform(name, x, load=source), anyfft.FusedTransform(name, x)
    expected = plain(x * window)
    out = torch.empty_like(expected)
    data = f"{name} {len(x)}x{length}"
    table.add("window as code", data, x, ours, lambda: plain(x, out=out), expected, user_data=window)


def main():
    parser = argparse.ArgumentParser(prog="./dev bench jobs gpu", description=__doc__)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("jobs.csv"), help="the jobs")
    parser.add_argument("--filter", default="", help="only the rows with a match for this regular expression")
    parser.add_argument("--rounds", type=int, default=15, help="each time is the best of this many")
    parser.add_argument("--recipes", action="store_true", help="print AnyFFT's recipes")
    parser.add_argument("--csv", type=Path, help="write the speeds to this file too")
    options = parser.parse_args()
    torch.manual_seed(1)

    table = Table(options)
    time_jobs(table)
    for length in (256, 4096, 65536) if table.wants("half precision") else ():
        time_half_precision(table, length)
    for name, length in (
        (("fft", 1024), ("rfft", 400), ("rfft", 2048)) if table.wants("window as code") else ()
    ):
        time_load_code(table, name, length)
    if not table.rows:
        raise SystemExit("--filter: no job matches")
    if options.csv:
        options.csv.write_text("".join(",".join(map(str, row)) + "\n" for row in [HEADER, *table.rows]))


if __name__ == "__main__":
    main()
