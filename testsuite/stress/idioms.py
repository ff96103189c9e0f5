"""Nests that people really write, each copied from a pattern with slips of the pen.

In a pattern, indentation makes blocks. A, B and C are matrices; X, Y and Z vectors; L is a long
vector, Q a cube, W a work array and P an index array; T and U are scalars and S a total. `c` is a
counter, and `n` and `m` are sizes, of which `f` is the greatest.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import calls
from blocks import block, close_loop
from context import Context
from expressions import condition
from tree import Stmt
from values import Int, Var

PATTERNS = """
do k = 1, n
  do i = k+1, n
    A(i,k) = A(i,k)/(4 + abs(A(k,k)))
  do j = k+1, n
    do i = k+1, n
      A(i,j) = A(i,j) - 0.1d0*A(i,k)*A(k,j)

do i = 1, n
  do j = 1, i-1
    do k = 1, j-1
      A(i,j) = A(i,j) - 0.1d0*A(i,k)*A(j,k)
    A(i,j) = A(i,j)/(4 + abs(A(j,j)))
  do k = 1, i-1
    A(i,i) = A(i,i) - 0.1d0*A(i,k)*A(i,k)
  A(i,i) = sqrt(abs(A(i,i)))

do i = 1, n
  do j = 1, i-1
    do k = 1, j-1
      A(i,j) = A(i,j) - 0.1d0*A(i,k)*A(k,j)
    A(i,j) = A(i,j)/(4 + abs(A(j,j)))
  do j = i, n
    do k = 1, i-1
      A(i,j) = A(i,j) - 0.1d0*A(i,k)*A(k,j)

do j = 1, m
  do k = n, 1, -1
    B(k,j) = B(k,j)/(2 + abs(A(k,k)))
    do i = 1, k-1
      B(i,j) = B(i,j) - 0.1d0*B(k,j)*A(i,k)

do i = 1, n
  X(i) = Y(i)
  do j = 1, i-1
    X(i) = X(i) - 0.1d0*A(j,i)*X(j)
  X(i) = X(i)/(2 + abs(A(i,i)))

do j = 1, n
  do i = 1, m
    C(i,j) = 0.5d0*C(i,j)
  do k = 1, n
    T = 0.3d0*B(k,j)
    do i = 1, m
      C(i,j) = C(i,j) + T*A(i,k)

do j = 1, n
  do k = 1, m
    do i = 1, n
      C(i,j) = C(i,j) + A(i,k)*B(k,j)

do i = 1, m
  do j = 1, n
    do k = 2, n
      C(i,j) = C(i,j) - 0.3d0*A(k,i)*B(j,k)

do j = 1, n
  do i = j, n
    T = 0
    do k = 1, m
      T = T + A(k,i)*B(k,j)
    C(i,j) = 0.1d0*T + C(i,j)

do k = 1, n
  do j = 1, n
    do i = 1, n
      A(i,j) = min(A(i,j), abs(A(i,k)) + abs(A(k,j)))

do i = 1, n
  Y(i) = 0
  do j = 1, m
    Y(i) = Y(i) + A(i,j)*X(j)
  do j = 1, m
    Z(j) = Z(j) + 0.1d0*A(i,j)*Y(i)

do k = 1, 11
  do j = 2, n-1
    do i = 2, m-1
      B(i,j) = 0.2d0*(A(i,j) + A(i-1,j) + A(i+1,j) + A(i,j-1) + A(i,j+1))
  do j = 2, n-1
    do i = 2, m-1
      A(i,j) = 0.5d0*(B(i,j) + B(i,j-1))

do k = 1, 9
  do j = 2, n-1
    do i = 2, m-1
      A(i,j) = (A(i-1,j-1) + A(i,j-1) + A(i-1,j) + A(i+1,j) + A(i+1,j+1))/5

do k = 1, m
  do i = 2, n-1
    Y(i) = 0.3d0*(X(i-1) + X(i) + X(i+1))
  do i = 2, n-1
    X(i) = 0.3d0*(Y(i-1) + Y(i) + Y(i+1))

do j = 2, n
  do i = 2, m
    A(i,j) = max(A(i-1,j-1) + B(i,j), A(i-1,j) - 0.1d0, A(i,j-1) - 0.2d0)

do l = 1, 4
  do k = 2, n-1
    do j = 2, n-1
      do i = 2, m-1
        Q(i,j,k) = 0.25d0*(Q(i-1,j,k) + Q(i,j+1,k) + Q(i,j,k-1) + Q(i,j,k+1))

