"""Pieces that hold no block: assignments, reductions and array statements."""

from context import Context
from expressions import (
    array_operand,
    condition,
    converted,
    element,
    integer,
    looked_up,
    operand,
    real,
    section,
    subscript,
)
from tree import Stmt
from values import Bounds, Int, Var

# The updates of {s} by {x}. Those of one row make one reduction; mixing rows spoils it.
SUMS = ("{s} = {s} + {x}", "{s} = {x} + {s}", "{s} = {s} - {x}", "{s} = {s} + {x} - {y}")
REAL_UPDATES = (
    SUMS,
    SUMS,
    ("{s} = max({s}, {x})", "if ({x} > {s}) {s} = {x}", "if ({s} .le. {x}) {s} = {x}"),
    ("{s} = max({s}, abs({x}))", "if (abs({x}) > {s}) {s} = abs({x})"),
    ("{s} = min({x}, {s})", "if ({x} .lt. {s}) {s} = {x}"),
    ("{s} = {s}*(1 + 1d-6*{x})",),
)
UPDATES = {
    "real*8": REAL_UPDATES,
    "real": (SUMS,),
    "integer": (
        SUMS + ("{s} = {s} + 1",),
        ("{s} = max({s}, {x})", "if ({x} >= {s}) {s} = {x}"),
        ("{s} = ieor({s}, {x})",),
        ("{s} = ior({x}, {s})",),
        ("{s} = iand({s}, not(ishft(1, iand({x}, 15))))",),
    ),
    "logical": (
        ("{s} = {s} .and. {x}", "if ({x}) {s} = .false."),
        ("{s} = {x} .or. {s}", "if ({x}) {s} = .true."),
        ("{s} = {s} .neqv. {x}",),
    ),
}
NEAR_SUMS = ("{s} = {x} - {s}", "{s} = {s}/2 + {x}", "if ({x} > {s}) {s} = {y}", "{s} = {x}")


def written_array(ctx: Context) -> Var:
    if ctx.outputs and not ctx.dice.chance(ctx.risk / 3):
        return ctx.dice.choice(ctx.outputs).var
    return ctx.dice.choice(ctx.arrays or ctx.temporaries)


def store(ctx: Context) -> list[Stmt]:
    var = written_array(ctx)
    return [Stmt(f"{element(ctx, var)} = {converted(var, real(ctx))}")]


def accumulate(ctx: Context) -> list[Stmt]:
    var = written_array(ctx)
    if not var.is_number():
        return store(ctx)
    target = element(ctx, var)
    value = ctx.dice.weighted((2, f"0.1d0*{operand(ctx)}*{operand(ctx)}"), (1, real(ctx)))
    form = ctx.dice.weighted((4, "{s} + {x}"), (3, "{s} - {x}"), (1, "0.5*{s} + {x}"))
    return [Stmt(f"{target} = {form.format(s=target, x=converted(var, value))}")]


def set_temporary(ctx: Context) -> list[Stmt]:
    var = ctx.dice.choice(ctx.temporaries)
    made = Stmt(f"{var.at()} = {converted(var, real(ctx))}")
    ctx.defined.append(var)
    return [made]


def set_integer(ctx: Context) -> list[Stmt]:
    name, value, other = ctx.take_integer(), integer(ctx), integer(ctx)
    made = [Stmt(f"{name} = {value}")]
    if ctx.dice.chance(0.3):
        made.append(Stmt(f"if ({condition(ctx)}) {name} = {other}"))
        value = value.named(name, other)
    if max(-value.low, value.high) < 10000:
        ctx.symbols.append(value.named(name))
    return made


def set_table(ctx: Context) -> list[Stmt]:
    """Change an index array, on which bounds and subscripts may rest."""
    if not ctx.tables:
        return []
    table, values = ctx.dice.choice(ctx.tables)
    value = subscript(ctx, Bounds(values.low, values.high))
    return [Stmt(f"{table.at(subscript(ctx, table.shape[0]))} = {value}")]


def update(ctx: Context, var: Var, target: str) -> Stmt:
    rows = UPDATES[var.type]
    row = rows[ctx.operators.setdefault(var, ctx.dice.randrange(len(rows)))]
    if ctx.slips():
        row = ctx.dice.choice(rows if var.type == "logical" else (*rows, NEAR_SUMS))
    x, y = (f"({converted(var, real(ctx))})" for _ in range(2))
    if var.type == "real*8":
        x = f"dble{x}"
    elif var.type == "integer" and row[0] == SUMS[0] and ctx.slips():
        x = f"({real(ctx)})"  # truncates at every step
    return Stmt(ctx.dice.choice(row).format(s=target, x=x, y=y))


def reduce(ctx: Context) -> list[Stmt]:
    """Into a scalar, an array element or a bin of a histogram."""
    if not ctx.totals:
        return []
    var = ctx.dice.choice(ctx.totals)
    bins = [b.fit(looked_up(ctx, integer(ctx))) or subscript(ctx, b) for b in var.shape]
    return [update(ctx, var, var.at(*bins))]


