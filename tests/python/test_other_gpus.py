"""An array on a GPU that is not NVIDIA's never reaches the CUDA engine. Stand-ins play those arrays."""

import sys
from types import SimpleNamespace

import pytest
import torch

import anyfft


def tensor_on(device):
    where = {"device": torch.device(device), "is_cpu": False, "is_cuda": device.startswith("cuda")}
    return torch.ones(8).as_subclass(type("StandIn", (torch.Tensor,), where))


def test_torch_on_rocm(monkeypatch):
    monkeypatch.setattr(torch.version, "hip", "7.0")
    x = torch.ones(8)
    for call in (
        anyfft.fft,
        lambda rocm: anyfft.Plan("fft", rocm),
        lambda rocm: anyfft.Plan("fft", x)(x, rocm),
    ):
        with pytest.raises(NotImplementedError, match="ROCm"):
            call(tensor_on("cuda:0"))
    assert anyfft.rfft(x).tolist() == [8, 0, 0, 0, 0]


@pytest.mark.parametrize("device", ["xpu:0", "mps:0", "xla:0"])
def test_torch_elsewhere(device):
    with pytest.raises(NotImplementedError, match=f"x is on {device}"):
        anyfft.fft(tensor_on(device))


def test_cupy_on_rocm(monkeypatch):
    cuda = SimpleNamespace(runtime=SimpleNamespace(is_hip=True))
    cupy = SimpleNamespace(ndarray=type("ndarray", (), {}), cuda=cuda, __spec__=None)
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    with pytest.raises(NotImplementedError, match="ROCm"):
        anyfft.fft(cupy.ndarray())
