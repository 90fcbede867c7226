from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from expect import NAMES, REAL_TO_REAL_NAMES, assert_transform, dtypes_for

import anyfft


@pytest.mark.parametrize("name", NAMES + REAL_TO_REAL_NAMES)
def test_reuse_with_other_strides_and_out(name, arrays, random):
    x, other = (random((6, 6), dtypes_for(name)[-1]) for _ in range(2))
    given = arrays.wrap(x)
    plan = anyfft.Plan(name, given, norm="ortho")
    assert np.array_equal(arrays.unwrap(given), x)
    anyfft.clear_plan_cache()
    assert plan.recipe
    result = arrays.unwrap(plan(given))
    assert_transform(result, name, x, norm="ortho")

    room = arrays.wrap(np.zeros((6, 2 * result.shape[1]), result.dtype))
    out = room[:, 1::2]
    assert plan(arrays.wrap(other).T, out=out) is out
    assert_transform(arrays.unwrap(out), name, other.T, norm="ortho")
    assert not arrays.unwrap(room)[:, ::2].any()


def test_out_may_overlap_x(arrays, random):
    x = random((9, 8))
    plan = anyfft.Plan("fft", arrays.wrap(x[:8]), axes=None)
    for out_of in lambda whole, part: part, lambda whole, part: part.T, lambda whole, part: whole[1:]:
        whole = arrays.wrap(x)
        part = whole[:8]
        assert_transform(arrays.unwrap(plan(part, out_of(whole, part))), "fftn", x[:8])


def test_as_the_plan_argument(random):
    x = random((4, 10), "float32")
    plan = anyfft.Plan("rfft", x, 16)
    assert_transform(anyfft.rfft(x, 16, plan=plan), "rfft", x, 16)
    with pytest.raises(ValueError, match="other arguments"):
        anyfft.rfft(x, plan=plan)


def test_threads_share_a_plan(random):
    inputs = [random((50, 100))[:, ::2] if i % 2 else random((50, 50)) for i in range(200)]
    plan = anyfft.Plan("ifft", inputs[0], axes=(0, 1))
    with ThreadPoolExecutor(4) as pool:
        for x, result in zip(inputs, pool.map(plan, inputs), strict=True):
            assert_transform(result, "ifft2", x)


@pytest.mark.parametrize("name", ["fft", "ifft"])
def test_out_that_overlaps_only_in_the_mirrored_bins(name, random):
    x, room = random((4, 6), "float64"), np.zeros(24, "complex128")
    with pytest.raises(ValueError, match="overlap"):
        anyfft.Plan(name, x)(x, np.lib.stride_tricks.as_strided(room, (4, 6), (4 * 16, 16)))
    assert not room.any()


def test_the_stride_of_one_row_is_ignored(random):
    x = random((1, 6))
    out = np.lib.stride_tricks.as_strided(np.zeros(12, x.dtype), (1, 6), (3, 32))
    assert_transform(anyfft.Plan("fft", x)(x, out), "fft", x)


def test_refusals():
    x = np.ones((2, 8), "complex64")
    plan = anyfft.Plan("fft", x)
    woven = np.lib.stride_tricks.as_strided(x.copy(), strides=(8, 8))
    misaligned = np.frombuffer(bytearray(129), "complex64", offset=1).reshape(2, 8)
    for arguments, message in [
        ((x[:, :4],), r"x is \(2, 4\) complex64 on cpu, but the plan takes \(2, 8\)"),
        ((x.real,), "x is .* float32"),
        ((x, x[:1]), "out is"),
        ((x, x.astype("complex128")), "out is"),
        ((x, np.frombuffer(x.tobytes(), "complex64").reshape(2, 8)), "read-only"),
        ((x, woven), "overlap"),
        ((x, misaligned), "out is not aligned"),
    ]:
        with pytest.raises(ValueError, match=message):
            plan(*arguments)
    with pytest.raises(TypeError, match="out is a"):
        plan(x, x.tolist())
    with pytest.raises(ValueError, match="name must be"):
        anyfft.Plan("dht", x)