def locate_extreme(ctx: Context) -> list[Stmt]:
    best = [var for var in ctx.totals if var.type == "real*8" and not var.shape]
    where = [var for var in ctx.totals if var.type == "integer" and not var.shape]
    if not best or not where or not ctx.indices:
        return []
    value = ctx.dice.choice((operand(ctx), f"anint(2*{operand(ctx)})"))  # the second has ties
    body = [Stmt(f"{best[0].at()} = {value}"), Stmt(f"{where[0].at()} = {ctx.indices[-1]}")]
    relation = ctx.dice.choice((">", ">=", "<", "<="))
    return [Stmt(f"if ({value} {relation} {best[0].at()}) then", body, "end if")]


def array_target(ctx: Context, shape: list[Int]) -> tuple[Var, str] | None:
    var = written_array(ctx) if ctx.in_loop else ctx.dice.choice(ctx.arrays or ctx.works)
    text = section(ctx, var, shape)
    return (var, text) if text else None


def array_statement(ctx: Context) -> list[Stmt]:
    rank = 1 if ctx.trips > 1 else ctx.dice.randint(1, 2)
    shape = [ctx.dice.choice(ctx.sizes) for _ in range(rank)]
    if ctx.trips > ctx.world.top**2:
        return []
    made = [
        Stmt(f"{target[1]} = {converted(target[0], real(ctx, shape))}")
        for _ in range(ctx.dice.randint(1, 3))
        if (target := array_target(ctx, shape))
    ]
    mask = array_operand(ctx, shape)
    if not made or not mask or ctx.dice.chance(0.65):
        return made
    if len(made) == 1:
        return [Stmt(f"where ({mask} > 0.1) {made[0].text}")]
    other = ctx.dice.choice(("elsewhere", f"elsewhere ({array_operand(ctx, shape) or mask} < 0)"))
    return [Stmt(f"where ({mask} > 0.1)", [*made[:-1], Stmt(other), made[-1]], "end where")]


def forall(ctx: Context) -> list[Stmt]:
    """FORALL may read what it writes; DO CONCURRENT must not."""
    # gfortran's temporaries for a FORALL of strings are not to be trusted.
    targets = [var for var in ctx.arrays if var.type != "character*3"]
    if ctx.in_loop or not targets:
        return []
    inner, var = ctx.inner(), ctx.dice.choice(targets)
    lasts = [ctx.dice.choice(ctx.sizes).minimum(Int.of(bounds.high)) for bounds in var.shape]
    inner.indices = [Int(inner.take_integer(), 1, max(1, last.high)) for last in lasts]
    inner.trips, inner.free_integers = ctx.world.top**3, []
    concurrent = ctx.dice.chance(0.5)
    if concurrent:
        inner.arrays = [other for other in ctx.arrays if other.storage != var.storage]
        inner.risk, inner.outputs, inner.defined = 0, [], []
    if not inner.arrays:
        return []
    header = [f"{index}=1:{last}" for index, last in zip(inner.indices, lasts)]
    header += [condition(inner)] * ctx.dice.chance(0.3)
    twins = [other for other in targets if other.shape == var.shape and not concurrent]
    body = [
        Stmt(f"{target.at(*inner.indices)} = {converted(target, real(inner))}")
        for target in [var, *ctx.dice.some(twins, 0, 1)]
    ]
    if concurrent:
        return [Stmt(f"do concurrent ({', '.join(header)})", body, "end do")]
    if len(body) > 1:
        return [Stmt(f"forall ({', '.join(header)})", body, "end forall")]
    return [Stmt(f"forall ({', '.join(header)}) {body[0].text}")]


def swap_pointers(ctx: Context) -> list[Stmt]:
    if len(ctx.world.swappable) < 2 or ctx.call_depth or ctx.outputs and not ctx.slips():
        return []
    first, second = ctx.dice.sample(ctx.world.swappable, 2)
    spare = ctx.world.fresh("p")
    ctx.routine.declare(spare, f"real*8, pointer :: {spare}(:,:)")
    moves = ((spare, first.name), (first.name, second.name), (second.name, spare))
    body = [Stmt(f"{to} => {source}", essential=True) for to, source in moves]
    return [Stmt("block", body, "end block")]


def report(ctx: Context) -> Stmt:
    values = ", ".join(map(str, [*ctx.indices, f"real({operand(ctx)}) + 0"]))
    return Stmt(f"write (*,*) '{ctx.world.name}', {values}")


def error_branch(ctx: Context) -> list[Stmt]:
    """Only the last case of a program may really stop."""
    test = condition(ctx) if ctx.world.may_stop else f"abs({operand(ctx)}) > huge(1d0)"
    return [Stmt(f"if ({test}) then", [report(ctx), Stmt("stop")], "end if")]


def debug_print(ctx: Context) -> list[Stmt]:
    if ctx.trips > 2000:
        return []
    return [Stmt(f"if ({ctx.dice.choice(ctx.symbols)} == 2) {report(ctx).text}")]
