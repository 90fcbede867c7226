"""Registers torch.ops.anyfft.transform, through which PyTorch differentiates, batches and traces a transform.

The functions import this when they first need it. A program has to only before it loads a saved graph.
"""

import importlib
from typing import Any, NamedTuple

from ._arrays import Shape, library_of
from ._request import Name, Norm, Request, checked_axes, checked_form, checked_request, new_form
from ._torch import untraced
from ._transform import call_for

__all__: list[str] = []

torch = importlib.import_module("torch")
_PYTORCH = library_of(torch.Tensor)

_registry = torch.library.Library("anyfft", "DEF")
# Saved graphs hold these arguments, so a new one must come last and have a default.
_registry.define(
    "transform(Tensor x, str name, bool takes_axes, int? type, bool? orthogonalize, "
    "SymInt[]? s, int[]? axes, str? norm, int workers) -> Tensor",
    tags=(torch.Tag.pt2_compliant_tag,),
)
_operator = torch.ops.anyfft.transform.default


def _shape(values: Any) -> Shape | None:
    return None if values is None else tuple(values)


class _Arguments(NamedTuple):
    """The operator's, after x. They are as the program gave them, so that a trace suits other shapes."""

    name: Name
    takes_axes: bool
    type: int | None
    orthogonalize: bool | None
    s: Any
    axes: Any
    norm: Norm
    workers: int

    def request(self, shape: Shape) -> Request:
        # torch.compile may trace this, and would warn of checked_form's cache.
        return checked_request(new_form(*self[:4]), shape, self.s, self.axes, self.norm)


@untraced
def _compute(x: Any, *values: Any) -> Any:
    *form, s, axes, norm, workers = values
    call = call_for(_PYTORCH, checked_form(*form), x.shape, x.dtype, _shape(s), _shape(axes), norm, workers)
    return call.run(x, overwrite=False)


def _describe(x: Any, *values: Any) -> Any:
    request = _Arguments(*values).request(x.shape)
    _, element = request.elements(_PYTORCH, x.dtype)
    return x.new_empty(request.side_shape(halved=request.takes_reals), dtype=_PYTORCH.dtype(element))


def _batch(_info: Any, batch_axes: tuple[Any, ...], x: Any, *values: Any) -> tuple[Any, int]:
    arguments = _Arguments(*values)
    axes = [axis + 1 for axis in checked_axes(x.ndim - 1, arguments.s, arguments.axes)]
    return _operator(x.movedim(batch_axes[0], 0), *arguments._replace(axes=axes)), 0


# The positions along an axis of the input that are their own mirror images, and so count once in the sum
# where the others count twice. Those of the output are the input's of the inverse.
_COUNTED_ONCE = {("dct", 1): (0, -1), ("dct", 3): (0,), ("dst", 3): (-1,)}


def _halved(x: Any, axis: int, positions: Any, power: int) -> Any:
    """Multiplies these positions along the axis by (1/2)^power."""
    index = torch.arange(x.shape[axis], device=x.device).view(-1, *[1] * (x.ndim - 1 - axis))
    for position in positions:
        x = torch.where(index == position, x * 0.5**power, x)
    return x


def _halved_ends(x: Any, request: Request, power: int) -> Any:
    kind = request.real_to_real_kind
    if kind in _COUNTED_ONCE and not request.orthogonalize:
        for axis, length in zip(request.axes, request.lengths, strict=True):
            x = _halved(x, axis, [0 if end == 0 else length - 1 for end in _COUNTED_ONCE[kind]], power)
    return x


def _counted_bins(bins: Any, request: Request) -> Any:
    """How many bins of the whole spectrum each of these stands for."""
    axis = request.axes[-1]
    index = torch.arange(bins.shape[axis], device=bins.device).view(-1, *[1] * (bins.ndim - 1 - axis))
    return 2 - ((index == 0) | (2 * index == request.lengths[-1])).to(torch.int8)


def _adjoint(gradient: Any, arguments: _Arguments, shape: Shape, is_complex: bool) -> Any:
    """A transform's adjoint is its inverse with its own scale, once every term counts equally often."""
    request = arguments.request(shape)
    inverse = arguments._replace(
        name=request.name[1:] if request.is_inverse else "i" + request.name,  # type: ignore[arg-type]
        s=request.lengths,
        axes=request.axes,
        norm={"backward": "forward", "forward": "backward"}.get(request.norm, "ortho"),  # type: ignore[arg-type]
    )
    if request.takes_reals:
        gradient = gradient / _counted_bins(gradient, request)
    gradient = _operator(_halved_ends(gradient, inverse.request(gradient.shape), -1), *inverse)
    gradient = _halved_ends(gradient, request, 1)
    if request.gives_reals:
        gradient = gradient * _counted_bins(gradient, request)
    if not is_complex:
        gradient = gradient.real
    if arguments.s is None and not request.gives_reals:
        return gradient
    # The adjoint of cutting is padding, and the other way round.
    growth = [
        each for axis in reversed(range(len(shape))) for each in (0, shape[axis] - gradient.shape[axis])
    ]
    return torch.nn.functional.pad(gradient, growth)


class AnyFFT(torch.autograd.function._SingleLevelFunction):  # type: ignore[misc, name-defined]
    """Stands where PyTorch's own operators have their derivatives, and so serves each level of torch.func.

    torch.library.register_autograd has no forward mode, and would drop a tangent without a word.
    """

    @staticmethod
    def forward(context: Any, x: Any, arguments: _Arguments, keys: Any, modes: tuple[bool, bool]) -> Any:
        context.arguments, context.shape, context.is_complex = arguments, x.shape, x.is_complex()
        # PyTorch has just turned both modes off, but the outer levels of torch.func need them.
        with (
            torch.set_grad_enabled(modes[0]),
            torch.autograd.forward_ad._set_fwd_grad_enabled(modes[1]),
            torch._C._AutoDispatchBelowAutograd(),
        ):
            return _operator.redispatch(keys & torch._C._after_autograd_keyset, x, *arguments)

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return _adjoint(gradient, context.arguments, context.shape, context.is_complex), None, None, None

    @staticmethod
    def jvp(context: Any, tangent: Any, *_: None) -> Any:
        with torch.autograd.forward_ad._set_fwd_grad_enabled(True):
            return _operator(tangent, *context.arguments)


@untraced
def _differentiate(keys: Any, x: Any, *values: Any) -> Any:
    modes = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()
    with torch._functorch.utils.enable_single_level_autograd_function():
        return AnyFFT.apply(x, _Arguments(*values), keys, modes)


_registry.impl("transform", _compute, "CPU")
_registry.impl("transform", _compute, "CUDA")
_registry.impl("transform", _differentiate, "Autograd", with_keyset=True)
torch.library.register_fake(_operator, _describe, lib=_registry)
torch.library.register_vmap(_operator, _batch, lib=_registry)
