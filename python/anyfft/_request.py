"""Checks the arguments of scipy.fft, and puts them in one form."""

import math
import operator
import os
from collections.abc import Iterable
from typing import Literal, NamedTuple, SupportsIndex, get_args

from numpy.exceptions import AxisError

from . import _native
from ._arrays import Shape

Name = Literal["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
Norm = Literal["backward", "ortho", "forward"] | None
Integers = SupportsIndex | Iterable[SupportsIndex] | None


class Request(NamedTuple):
    name: Name
    shape: Shape  # Of the input as it is given.
    axes: Shape
    lengths: Shape  # For a real transform, those of the real array.
    scale: float

    @property
    def takes_reals(self) -> bool:
        return self.name in ("rfft", "ihfft")

    @property
    def gives_reals(self) -> bool:
        return self.name in ("irfft", "hfft")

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
        raise ValueError(f"s has {len(s)} lengths, but axes has {len(axes)}")
    for axis in axes:
        if not -rank <= axis < rank:
            raise AxisError(axis, rank)
    axes = tuple(axis % rank for axis in axes)
    if len(set(axes)) != len(axes):
        raise ValueError(f"axes must be unique, but are {axes}")
    return axes


def checked_scale(name: Name, norm: Norm, points: int) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'norm must be "backward", "ortho" or "forward", not {norm!r}')
    if norm == "ortho":
        return 1 / math.sqrt(points)
    return 1 / points if (norm == "forward") != name.startswith("i") else 1


def checked_request(
    name: Name, shape: Shape, s: Shape | None, axes: Shape | None, norm: Norm, takes_axes: bool
) -> Request:
    """`takes_axes` is whether the caller is a form for several axes, however many it was given."""
    if name not in get_args(Name):
        raise ValueError(f"name must be one of {', '.join(get_args(Name))}, not {name!r}")
    axes = checked_axes(len(shape), s, axes)
    lengths = [shape[axis] if s is None or s[i] == -1 else s[i] for i, axis in enumerate(axes)]
    if not axes:
        raise ValueError("axes is empty, but at least one must be transformed")
    if s is None and name in ("irfft", "hfft"):
        # As in SciPy, one bin gives one real, but not in the forms for one axis.
        lengths[-1] = 1 if takes_axes and lengths[-1] == 1 else max(0, 2 * (lengths[-1] - 1))
    if min(lengths) < 1:
        raise ValueError(f"the lengths to transform are {tuple(lengths)}, but each must be at least 1")
    if len(axes) > _native.max_rank:
        raise NotImplementedError(
            f"axes has {len(axes)} entries, but at most {_native.max_rank} are supported"
        )
    if math.prod(lengths) >= 2**59:
        raise ValueError(f"the lengths to transform are {tuple(lengths)}, whose bytes overflow 64 bits")
    return Request(name, tuple(shape), axes, tuple(lengths), checked_scale(name, norm, math.prod(lengths)))


def checked_threads(workers: int | None) -> int:
    cpus = os.cpu_count() or 1
    workers = 1 if workers is None else operator.index(workers)
    # SciPy's tests of a backend look for the first words of these two messages.
    if workers == 0:
        raise ValueError("workers must not be zero: -1 is every CPU")
    if workers < -cpus:
        raise ValueError(f"workers value out of range: it is {workers}, and there are {cpus} CPUs")
    return min(workers, cpus) if workers > 0 else cpus + 1 + workers
