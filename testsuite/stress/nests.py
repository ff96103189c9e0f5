"""Whole loop nests, and the code between them."""

from dataclasses import replace

import calls
import statements
from blocks import block, close_loop, loop, open_loop, stepped
from context import Context, Counter, Output, Theme
from expressions import condition, converted, element, looked_up, operand, real
from idioms import idiom
from runs import array_run
from tree import Stmt
from values import Int, Var

RISKS = (0, 0, 0, 0.03, 0.08, 0.2)


def choose_output(ctx: Context, var: Var, owners: list[Int]) -> Output:
    """Share the array out among the iterations, by a map that is usually one to one."""
    dice, axis, index = ctx.dice, ctx.dice.randrange(len(var.shape)), ctx.dice.choice(owners)
    size, one = dice.choice(ctx.sizes), Int.of(1)
    for _ in range(3):
        base, span, stride = dice.weighted(
            (6, (index, 1, one)),
            (1, (index + dice.choice(ctx.symbols), 1, one)),
            (1, (size + 1 - index, 1, one)),
            (1, (Int.of(2) * index, 2, one)),
            (1, ((index - 1) * dice.choice(ctx.strides + ctx.symbols[:1]), 1, one)),
            (1.5, (looked_up(ctx, index), 1, one)),
            (4, ((index - 1) * size + 1, max(1, size.high), one)),
            (1.5, (index, max(1, size.high), size)),
            (1, ((index * (index - 1)).divided(2) + 1, 2, one)),
            (0.3, (index.divided(2), 1, one)),
        )
        if fitted := var.shape[axis].fit(base, (span - 1) * stride.high + 1):
            return Output(var, axis, fitted, span, stride)
    return Output(var, axis, var.shape[axis].fit(index))


def parallel_nest(ctx: Context) -> list[Stmt]:
    """A loop built to be parallel, but for the slips that its risk allows."""
    dice, outer, before = ctx.dice, ctx.inner(), []
    outer.risk, outer.operators, outer.defined = dice.choice(RISKS), {}, []
    outer.favours_sums = dice.chance(0.2)
    extra = [outer.take_integer() for _ in range(2)]
    inner, control = open_loop(outer)
    owners, counter, after = [inner.indices[-1]], None, []
    if dice.chance(0.3):
        start, depth = dice.choice([Int.of(0), Int.of(1), *ctx.symbols[:1]]), dice.randint(1, 2)
        step = dice.choice([Int.of(1)] * 3 + [Int.of(-1), Int.of(2), *ctx.strides[:1]])
        step = dice.choice((step, step, step, inner.indices[-1])) if depth == 1 else step
        value = (start + step * Int("n", 0, (ctx.world.top + 3) ** depth)).named(extra[0])
        before.append(Stmt(f"{value} = {start}"))
        owners += [value] * 2
        counter = Counter(value, step) if depth == 1 else None
        inner.counter = None if counter else Counter(value, step)
        inner.symbols += [value] * (depth == 1)
    if dice.chance(0.15):
        start = dice.choice(ctx.sizes + [Int.of(1)])
        before.append(Stmt(f"{extra[1]} = {start}"))
        after.append(Stmt(f"{extra[1]} = {inner.indices[-1]}"))
        inner.symbols.append(start.named(extra[1], inner.indices[-1]))
    inner.outputs = [choose_output(inner, var, owners) for var in dice.some(ctx.arrays, 1, 2)]
    body = block(inner, 1, 3) + (loop(inner) if inner.counter else statements.store(inner))
    if dice.chance(0.12):  # a tail that must run in order
        tail = replace(inner.inner(), risk=0.6, outputs=[])
        body += dice.choice((statements.accumulate, statements.reduce, loop))(tail)
    if dice.chance(0.08):
        known = dice.choice(ctx.sizes + ctx.symbols + ctx.strides)
        body.insert(0, Stmt(f"!CSRD$ASSERT {known} .GE. {known.low}, {known} .LE. {known.high}"))
    return [*before, close_loop(ctx, control, stepped(inner, counter, body) + after)]


def affine_loops(ctx: Context, depth: int) -> list[Stmt]:
    if depth == 0:
        return block(ctx, 1, 2)
    inner, control = open_loop(ctx)
    body = block(inner, 1, 1) if ctx.dice.chance(0.2) else []
    body += affine_loops(inner, depth - 1)
    if ctx.dice.chance(0.25):
        body += affine_loops(inner, ctx.dice.randrange(depth))
    return [close_loop(ctx, control, body)]


def affine_nest(ctx: Context) -> list[Stmt]:
    """Products and triangular updates, or with offsets, stencils and sweeps."""
    dice, inner = ctx.dice, ctx.inner()
    inner.offsets = dice.choice(((0,), (0,), (0, 0, 0, 1, -1), (0, 0, 0, 0, -1), (0, 1, -1, 2)))
    inner.risk, inner.defined = dice.choice((0, 0, 0.03, 0.1)), []
    written = dice.some(ctx.arrays, 1, 2)
    inner.outputs = [Output(var) for var in written]
    if dice.chance(0.3):
        inner.defined += written
    rank = max(len(var.shape) for var in written)
    return affine_loops(inner, min(4, rank + (len(inner.offsets) == 1 or dice.chance(0.1))))


