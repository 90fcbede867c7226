"""Runs the Python samples of the manual's topics."""

import pytest
from manual import topic_samples


@pytest.mark.parametrize("sample", topic_samples("python"), ids=str)
def test_python(sample):
    if "import cupy" in sample.text:
        pytest.importorskip("cupy")
    exec(compile("\n" * sample.line + sample.text, sample.page, "exec"), {})
