"""A request as one native transform, with the copy before it and the conjugations after it that some need."""

import functools
import itertools
import math
import operator
from typing import Any

from ._arrays import Library, Shape
from ._native import Kind, Precision, Transform, clear_plan_cache, dct1, dst1
from ._request import Request

Index = tuple[slice, ...]


def mirrored_blocks(request: Request) -> list[tuple[Index, Index, Shape]]:
    """The rest of a real array's spectrum, X[-k] = conj(X[k]), as (source, target, axes to reverse).

    Along each axis but the last, bin 0 is its own image and the others change ends.
    """
    *others, last = request.axes
    length = request.lengths[-1]
    blocks = []
    for reverses in itertools.product((False, True), repeat=len(others)):
        index = [slice(None)] * len(request.shape)
        for axis, reverse in zip(others, reverses, strict=True):
            index[axis] = slice(1, None) if reverse else slice(1)
        source = (*index[:last], slice(1, (length + 1) // 2), *index[last + 1 :])
        target = (*index[:last], slice(length // 2 + 1, None), *index[last + 1 :])
        blocks.append((source, target, (*itertools.compress(others, reverses), last)))
    return blocks


class Call:
    """Everything that does not depend on where the input's elements lie."""

    def __init__(
        self, library: Library, request: Request, dtype: Any, threads: int, keeps_plan: bool
    ) -> None:
        if math.prod(request.lengths) >= 2**59:
            raise ValueError(f"the lengths to transform are {request.lengths}, whose bytes overflow 64 bits")
        taken, given = request.elements(library, dtype)
        r2r_kind = 0
        if real_to_real := request.real_to_real_kind:
            family, number = real_to_real
            kind, r2r_kind = Kind.real_to_real, (dct1 if family == "dct" else dst1) + number - 1
        elif taken == given:
            kind = Kind.backward if request.is_inverse else Kind.forward
        else:
            kind = Kind.real_forward if given.is_complex else Kind.real_backward
        # The engines' real transforms have one sign each. Conjugating the bins gives the other.
        self.conjugates_input = request.name == "hfft"
        self.conjugates_output = kind == Kind.real_forward and request.is_inverse
        self.mirrors = kind == Kind.real_forward and not request.takes_reals
        self.transform = Transform(
            Precision.f64 if given.is_double else Precision.f32,
            kind,
            request.axes,
            request.scale_power,
            threads,
            keeps_plan,
            r2r_kind,
            request.orthogonalize,
            self.mirrors,
            self.conjugates_output,
        )

        self.library = library
        self.request = request
        self.dtype = dtype
        self.in_dtype = library.dtype(taken)
        self.out_dtype = library.dtype(given)
        self.in_shape = request.side_shape(halved=request.gives_reals)
        self.out_shape = request.side_shape(halved=request.takes_reals)
        self.is_empty = 0 in self.out_shape
        self.keeps_dtype = taken == given
        self.converts = self.conjugates_input or dtype != self.in_dtype
        self.copies = self.converts or any(map(operator.lt, request.shape, self.in_shape))

    @functools.cached_property
    def mirrored_blocks(self) -> list[tuple[Index, Index, Shape]]:
        return mirrored_blocks(self.request) if self.mirrors else []

    def empty(self, shape: Shape, dtype: Any, like: Any) -> Any:
        """The cached plans give way if there is no room."""
        try:
            return self.library.empty(shape, dtype, like)
        except (MemoryError, RuntimeError):  # PyTorch raises the second.
            clear_plan_cache()
        return self.library.empty(shape, dtype, like)

    def copy_of(self, x: Any, shape: Shape) -> Any:
        """Cut or padded to that shape."""
        library = self.library
        copy = self.empty(shape, self.in_dtype, x)
        if shape == x.shape:
            library.copy(x, copy)
        else:
            common = tuple(map(slice, map(min, x.shape, shape)))
            library.copy(0, copy)
            library.copy(x[common], copy[common])
        if self.conjugates_input:
            library.conjugate(copy, copy)
        return copy

    def run(self, x: Any, overwrite: bool, out: Any = None) -> Any:
        """`out` is `x` itself or apart from it."""
        library = self.library
        if self.copies:
            x, overwrite = self.copy_of(x, self.in_shape), True
        if out is None:
            reuses = (
                overwrite and self.keeps_dtype and x.shape == self.out_shape and library.can_hold_result(x)
            )
            out = x if reuses else self.empty(self.out_shape, self.out_dtype, x)
        if self.is_empty:
            return out
        if not library.run(self.transform, x, out, self.request.lengths):
            library.run(self.transform, self.copy_of(x, self.in_shape), out, self.request.lengths)
        if (self.mirrors or self.conjugates_output) and library.device(out) != "cpu":
            for source, target, axes in self.mirrored_blocks:
                library.conjugate(out[source], out[target], axes)
            if self.conjugates_output:
                library.conjugate(out, out)
        return out
