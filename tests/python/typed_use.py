"""What a type checker makes of a user's calls. mypy reads this; nothing runs it."""

from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import anyfft


class Tensor:
    def __dlpack_device__(self) -> tuple[int, int]:
        return 2, 0


x = np.zeros((4, 8))
assert_type(anyfft.rfft(x, n=16, norm="ortho"), NDArray[np.complexfloating[Any, Any]])
assert_type(anyfft.irfftn([1j, 2], s=(4,), workers=-1), NDArray[np.floating[Any]])
assert_type(anyfft.fft2(Tensor()), Tensor)
assert_type(anyfft.Plan("fft", Tensor())(Tensor()), Tensor)
assert_type(anyfft.dctn(Tensor(), 3, orthogonalize=True), Tensor)
assert_type(anyfft.numpy.fft([1, 2], anyfft.next_fast_len(13), out=x), NDArray[Any])
anyfft.fft(x, norm="unitary")  # type: ignore[call-overload]
