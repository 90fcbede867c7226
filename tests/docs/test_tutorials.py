"""Follows each tutorial as a reader would: saves its files, types its commands and checks what they print."""

import re
import subprocess
import sys

import pytest
from manual import TUTORIALS, commands, samples

END = "The command has ended"


def assert_shows(expected, actual, sample):
    """`...` stands for any text, and more may come before and after."""
    pattern = ".*".join(re.escape(" ".join(piece.split())) for piece in expected.split("..."))
    assert re.search(pattern, " ".join(actual.split())), f"{sample} shows:\n{expected}\nbut got:\n{actual}"


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_tutorial(page, tmp_path, request):
    blocks = [each for each in samples() if each.page == page]
    steps = []  # Each command, what it prints, and where the page says so.
    for sample, following in zip(blocks, [*blocks[1:], None], strict=True):
        if sample.language == "python":
            steps.append((sample.text, following.text, following))
        elif sample.language == "console":
            steps += [(command, shown, sample) for command, shown in commands(sample)]
        elif sample.language not in ("sh", "text"):
            (tmp_path / re.findall(r"`(\S+)`:$", sample.introduction)[0]).write_text(sample.text)

    if any(each.language == "python" for each in blocks):
        script = "".join(f"{code}\nprint('{END}')\n" for code, *_ in steps)
        command, environment = [sys.executable, "-Werror", "-c", script], None
    else:
        script = "".join(f"{{ {code}; }} || exit\necho {END}\n" for code, *_ in steps)
        command, environment = ["bash", "-c", script], request.getfixturevalue("environment")
    result = subprocess.run(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert result.returncode == 0, result.stdout
    for (_, expected, sample), actual in zip(steps, result.stdout.split(END)[:-1], strict=True):
        assert_shows(expected, actual, sample)
