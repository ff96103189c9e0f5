"""Runs of array statements over one shape, which may share their loops."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from blocks import close_loop
from context import Context, Output
from expressions import array_operand, condition, converted, folded, real, section
from statements import set_temporary
from tree import Stmt
from values import Int

Shape = Sequence[Int]


def assignment(ctx: Context, shape: Shape) -> list[Stmt]:
    var = ctx.dice.choice(ctx.arrays)
    target = section(ctx, var, shape)
    if not target:
        return []
    reader = ctx if ctx.dice.chance(0.6) else replace(ctx, outputs=[Output(var)], offsets=(0,))
    value = converted(var, real(reader, shape))
    if var.is_number() and ctx.dice.chance(0.25):
        value = f"{target} + {value}"
    elif ctx.dice.chance(0.15):
        axis = ctx.dice.choice((len(shape), ctx.dice.randint(1, len(shape))))
        value = f"cshift({target}, {ctx.dice.choice(ctx.strides + ctx.symbols)}, {axis})"
    ctx.defined.append(var)
    return [Stmt(f"{target} = {value}")]


def masked(ctx: Context, shape: Shape, depth: int = 0) -> list[Stmt]:
    def mask() -> str:
        text = array_operand(ctx, shape)
        return f"({text} > {ctx.dice.choice(('0', '0.3', '-0.2'))})" if text else ""

    def body() -> list[Stmt]:
        nests = depth < 2 and ctx.dice.chance(0.2)
        return assignment(ctx, shape) + (masked(ctx, shape, depth + 1) if nests else [])

    first, second, made = mask(), mask(), body()
    for test in (second, "") if second else ("",):
        if ctx.dice.chance(0.4):
            made += [Stmt(f"elsewhere {test}"), *body()]
    return [Stmt(f"where {first}", made, "end where")] if first else []


def total(ctx: Context, shape: Shape) -> list[Stmt]:
    var, value = ctx.dice.choice(ctx.totals[:2] + ctx.temporaries), folded(ctx, shape)
    ctx.defined += [var] * (var in ctx.temporaries)
    return [Stmt(f"{var.at()} = {converted(var, value)}")] if value else []


def scalar(ctx: Context, shape: Shape) -> list[Stmt]:
    return set_temporary(ctx)


def repeated(ctx: Context, shape: Shape) -> list[Stmt]:
    """A short DO round statements, whose variable may choose their planes."""
    inner, last = ctx.inner(), ctx.dice.choice((Int.of(2), Int.of(3), Int.of(5), ctx.sizes[-1]))
    last = last if last.high < 20 else Int.of(4)
    index = Int(inner.take_integer(), 1, max(1, last.high))
    inner.indices.append(index)
    inner.trips *= index.high
    body = statements(inner, shape) if ctx.dice.chance(0.4) else assignment(inner, shape)
    return [close_loop(ctx, f"{index} = 1, {last}", body + assignment(inner, shape))]


def guarded(ctx: Context, shape: Shape) -> list[Stmt]:
    made = assignment(ctx.inner(), shape)
    if made and ctx.dice.chance(0.5):
        return [Stmt(f"if ({condition(ctx)}) {made[0].text}")]
    return [Stmt(f"if ({condition(ctx)}) then", made, "end if")]


def statements(ctx: Context, shape: Shape, most: int = 2) -> list[Stmt]:
    pieces: list[tuple[float, Callable[[Context, Shape], list[Stmt]]]] = [
        (10, assignment),
        (2, masked),
        (1.5, total),
        (2 if ctx.trips < 4 else 0, repeated),
        (1, guarded),
        (1, scalar),
    ]
    chosen = [ctx.dice.weighted(*pieces) for _ in range(ctx.dice.randint(1, most))]
    return [stmt for piece in chosen for stmt in piece(ctx, shape)]


def array_run(outer: Context) -> list[Stmt]:
    ctx, dice = outer.inner(), outer.dice
    rank = min(len(dice.choice(ctx.arrays).shape) for _ in range(dice.choice((1, 1, 2))))
    whole = dice.chance(0.65)
    shape = [ctx.sizes[0] if whole else dice.choice(ctx.sizes) for _ in range(max(1, rank))]
    ctx.risk, ctx.defined, ctx.outputs = dice.choice((0, 0, 0.05)), [], []
    ctx.arrays = [var for var in ctx.arrays if var.shape]
    return statements(ctx, shape, 5) if ctx.arrays else []
