"""Tells MkDocs the manual's order, and adds the pages that are generated."""

import re
from pathlib import Path
from typing import Any

import docstrings
import headers
from mkdocs.structure.files import File

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INCLUDE = ROOT / "include/anyfft"
OUTSIDE = re.compile(r"\]\(\.\./([^)#]+)[^)]*\)")  # A link to a file of the checkout.

REFERENCE = {
    "reference/c.md": headers.page("C reference", sorted(INCLUDE.glob("*.h"))),
    "reference/cpp.md": headers.page("C++ reference", sorted(INCLUDE.glob("*.hpp"))),
    "reference/python.md": docstrings.page(),
}


def on_config(config: Any) -> None:
    """The sections of index.md, each with the pages that its table lists."""
    config.nav = [{"Contents": "index.md"}]
    for section in (ROOT / "docs/index.md").read_text().split("\n## ")[1:]:
        title = section.partition("\n")[0]
        pages = list(REFERENCE) if title == "Reference" else re.findall(r"\]\(([\w-]+\.md)\) \|", section)
        if pages:
            config.nav.append({title: pages})


def on_files(files: Any, config: Any) -> None:
    linked = {path for page in ROOT.glob("docs/*.md") for path in OUTSIDE.findall(page.read_text())}
    sources = {f"sources/{path}.txt": (ROOT / path).read_text() for path in linked if (ROOT / path).is_file()}
    for path, text in {**REFERENCE, **sources, "manual.css": (HERE / "manual.css").read_text()}.items():
        files.append(File.generated(config, path, content=text))


def on_page_markdown(markdown: str, **_: Any) -> str:
    return OUTSIDE.sub(r"](sources/\1.txt)", markdown)
