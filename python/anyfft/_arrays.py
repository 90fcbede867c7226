"""What a transform needs of NumPy, CuPy and PyTorch. The last two are imported only to load a plan."""

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy import empty, ndarray  # Python looks np.empty up slowly, since NumPy has a __getattr__.

from . import _torch
from ._native import Transform

Shape = tuple[int, ...]

# A CUDA device's ordinal, a stream, and whether a graph is capturing that.
Place = tuple[int, int, bool]
HOST: Place = -1, 0, False

# Asks DLPack for no synchronisation: the transform goes into the stream that the array's library is using.
SAME_STREAM = -1

ON_ROCM = "is in the memory of an AMD GPU (ROCm), but the only GPU engine here is CUDA's"


class Element(NamedTuple):
    is_complex: bool
    is_double: bool

    @property
    def name(self) -> str:
        return (("float32", "float64"), ("complex64", "complex128"))[self.is_complex][self.is_double]


class Library:
    """NumPy's way of doing each thing. The others override what differs."""

    module = "numpy"

    @property
    def namespace(self) -> Any:
        """For the few functions that all three have."""
        return sys.modules[self.module]

    def adopt(self, x: Any, parameter: str = "x") -> Any:
        return np.asarray(x)

    def check_as(self, parameter: str, array: Any, shape: Shape | None, dtype: Any, device: str) -> None:
        """That an array suits a plan. With no shape, it may have any shape and dtype."""
        if type(library_of(type(array))) is not type(self) or not hasattr(array, "dtype"):
            raise TypeError(f"{parameter} is a {type(array)}, which is not the plan's kind of array")
        if (shape is not None and (array.shape != shape or array.dtype != dtype)) or self.device(
            array
        ) != device:
            raise ValueError(
                f"{parameter} is {tuple(array.shape)} {array.dtype} on {self.device(array)}, "
                f"but the plan takes {'arrays' if shape is None else f'{shape} {dtype}'} on {device}"
            )

    def adopted_as(self, parameter: str, x: Any, shape: Shape | None, dtype: Any, device: str) -> Any:
        if type(x) is not ndarray:
            x = library_of(type(x)).adopt(x, parameter)
        self.check_as(parameter, x, shape, dtype, device)
        return x

    def check_as_out(self, out: Any, shape: Shape, dtype: Any, device: str) -> None:
        library_of(type(out)).check_out(out)
        self.check_as("out", out, shape, dtype, device)

    def from_host(self, x: Any, like: Any) -> Any:
        return x

    def needs_operator(self, x: Any) -> bool:
        """Whether its library is recording what is done to an array."""
        return False

    def has_operator(self, x: Any) -> bool:
        """Whether an array that cannot be adopted may go through an operator of its library instead."""
        return False

    def check_out(self, out: Any) -> None:
        pass

    def device(self, x: Any) -> str:
        return "cpu"

    def element(self, dtype: Any) -> Element:
        """The type that an input is transformed in. As in SciPy, halves are singles and integers doubles."""
        if dtype.kind not in "biufcO":
            raise TypeError(f"x must hold numbers, but its dtype is {dtype}")
        if dtype.char in "gG":
            raise NotImplementedError(f"x is {dtype}, but only single and double precision are supported")
        return Element(dtype.kind == "c", dtype.char not in "efF")

    def dtype(self, element: Element) -> Any:
        return self.dtype_named(element.name)

    def dtype_named(self, name: str) -> Any:
        return np.dtype(name)

    def dtype_name(self, dtype: Any) -> str:
        return str(np.dtype(dtype))

    def converted(self, x: Any, dtype: Any) -> Any:
        return x.astype(dtype, copy=False)

    def dense(self, x: Any, dtype: Any) -> Any:
        """Row-major and aligned, which may take a copy."""
        if x.dtype == dtype and self.is_dense(x):
            return x
        copy = self.empty(x.shape, dtype, x)
        self.copy(x, copy)
        return copy

    def frames(self, x: Any, width: int, hop: int) -> Any:
        """A view, in which the last axis has become one of frames and one of their samples."""
        return self.namespace.lib.stride_tricks.sliding_window_view(x, width, -1)[..., ::hop, :]

    def empty(self, shape: Shape, dtype: Any, like: Any) -> Any:
        return empty(shape, dtype)

    def zeros(self, shape: Shape, dtype: str, device: str) -> Any:
        """From what `str(x.dtype)` and `device(x)` give."""
        return np.zeros(shape, dtype)

    def copy(self, x: Any, out: Any) -> None:
        out[...] = x

    def conjugate(self, x: Any, out: Any, reversed_axes: Shape = ()) -> None:
        self.namespace.conjugate(self.namespace.flip(x, reversed_axes) if reversed_axes else x, out=out)

    def may_overlap(self, x: Any, out: Any) -> bool:
        return np.may_share_memory(x, out)

    def is_dense(self, x: Any) -> bool:
        return bool(x.flags.c_contiguous and x.flags.aligned)

    def can_hold_result(self, x: Any) -> bool:
        return bool(x.flags.carray)

    def note_write(self, out: Any) -> None:
        pass

    def address(self, x: Any) -> int:
        return int(x.__array_interface__["data"][0])

    def place(self, x: Any) -> contextlib.AbstractContextManager[Place]:
        """Makes the array's device current."""
        return contextlib.nullcontext(HOST)

    # The native function itself, since a method that called it would add 3% to a short call.
    run: Callable[..., bool] = staticmethod(Transform.run_buffers)


