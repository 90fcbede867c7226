"""Runs SciPy's own tests of its transforms with the backend selected, and counts those that reach it.

SciPy's wheels have those tests, which need hypothesis too. The arguments are pytest's.
"""

import collections
import sys

import pytest
import scipy.fft

import anyfft


class Counter:
    __ua_domain__ = anyfft.scipy_backend.__ua_domain__

    def __init__(self):
        self.outcome = None
        self.calls = collections.Counter()
        self.tests = collections.Counter()

    def __ua_function__(self, method, args, kwargs):
        if anyfft.scipy_backend._passing_on.get():  # The backend offers the call to those after it.
            why = "beyond the limits" if hasattr(anyfft, method.__name__) else "another transform"
            self.outcome = f"{why}, left to SciPy"
            return NotImplemented
        self.outcome = "refused"
        try:
            result = anyfft.scipy_backend.__ua_function__(method, args, kwargs)
            if self.outcome == "refused":
                self.outcome = "computed"
            return result
        finally:
            self.calls[self.outcome] += 1

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and report.passed:
            self.tests[" and ".join(sorted(self.calls)) or "no call"] += 1
        self.calls.clear()


# On import, so that the processes which the tests start have the backend too.
counter = Counter()
scipy.fft.register_backend(counter)


def main():
    modules = [f"scipy.fft.tests.test_{name}" for name in ("basic", "multithreading")]
    status = pytest.main(["--quiet", "--pyargs", *modules, *sys.argv[1:]], plugins=[counter])
    for what, count in counter.tests.most_common():
        print(f"{count} passed with: {what}")
    return status or counter.tests["computed"] == 0


if __name__ == "__main__":
    sys.exit(main())
