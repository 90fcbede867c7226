"""Threads share the functions and the plans. On a free-threaded Python they do so at the same moment."""

import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from expect import assert_transform

import anyfft


def test_importing_leaves_the_gil_as_it_was():
    program = "import sys, anyfft; print(getattr(sys, '_is_gil_enabled', lambda: True)())"
    has_gil = not sysconfig.get_config_var("Py_GIL_DISABLED")
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == str(has_gil)


def test_threads_make_and_replace_plans_at_once(random):
    x = random((12, 40))
    views = x, np.asfortranarray(x), x[::-1]
    plan = anyfft.Plan("fft", x)

    def work(i):
        if i % 50 == 0:
            anyfft.clear_plan_cache()
        view = views[i % 3]
        return plan(view), plan.recipe, anyfft.fft(view.real, 2 + i % 97)

    with ThreadPoolExecutor(8) as pool:
        for i, (planned, recipe, cut) in enumerate(pool.map(work, range(600))):
            assert_transform(planned, "fft", views[i % 3])
            assert_transform(cut, "fft", views[i % 3].real, 2 + i % 97)
            assert recipe
