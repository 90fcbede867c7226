"""What ./dev docs builds has no broken link, and its reference has the whole of each API."""

import html
import re
import subprocess

import pytest
from manual import ROOT

import anyfft


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    subprocess.run(
        ["mkdocs", "build", "--config-file", ROOT / "docs/site/mkdocs.yml", "-d", site], check=True
    )
    return {page.stem: page.read_text() for page in site.glob("reference/*.html")}


def headings(page):
    return set(re.findall(r"<h3.*?<code>(.*?)</code>", page))


def text(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_c(reference):
    exported = re.findall(r"\banyfft_\w+", (ROOT / "tests/interface/symbols/libanyfft.txt").read_text())
    assert {name for name in exported if "detail" not in name} - headings(reference["c"]) == set()
    assert "size_t batch_rank;  // Any number." in text(reference["c"])


def test_cpp(reference):
    assert {"plan", "problem", "dense", "forward", "convolution", "error"} <= headings(reference["cpp"])
    assert "std::size_t scratch_bytes() const noexcept;" in text(reference["cpp"])
    assert not re.search(r"private:|throw_if_failed|\breturn\b.*;", text(reference["cpp"]))


def test_python(reference):
    modules = anyfft, anyfft.numpy, anyfft.signal
    assert headings(reference["python"]) == {
        f"{each.__name__}.{name}" for each in modules for name in each.__all__
    }
    assert "anyfft.rfft(x, n=None, axis=-1," in text(reference["python"])
