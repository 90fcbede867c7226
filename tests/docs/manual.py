"""The pages of the manual, and the code samples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = sorted(ROOT.glob("docs/tutorial-*.md"))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass
class Sample:
    page: Path
    line: int
    language: str
    text: str
    introduction: str  # The line of prose before it.

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def samples(*languages):
    """The fenced blocks in those languages, or all of them."""
    found = []
    for page in PAGES:
        text = page.read_text()
        for block in FENCED.finditer(text):
            before = text[: block.start()]
            found.append(
                Sample(page, before.count("\n") + 1, *block.groups(), before.rstrip().split("\n")[-1])
            )
    return [each for each in found if not languages or each.language in languages]


def topic_samples(*languages):
    """Those that stand alone. A tutorial's follow on from each other."""
    return [each for each in samples(*languages) if each.page not in TUTORIALS]


def commands(sample):
    """Each command of a console block, with what the page shows it to print."""
    return [step.split("\n", 1) for step in re.split(r"^\$ ", sample.text, flags=re.MULTILINE)[1:]]
