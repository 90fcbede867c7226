"""anyfft.numpy gives what numpy.fft does."""

import inspect
import pickle
import re

import numpy as np
import pytest
from expect import dtypes_for

import anyfft

NAMES = [name for name in np.fft.__all__ if not name.endswith(("shift", "freq"))]


@pytest.fixture
def without_numpy(monkeypatch):
    """A call that is left to NumPy fails."""
    for name in NAMES:
        monkeypatch.setitem(anyfft.numpy._numpys, name, None)


def assert_same(actual, expected):
    assert (type(actual), actual.dtype, actual.shape) == (type(expected), expected.dtype, expected.shape)
    tolerance = 16 * np.finfo(actual.dtype).eps
    assert np.linalg.norm((actual - expected).ravel()) <= tolerance * np.linalg.norm(expected.ravel())


@pytest.mark.parametrize("name", np.fft.__all__)
def test_signature(name):
    function = getattr(anyfft.numpy, name)
    ours, theirs = (inspect.signature(each).parameters.values() for each in (function, getattr(np.fft, name)))
    assert [(p.name, p.kind, p.default) for p in ours] == [(p.name, p.kind, p.default) for p in theirs]
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.usefixtures("without_numpy")
@pytest.mark.parametrize("name", NAMES)
def test_random_arguments_and_layouts(name, random):
    choose = random.generator
    ours, theirs = getattr(anyfft.numpy, name), getattr(np.fft, name)
    for _ in range(60):
        x = random(choose.integers(4, 12, 3), choose.choice([*dtypes_for(name), "int8"]))
        x = x[:: choose.choice([1, 1, -2])].transpose(choose.permutation(3))
        axes = choose.permutation(3)[: choose.integers(1, 4)] - choose.choice([0, 3])
        s = choose.choice([-1, *range(1, 12)], len(axes)) if choose.random() < 0.5 else None
        if name.endswith("fft"):
            s, axes = s if s is None else abs(s[0]), axes[0]
        arguments = x, s, axes, choose.choice([None, "backward", "ortho", "forward"])
        before, expected = x.copy(), theirs(*arguments)
        assert_same(ours(*arguments), expected)
        out = np.empty(expected.shape, expected.dtype, order=choose.choice(["C", "F"]))
        assert ours(*arguments, out) is out
        assert_same(out, expected)
        assert np.array_equal(x, before)


@pytest.mark.usefixtures("without_numpy")
def test_the_result_has_the_order_of_the_input(random):
    x = random((4, 5, 6), "float64").transpose(1, 2, 0)
    for name in "fft", "rfft2", "irfftn":
        assert getattr(anyfft.numpy, name)(x).strides == getattr(np.fft, name)(x).strides


@pytest.mark.usefixtures("without_numpy")
def test_rounding_does_not_depend_on_the_order(random):
    x = random((8, 7, 13))
    assert np.array_equal(anyfft.numpy.fftn(np.asfortranarray(x)), anyfft.numpy.fftn(x))


@pytest.mark.usefixtures("without_numpy")
def test_out_may_overlap_the_input(random):
    x = random((9, 8))
    for out_of in lambda whole: whole[:8], lambda whole: whole[:8].T, lambda whole: whole[1:]:
        whole = x.copy()
        assert_same(anyfft.numpy.fft2(whole[:8], out=out_of(whole)), np.fft.fft2(x[:8]))


@pytest.mark.usefixtures("without_numpy")
def test_what_numpy_converts():
    for x in [1, 2, 3, 4], range(1, 5), np.ma.array([1, 2, 3, 4]):
        assert_same(anyfft.numpy.fft(x), np.fft.fft(x))


@pytest.mark.usefixtures("without_numpy")
def test_s_without_axes_warns_at_the_caller():
    with pytest.warns(DeprecationWarning, match="`axes` should not be `None`") as caught:
        assert anyfft.numpy.rfftn(np.ones((3, 4)), (6,)).shape == (3, 4)
    assert [each.filename for each in caught] == [__file__]


ROWS = np.arange(12.0).reshape(3, 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda fft: fft.fft(ROWS.astype(np.longdouble)),
        lambda fft: fft.irfft(ROWS.astype(np.float16)),
        lambda fft: fft.fftn(ROWS, axes=(0, 0)),
        lambda fft: fft.fftn(ROWS, axes=()),
        lambda fft: fft.fftn(np.ones((2,) * 8)),
        lambda fft: fft.fft(ROWS, out=np.empty((3, 4), "complex64")),
    ],
)
@pytest.mark.filterwarnings("ignore:N-D transforms with no axes:DeprecationWarning")
def test_the_rest_is_left_to_numpy(call):
    expected = call(np.fft)
    with anyfft.numpy.patch():
        np.testing.assert_array_equal(call(np.fft), expected, strict=True)


def test_another_kind_of_array_answers_for_itself():
    class Lazy:
        def __array_function__(self, function, types, args, kwargs):
            return function

    assert anyfft.numpy.rfft(Lazy()) is np.fft.rfft
    assert anyfft.numpy.fft(ROWS, out=Lazy()) is np.fft.fft


@pytest.mark.parametrize(
    "call",
    [
        lambda fft: fft.fft([]),
        lambda fft: fft.fft(ROWS, -1),
        lambda fft: fft.fft(ROWS, 4.0),
        lambda fft: fft.fft(ROWS, axis=2),
        lambda fft: fft.fft(ROWS, norm="o"),
        lambda fft: fft.rfft(ROWS + 1j),
        lambda fft: fft.irfft2(ROWS[:, :1]),
        lambda fft: fft.fft2(ROWS, (4,)),
        lambda fft: fft.fft(ROWS, out=np.empty((3, 5), complex)),
        lambda fft: fft.fft(ROWS, out=np.empty((3, 4))),
        lambda fft: fft.fft(ROWS, out=np.broadcast_to(1j, (3, 4))),
    ],
)
def test_errors_are_numpys(call):
    with pytest.raises((IndexError, TypeError, ValueError)) as numpys:
        call(np.fft)
    with pytest.raises(numpys.type, match=re.escape(str(numpys.value))):
        call(anyfft.numpy)


def test_patch_lasts_until_the_last_context_ends():
    before = dict(vars(np.fft))
    first, second = anyfft.numpy.patch(), anyfft.numpy.patch()
    first.__enter__()
    with second:
        first.__exit__()  # As two threads may.
        assert all(getattr(np.fft, name) is getattr(anyfft.numpy, name) for name in np.fft.__all__)
    assert vars(np.fft) == before


def test_patch_ends_with_an_error():
    @anyfft.numpy.patch()
    def fail():
        raise KeyError(np.fft.fft.__module__)

    with pytest.raises(KeyError, match="anyfft"):
        fail()
    assert np.fft.fft.__module__ == "numpy.fft"
