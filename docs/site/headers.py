"""A page of reference from headers in clang-format's layout: each public declaration and its comment."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

COMMENT_OR_TEXT = re.compile(r'//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"')
DETAIL = re.compile(r"^namespace ([\w:]*detail[\w:]*) \{$.*?^\}  // namespace \1$", re.DOTALL | re.MULTILINE)
WRAPPING = re.compile(
    r'^(extern "C" \{|#(?!define \w+_INIT).*|(//.*\n)*(inline )?namespace .*|\}  // namespace.*)$',
    re.MULTILINE,
)
DECORATION = re.compile(
    r"\bANYFFT_(API|VISIBLE|\w*INLINE|\w*DEVICE) |\[\[nodiscard\]\] |\binline | *// NOLINT.*"
)


def code_of(text: str) -> str:
    """With spaces for comments and strings, so that positions stay the same."""
    return COMMENT_OR_TEXT.sub(lambda found: " " * len(found[0]), text)


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each comment and the declaration after it. Either may be empty."""
    comment: list[str] = []
    lines: list[str] = []
    for line in [*text.splitlines(), ""]:
        if not lines and line.lstrip().startswith("//"):
            comment.append(line.strip()[2:].removeprefix(" "))
            continue
        lines.append(line)
        code = code_of("\n".join(lines)).rstrip()
        if code.count("{") == code.count("}") and (
            not code or code.endswith((";", "}", "public:", "private:"))
        ):
            yield "\n".join(comment), "\n".join(lines)
            comment, lines = [], []


def head_of(declaration: str) -> str:
    """Its code up to any body, with spaces for whatever is in round or angle brackets."""
    code = re.sub(r"operator\s*(\(\)|[^\w\s(]+)", lambda found: "_" * len(found[0]), code_of(declaration))
    while (flat := re.sub(r"\([^()]*\)|<[^<>()]*>", blanked, code)) != code:
        code = flat
    return code.partition("{")[0]


def blanked(brackets: re.Match[str]) -> str:
    return ("@" if brackets[0][0] == "(" else " ").ljust(len(brackets[0]))


def interface(declaration: str) -> str:
    """Without the bodies of functions, and without private members."""
    head = head_of(declaration)
    if "{" not in declaration or declaration.startswith("#"):
        return declaration
    if re.match(r"[^=]*@", head):
        initialisers = re.search(r"\s:\s", head)
        signature = declaration[: initialisers.start() if initialisers else len(head)].rstrip() + ";"
        return re.sub(r"\n {9,}", "\n      ", signature)
    if not re.search(r"\b(class|struct)\b", head) or "enum" in head or "\n" not in declaration[len(head) :]:
        return declaration
    body, _, end = declaration[len(head) + 1 :].rpartition("\n")
    opening, _, body = body.partition("\n")
    if re.search(r"\bclass\b", head):
        body = " public:" + body.partition(" public:")[2]
    members = [
        textwrap.indent(comment and comment + "\n", "  // ") + interface(member)
        for comment, member in pieces(body.partition("\n private:")[0])
    ]
    return "\n".join([declaration[: len(head) + 1] + opening, "\n".join(members).rstrip(), end])


def name_of(declaration: str) -> str | None:
    """None for what belongs with the declaration before it: its constants, or its _INIT macro."""
    head = head_of(declaration)
    if re.match(r"#define|enum\s*$", head):
        return None
    if named := re.search(r"(?<!typedef )\b(?:class|struct|concept|using) (\w+)", head):
        return named[1]
    return str(re.findall(r"\w+", re.split(r"[@=;]", head)[0])[-1])


def prose(comment: str) -> str:
    """An indented line is code, and in any other nothing but backquotes is markup."""
    lines = [
        "\n    " + line if line.startswith("  ") else re.sub(r"`[^`]*`|[*<_\[]", escaped, line)
        for line in comment.splitlines()
    ]
    return re.sub(r"(?m)^(    .*)\n\n(?=    )", r"\1\n", "\n".join(lines))


def escaped(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == "`" else f"&#{ord(found[0])};"


def section(header: Path) -> Iterator[str]:
    public = DETAIL.sub("", header.read_text())
    namespaces = "".join(
        f", in `{name}`" for name in re.findall(r"^namespace (\S+)", public, re.MULTILINE)[:1]
    )
    yield f"## {header.name}\n\n`#include <anyfft/{header.name}>`{namespaces}"
    last = None
    for comment, declaration in pieces(DECORATION.sub("", WRAPPING.sub("", public))):
        if not declaration.strip("} \n"):
            yield ("---\n\n" if last and comment else "") + prose(comment)
            continue
        name = name_of(declaration)
        if name not in (None, last):
            yield f"### `{(last := name)}`"
        yield prose(comment)
        yield f"```cpp\n{interface(declaration)}\n```"


def page(title: str, headers: list[Path]) -> str:
    parts = [part for header in headers if header.stem != "export" for part in section(header) if part]
    text = "\n\n".join([f"# {title}", "This page is generated from the headers.", *parts])
    return text.replace("\n```\n\n```cpp\n", "\n") + "\n"
