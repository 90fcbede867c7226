"""The cosine and sine transforms give what SciPy's do."""

import inspect
import itertools
import pickle

import numpy as np
import pytest
import scipy.fft
from expect import REAL_TO_REAL_NAMES, assert_transform, strided_input

import anyfft

NORMS = [None, "backward", "ortho", "forward"]


@pytest.mark.parametrize("name", [name + suffix for name in REAL_TO_REAL_NAMES for suffix in ("", "n")])
def test_signature_and_defaults(name, random):
    function = getattr(anyfft, name)
    ours, theirs = (
        inspect.signature(each).parameters.values() for each in (function, getattr(scipy.fft, name))
    )
    assert [(p.name, p.default) for p in ours] == [(p.name, p.default) for p in theirs]
    assert pickle.loads(pickle.dumps(function)) is function
    for dtype in "bool", "int16", "float16", ">f8":
        x = random((3, 4, 5), dtype)
        assert_transform(function(x), name, x)


@pytest.mark.parametrize("name", REAL_TO_REAL_NAMES)
def test_every_scaling(name, random):
    for type, norm, orthogonalize in itertools.product((1, 2, 3, 4), NORMS, (None, False, True)):
        for shape in (2,), (4, 7), (3,) if type == 1 else (1, 1):
            x, keywords = random(shape, "float64"), {"norm": norm, "orthogonalize": orthogonalize}
            assert_transform(
                getattr(anyfft, name + "n")(x, type, **keywords), name + "n", x, type, **keywords
            )


@pytest.mark.parametrize("name", REAL_TO_REAL_NAMES)
def test_random_arguments_and_strides(name, arrays, random):
    choose = random.generator
    for _ in range(200 if arrays.name in ("numpy", "torch-cpu") else 8):
        x, given, axes = strided_input(name, arrays, random)
        s = choose.choice([-1, *range(2, 14)], len(axes)).tolist() if choose.random() < 0.5 else None
        type, norm = choose.integers(1, 5), choose.choice(NORMS)
        if len(axes) == 1 and s != [-1]:
            which, arguments = name, (type, s and s[0], axes[0], norm)
        else:
            which, arguments = name + "n", (type, s, axes, norm)
        overwrite = choose.random() < 0.3
        result = getattr(anyfft, which)(given, *arguments, overwrite)
        assert_transform(arrays.unwrap(result), which, x, *arguments)
        assert overwrite or np.array_equal(arrays.unwrap(given), x)


@pytest.mark.parametrize(("norm", "orthogonalize"), [("ortho", False), (None, True)])
def test_complex_input_is_orthogonalized_as_its_parts_are(norm, orthogonalize, random):
    x, keywords = random(9), {"norm": norm, "orthogonalize": orthogonalize}
    result = anyfft.dct(x, **keywords)
    assert_transform(result.real, "dct", x.real, **keywords)
    assert_transform(result.imag, "dct", x.imag, **keywords)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_overwriting_needs_no_new_array(dtype, arrays, random):
    x = arrays.wrap(random((4, 16), dtype))
    assert anyfft.dctn(x, overwrite_x=True) is x


def test_empty():
    assert anyfft.dct(np.zeros((0, 8))).shape == (0, 8)
    assert anyfft.dstn(ROW, axes=()) is ROW


def test_plan(arrays, random):
    x = random((5, 6), "float32")
    given = arrays.wrap(x)
    plan = anyfft.Plan("idst", given, axes=None, norm="ortho", type=3, orthogonalize=False)
    assert plan(given, given) is given
    assert_transform(arrays.unwrap(given), "idstn", x, 3, norm="ortho", orthogonalize=False)


ROW = np.ones(8)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: anyfft.dct(ROW, 5), ValueError, "type must be"),
        (lambda: anyfft.dst(ROW, None), ValueError, "type must be"),
        (lambda: anyfft.dct(ROW, 2.0), TypeError, "integer"),
        (lambda: anyfft.idct([1.0], 1), ValueError, "at least 2"),
        (lambda: anyfft.dct(ROW, n=-1), ValueError, "n is -1"),
        (lambda: anyfft.dct([]), ValueError, "at least 1"),
        (lambda: anyfft.dct(ROW, orthogonalize="no"), ValueError, "orthogonalize"),
        (lambda: anyfft.dct(ROW.astype(np.longdouble)), NotImplementedError, "precision"),
        (lambda: anyfft.Plan("fft", ROW, type=2), ValueError, "not for fft"),
        (lambda: anyfft.fft(ROW, plan=anyfft.Plan("dct", ROW)), ValueError, "other arguments.*dct2"),
        (lambda: anyfft.next_fast_len(-1), ValueError, "target"),
        (lambda: anyfft.next_fast_len(2**61), ValueError, "target"),
        (lambda: anyfft.next_fast_len(8.0), TypeError, "integer"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("real", [False, True])
def test_next_fast_len(real, random):
    for target in *range(2100), *random.generator.integers(1, 2**40, 100):
        assert anyfft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)
