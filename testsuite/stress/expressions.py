"""Subscripts, references and expressions."""

from collections.abc import Sequence

from context import Context, Output, Routine
from tree import Stmt
from values import Bounds, Int, Var

COEFFICIENTS = ("0.5d0", "0.25d0", "0.3d0", "0.7d0", "0.125", "0.1d0")


def atom(ctx: Context) -> Int:
    if ctx.indices and ctx.dice.chance(0.7):
        return ctx.dice.choice(ctx.indices + ctx.indices[-1:])
    return ctx.dice.choice(ctx.symbols + ctx.symbols[-1:] + ctx.sizes + [Int.of(1), Int.of(2)])


def looked_up(ctx: Context, position: Int) -> Int:
    """An element of an index array, or the position itself if none fits."""
    if not ctx.tables:
        return position
    table, element = ctx.dice.choice(ctx.tables)
    fitted = table.shape[0].fit(position)
    return element.named(table.at(fitted)) if fitted else position


def integer(ctx: Context) -> Int:
    dice, a, b = ctx.dice, atom(ctx), atom(ctx)
    return dice.weighted(
        (8, a),
        (4, a + dice.choice((-2, -1, 1, 1, 2))),
        (1.5, a + b),
        (1, a - b),
        (1, Int.of(dice.choice((2, 3, -1))) * a),
        (1, dice.choice(ctx.sizes) + 1 - a),
        (1, (a - 1) * dice.choice(ctx.sizes) + b),
        (0.5, (a * (a - 1)).divided(2) + b),
        (1.5, looked_up(ctx, a)),
        (0.5, a.modulo(dice.randint(2, 5)) + 1),
        (0.5, (a + dice.randint(-3, 1)).divided(2)),
        (0.5, (a + 1).minimum(b)),
        (0.5, (a - 1).maximum(b)),
    )


def subscript(ctx: Context, bounds: Bounds, span: int = 1) -> Int:
    for _ in range(4):
        if fitted := bounds.fit(integer(ctx), span):
            return fitted
    return Int.of(bounds.low)


def affine_subscripts(ctx: Context, var: Var) -> list[Int]:
    """Distinct indices, mostly in the order of their loops, as in products and stencils."""
    dice, rank = ctx.dice, len(var.shape)
    pool = ctx.indices + [dice.choice(ctx.indices + [Int.of(1)])] * (rank - len(ctx.indices))
    chosen = dice.sample(range(len(pool)), rank)
    if dice.chance(0.92 if len(pool) == rank else 0.3):
        chosen.sort(reverse=True)
    return [
        bounds.fit(pool[position] + dice.choice(ctx.offsets)) or Int.of(bounds.low)
        for bounds, position in zip(var.shape, chosen)
    ]


def owned_subscript(ctx: Context, output: Output) -> Int:
    assert output.base
    bounds = output.var.shape[output.axis]
    part = subscript(ctx, Bounds(0, output.span - 1)) if output.span > 1 else Int.of(0)
    position = output.base + output.stride * part if part.text != "0" else output.base
    if ctx.slips():
        position = position + ctx.dice.choice([Int.of(-1), Int.of(1), *ctx.symbols[:1]])
    return bounds.fit(position) or subscript(ctx, bounds)


def output_of(ctx: Context, var: Var) -> Output | None:
    return next((output for output in ctx.outputs if output.var is var), None)


def subscripts(ctx: Context, var: Var) -> list[Int]:
    if ctx.offsets and ctx.indices and not ctx.slips():
        return affine_subscripts(ctx, var)
    chosen = [subscript(ctx, bounds) for bounds in var.shape]
    output = output_of(ctx, var)
    if output and output.base and not ctx.dice.chance(ctx.risk / 2):
        chosen[output.axis] = owned_subscript(ctx, output)
    return chosen


