"""Generated programs as trees of text, which the shrinker can cut and this file prints.

`{habit|standard}` in a statement stands for an old habit and its checkable equivalent.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

FILES = ("modules", "main", "kernels", "callees")  # in order of compilation
ALTERNATIVE = re.compile(r"\{([^{|}]*)\|([^{|}]*)\}")
LABELLED = re.compile(r"(?:(\d+) )?(.*)")


@dataclass(eq=False)
class Stmt:
    """A statement, construct or program unit. Its text may start with a label."""

    text: str
    body: list["Stmt"] = field(default_factory=list)
    end: str = ""
    owner: str = ""  # the name that it only defines, declares, initialises or hashes
    essential: bool = False  # may go only with its owner or its parent
    arguments: list[tuple[str, str]] | None = None  # (owner, text)

    def is_unit(self) -> bool:
        return self.end in ("end subroutine", "end function", "end module")

    def head(self) -> str:
        if self.arguments is None:
            return self.text
        return f"{self.text}({', '.join(text for _, text in self.arguments)})"


@dataclass
class Case:
    """A test that shares nothing with the others; every line it prints starts with its name."""

    name: str
    files: dict[str, list[Stmt]]

    def blocks(self) -> Iterator[list[Stmt]]:
        """Every list of statements, outermost first."""
        pending = list(self.files.values())
        for block in pending:
            yield block
            pending.extend(stmt.body for stmt in block if stmt.body)

    def statements(self) -> Iterator[Stmt]:
        return (stmt for block in self.blocks() for stmt in block)

    def unused(self) -> set[str]:
        owners: set[str] = set()
        used = {self.name}
        for stmt in self.statements():
            for owner, text in [(stmt.owner, stmt.text), *(stmt.arguments or [])]:
                owners.add(owner)
                used |= set(re.findall(r"[a-z]\w*", text)) - {owner}
        return owners - used - {""}

    def drop_unused(self) -> None:
        """Remove the variables and procedures that only their own statements mention."""
        while unused := self.unused():
            for block in self.blocks():
                block[:] = [stmt for stmt in block if stmt.owner not in unused]
            for stmt in self.statements():
                if stmt.arguments:
                    stmt.arguments = [pair for pair in stmt.arguments if pair[0] not in unused]


def fixed_lines(label: str, text: str, depth: int) -> list[str]:
    """Cut at column 72, even inside a token."""
    text = "  " * min(depth, 8) + text
    pieces = [text[start : start + 66] for start in range(0, len(text), 66)]
    return [f"{label:>5} {pieces[0]}", *("     &" + piece for piece in pieces[1:])]


def free_lines(label: str, text: str, depth: int) -> list[str]:
    text = "  " * depth + f"{label} {text}".lstrip()
    pieces = [text[start : start + 110] for start in range(0, len(text), 110)]
    return "&\n    &".join(pieces).split("\n")


@dataclass(frozen=True)
class Printer:
    fixed: bool
    habits: bool

    def line(self, text: str, depth: int) -> list[str]:
        if text.startswith("!"):
            return ["C" + text[2:] if self.fixed else text]
        labelled = LABELLED.fullmatch(ALTERNATIVE.sub(r"\1" if self.habits else r"\2", text))
        assert labelled
        return (fixed_lines if self.fixed else free_lines)(labelled[1] or "", labelled[2], depth)

    def lines(self, block: list[Stmt], depth: int = 0) -> Iterator[str]:
        for stmt in block:
            yield from self.line(stmt.head(), depth)
            yield from self.lines(stmt.body, depth + 1)
            if stmt.end:
                yield from self.line(stmt.end, depth)
