"""What is particular to CuPy and PyTorch on a GPU."""

import pytest
import torch
from expect import assert_transform

import anyfft

DELAY_CYCLES = 200_000_000  # Work that is in the wrong stream overtakes a kernel this long.

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no GPU")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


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


@needs_cuda
def test_torch_stream(random):
    x = random((8, 1000), "complex64")
    given = torch.tensor(x, device="cuda")
    late = anyfft.fft(torch.zeros_like(given))
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CYCLES)
        late.copy_(given)
        assert_transform(anyfft.fft(late).cpu().numpy(), "fft", x)


@needs_cuda
@pytest.mark.parametrize("way", ["plan", "function", "job"])
def test_torch_graph(way, random):
    """The graph outlives every other holder of its plan."""
    x = random((3, 100_000), "float32")
    given = torch.zeros(x.shape, device="cuda")
    rfft = anyfft.rfft
    if way != "function":
        rfft = (anyfft.Plan if way == "plan" else anyfft.FusedTransform)("rfft", given)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = rfft(given)
    del rfft
    anyfft.clear_plan_cache()
    anyfft.fft(given)
    given.copy_(torch.tensor(x))
    graph.replay()
    assert_transform(result.cpu().numpy(), "rfft", x)


@needs_cuda
@pytest.mark.filterwarnings("ignore:The AccumulateGrad node's stream")  # From make_graphed_callables itself.
def test_torch_graph_of_a_backward_pass():
    x = torch.linspace(0, 1, 600, device="cuda").view(3, 200)
    graphed = torch.cuda.make_graphed_callables(
        lambda x: anyfft.rfft(x, norm="ortho").abs().square(), (x.clone().requires_grad_(),)
    )
    anyfft.clear_plan_cache()
    x = x.sin().requires_grad_()
    results = graphed(x), torch.fft.rfft(x, norm="ortho").abs().square()
    torch.testing.assert_close(*(torch.autograd.grad(each.sum(), x) for each in results), rtol=0, atol=1e-4)


def test_cupy_graph(cupy, random):
    x = random((8, 1000), "complex64")
    given = cupy.zeros(x.shape, x.dtype)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        anyfft.fft(given)  # Leaves a block in the stream's pool, since CuPy cannot allocate in a capture.
        stream.begin_capture()
        result = anyfft.fft(given)
        graph = stream.end_capture()
        anyfft.clear_plan_cache()
        given.set(x)
        graph.launch(stream)
        assert_transform(result.get(), "fft", x)


@needs_cuda
def test_torch_plan_keeps_to_its_device():
    x = torch.ones(8)
    with pytest.raises(ValueError, match="on cuda"):
        anyfft.Plan("fft", x)(x.cuda())


@needs_cuda
@pytest.mark.filterwarnings("ignore::DeprecationWarning:torch", "ignore::FutureWarning:torch")
def test_torch_compile():
    x = torch.arange(64.0, device="cuda")
    function = torch.compile(lambda x: anyfft.rfft(x + 1) * 2, backend="aot_eager", fullgraph=True)
    torch.testing.assert_close(function(x), torch.fft.rfft(x + 1) * 2, rtol=0, atol=1e-3)
