import enum
from collections.abc import Callable, Sequence
from typing import Any

version: str
max_rank: int
dct1: int
dst1: int

_Place = tuple[int, int, bool]
_Shape = Sequence[int]
_Transfer = tuple[int, int, str | None]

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
        scale_power: float,
        threads: int,
        keeps: bool,
        r2r_kind: int,
        orthonormal: bool,
        mirrors: bool,
        conjugates: bool,
        /,
    ) -> None: ...
    def run_buffers(self, x: object, out: object, lengths: _Shape, /) -> bool: ...
    def run_dlpack(self, x: object, out: object, lengths: _Shape, place: _Place, /) -> bool: ...
    @property
    def recipe(self) -> str: ...

class Shortcut:
    def __init__(
        self,
        transform: Transform,
        copies: bool,
        empty: Callable[..., Any],
        out_dtype: object,
        /,
    ) -> None: ...
    def call(self, x: object, s: _Shape | None, overwrite: bool, is_copy: bool, /) -> Any: ...

class Job:
    recipe: str
    filter_bytes: int
    out_shape: list[int]
    def keep(self) -> None: ...
    def with_filter(self, filter: int, memory: int, place: _Place, /) -> Job: ...
    def execute(self, x: int, out: int, user_data: int, place: _Place, /) -> None: ...

class Planner:
    def __init__(
        self,
        precision: Precision,
        shape: _Shape,
        scale: float,
        load: _Transfer,
        store: _Transfer,
        threads: int,
        place: _Place,
        /,
    ) -> None: ...
    def convolution(
        self, domain: int, rank: int, filter: _Shape, mode: int, form: int, correlate: bool, /
    ) -> Job: ...
    def stft(
        self,
        domain: int,
        inverse: bool,
        out: _Shape,
        window: object,
        hop: int,
        length: int,
        centring: int,
        spectrum: int,
        /,
    ) -> Job: ...
    def transform(self, kind: Kind, axes: _Shape, lengths: _Shape, out: _Shape, centred: bool, /) -> Job: ...
