"""Nests that people really write, each copied from a pattern with slips of the pen.

In patterns.txt, indentation makes blocks. A, B and C are matrices; X, Y and Z vectors; L is a long
vector, Q a cube, W a work array, P an index array and H a histogram; T and U are scalars and S a
total. `c` is a counter, and `n` and `m` are sizes, of which `f` is the greatest. A first line
such as `# 2 9` gives a pattern's weight, and its weight in programs that may call the BLAS.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import calls
from blocks import block, close_loop
from context import Context
from expressions import condition
from tree import Stmt
from values import Bounds, Int, Var

PATTERNS = Path(__file__).with_name("patterns.txt").read_text().strip().split("\n\n")
LOOP = re.compile(r"do (\w) = (.*?), (.*?)(, -1)?")
NAME = re.compile(r"\b[A-Zc]\b|\b[ijklmnf]\b")
RISKS = (0, 0, 0, 0.02, 0.05, 0.12)


class Misfit(Exception):
    """The variables at hand cannot play the pattern's parts."""


@dataclass
class Node:
    text: str
    body: list["Node"] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield self.text
        for node in self.body:
            yield from node.lines()


def parse(text: str) -> list[Node]:
    heads = re.findall(r"^(\S.*)((?:\n .*)*)", textwrap.dedent(text), re.MULTILINE)
    return [Node(head, parse(rest)) for head, rest in heads]


def split_arguments(text: str) -> tuple[list[str], str]:
    """Those in the parentheses that the text starts with, and what follows them."""
    depth, arguments = 0, [""]
    for position, character in enumerate(text):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth == 0:
            return arguments, text[position + 1 :]
        if character == "," and depth == 1:
            arguments.append("")
        elif position:
            arguments[-1] += character
    raise ValueError(text)


@dataclass
class Copyist:
    ctx: Context
    variables: dict[str, Var]
    integers: dict[str, Int]

    def exact(self, text: str) -> Int:
        if match := re.fullmatch(r"(.*)([+-])(\w+)", text):
            left, right = self.exact(match[1]), self.exact(match[3])
            return left + right if match[2] == "+" else left - right
        if text.startswith("P("):
            return Int(self.expression(text), 1, self.ctx.world.top)
        if text.startswith("ior("):  # with 0, which hides the index from the analysis
            return self.integers[text[4]].named(self.expression(text))
        return self.integers[text] if text.isalpha() else Int.of(int(text))

    def integer(self, text: str) -> Int:
        dice, value = self.ctx.dice, self.exact(text)
        if not self.ctx.slips():
            return value
        return dice.choice((value + 1, value - 1, dice.choice(self.ctx.indices or [value])))

    def subscript(self, bounds: Bounds, text: str) -> str:
        if ":" not in text:
            if fitted := bounds.fit(self.integer(text)):
                return fitted.text
            raise Misfit
        shift = self.ctx.dice.choice((-1, 1)) if self.ctx.slips() else 0
        first, last = (self.exact(end) + shift for end in text.split(":"))
        if first.low < bounds.low or last.high > bounds.high:
            raise Misfit
        return f"{first}:{last}"

    def expression(self, text: str) -> str:
        match = NAME.search(text)
        if not match:
            return text
        name, before, rest = match[0], text[: match.start()], text[match.end() :]
        if name.islower():
            return f"{before}{self.integers[name]}{self.expression(rest)}"
        var, subscripts = self.variables[name], []
        if var.shape:
            arguments, rest = split_arguments(rest)
            subscripts = [self.subscript(*pair) for pair in zip(var.shape, arguments)]
        return before + var.at(*subscripts) + self.expression(rest)

    def loop(self, node: Node, match: re.Match[str]) -> Stmt:
        first, last, step = self.integer(match[2]), self.integer(match[3]), match[4] or ""
        low, high = (last, first) if step else (first, last)
        if self.ctx.slips():
            first, last, step = last, first, "" if step else ", -1"
        inner = self.ctx.inner()
        index = Int(inner.take_integer(), low.low, max(low.low, high.high))
        inner.indices.append(index)
        inner.trips, inner.in_loop = inner.trips * (index.high - index.low + 1), True
        body = replace(self, ctx=inner, integers=self.integers | {match[1]: index}).block(node.body)
        return close_loop(self.ctx, f"{index} = {first}, {last}{step}", body)

    def statement(self, node: Node) -> list[Stmt]:
        if match := LOOP.fullmatch(node.text):
            made = [self.loop(node, match)]
        elif node.text.startswith("!"):
            return [Stmt(node.text)]
        elif node.body:
            made = [Stmt(self.expression(node.text), self.block(node.body), "end if")]
        else:
            made = [Stmt(self.expression(node.text))]
        if self.ctx.slips() and node.text != "c = 0":
            made = [Stmt(f"if ({condition(self.ctx)}) then", made, "end if")]
        return made + (block(self.ctx.inner(), 1, 1) if self.ctx.slips() else [])

    def outlined(self, nodes: list[Node]) -> list[Stmt]:
        """A call of a new subroutine that holds the nodes; nothing if they cannot move."""
        text = " ".join(line for node in nodes for line in node.lines())
        names = set(NAME.findall(text))
        wanted = {name: var for name, var in self.variables.items() if name in names}
        binding = calls.external_binding(self.ctx, "subroutine")
        if "c" in names or "cycle" in text or not all(map(binding.admits, wanted.values())):
            return []
        variables = {name: binding.whole(var) for name, var in wanted.items()}
        integers = {k: binding.integer(value) for k, value in self.integers.items() if k in names}
        inner = replace(self.ctx, routine=binding.callee, risk=0, free_integers=[])
        binding.callee.body = Copyist(inner, variables, integers).statements(nodes)
        return [binding.finish()]

    def statements(self, nodes: list[Node]) -> list[Stmt]:
        if len(nodes) > 1 and self.ctx.slips() and nodes[0].text != "c = 0":
            nodes = self.ctx.dice.sample(nodes, len(nodes))
        return [stmt for node in nodes for stmt in self.statement(node)]

    def block(self, nodes: list[Node]) -> list[Stmt]:
        may_call = not self.ctx.call_depth and self.ctx.dice.chance(0.15)
        return (self.outlined(nodes) if may_call else []) or self.statements(nodes)


