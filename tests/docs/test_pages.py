"""The manual's compiled samples are excerpts of programs that the tests build, and its links are sound."""

import re

import pytest
from manual import FENCED, PAGES, ROOT, samples, topic_samples

COMPILED = ("c", "cpp", "cuda", "cmake", "fortran")
SUFFIXES = (".c", ".cpp", ".hpp", ".cu", ".cuh", ".f90", ".txt")


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def sources():
    paths = [*ROOT.glob("examples/**/*"), *ROOT.glob("tests/**/*")]
    return [squeezed(path.read_text()) for path in paths if path.suffix in SUFFIXES]


@pytest.mark.parametrize("sample", topic_samples(*COMPILED), ids=str)
def test_sample_is_an_excerpt(sample, sources):
    """White space is ignored, and a line of `// ...` stands for any code."""
    pieces = re.split(r"^ *// \.\.\.$", sample.text, flags=re.MULTILINE)
    pattern = re.compile(".*".join(re.escape(squeezed(piece)) for piece in pieces))
    found = any(map(pattern.search, sources))
    assert found, f"no source under examples/ or tests/ holds this:\n{sample.text}"


def test_every_language_is_known():
    assert {each.language for each in samples()} <= {*COMPILED, "python", "console", "sh", "text", ""}


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`]*`", "", prose(page))
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_index_lists_every_page():
    listed = set(re.findall(r"\]\(([\w-]+\.md)\)", (ROOT / "docs/index.md").read_text()))
    assert {page.name for page in PAGES} - listed == {"README.md", "index.md"}
