"""Reusable plans."""

from typing import Any, Protocol, TypeVar, overload

from numpy.typing import NDArray

from ._arrays import library_of
from ._call import Call
from ._request import Integers, Name, Norm, checked_request, checked_threads, integers


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Tensor = TypeVar("Tensor", bound=SupportsDLPack)


class Plan:
    """A transform of arrays with the shape, dtype and device of `x`, which holds its tables while it lives.

    `name` is "fft", "ifft", "rfft", "irfft", "hfft" or "ihfft". The other arguments are those of `fftn`,
    except that `axes` is the last one unless it is given. Making a plan runs it once, and leaves `x` as it
    is. Any number of threads and streams may share a plan.
    """

    __module__ = "anyfft"

    def __init__(
        self,
        name: Name,
        x: object,
        s: Integers = None,
        axes: Integers = -1,
        norm: Norm = None,
        *,
        workers: int | None = None,
    ) -> None:
        library = library_of(type(x))
        array = library.adopt(x)
        s, axes = integers("s", s), integers("axes", axes)
        request = checked_request(name, array.shape, s, axes, norm, takes_axes=True)
        self._call = Call(library, request, array.dtype, checked_threads(workers), keeps_plan=True)
        self._device = library.device(array)
        self._call.run(array, overwrite=False)

    @property
    def recipe(self) -> str:
        """The algorithms chosen for the latest call's strides, for people to read."""
        return self._call.transform.recipe

    @overload
    def __call__(self, x: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]: ...
    @overload
    def __call__(self, x: Tensor, out: Tensor | None = None) -> Tensor: ...
    def __call__(self, x: Any, out: Any = None) -> Any:
        """Transform `x` into `out`, or into a new array. Both may have any strides, and may be one array."""
        call = self._call
        x = self._adopted(x)
        if out is None:
            return call.run(x, overwrite=False)
        self._check("out", out, call.out_shape, call.out_dtype)
        if out is not x and not call.copies and call.library.may_overlap(x, out):
            x = call.copy_of(x)
        return call.run(x, overwrite=False, out=out)

    def __repr__(self) -> str:
        name, shape, axes, lengths, _ = self._call.request
        return (
            f"<anyfft.Plan {name} of {shape} {self._call.dtype} on {self._device}, s={lengths}, axes={axes}>"
        )

    def _adopted(self, x: Any) -> Any:
        x = library_of(type(x)).adopt(x)
        self._check("x", x, self._call.request.shape, self._call.dtype)
        return x

    def _check(self, parameter: str, array: Any, shape: tuple[int, ...], dtype: Any) -> None:
        library = self._call.library
        if type(library_of(type(array))) is not type(library) or not hasattr(array, "dtype"):
            raise TypeError(f"{parameter} is a {type(array)}, which is not the plan's kind of array")
        if array.shape != shape or array.dtype != dtype or library.device(array) != self._device:
            raise ValueError(
                f"{parameter} is {tuple(array.shape)} {array.dtype} on {library.device(array)}, "
                f"but the plan takes {shape} {dtype} on {self._device}"
            )