def element(ctx: Context, var: Var) -> str:
    chosen = subscripts(ctx, var)
    if len(chosen) == 2 and var.sequential and ctx.dice.chance(0.04 if ctx.world.habits else 0):
        row, column = chosen
        across = row + (column - var.shape[1].low) * var.shape[0].extent()
        if column.low < column.high:  # or nothing would tell it from an unknown row
            return var.at(f"{{{across},{var.shape[1].low}|{row},{column}}}")
    return var.at(*chosen)


def triplet(ctx: Context, bounds: Bounds, length: Int) -> str | None:
    stride = ctx.dice.weighted((8, 1), (1, 2), (1, -1))
    reach = abs(stride) * (length.high - 1) + 1
    if reach > bounds.extent():
        return None
    first = Int.of(ctx.dice.randint(bounds.low, min(bounds.low + 2, bounds.high - reach + 1)))
    if ctx.dice.chance(0.15):
        first = subscript(ctx, bounds, reach)
    last = (length - 1) * abs(stride) + first
    if stride == 1:
        return f"{first}:{last}"
    return f"{first}:{last}:{stride}" if stride > 0 else f"{last}:{first}:-1"


def section(ctx: Context, var: Var, shape: Sequence[Int]) -> str | None:
    """A section of the given extents that leaves an owned dimension alone."""
    output = output_of(ctx, var)
    owned = output.axis if output and output.base and not ctx.slips() else -1
    axes = [axis for axis in range(len(var.shape)) if axis != owned]
    if len(axes) < len(shape):
        return None
    parts = [str(part) for part in subscripts(ctx, var)]
    chosen = sorted(ctx.dice.sample(axes, len(shape))) if ctx.dice.chance(0.5) else axes
    for axis, length in zip(chosen, shape):
        is_whole = var.has_shape and length.low == length.high == var.shape[axis].extent()
        is_whole = is_whole and ctx.dice.chance(0.95)
        parts[axis] = ":" if is_whole else triplet(ctx, var.shape[axis], length) or ""
    if set(parts) == {":"} and ctx.dice.chance(0.8):
        return var.at()
    return var.at(*parts) if all(parts) else None


def readable(ctx: Context) -> list[Var]:
    if ctx.slips():
        return ctx.arrays + ctx.works + ctx.temporaries + ctx.totals
    own = [output.var for output in ctx.outputs if not ctx.offsets or len(ctx.offsets) > 1]
    return ctx.inputs() * 2 + own + ctx.defined * 2 or ctx.arrays or ctx.temporaries


def as_real(var: Var, text: str) -> str:
    if var.type == "logical":
        return f"merge(0.5d0, 0.25d0, {text})"
    if var.type == "character*3":
        return f"0.2d0*scan({text}, 'abcdefghi')"
    if var.type == "complex*16":
        return f"aimag({text}*(0.5d0, 0.7d0))"
    return f"0.01d0*{text}" if var.type.startswith("integer") else text


def shuffled(ctx: Context, text: str, shape: Sequence[Int]) -> str:
    """A real array, perhaps with its elements moved."""
    shift = ctx.dice.choice(["1", "-1", "2", *map(str, ctx.strides + ctx.symbols[:1])])
    axis = ctx.dice.randint(1, len(shape))
    moved = ctx.dice.weighted(
        (9, text),
        (1.5, f"cshift({text}, {shift}, {axis})"),
        (0.7, f"eoshift({text}, {shift}, dim={axis})"),
        (0.4, f"eoshift(dble({text}), {shift}, 0.25d0, {axis})"),
    )
    return moved if moved == text else shuffled(ctx, moved, shape)


def stored(ctx: Context, shape: Sequence[Int]) -> str | None:
    """A section of any array that has one of this shape, as real numbers."""
    choices = [var for var in readable(ctx) if len(var.shape) >= len(shape)]
    var = ctx.dice.choice(choices or ctx.temporaries)
    text = section(ctx, var, shape)
    return text and as_real(var, text)


def transposed(ctx: Context, shape: Sequence[Int]) -> str | None:
    text = stored(ctx, shape[::-1])
    return text and f"transpose({text})"


