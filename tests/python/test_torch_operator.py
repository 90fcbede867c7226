"""The functions are operators to PyTorch, as those of torch.fft are."""

import itertools

import pytest
import scipy.fft
import torch
from expect import NAMES, REAL_TO_REAL_NAMES
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing._internal.two_tensor import TwoTensor
from torch_uses import Module, X, Y, compiled, jit_traced, tangent

import anyfft
import anyfft.torch_operator

# PyTorch warns of its own use of torch.jit.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:torch", "ignore::FutureWarning:torch")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return request.param


def inputs_for(name, device):
    x = X.to(device)[:, :4]
    return [x.real] if name in ("rfft", "ihfft") else [x.real, x]


def check_derivatives(function, x):
    torch.manual_seed(1)
    x = x.clone().requires_grad_()
    options = {"fast_mode": True, "check_batched_grad": True, "atol": 1e-7, "rtol": 1e-6}
    torch.autograd.gradcheck(function, x, check_forward_ad=True, check_batched_forward_grad=True, **options)
    torch.autograd.gradgradcheck(function, x, check_fwd_over_rev=True, **options)


@pytest.mark.parametrize("name", NAMES)
def test_derivatives_of_fourier_transforms(name, device):
    function = getattr(anyfft, name + "n")
    for x in inputs_for(name, device):
        for arguments in (None, None, None), ((2, 9), (0, 1), "ortho"), ((5, 2), (1, 0), "forward"):
            check_derivatives(lambda x, arguments=arguments: function(x, *arguments), x)


@pytest.mark.parametrize("name", REAL_TO_REAL_NAMES)
@pytest.mark.parametrize("type", [1, 2, 3, 4])
def test_derivatives_of_cosine_and_sine_transforms(name, type, device):
    function = getattr(anyfft, name + "n")
    check_derivatives(lambda x: function(x, type, (2, 5)), X.to(device)[:, :4])
    change, weights = X.imag.to(device), Y.real.to(device)
    for norm, orthogonalize in itertools.product(("backward", "ortho", "forward"), (False, True)):
        keywords = {"type": type, "norm": norm, "orthogonalize": orthogonalize}
        x = X.real.to(device).clone().requires_grad_()
        (gradient,) = torch.autograd.grad(function(x, **keywords), x, weights)
        torch.testing.assert_close((gradient * change).sum(), (function(change, **keywords) * weights).sum())


@pytest.mark.parametrize(
    ("name", "type", "x", "s"),
    [
        ("fft", None, X.real.float(), None),
        ("rfft", None, X.real, [5, 7]),
        ("hfft", None, X, None),
        ("dct", 1, X, [2, 20]),
    ],
)
@pytest.mark.filterwarnings("ignore:The .grad attribute:UserWarning:torch")  # The checker itself reads it.
def test_opcheck(name, type, x, s, device):
    arguments = x.to(device).clone().requires_grad_(), name, True, type, None, s, None, None, 1
    torch.library.opcheck(torch.ops.anyfft.transform.default, arguments)


def gradient(function, x=X):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(function(x).abs().sum(), x)


def power(function):
    """A real function of reals whose derivatives do not vanish."""
    return lambda x: function(x.sin()).abs().pow(3).sum()


def partly_without_grad(function):
    def loss(x):
        with torch.no_grad():
            constant = function(x)
        return (constant * function(x)).abs().sum()

    return torch.func.grad(lambda x: torch.func.grad(loss)(x).square().sum())(X.real)


def described(tensor):
    return torch.tensor([*tensor.shape, tensor.dtype.itemsize])


def exported(function, strict):
    sizes = {0: torch.export.Dim("rows"), 1: torch.export.Dim("length", min=8)}
    program = torch.export.export(Module(function), (X,), dynamic_shapes=(sizes,), strict=strict)
    return program.module()(Y[:2, :11])


def on_two_tensors(function):
    both = function(TwoTensor(X.clone(), Y.clone()))
    return both.a, both.b


