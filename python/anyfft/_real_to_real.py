"""The cosine and sine transforms of scipy.fft."""

import operator
from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from ._plan import Tensor
from ._request import Integers, Norm, RealToRealName, checked_form, integers
from ._transform import N_IS_MINUS_ONE, published, transform, untransformed

__all__ = ["dct", "dctn", "dst", "dstn", "idct", "idctn", "idst", "idstn"]


class OneAxis(Protocol):
    @overload
    def __call__(
        self,
        x: NDArray[Any] | Sequence[Any],
        type: SupportsIndex = ...,
        n: SupportsIndex | None = ...,
        axis: SupportsIndex = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
    ) -> NDArray[Any]: ...
    @overload
    def __call__(
        self,
        x: Tensor,
        type: SupportsIndex = ...,
        n: SupportsIndex | None = ...,
        axis: SupportsIndex = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
    ) -> Tensor: ...


class ManyAxes(Protocol):
    @overload
    def __call__(
        self,
        x: NDArray[Any] | Sequence[Any],
        type: SupportsIndex = ...,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
    ) -> NDArray[Any]: ...
    @overload
    def __call__(
        self,
        x: Tensor,
        type: SupportsIndex = ...,
        s: Integers = ...,
        axes: Integers = ...,
        norm: Norm = ...,
        overwrite_x: bool = ...,
        workers: int | None = ...,
        orthogonalize: bool | None = ...,
    ) -> Tensor: ...


ARGUMENTS = """

x
    A NumPy, CuPy or PyTorch array with any strides, or anything that numpy.asarray takes. The result is of
    the same library and on the same device. The two parts of complex numbers are transformed separately.
type
    1, 2, 3 or 4.
{}
norm
    The direction that divides by the logical length, which is about twice the length along each axis:
    "backward" (the default) or "forward". With "ortho" both divide by its square root.
overwrite_x
    Lets the transform use x for its result.
workers
    The most CPU threads; one by default. -1 is every CPU, -2 all but one.
orthogonalize
    Whether to weigh the entries at the ends so that the transform is a multiple of an orthogonal one. By
    default that is done only with norm="ortho".
"""
ONE_AXIS = """n
    The length of the transform. x is cut or padded with zeros to fit.
axis
    The axis to transform."""
MANY_AXES = """s
    The lengths of the transform. x is cut or padded with zeros to fit, and -1 is the length that it has.
axes
    The axes to transform."""


def one_axis(name: RealToRealName, summary: str) -> Any:
    def function(
        x: Any,
        type: SupportsIndex = 2,
        n: SupportsIndex | None = None,
        axis: SupportsIndex = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Any:
        form = checked_form(name, False, type, orthogonalize)
        s = None if n is None else (operator.index(n),)
        if s and s[0] == -1:
            raise ValueError(N_IS_MINUS_ONE)
        return transform(form, x, s, (operator.index(axis),), norm, overwrite_x, workers, None)

    return published(function, name, summary + ARGUMENTS.format(ONE_AXIS))


def many_axes(name: RealToRealName) -> Any:
    def function(
        x: Any,
        type: SupportsIndex = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> Any:
        form = checked_form(name, True, type, orthogonalize)
        s, axes = integers("s", s), integers("axes", axes)
        if not s and not axes and (() in (s, axes) or np.ndim(x) == 0):
            return untransformed(x)
        return transform(form, x, s, axes, norm, overwrite_x, workers, None)

    summary = f"`{name}` over several axes: by default the last len(s), or else all."
    return published(function, name + "n", summary + ARGUMENTS.format(MANY_AXES))


dct: OneAxis = one_axis("dct", "The discrete cosine transform.")
idct: OneAxis = one_axis("idct", "The inverse of the `dct` of the same type.")
dst: OneAxis = one_axis("dst", "The discrete sine transform.")
idst: OneAxis = one_axis("idst", "The inverse of the `dst` of the same type.")

dctn: ManyAxes = many_axes("dct")
idctn: ManyAxes = many_axes("idct")
dstn: ManyAxes = many_axes("dst")
idstn: ManyAxes = many_axes("idst")