def spread(ctx: Context, shape: Sequence[Int]) -> str | None:
    axis = ctx.dice.randrange(len(shape))
    text = array_operand(ctx, [*shape[:axis], *shape[axis + 1 :]])
    return text and f"spread({text}, {axis + 1}, {shape[axis]})"


def folded_along_axis(ctx: Context, shape: Sequence[Int]) -> str | None:
    axis = ctx.dice.randint(0, len(shape))
    wider = [*shape[:axis], ctx.dice.choice(ctx.sizes), *shape[axis:]]
    return folded(ctx, wider, f", dim={axis + 1}")


def gathered(ctx: Context, shape: Sequence[Int]) -> str | None:
    """By a vector subscript."""
    (table, values), var = ctx.dice.choice(ctx.tables), ctx.dice.choice(readable(ctx))
    places = section(ctx, table, shape)
    if not places or not var.shape or not var.shape[0].holds(values):
        return None
    return as_real(var, var.at(places, *subscripts(ctx, var)[1:]))


def constructed(ctx: Context, shape: Sequence[Int]) -> str | None:
    """Of a constant length; gfortran 12 fails on others beside a SUM with DIM."""
    if shape[0].low != shape[0].high or not shape[0].high:
        return None
    inner = ctx.inner()
    index = Int(inner.take_integer(), 1, shape[0].high)
    inner.indices, inner.trips, inner.in_loop = [index], ctx.world.top**3, False
    return f"[(0.1d0*{index} + {operand(inner)}, {index} = 1, {index.high})]"


def array_operand(ctx: Context, shape: Sequence[Int]) -> str | None:
    rank, is_cheap = len(shape), ctx.trips <= ctx.world.top
    text = ctx.dice.weighted(
        (16, stored),
        (1.5 * (rank == 2), transposed),
        (2 * (rank > 1), spread),
        (1.5 * (rank < 3 and is_cheap), folded_along_axis),
        (1 * (rank == 1 and bool(ctx.tables)), gathered),
        (0.5 * (rank == 1 and is_cheap), constructed),
    )(ctx, shape)
    return text and shuffled(ctx, text, shape)


def folded(ctx: Context, shape: Sequence[Int], dim: str = "") -> str | None:
    """A reduction intrinsic over sections."""
    first, second = stored(ctx, shape), stored(ctx, shape)
    if not first or not second or ctx.trips > ctx.world.top**2:
        return None
    first = shuffled(ctx, first, shape)
    mask = ctx.dice.weighted((3, dim), (1, f"{dim}, mask={second} > 0"))
    return ctx.dice.weighted(
        (3, f"0.1d0*sum({first}{mask})"),
        (0.5, f"product(1 + 1d-4*{first}{mask})"),
        (1.5 * (len(shape) == 1), f"0.1d0*dot_product({first}, {second})"),
        (1, f"max(-1d0, dble(maxval({first}{mask})))"),
        (1, f"min(1d0, dble(minval({first}{mask})))"),
        (1, f"0.01d0*count({first} > {second}{dim})"),
        (1, f"merge(0.5d0, 0.1d0, {ctx.dice.choice(('any', 'all'))}({first} > 0.7{dim}))"),
        (0.5 * (len(shape) == 1), f"0.01d0*maxloc({first}, 1)"),
    )


def operand(ctx: Context, shape: Sequence[Int] = ()) -> str:
    dice = ctx.dice
    if shape and (text := array_operand(ctx, shape) or array_operand(ctx, shape)):
        return text
    if not ctx.offsets and dice.chance(0.04) and (text := folded(ctx, [dice.choice(ctx.sizes)])):
        return text
    if dice.chance(0.08):
        stale = ctx.free_integers and ctx.slips()
        return f"0.01d0*{dice.choice(ctx.free_integers) if stale else atom(ctx).factor()}"
    var = dice.choice(readable(ctx))
    return as_real(var, element(ctx, var))


