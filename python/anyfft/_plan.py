"""Reusable plans."""

import builtins
import operator
import pickle
from typing import Any, Protocol, SupportsIndex, TypeVar, get_args, overload

from numpy.typing import NDArray

from ._arrays import library_named, library_of
from ._call import Call
from ._request import (
    Integers,
    Name,
    Norm,
    RealToRealName,
    checked_form,
    checked_request,
    checked_threads,
    integers,
)
from ._torch import untraced

# Of the state in a pickle, which people store. Raise it with any change, and go on loading the earlier ones.
STATE_VERSION = 2


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Tensor = TypeVar("Tensor", bound=SupportsDLPack)


class Plan:
    """A transform of arrays with the shape, dtype and device of `x`, which holds its tables while it lives.

    `name` is "fft", "ifft", "rfft", "irfft", "hfft", "ihfft", "dct", "idct", "dst" or "idst". The other
    arguments are those of `fftn` or `dctn`, except that `axes` is the last one unless it is given. Making a
    plan runs it once, and leaves `x` as it is. Any number of threads and streams may share a plan. A copy, or
    a pickle that is loaded, plans again.
    """

    __module__ = "anyfft"

    @untraced
    def __init__(
        self,
        name: Name,
        x: object,
        s: Integers = None,
        axes: Integers = -1,
        norm: Norm = None,
        *,
        workers: int | None = None,
        type: SupportsIndex | None = None,
        orthogonalize: bool | None = None,
    ) -> None:
        if type is None and name in get_args(RealToRealName):
            type = 2
        form = checked_form(name, True, type, orthogonalize)
        library = library_of(builtins.type(x))
        array = library.adopt(x)
        s, axes = integers("s", s), integers("axes", axes)
        request = checked_request(form, array.shape, s, axes, norm)
        self._call = Call(library, request, array.dtype, checked_threads(workers), keeps_plan=True)
        self._device = library.device(array)
        self._workers = None if workers is None else operator.index(workers)
        self._call.run(array, overwrite=False)

    @property
    def recipe(self) -> str:
        """The algorithms chosen for the latest call's strides, for people to read."""
        return self._call.transform.recipe

    @overload
    def __call__(self, x: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def __call__(self, x: Tensor, out: Tensor | None = None) -> Tensor: ...
    @untraced
    def __call__(self, x: Any, out: Any = None) -> Any:
        """Transform `x` into `out`, or into a new array. Both may have any strides, and may be one array."""
        call = self._call
        x = self._adopted(x)
        if out is None:
            return call.run(x, overwrite=False)
        call.library.check_as_out(out, call.out_shape, call.out_dtype, self._device)
        if out is not x and not call.copies and call.library.may_overlap(x, out):
            x = call.copy_of(x, call.in_shape)
        return call.run(x, overwrite=False, out=out)

    def __repr__(self) -> str:
        request = self._call.request
        return (
            f"<anyfft.Plan {request.name}{request.type or ''} of {request.shape} {self._call.dtype} "
            f"on {self._device}, s={request.lengths}, axes={request.axes}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        """Only Python's own types, so that a pickle names nothing of the package but this class."""
        call = self._call
        own = ("_call", "_device", "_workers")
        return {
            "version": STATE_VERSION,
            "library": call.library.module,
            "shape": call.request.shape,
            "dtype": str(call.dtype),
            "device": self._device,
            "name": str(call.request.name),
            "s": call.request.lengths,
            "axes": call.request.axes,
            "norm": str(call.request.norm),
            "type": call.request.type,
            "orthogonalize": None if call.request.type is None else bool(call.request.orthogonalize),
            "workers": self._workers,
            "attributes": {key: value for key, value in vars(self).items() if key not in own},
        }

    @untraced
    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("version") not in range(1, STATE_VERSION + 1):
            raise pickle.UnpicklingError(
                f"the Plan was pickled in format {state.get('version')}, but this release of anyfft reads "
                f"only up to format {STATE_VERSION}: upgrade anyfft, or make the plan again"
            )
        x = library_named(state["library"]).zeros(state["shape"], state["dtype"], state["device"])
        keywords = {key: state.get(key) for key in ("workers", "type", "orthogonalize")}  # Format 1 has one.
        # A subclass may take other arguments.
        Plan.__init__(self, state["name"], x, state["s"], state["axes"], state["norm"], **keywords)
        vars(self).update(state["attributes"])

    def _adopted(self, x: Any) -> Any:
        call = self._call
        return call.library.adopted_as("x", x, call.request.shape, call.dtype, self._device)
