"""Most tests run on NumPy's and PyTorch's arrays, and on a GPU with PyTorch's and CuPy's if there is one."""

import importlib

import numpy as np
import pytest


class Arrays:
    def __init__(self, name):
        self.name = name
        self.module = (pytest.importorskip if name == "cupy" else importlib.import_module)(
            name.partition("-")[0]
        )
        if name == "torch-cuda" and not self.module.cuda.is_available():
            pytest.skip("PyTorch has no GPU")

    def wrap(self, x):
        """A copy of a NumPy array in this library."""
        if self.name.startswith("torch"):
            return self.module.tensor(x.copy(), device=self.name.partition("-")[2])
        return self.module.array(x, order="C")

    def unwrap(self, x):
        if self.name.startswith("torch"):
            assert x.device.type == self.name.partition("-")[2]
            return x.cpu().numpy()
        assert type(x) is self.module.ndarray
        return self.module.asnumpy(x) if self.name == "cupy" else x


@pytest.fixture(params=["numpy", "cupy", "torch-cpu", "torch-cuda"], scope="session")
def arrays(request):
    return Arrays(request.param)


@pytest.fixture
def random():
    """Makes a seeded array of any dtype."""
    generator = np.random.default_rng(1)

    def make(shape, dtype="complex128"):
        values = 10 * generator.standard_normal(shape)
        if np.dtype(dtype).kind == "c":
            values = values + 10j * generator.standard_normal(shape)
        return values.astype(dtype)

    make.generator = generator
    return make
