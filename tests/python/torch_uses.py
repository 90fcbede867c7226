"""What both kinds of PyTorch's tests use."""

import pytest
import torch
from torch.autograd import forward_ad

X, Y = torch.randn(2, 3, 16, dtype=torch.complex128, generator=torch.Generator().manual_seed(1))


class Module(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def tangent(function):
    with forward_ad.dual_level():
        return forward_ad.unpack_dual(function(forward_ad.make_dual(X, Y))).tangent


def compiled(function, **options):
    torch.compiler.reset()
    return torch.compile(function, backend="aot_eager", **options)


def jit_traced(function, **options):
    if not hasattr(torch.jit, "trace"):
        pytest.skip("this PyTorch no longer has torch.jit.trace")
    return torch.jit.trace(Module(function), X, **options)