ROW = X.real[0, :5]
USES = {
    "backward": gradient,
    "conjugate view": lambda f: gradient(lambda x: f(x.conj()).conj() + 1j),
    "forward AD": tangent,
    "vmap": lambda f: torch.vmap(torch.vmap(f), 2, 1)(torch.stack([X, Y], 2)),
    "vmap of grad": lambda f: torch.vmap(torch.func.grad(power(f)))(X.real),
    "jvp": lambda f: torch.func.jvp(f, (X,), (Y,)),
    "forward over reverse": lambda f: torch.func.hessian(power(f))(ROW),
    "forward over forward": lambda f: torch.func.jacfwd(torch.func.jacfwd(power(f)))(ROW),
    "reverse over forward": lambda f: torch.func.jacrev(torch.func.jacfwd(power(f)))(ROW),
    "reverse over reverse": lambda f: torch.func.jacrev(torch.func.jacrev(power(f)))(ROW),
    "no_grad inside grad": partly_without_grad,
    "functionalize": lambda f: torch.func.functionalize(f)(X),
    "make_fx": lambda f: make_fx(Module(f))(X)(Y),
    "make_fx, symbolic": lambda f: make_fx(Module(f), tracing_mode="symbolic")(X)(Y),
    "make_fx, pre_dispatch": lambda f: make_fx(Module(f), pre_dispatch=True)(X)(Y),
    "jit.trace": lambda f: jit_traced(f)(Y[:2, :11]),
    "export": lambda f: exported(f, strict=False),
    "strict export": lambda f: exported(f, strict=True),
    "fullgraph": lambda f: compiled(lambda x: f(x + 1), fullgraph=True)(X),
    "fullgraph, backward": lambda f: gradient(compiled(lambda x: f(x + 1), fullgraph=True, dynamic=True)),
    "fullgraph, torch.func": lambda f: compiled(torch.vmap(torch.func.grad(power(f))), fullgraph=True)(
        X.real
    ),
    "backward while compiled": lambda f: compiled(lambda x: gradient(f, x))(X),
    "fake tensor": lambda f: described(f(FakeTensorMode().from_tensor(X))),
    "meta": lambda f: described(f(X.to("meta"))),
    "wrapper subclass": on_two_tensors,
}


@pytest.mark.parametrize("use", USES)
def test_gives_what_pytorch_does(use):
    torch.testing.assert_close(USES[use](anyfft.ifft), USES[use](torch.fft.ifft))


def test_vmap_keeps_the_batch_out_of_all_axes():
    both = torch.stack([X, Y], 1)
    torch.testing.assert_close(torch.vmap(anyfft.dctn, 1, 1)(both), anyfft.dctn(both, axes=(0, 2)))


def test_one_graph_serves_every_length():
    function = compiled(lambda x: anyfft.dct(anyfft.irfft(anyfft.rfft2(x) * 2)), fullgraph=True, dynamic=True)
    function(X.real.clone().requires_grad_())
    with torch.compiler.set_stance("fail_on_recompile"):
        for x in torch.ones(9, 7, dtype=torch.float64).cumsum(1), Y.real[:2, :12].clone():
            expected = gradient(lambda x: anyfft.dct(torch.fft.irfft(torch.fft.rfft2(x) * 2)), x)
            torch.testing.assert_close(gradient(function, x), expected)


def test_compile_tells_the_functions_apart():
    apply = compiled(lambda function, x: function(x=x, norm="forward") + 1, fullgraph=True)
    for function in anyfft.fft, anyfft.ifft, anyfft.fft2, anyfft.fftn, anyfft.dct:
        torch.testing.assert_close(apply(function, X), function(X, norm="forward") + 1)


def test_the_backend_keeps_a_tangent():
    with scipy.fft.set_backend(anyfft.scipy_backend):
        torch.testing.assert_close(tangent(scipy.fft.fft), torch.fft.fft(Y))


def test_the_input_is_never_overwritten_or_lost():
    x = X.clone().requires_grad_()
    anyfft.fft(x, overwrite_x=True)
    assert torch.equal(x, X)
    assert anyfft.fftn(x, axes=()) is x


def test_errors_are_those_of_plain_calls():
    for x in X.clone().requires_grad_(), X.to("meta"):
        with pytest.raises(TypeError, match="must be real"):
            anyfft.rfft(x)
        with pytest.raises(ValueError, match="norm"):
            anyfft.fft(x, norm="o")