def cast(ctx: Context, pattern: str) -> dict[str, Var]:
    """A variable for each part in the pattern."""

    def arrays(fits: Callable[[Var], bool]) -> list[Var]:
        return [var for var in ctx.arrays if var.type in types and fits(var)]

    types = ["real*8", "real"] + ["complex*16"] * (not re.search("min|max|>|eoshift", pattern))
    long = ctx.world.top**2
    troupes = {
        "ABC": arrays(lambda var: len(var.shape) == 2),
        "XYZ": arrays(lambda var: len(var.shape) == 1 and var.size() < long),
        "L": arrays(lambda var: len(var.shape) == 1 and var.size() > long),
        "Q": arrays(lambda var: len(var.shape) == 3),
        "W": ctx.works,
        "P": [table for table, _ in ctx.tables],
        "H": [var for var in ctx.totals if var.shape],
        "TU": [var for var in ctx.temporaries if var.type == "real*8"],
        "S": [var for var in ctx.totals if var.type == "real*8" and not var.shape],
    }
    variables = {}
    for parts, troupe in troupes.items():
        wanted = [part for part in parts if part in NAME.findall(pattern)]
        if len(troupe) < len(wanted):
            raise Misfit
        for part, var in zip(wanted, ctx.dice.sample(troupe, len(wanted))):
            variables[part] = ctx.dice.choice(troupe) if ctx.slips() else var
    return variables


def copy_of(outer: Context, pattern: str) -> list[Stmt]:
    dice, ctx, top = outer.dice, outer.inner(), outer.world.top
    is_vouched = pattern.startswith("!")
    ctx.risk, ctx.offsets, ctx.defined = 0 if is_vouched else dice.choice(RISKS), (0,), []
    variables = cast(ctx, pattern)
    if is_vouched and len({var.storage for var in variables.values()}) < len(variables):
        raise Misfit
    integers = {"f": ctx.sizes[0], "n": dice.choice(ctx.sizes), "m": dice.choice(ctx.sizes)}
    if "c" in NAME.findall(pattern):
        integers["c"] = Int(ctx.take_integer(), 0, (top + 3) ** 2)
    return Copyist(ctx, variables, integers).statements(parse(pattern))


def weighed(ctx: Context, entry: str) -> tuple[float, str]:
    if not entry.startswith("#"):
        return 1, entry
    head, _, pattern = entry.partition("\n")
    return float(head.split()[-1 if ctx.world.style.regroups else 1]), pattern


def idiom(ctx: Context) -> list[Stmt]:
    for _ in range(4):
        try:
            return copy_of(ctx, ctx.dice.weighted(*(weighed(ctx, entry) for entry in PATTERNS)))
        except Misfit:
            continue
    return []
