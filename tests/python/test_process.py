"""The package as a guest: memory and forks. Each program runs in a process of its own."""

import os
import subprocess
import sys

import pytest

PRELUDE = """
import os, resource, signal, threading
import anyfft, numpy as np

def megabytes(field):
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) >> 10 for line in status if line.startswith(field))
"""


def run(program):
    # With a fixed threshold, glibc returns each large block to the system when it is freed.
    environment = {**os.environ, "MALLOC_MMAP_THRESHOLD_": "65536"}
    subprocess.run([sys.executable, "-c", PRELUDE + program], env=environment, check=True)


@pytest.mark.parametrize("use", ["anyfft.fft(x), anyfft.clear_plan_cache()", "anyfft.Plan('fft', x)(x)"])
def test_large_tables_go_with_their_last_user(use):
    run(f"""
x = np.ones(300_007, complex)
before = megabytes("VmRSS")
for _ in range(2):
    {use}
assert megabytes("VmRSS") - before < 8, megabytes("VmRSS") - before
""")


def test_cached_plans_give_way_to_a_result():
    run("""
x = np.ones((3000, 256), complex)  # 12 MB.
anyfft.fft(x)
before = megabytes("VmSize")
for length in range(40_001, 40_021, 2):
    anyfft.fft(np.ones(length, complex))
assert megabytes("VmSize") - before > 16, "too little is cached for this test"
resource.setrlimit(resource.RLIMIT_AS, ((megabytes("VmSize") + 4) << 20, resource.RLIM_INFINITY))
assert anyfft.fft(x)[-1, 0] == 256
""")


def test_a_child_transforms_whenever_it_was_forked():
    run("""
x = np.ones((64, 1024), complex)
plan = anyfft.Plan("fft", x, workers=2)

def work():
    for length in range(500, 10**9):
        anyfft.fft(x, length % 1000 + 500, workers=2)
        plan(x)

threading.Thread(target=work, daemon=True).start()
for length in range(2000, 2030):
    if os.fork() == 0:
        signal.alarm(60)  # Ends a child that hangs.
        os._exit(not plan(x)[-1, 0] == round(anyfft.fft(x, length, workers=2)[-1, 0].real) == 1024)
    assert os.wait()[1] == 0
""")
