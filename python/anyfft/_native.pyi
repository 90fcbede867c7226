import enum
from collections.abc import Sequence

version: str
max_rank: int
dct1: int
dst1: int

def clear_plan_cache() -> None: ...

class Precision(enum.Enum):
    f32 = 0
    f64 = 1

class Kind(enum.Enum):
    forward = 0
    backward = 1
    real_forward = 2
    real_backward = 3
    real_to_real = 4

class Transform:
    def __init__(
        self,
        precision: Precision,
        kind: Kind,
        axes: Sequence[int],
        lengths: Sequence[int],
        scale: float,
        threads: int,
        keeps: bool,
        r2r_kind: int,
        orthonormal: bool,
        /,
    ) -> None: ...
    def run_buffers(self, x: object, out: object, /) -> bool: ...
    def run_dlpack(self, x: object, out: object, device: int, stream: int, /) -> bool: ...
    @property
    def recipe(self) -> str: ...