do j = 1, m
  W(1) = B(1,j)
  do i = 2, n
    T = 1/(3 + abs(W(i-1)))
    W(i) = T*B(i,j)
    A(i,j) = (A(i,j) - A(i-1,j))*T
  do i = n-1, 1, -1
    A(i,j) = A(i,j) - W(i)*A(i+1,j)

do k = 1, m
  do j = 1, n
    do i = 1, n
      W(i) = 0
      do l = 1, n
        W(i) = W(i) + Q(l,j,k)*A(l,i)
    do i = 1, n
      Q(i,j,k) = 0.1d0*W(i)

do k = 1, n
  T = 0
  do i = 1, m
    T = T + A(i,k)*A(i,k)
  do j = k+1, n
    B(k,j) = 0
    do i = 1, m
      B(k,j) = B(k,j) + A(i,k)*A(i,j)/(1 + T)
    do i = 1, m
      A(i,j) = A(i,j) - A(i,k)*B(k,j)

c = 0
do j = 1, n
  do i = 1, j
    c = c + 1
    L(c) = 0.5d0*L(c) + X(i)*Y(j)

c = 0
do j = 1, n
  do i = 1, P(j)
    c = c + 1
    L(c) = A(i,j)

do j = 1, n-1
  T = 0
  do i = P(j), P(j+1)
    T = T + X(i)*Z(P(i))
  Y(j) = T

do j = 1, n
  do i = 1, f
    W(P(i)) = A(i,j)
  do i = 1, m
    B(i,j) = B(i,j) + W(i)

do j = 1, n
  do i = 1, m
    W(P(i)) = A(i,j)
  do i = 1, m
    B(i,j) = W(P(m+1-i)) - W(P(i))/3

do j = 1, n
  T = 0
  do i = 1, m
    T = T + sqrt(abs(A(i,j)))
  U = 0.5d0*U + T
  Y(j) = U

do j = 1, n
  do i = 1, m
    T = sqrt(abs(A(i,j)))/(1.5d0 + B(i,j)**2)
    S = S + T/(2 + abs(X(i)))

do j = 1, n
  do i = 1, m
    if (A(i,j) > S) then
      S = A(i,j)
      T = X(i)
      U = Y(j)

!CSRD$PARALLEL
do i = 1, n
  Y(mod(i,f)+1) = Y(mod(i,f)+1) + X(i)
""".strip().split(
    "\n\n"
)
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
        if text == "mod(i,f)":
            return Int(self.expression(text), 0, self.ctx.world.top - 1)
        return self.integers[text] if text.isalpha() else Int.of(int(text))

    def integer(self, text: str) -> Int:
        dice, value = self.ctx.dice, self.exact(text)
        if not self.ctx.slips():
            return value
        return dice.choice((value + 1, value - 1, dice.choice(self.ctx.indices or [value])))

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
            subscripts = [b.fit(self.integer(text)) for b, text in zip(var.shape, arguments)]
        if not all(subscripts):
            raise Misfit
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
        names = set(NAME.findall(" ".join(line for node in nodes for line in node.lines())))
        wanted = {name: var for name, var in self.variables.items() if name in names}
        binding = calls.external_binding(self.ctx, "subroutine")
        if "c" in names or not all(binding.admits(var) for var in wanted.values()):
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
        may_call = not self.ctx.call_depth and self.ctx.dice.chance(0.08)
        return (self.outlined(nodes) if may_call else []) or self.statements(nodes)


def cast(ctx: Context, pattern: str) -> dict[str, Var]:
    """A variable for each part in the pattern."""

    def arrays(fits: Callable[[Var], bool]) -> list[Var]:
        return [var for var in ctx.arrays if var.type == "real*8" and fits(var)]

    long = ctx.world.top**2
    troupes = {
        "ABC": arrays(lambda var: len(var.shape) == 2),
        "XYZ": arrays(lambda var: len(var.shape) == 1 and var.size() < long),
        "L": arrays(lambda var: len(var.shape) == 1 and var.size() > long),
        "Q": arrays(lambda var: len(var.shape) == 3),
        "W": ctx.works,
        "P": [table for table, _ in ctx.tables],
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


def idiom(ctx: Context) -> list[Stmt]:
    for pattern in ctx.dice.sample(PATTERNS, 4):
        try:
            return copy_of(ctx, pattern)
        except Misfit:
            continue
    return []
