"""Prints, as CSV, the errors of anyfft.fft and scipy.fft.fft on seeded random lengths and data.

An error is the relative L2 distance from SciPy's long-double result, over at least 16,384 points, in units of
the precision's rounding error.
"""

import numpy as np
import scipy.fft

import anyfft

SMALL_PRIMES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31


def has_small_factors(length):
    for prime in SMALL_PRIMES:
        while length % prime == 0:
            length //= prime
    return length == 1


def lengths(random):
    """Log-uniform up to 2**20. Every other one is moved down to a length with small factors."""
    for i, exponent in enumerate(np.sort(random.uniform(2, 20, 160))):
        length = int(2**exponent)
        while i % 2 and not has_small_factors(length):
            length -= 1
        yield length


def main():
    random = np.random.default_rng(1)
    print("length,factors,precision,anyfft,scipy")
    for length in lengths(random):
        shape = -(-16384 // length), length
        for precision, dtype in ("f32", np.complex64), ("f64", np.complex128):
            x = (random.uniform(-1, 1, shape) + 1j * random.uniform(-1, 1, shape)).astype(dtype)
            exact = scipy.fft.fft(x.astype(np.clongdouble))
            unit = np.linalg.norm(exact) * np.finfo(dtype).eps / 2
            errors = (f"{np.linalg.norm(each.fft(x) - exact) / unit:.2f}" for each in (anyfft, scipy.fft))
            print(length, "small" if has_small_factors(length) else "large", precision, *errors, sep=",")


if __name__ == "__main__":
    main()
