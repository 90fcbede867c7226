"""The Fourier transforms of scipy.fft."""

import operator
from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ._arrays import Shape
from ._plan import Plan, Tensor
from ._request import Integers, Name, Norm, checked_form, integers
from ._transform import N_IS_MINUS_ONE, published, transform, untransformed

Scalar = TypeVar("Scalar", bound=np.generic, covariant=True)
Real = np.floating[Any]
Complex = np.complexfloating[Any, Any]


class OneAxis(Protocol[Scalar]):
    @overload
    def __call__(
        self,
        x: NDArray[Any] | Sequence[Any],
        n: SupportsIndex | None = ...,
        axis: SupportsIndex = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
    ) -> NDArray[Scalar]: ...
    @overload
    def __call__(
        self,
        x: Tensor,
        n: SupportsIndex | None = ...,
        axis: SupportsIndex = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
    ) -> Tensor: ...


class ManyAxes(Protocol[Scalar]):
    @overload
    def __call__(
        self,
        x: NDArray[Any] | Sequence[Any],
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
    ) -> NDArray[Scalar]: ...
    @overload
    def __call__(
        self,
        x: Tensor,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        *,
        plan: Plan | None = ...,
    ) -> Tensor: ...


ARGUMENTS = """

x
    A NumPy, CuPy or PyTorch array with any strides, or anything that numpy.asarray takes. The result is of
    the same library and on the same device.
{}
norm
    The direction that divides by the number of points: "backward" (the default) or "forward". With
    "ortho" both divide by its square root.
overwrite_x
    Lets a complex transform use x for its result.
workers
    The most CPU threads; one by default. -1 is every CPU, -2 all but one.
plan
    An anyfft.Plan that was made for these arguments.
"""
ONE_AXIS = """n
    The length of the transform, which for a real one is that of the real array. x is cut or padded with
    zeros to fit.
axis
    The axis to transform."""
MANY_AXES = """s
    The lengths of the transform, which for a real one are those of the real array. x is cut or padded with
    zeros to fit, and -1 is the length that it has.
axes
    The axes to transform. The last of them is the real one."""


def one_axis(name: Name, summary: str) -> Any:
    form = checked_form(name, takes_axes=False)

    def function(
        x: Any,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
    ) -> Any:
        s = None if n is None else (operator.index(n),)
        if s and s[0] == -1:
            raise ValueError(N_IS_MINUS_ONE)
        return transform(form, x, s, (operator.index(axis),), norm, overwrite_x, workers, plan)

    return published(function, name, summary + ARGUMENTS.format(ONE_AXIS))


def many_axes(name: Name, default_axes: Shape | None) -> Any:
    form = checked_form(name, takes_axes=True)

    def function(
        x: Any,
        s: Integers = None,
        axes: Integers = default_axes,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Plan | None = None,
    ) -> Any:
        s, axes = integers("s", s), integers("axes", axes)
        if name in ("fft", "ifft") and not s and not axes and (() in (s, axes) or np.ndim(x) == 0):
            return untransformed(x)
        return transform(form, x, s, axes, norm, overwrite_x, workers, plan)

    suffix, which = ("2", "the last two") if default_axes else ("n", "the last len(s), or else all")
    summary = f"`{name}` over several axes: by default {which}."
    return published(function, name + suffix, summary + ARGUMENTS.format(MANY_AXES))


fft: OneAxis[Complex] = one_axis("fft", "The discrete Fourier transform.")
ifft: OneAxis[Complex] = one_axis("ifft", "The inverse of `fft`.")
rfft: OneAxis[Complex] = one_axis("rfft", "The first n // 2 + 1 bins of the `fft` of real input.")
irfft: OneAxis[Real] = one_axis("irfft", "The inverse of `rfft`. By default m bins give 2 * (m - 1) reals.")
hfft: OneAxis[Real] = one_axis("hfft", "The `fft` of a Hermitian signal, from its first n // 2 + 1 values.")
ihfft: OneAxis[Complex] = one_axis("ihfft", "The inverse of `hfft`.")

fft2: ManyAxes[Complex] = many_axes("fft", (-2, -1))
ifft2: ManyAxes[Complex] = many_axes("ifft", (-2, -1))
rfft2: ManyAxes[Complex] = many_axes("rfft", (-2, -1))
irfft2: ManyAxes[Real] = many_axes("irfft", (-2, -1))
hfft2: ManyAxes[Real] = many_axes("hfft", (-2, -1))
ihfft2: ManyAxes[Complex] = many_axes("ihfft", (-2, -1))

fftn: ManyAxes[Complex] = many_axes("fft", None)
ifftn: ManyAxes[Complex] = many_axes("ifft", None)
rfftn: ManyAxes[Complex] = many_axes("rfft", None)
irfftn: ManyAxes[Real] = many_axes("irfft", None)
hfftn: ManyAxes[Real] = many_axes("hfft", None)
ihfftn: ManyAxes[Complex] = many_axes("ihfft", None)