class CuPy(Library):
    module = "cupy"

    def __init__(self) -> None:
        self.cupy = importlib.import_module(self.module)
        if self.cupy.cuda.runtime.is_hip:
            raise NotImplementedError(f"a CuPy array {ON_ROCM}")
        self.cupy.cuda.nvrtc.getVersion()  # Loads CuPy's NVRTC, which need not be on the library path.

    def from_host(self, x: Any, like: Any) -> Any:
        with like.device:
            return self.cupy.asarray(x)

    def adopt(self, x: Any, parameter: str = "x") -> Any:
        # DLPack would round such strides, and CuPy's own kernels cannot copy the array.
        if any(stride % x.itemsize for stride in x.strides):
            raise ValueError(f"the strides {x.strides} are not multiples of an element's {x.itemsize} bytes")
        return x

    def check_out(self, out: Any) -> None:
        self.adopt(out)

    def device(self, x: Any) -> str:
        return f"cuda:{x.device.id}"

    def empty(self, shape: Shape, dtype: Any, like: Any) -> Any:
        with like.device:
            return self.cupy.empty(shape, dtype)

    def zeros(self, shape: Shape, dtype: str, device: str) -> Any:
        with self.cupy.cuda.Device(int(device.removeprefix("cuda:"))):
            return self.cupy.zeros(shape, dtype)

    def copy(self, x: Any, out: Any) -> None:
        with out.device:
            out[...] = x

    def conjugate(self, x: Any, out: Any, reversed_axes: Shape = ()) -> None:
        with out.device:
            super().conjugate(x, out, reversed_axes)

    def may_overlap(self, x: Any, out: Any) -> bool:
        return bool(self.cupy.may_share_memory(x, out))

    def is_dense(self, x: Any) -> bool:
        return bool(x.flags.c_contiguous)

    can_hold_result = is_dense

    def address(self, x: Any) -> int:
        return int(x.data.ptr)

    @contextlib.contextmanager
    def place(self, x: Any) -> Iterator[Place]:
        with x.device:
            stream = self.cupy.cuda.get_current_stream()
            yield x.device.id, stream.ptr, stream.ptr != 0 and stream.is_capturing()

    def run(self, transform: Transform, x: Any, out: Any, lengths: Shape) -> bool:
        with self.place(x) as place:
            tensors = x.__dlpack__(stream=SAME_STREAM), out.__dlpack__(stream=SAME_STREAM)
            return transform.run_dlpack(*tensors, lengths, place)


