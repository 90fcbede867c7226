import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from expect import NAMES, REAL_TO_REAL_NAMES, assert_transform, dtypes_for

import anyfft

# Plan("irfft", numpy.zeros((3, 5), "complex64"), s=(4, 9), axes=(0, 1), norm="ortho", workers=1)
FORMAT_1 = Path(__file__).with_name("plan_format_1.pickle")
# Plan("idst", numpy.zeros((3, 5), "float32"), axes=(0, 1), norm="ortho", type=3, orthogonalize=False)
FORMAT_2 = Path(__file__).with_name("plan_format_2.pickle")


def through_pickle(plan):
    return pickle.loads(pickle.dumps(plan))


@pytest.mark.parametrize("clone", [through_pickle, copy.deepcopy, copy.copy])
@pytest.mark.parametrize("name", NAMES + REAL_TO_REAL_NAMES)
def test_a_copy_gives_the_same_bits(name, clone, arrays, random):
    x = arrays.wrap(random((6, 3, 10), dtypes_for(name)[-1]))
    for arguments in {}, {"s": (7, 9), "axes": (2, 0), "norm": "forward", "workers": -1}:
        plan = anyfft.Plan(name, x, **arguments)
        other = clone(plan)
        assert (repr(other), other.recipe) == (repr(plan), plan.recipe)
        assert np.array_equal(arrays.unwrap(other(x)), arrays.unwrap(plan(x)))


@pytest.mark.parametrize("dtype", ["bool", "int16", "float16", ">f8"])
def test_other_dtypes(dtype, random):
    x = random(12, dtype)
    assert_transform(through_pickle(anyfft.Plan("rfft", x))(x), "rfft", x.astype(x.dtype.newbyteorder("=")))


class Labelled(anyfft.Plan):
    def __init__(self, label):
        super().__init__("rfft", np.zeros(4))
        self.label = label


def test_a_subclass_keeps_its_attributes():
    other = through_pickle(Labelled("mine"))
    assert (type(other), other.label) == (Labelled, "mine")
    assert other(np.ones(4)).tolist() == [4, 0, 0]


def test_a_stored_plan_loads(random):
    x = random((3, 5), "complex64")
    assert_transform(pickle.loads(FORMAT_1.read_bytes())(x), "irfftn", x, (4, 9), (0, 1), "ortho")
    x = x.real
    assert_transform(pickle.loads(FORMAT_2.read_bytes())(x), "idstn", x, 3, norm="ortho", orthogonalize=False)


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(anyfft._plan, "STATE_VERSION", 99)
        stored = pickle.dumps(anyfft.Plan("fft", np.zeros(4)))
    with pytest.raises(pickle.UnpicklingError, match=r"format 99.*upgrade anyfft"):
        pickle.loads(stored)
