"""What is particular to CuPy and PyTorch."""

import numpy as np
import pytest
from expect import assert_transform

import anyfft

DELAY_CYCLES = 200_000_000  # Work that is in the wrong stream overtakes a kernel this long.


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def torch_cuda(torch):
    if not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return torch


def test_cupy_stream(cupy, random):
    x = random((8, 1000), "complex64")
    source = 'extern "C" __global__ void delay(long long n) { for (n += clock64(); clock64() < n;); }'
    given, late = cupy.asarray(x), cupy.zeros(x.shape, x.dtype)
    late[...] = anyfft.fft(late)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        cupy.RawKernel(source, "delay")((1,), (1,), (cupy.int64(DELAY_CYCLES),))
        late[...] = given
        assert_transform(anyfft.fft(late).get(), "fft", x)


def test_cupy_strides_of_half_an_element(cupy):
    odd = cupy.ones((4, 9), "float32")[:, :8].view("complex64")
    regular = cupy.ones((4, 4), "complex64")
    for call in lambda: anyfft.fft(odd), lambda: anyfft.Plan("fft", regular)(regular, odd):
        with pytest.raises(ValueError, match="strides"):
            call()


def test_torch_stream(torch_cuda, random):
    torch, x = torch_cuda, random((8, 1000), "complex64")
    given = torch.tensor(x, device="cuda")
    late = anyfft.fft(torch.zeros_like(given))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CYCLES)
        late.copy_(given)
        assert_transform(anyfft.fft(late).cpu().numpy(), "fft", x)


def test_torch_graph(torch_cuda, random):
    torch, x = torch_cuda, random((3, 100_000), "float32")
    given = torch.zeros(x.shape, device="cuda")
    plan = anyfft.Plan("rfft", given)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = plan(given)
    anyfft.clear_plan_cache()
    given.copy_(torch.tensor(x))
    graph.replay()
    assert_transform(result.cpu().numpy(), "rfft", x)


def test_torch_plan_keeps_to_its_device(torch_cuda):
    x = torch_cuda.ones(8)
    with pytest.raises(ValueError, match="on cuda"):
        anyfft.Plan("fft", x)(x.cuda())


def test_torch_lazy_views(torch, random):
    x = random(12)
    conjugate = torch.tensor(x).conj()
    assert_transform(anyfft.fft(conjugate).numpy(), "fft", x.conj())
    assert_transform(anyfft.rfft(conjugate.imag).numpy(), "rfft", -x.imag)
    with pytest.raises(ValueError, match="conjugated"):
        anyfft.Plan("fft", conjugate)(conjugate, torch.tensor(x).conj())


def test_torch_refusals(torch):
    x = torch.ones(8, requires_grad=True)
    with pytest.raises(NotImplementedError, match="gradient"):
        anyfft.rfft(x)
    with torch.no_grad():
        assert np.array_equal(anyfft.rfft(x), [8, 0, 0, 0, 0])
    with torch.inference_mode():
        assert np.array_equal(anyfft.rfft(torch.ones(4)), [4, 0, 0])
    with pytest.raises(NotImplementedError, match="meta"):
        anyfft.fft(torch.ones(8, device="meta"))