class PyTorch(Library):
    module = "torch"

    def __init__(self) -> None:
        self.torch = importlib.import_module(self.module)

    def check(self, parameter: str, tensor: Any) -> None:
        torch = self.torch
        if watcher := _torch.watcher(torch):
            raise NotImplementedError(f"{parameter} is used under {watcher}, {_torch.NO_OPERATOR}")
        if peculiarity := _torch.peculiarity(torch, tensor):
            raise NotImplementedError(f"{parameter} {peculiarity}")
        if tensor.is_cuda and torch.version.hip:  # Its device is called "cuda" too.
            raise NotImplementedError(f"{parameter} {ON_ROCM}")

    def adopt(self, x: Any, parameter: str = "x") -> Any:
        self.check(parameter, x)
        if x.requires_grad:
            if self.torch.is_grad_enabled():
                raise NotImplementedError(
                    f"{parameter} requires a gradient, {_torch.NO_OPERATOR}: pass {parameter}.detach()"
                )
            x = x.detach()
        return x.resolve_conj().resolve_neg()  # DLPack has no room for a pending operation.

    def has_operator(self, x: Any) -> bool:
        return _torch.suits_operator(self.torch, x)

    def needs_operator(self, x: Any) -> bool:
        if self.torch.compiler.is_compiling():
            return True
        try:
            self.adopt(x)
        except NotImplementedError:
            return True
        return False

    def from_host(self, x: Any, like: Any) -> Any:
        return self.torch.tensor(x.copy(), device=like.device)  # The copy has no negative stride.

    def check_out(self, out: Any) -> None:
        self.check("out", out)
        if out.is_conj() or out.is_neg() or out.requires_grad:
            raise ValueError("out must not be a conjugated or negated view, nor require a gradient")

    def device(self, x: Any) -> str:
        return str(x.device)

    def element(self, dtype: Any) -> Element:
        inexact = dtype.is_floating_point or dtype.is_complex
        return Element(dtype.is_complex, not inexact or dtype in (self.torch.float64, self.torch.complex128))

    def dtype_named(self, name: str) -> Any:
        return getattr(self.torch, name)

    def dtype_name(self, dtype: Any) -> str:
        return str(dtype if isinstance(dtype, self.torch.dtype | str) else np.dtype(dtype)).removeprefix(
            "torch."
        )

    def converted(self, x: Any, dtype: Any) -> Any:
        return x.to(dtype)

    def frames(self, x: Any, width: int, hop: int) -> Any:
        return x.unfold(-1, width, hop)

    def empty(self, shape: Shape, dtype: Any, like: Any) -> Any:
        return like.new_empty(shape, dtype=dtype)

    def zeros(self, shape: Shape, dtype: str, device: str) -> Any:
        return self.torch.zeros(shape, dtype=self.dtype_named(self.dtype_name(dtype)), device=device)

    def conjugate(self, x: Any, out: Any, reversed_axes: Shape = ()) -> None:
        self.torch.conj_physical(x.flip(reversed_axes) if reversed_axes else x, out=out)

    def may_overlap(self, x: Any, out: Any) -> bool:
        first, second = x.untyped_storage(), out.untyped_storage()
        return bool(-second.nbytes() < second.data_ptr() - first.data_ptr() < first.nbytes())

    def is_dense(self, x: Any) -> bool:
        return bool(x.is_contiguous())

    can_hold_result = is_dense

    def note_write(self, out: Any) -> None:
        self.torch.autograd.graph.increment_version(out)  # In case it was saved for a backward pass.

    def address(self, x: Any) -> int:
        return int(x.data_ptr())

    def place(self, x: Any) -> contextlib.AbstractContextManager[Place]:
        return self.on_gpu(x.device) if x.is_cuda else super().place(x)

    @contextlib.contextmanager
    def on_gpu(self, device: Any) -> Iterator[Place]:
        cuda = self.torch.cuda
        with cuda.device(device):
            yield device.index, cuda.current_stream().cuda_stream, cuda.is_current_stream_capturing()

    def run(self, transform: Transform, x: Any, out: Any, lengths: Shape) -> bool:
        self.note_write(out)
        export = self.torch.to_dlpack  # Without the checks of __dlpack__, which take microseconds.
        with self.place(x) as place:
            return transform.run_dlpack(export(x), export(out), lengths, place)


NUMPY = Library()


def find_library(array_type: type) -> Library:
    """Whatever is not CuPy's or PyTorch's goes through numpy.asarray."""

    def derives_from(module: str, name: str) -> bool:
        return issubclass(array_type, getattr(sys.modules.get(module), name, ()))

    if derives_from("torch.fx", "Proxy"):
        raise NotImplementedError("x is used under torch.fx's tracer, which cannot see into anyfft")
    if derives_from("torch", "Tensor"):
        return PyTorch()
    return CuPy() if derives_from("cupy", "ndarray") else NUMPY


def library_named(module: str) -> Library:
    return {library.module: library for library in (Library, CuPy, PyTorch)}[module]()


library_of: Callable[[type], Library] = functools.lru_cache(find_library)