def statement_function(ctx: Context) -> str:
    """A new one, which reads variables that its references do not show."""
    name, var = ctx.world.fresh("f"), ctx.dice.choice(ctx.temporaries)
    seen = var.at() if var in ctx.defined or ctx.slips() else "1"
    ctx.routine.declare(name, f"real*8 {name}")
    ctx.routine.declare(name, f"real*8 {name}x")
    definition = f"{name}({name}x) = 0.5d0*{name}x + 0.01d0*({seen} + {atom(ctx).factor()})"
    ctx.routine.setup.insert(0, Stmt(definition, owner=name, essential=True))
    return name


def elemental_function(ctx: Context) -> str:
    """A new one in the module, which may read an array there."""
    world = ctx.world
    function = Routine("function", world.fresh("g"), "elemental real*8 ", [("", "x")])
    in_module = {stmt.owner for stmt in world.module.declarations}
    seen = [var for var in ctx.arrays if var.name in in_module and var.shape]
    var = ctx.dice.choice(seen) if seen and ctx.call_depth == 0 and ctx.trips == 1 else None
    other = as_real(var, var.at(*(bounds.high for bounds in var.shape))) if var else "0.5d0"
    function.declare("", "real*8, intent(in) :: x")
    function.prepare(function.name, f"{function.name} = x/(2 + abs({other}))")
    world.module.contains.append(function.unit())
    return function.name


def term(ctx: Context, shape: Sequence[Int]) -> str:
    dice, a, b = ctx.dice, operand(ctx, shape), operand(ctx, shape)
    if not ctx.offsets and dice.chance(0.025):
        is_scalar = ctx.in_loop and not shape and dice.chance(0.7)
        return f"{(statement_function if is_scalar else elemental_function)(ctx)}(dble({a}))"
    return dice.weighted(
        (10, f"{dice.choice(COEFFICIENTS)}*{a}"),
        (2, f"0.2d0*{a}*{b}"),
        (1, f"({a} - {b})/3"),
        (0.7, f"{a}/(1.5d0 + abs({b}))"),
        (0.5, f"sqrt(abs({a}))"),
        (0.5, f"{dice.choice(('max', 'min'))}(dble({a}), dble({b}))"),
        (0.3, f"0.1d0*({a})**2"),
        (0.3, f"0.25d0*anint(4*{a})"),
        (0.2, f"0.1d0*nint(min(9d0, max(-9d0, 4d0*{a})))"),
        (0.2, f"merge(dble({a}), 0.5d0, {b} > 0)"),
        (
            0.3 if ctx.world.habits or ctx.world.style.regroups else 0,
            f"{dice.choice(('sin', 'cos', 'tanh'))}({a})",
        ),
    )


def real(ctx: Context, shape: Sequence[Int] = ()) -> str:
    text = term(ctx, shape)
    for _ in range(ctx.dice.choice((0, 0, 1, 1, 2))):
        text += ctx.dice.choice((" + ", " - ")) + term(ctx, shape)
    return text


def converted(var: Var, text: str) -> str:
    """A real expression as a small value of the variable's type."""
    if var.type == "logical":
        return f"{text} > 0.1d0"
    if var.type == "character*3":
        return f"'x' // achar(97 + iand(15, int(mod(97d0*({text}), 50d0))))"
    if var.type == "complex*16":
        return f"(0.6d0, 0.3d0)*({text})"
    return f"int(mod(97d0*({text}), 50d0))" if var.type.startswith("integer") else text


def condition(ctx: Context) -> str:
    dice = ctx.dice
    relation = dice.choice((">", "<", ".ge.", ".le.", "==", ".ne."))
    text = dice.weighted(
        (4, f"{operand(ctx)} {dice.choice(('>', '.lt.'))} {dice.choice(('0', '0.3', '-0.4'))}"),
        (3, f"{atom(ctx)} {relation} {integer(ctx)}"),
        (1, f"mod({atom(ctx)}, {dice.randint(2, 3)}) {relation} {dice.randint(0, 1)}"),
        (2, f"{dice.choice(ctx.symbols + ctx.strides)} {relation} {dice.randint(0, 1)}"),
    )
    if dice.chance(0.15):
        return f"{text} {dice.choice(('.and.', '.or.', '.and. .not.'))} ({condition(ctx)})"
    return text
