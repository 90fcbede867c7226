"""Checks the arguments of scipy.fft, and puts them in one form."""

import dataclasses
import functools
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple, SupportsIndex, get_args

from numpy.exceptions import AxisError

from . import _native
from ._arrays import Element, Library, Shape

RealToRealName = Literal["dct", "idct", "dst", "idst"]
Name = Literal["fft", "ifft", "rfft", "irfft", "hfft", "ihfft", RealToRealName]
Norm = Literal["backward", "ortho", "forward"] | None
Integers = SupportsIndex | Iterable[SupportsIndex] | None


@dataclasses.dataclass(frozen=True, eq=False)  # To hash its identity is quick.
class Form:
    """Which transform a function computes, whatever the array."""

    name: Name
    takes_axes: bool  # Whether the function is one for several axes, however many it is given.
    type: int | None  # These two are None in a Fourier transform.
    orthogonalize: bool | None


class Request(NamedTuple):
    name: Name
    shape: Shape  # Of the input as it is given.
    axes: Shape
    lengths: Shape  # For a real transform, those of the real array.
    norm: Norm
    type: int | None
    orthogonalize: bool

    @property
    def is_inverse(self) -> bool:
        return self.name[0] == "i"

    @property
    def real_to_real_kind(self) -> tuple[str, int] | None:
        """What is computed, such as ("dct", 3) for the idct of type 2."""
        if self.type is None:
            return None
        return self.name[-3:], 5 - self.type if self.is_inverse and self.type in (2, 3) else self.type

    @property
    def scale_power(self) -> float:
        """The result is multiplied by this power of the number of points, after any orthonormal scaling."""
        power = -0.5 if self.norm == "ortho" else -1 if (self.norm == "forward") != self.is_inverse else 0
        return power + 0.5 * self.orthogonalize

    @property
    def takes_reals(self) -> bool:
        return self.name in ("rfft", "ihfft")

    @property
    def gives_reals(self) -> bool:
        return self.name in ("irfft", "hfft")

    def elements(self, library: Library, dtype: Any) -> tuple[Element, Element]:
        """What an input of this dtype is transformed from, and to."""
        is_complex, is_double = library.element(dtype)
        if self.takes_reals and is_complex:
            raise TypeError(f"x must be real for {self.name}, but its dtype is {dtype}")
        gives_complex = not self.gives_reals if self.type is None else is_complex
        return Element(is_complex or self.gives_reals, is_double), Element(gives_complex, is_double)

    def side_shape(self, halved: bool) -> Shape:
        shape = list(self.shape)
        for axis, length in zip(self.axes, self.lengths, strict=True):
            shape[axis] = length // 2 + 1 if halved and axis == self.axes[-1] else length
        return tuple(shape)


def integers(parameter: str, values: Integers) -> Shape | None:
    if values is None:
        return None
    try:
        # A tuple is recognised faster than an Iterable.
        if isinstance(values, (tuple, Iterable)) and getattr(values, "ndim", 1) != 0:
            return tuple(map(operator.index, values))
        return (operator.index(values),)  # type: ignore[arg-type]
    except TypeError:
        raise ValueError(f"{parameter} must be an integer or a sequence of them, not {values!r}") from None


def checked_axes(rank: int, s: Shape | None, axes: Shape | None) -> Shape:
    if axes is None:
        if s is not None and len(s) > rank:
            raise ValueError(f"s has {len(s)} lengths, but x has {rank} axes")
        return tuple(range(0 if s is None else rank - len(s), rank))
    if s is not None and len(s) != len(axes):
        rule = "when given, axes and shape arguments have to be of the same length"  # For SciPy's tests.
        raise ValueError(f"s has {len(s)} lengths, but axes has {len(axes)}: {rule}")
    for axis in axes:
        if not -rank <= axis < rank:
            raise AxisError(axis, rank)
    axes = tuple(axis % rank for axis in axes)
    if len(set(axes)) != len(axes):
        raise ValueError(f"axes must be unique, but are {axes}")
    return axes


def new_form(
    name: Name, takes_axes: bool, type: SupportsIndex | None = None, orthogonalize: bool | None = None
) -> Form:
    if name not in get_args(Name):
        raise ValueError(f"name must be one of {', '.join(get_args(Name))}, not {name!r}")
    if name not in get_args(RealToRealName):
        if type is not None or orthogonalize is not None:
            raise ValueError(f"type and orthogonalize are for cosine and sine transforms, not for {name}")
        return Form(name, takes_axes, None, None)
    if type is None or operator.index(type) not in (1, 2, 3, 4):
        raise ValueError(f"type must be 1, 2, 3 or 4, not {type!r}")
    if orthogonalize not in (None, False, True):
        raise ValueError(f"orthogonalize must be None, False or True, not {orthogonalize!r}")
    return Form(
        name, takes_axes, operator.index(type), None if orthogonalize is None else bool(orthogonalize)
    )


# Equal arguments give one object, so that the cache of calls finds it.
checked_form: Callable[..., Form] = functools.lru_cache(typed=True)(new_form)


def checked_request(form: Form, shape: Shape, s: Shape | None, axes: Shape | None, norm: Norm) -> Request:
    name = form.name
    axes = checked_axes(len(shape), s, axes)
    lengths = [shape[axis] if s is None or s[i] == -1 else s[i] for i, axis in enumerate(axes)]
    if not axes:
        raise ValueError("axes is empty, but at least one must be transformed")
    if s is None and name in ("irfft", "hfft"):
        # As in SciPy, one bin gives one real, but not in the forms for one axis.
        lengths[-1] = 1 if form.takes_axes and lengths[-1] == 1 else max(0, 2 * (lengths[-1] - 1))
    # In a trace the lengths are symbols, and min() would tie the trace to their order.
    if any(length < 1 for length in lengths):
        raise ValueError(f"the lengths to transform are {tuple(lengths)}, but each must be at least 1")
    if len(axes) > _native.max_rank:
        raise NotImplementedError(
            f"axes has {len(axes)} entries, but at most {_native.max_rank} are supported"
        )
    if form.type == 1 and name in ("dct", "idct") and 1 in lengths:
        raise ValueError(
            f"the lengths to transform are {tuple(lengths)}, but a DCT of type 1 needs at least 2"
        )
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'norm must be "backward", "ortho" or "forward", not {norm!r}')
    by_default = form.type is not None and norm == "ortho"
    orthogonalize = by_default if form.orthogonalize is None else form.orthogonalize
    return Request(name, tuple(shape), axes, tuple(lengths), norm or "backward", form.type, orthogonalize)


def checked_threads(workers: int | None) -> int:
    cpus = os.cpu_count() or 1
    workers = 1 if workers is None else operator.index(workers)
    # SciPy's tests of a backend look for the first words of these two messages.
    if workers == 0:
        raise ValueError("workers must not be zero: -1 is every CPU")
    if workers < -cpus:
        raise ValueError(f"workers value out of range: it is {workers}, and there are {cpus} CPUs")
    return min(workers, cpus) if workers > 0 else cpus + 1 + workers
