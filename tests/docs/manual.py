"""The pages of the manual, and the code samples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass
class Sample:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def samples(*languages):
    """The fenced blocks in those languages, or all of them."""
    found = []
    for page in PAGES:
        text = page.read_text()
        found += [Sample(page, text.count("\n", 0, m.start()) + 1, m[1], m[2]) for m in FENCED.finditer(text)]
    return [each for each in found if not languages or each.language in languages]