def product_nest(ctx: Context) -> list[Stmt]:
    """Three loops in any order and shape round C(i,j) = C(i,j) + f(i,k) * g(k,j)."""
    dice, levels, controls = ctx.dice, [ctx.inner()], []
    matrices = [var for var in ctx.arrays if len(var.shape) == 2 and var.is_number()]
    if not matrices:
        return []
    levels[0].offsets, levels[0].risk, levels[0].defined = (0,), 0, []
    levels[0].outputs = [Output(dice.choice(matrices))]
    for _ in range(3):
        inner, control = open_loop(levels[-1])
        levels.append(inner)
        controls.append(control)
    i, j, k = dice.sample(inner.indices, 3)

    def only(*indices: Int) -> Context:
        pool = matrices if dice.chance(0.25) else [v for v in inner.inputs() if v in matrices]
        narrow = replace(inner, arrays=pool or matrices, outputs=[], defined=[])
        return replace(narrow, indices=dice.sample(indices, len(indices)))

    var, body = inner.outputs[0].var, []
    target = element(only(i, j), var)
    for _ in range(dice.choice((1, 1, 1, 2))):
        f, g = (dice.choice((operand, operand, real))(only(k, side)) for side in (i, j))
        term = dice.choice(
            ("{}+0.1d0*({})*({})", "{}-({})*({})/8", "min(dble({}),dble(1d0+({})+({})))")
        )
        body.append(Stmt(f"{target} = {converted(var, term.format(target, f, g))}"))
    for level, control in zip(levels[:0:-1], controls[::-1]):
        if level is not inner and dice.chance(0.15):
            body = [Stmt(f"if ({condition(level)}) then", body, "end if")]
        if level is not inner and dice.chance(0.3):
            body.insert(dice.choice((0, len(body))), statements.accumulate(level)[0])
        body = [close_loop(ctx, control, body)]
    return body


def stencil_nest(ctx: Context) -> list[Stmt]:
    """A time loop round sweeps over arrays of one rank, each reading the others' neighbours."""
    dice, outer = ctx.dice, ctx.inner()
    rank = len(dice.choice(ctx.arrays).shape)
    outer.arrays = [var for var in ctx.arrays if len(var.shape) == rank]
    outer.offsets, outer.risk, outer.defined = dice.choice(((0, 1, -1), (0, 0, -1, 1, 2))), 0, []
    step = outer.take_integer()
    outer.trips, outer.in_loop, outer.nesting = outer.trips * 3, True, 4
    body = []
    for _ in range(dice.randint(1, 3)):
        outer.outputs = [Output(dice.choice(outer.arrays))]
        body += affine_loops(outer, max(1, rank - dice.chance(0.1)))
    steps = dice.choice([Int.of(3), Int.of(9), dice.choice(ctx.sizes).minimum(Int.of(12))])
    return [close_loop(ctx, f"{step} = 1, {steps}", body)]


def neighbours(ctx: Context) -> list[Stmt]:
    """Nests with one outer control, which may run in one pass."""
    dice, outer, made = ctx.dice, ctx.inner(), []
    outer.offsets, outer.risk = dice.choice(((0,), (0,), (0, 0, 0, 1, -1))), dice.choice(RISKS)
    rank = dice.choice((1, 1, 2))
    outer.arrays = [var for var in ctx.arrays if len(var.shape) == rank] or ctx.arrays
    outer.defined, outer.nesting = [], 6
    first, control = open_loop(outer)
    for _ in range(dice.randint(2, 3)):
        inner = first.inner()
        inner.outputs = [Output(dice.choice(outer.arrays))]
        made.append(close_loop(ctx, control, affine_loops(inner, rank - 1)))
    return made


def time_loop(ctx: Context) -> list[Stmt]:
    inner = ctx.inner()
    step = Int(inner.take_integer(), 1, ctx.dice.randint(2, 5))
    inner.symbols.append(step)
    inner.trips *= step.high
    body = top_level(inner) + statements.swap_pointers(inner)
    return [close_loop(ctx, f"{step} = 1, {step.high}", body)]


def call(ctx: Context) -> list[Stmt]:
    return calls.call(ctx, top_level)


def top_level(ctx: Context, least: int = 1, most: int = 2) -> list[Stmt]:
    """Code outside every loop but a time loop."""
    made: list[Stmt] = []
    theme = ctx.world.theme if ctx.arrays else None
    affine = {None: 0, Theme.DENSE: 30, Theme.GENERAL: 2}.get(theme, 0.5)
    for _ in range(ctx.dice.randint(least, most)):
        made += ctx.dice.weighted(
            ({None: 0, Theme.GENERAL: 12}.get(theme, 1), parallel_nest),
            (60 if theme == Theme.IDIOMS and ctx.tables and not ctx.call_depth else 0, idiom),
            ({None: 0, Theme.ARRAYS: 30}.get(theme, 0.5), array_run),
            (affine, affine_nest),
            (affine / 2, product_nest),
            (affine / 2, stencil_nest),
            (affine / 2, neighbours),
            (2, statements.array_statement),
            (5 if theme == Theme.ARRAYS else 0.7, statements.forall),
            (2.5 if ctx.nesting == 0 else 0, time_loop),
            (1, call),
            (0.5, statements.set_integer),
            (0.5, statements.set_temporary),
            (0.5, statements.store),
        )(ctx)
    return made
