"""Whatever PyTorch is doing, a call gives the result of torch.fft, or raises and names the cause."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
import torch
from expect import assert_transform
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx
from torch.testing._internal.two_tensor import TwoTensor
from torch_uses import Module, X, Y, compiled, jit_traced, tangent

import anyfft

# PyTorch warns of its own use of torch.jit.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:torch", "ignore::FutureWarning:torch")


@pytest.fixture(params=["plan", "plan argument", "new plan"])
def fft(request):
    """Each way into the package that is no operator."""
    plan = anyfft.Plan("fft", X)
    return {
        "plan": plan,
        "plan argument": lambda x: anyfft.fft(x, plan=plan),
        "new plan": lambda x: anyfft.Plan("fft", x)(x),
    }[request.param]


def on_a_fake(function):
    return function(FakeTensorMode().from_tensor(X))


def under_fake_mode(function):
    with FakeTensorMode(allow_non_fake_inputs=True):
        return function(X)


REFUSALS = {
    "forward AD": (tangent, "forward-mode AD"),
    "requires_grad": (lambda f: f(X.clone().requires_grad_()), "gradient"),
    "make_fx": (lambda f: make_fx(Module(f))(X), "make_fx"),
    "make_fx, symbolic": (lambda f: make_fx(Module(f), tracing_mode="symbolic")(X), "make_fx"),
    "make_fx, pre_dispatch": (lambda f: make_fx(Module(f), pre_dispatch=True)(X), "make_fx"),
    "jit.trace": (lambda f: jit_traced(f, check_trace=False), "jit.trace"),
    "symbolic_trace": (lambda f: torch.fx.symbolic_trace(Module(f)), "torch.fx"),
    "export": (lambda f: torch.export.export(Module(f), (X,), strict=False), "export"),
    "strict export": (lambda f: torch.export.export(Module(f), (X,), strict=True), "export"),
    "fullgraph": (lambda f: compiled(lambda x: f(x + 1), fullgraph=True)(X), "fullgraph"),
    "compiled, requires_grad": (
        lambda f: compiled(lambda x: f(x) + 1)(X.clone().requires_grad_()),
        "gradient",
    ),
    "vmap": (lambda f: torch.vmap(f)(torch.stack([X, Y])), "vmap"),
    "grad": (lambda f: torch.func.grad(lambda x: f(x).abs().sum())(X), "grad"),
    "vjp": (lambda f: torch.func.vjp(f, X), "grad"),
    "jvp": (lambda f: torch.func.jvp(f, (X,), (Y,)), "jvp"),
    "linearize": (lambda f: torch.func.linearize(f, X), "make_fx"),
    "functionalize": (lambda f: torch.func.functionalize(f)(X), "functionalize"),
    "fake tensor": (on_a_fake, "FakeTensor"),
    "fake mode": (under_fake_mode, "FakeTensorMode"),
    "meta": (lambda f: f(X.to("meta")), "meta"),
    "wrapper subclass": (lambda f: f(TwoTensor(X.clone(), Y.clone())), "TwoTensor"),
    "sparse": (lambda f: f(X.to_sparse()), "sparse"),
}


@pytest.mark.parametrize("use", REFUSALS)
def test_refusals_name_the_cause(use, fft):
    attempt, cause = REFUSALS[use]
    with pytest.raises(NotImplementedError, match=cause):
        attempt(fft)
    torch.testing.assert_close(fft(X), torch.fft.fft(X))


def test_out_is_checked_too():
    plan = anyfft.Plan("fft", X)
    with pytest.raises(NotImplementedError, match="out has a tangent"):
        tangent(lambda out: plan(X, out))
    with pytest.raises(NotImplementedError, match="out is a FakeTensor"):
        on_a_fake(lambda out: plan(X, out))
    for out in Y.clone().conj(), Y.clone().requires_grad_():
        with pytest.raises(ValueError, match="out must not be"):
            plan(X, out)


@pytest.mark.parametrize("use", ["symbolic_trace", "sparse"])
def test_what_the_functions_refuse_too(use):
    attempt, cause = REFUSALS[use]
    with pytest.raises(NotImplementedError, match=cause):
        attempt(anyfft.fft)


def test_the_backend_drops_no_tangent():
    """SciPy gets a transform of so many axes, and would make a NumPy array of the tensor."""
    with (
        scipy.fft.set_backend(anyfft.scipy_backend),
        pytest.raises(NotImplementedError, match="forward-mode"),
    ):
        tangent(lambda x: scipy.fft.fftn(x.reshape(3, 2, 2, 2, 2, 1, 1, 1)))


def test_compile(fft):
    function = compiled(lambda x: fft(2 * x).conj() + x)
    for x in X, Y:
        torch.testing.assert_close(function(x), torch.fft.fft(2 * x).conj() + x)


@pytest.mark.parametrize("library", [torch, np])
def test_compile_with_changing_shapes(library):
    function = compiled(lambda x: anyfft.irfft(anyfft.rfft(x + 1)) * 2)
    for length in 4, 6:
        x = library.linspace(0, 1, length)
        torch.testing.assert_close(function(x), 2 * x + 2)


def test_compile_sees_a_write_to_out():
    plan = anyfft.Plan("fft", X)

    def function(x):
        out = torch.zeros_like(x)
        plan(x, out)
        return out + 1

    torch.testing.assert_close(compiled(function)(Y), torch.fft.fft(Y) + 1)


def test_the_first_transform_of_a_program_is_compiled():
    program = """
import anyfft, torch
assert torch.compile(lambda x: anyfft.rfft(x + 1), backend="eager")(torch.zeros(4)).tolist() == [4, 0, 0]
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_inside_an_operator_of_the_programs_own():
    @torch.library.custom_op("anyfft_test::fft", mutates_args=())
    def fft(x: torch.Tensor) -> torch.Tensor:
        return anyfft.fft(x)

    fft.register_fake(lambda x: x.new_empty(x.shape))
    fft.register_autograd(lambda _, gradient: anyfft.ifft(gradient, norm="forward"))

    for function in compiled(lambda x: fft(x), fullgraph=True), make_fx(Module(fft))(X):
        torch.testing.assert_close(function(Y), torch.fft.fft(Y))
    x = X.clone().requires_grad_()
    torch.testing.assert_close(*(torch.autograd.grad(each(x), x, Y) for each in (fft, torch.fft.fft)))


def test_lazy_views(random):
    x = random(12)
    conjugate = torch.tensor(x).conj()
    assert conjugate.imag.is_neg()
    assert_transform(anyfft.fft(conjugate).numpy(), "fft", x.conj())
    assert_transform(anyfft.rfft(conjugate.imag).numpy(), "rfft", -x.imag)


def test_what_needs_no_refusal():
    class Tagged(torch.Tensor):
        @classmethod
        def __torch_function__(cls, *args, **kwargs):
            return super().__torch_function__(*args, **kwargs)

    assert type(anyfft.fft(X.as_subclass(Tagged))) is Tagged
    for context in torch.no_grad(), torch.inference_mode():
        with context:
            assert np.array_equal(anyfft.rfft(torch.nn.Parameter(torch.ones(4))), [4, 0, 0])
    for context in forward_ad.dual_level(), torch.device("cpu"), torch.autocast("cpu"):
        with context:
            torch.testing.assert_close(anyfft.fft(X), torch.fft.fft(X))
