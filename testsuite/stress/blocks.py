"""Pieces that hold blocks: loops, branches and jumps, and the choice among the pieces."""

import calls
import statements
from context import Context, Counter, Output, Piece
from expressions import atom, condition, converted, integer, looked_up, operand, real
from tree import Stmt
from values import Bounds, Int, Var

MOST_TRIPS = 150000


def block(ctx: Context, least: int = 1, most: int = 3) -> list[Stmt]:
    made: list[Stmt] = []
    for _ in range(ctx.dice.randint(least, most if ctx.nesting < 4 else least)):
        for _attempt in range(5):
            if piece := ctx.dice.weighted(*pieces(ctx))(ctx):
                made += piece
                break
    return made


def pieces(ctx: Context) -> list[tuple[float, Piece]]:
    deeper = 0.6**ctx.nesting if ctx.nesting < 6 else 0
    if ctx.offsets:
        return [
            (3, statements.store),
            (4 if len(ctx.offsets) == 1 else 1, statements.accumulate),
            (0.5, statements.set_temporary),
            (2 * deeper, inner_sum),
            (2 * deeper, loop),
            (0.8 * deeper, branch),
            (0.7 * deeper, work_array),
            (0.7 * deeper, call),
            (0.2 * deeper, jump),
            (0.3, leave),
            (0.4, statements.reduce),
        ]
    return [
        (5, statements.store),
        (2, statements.accumulate),
        (2.5, statements.set_temporary),
        (1, statements.set_integer),
        (0.3, statements.set_table),
        (2, statements.reduce),
        (0.5, statements.locate_extreme),
        (0.7, statements.array_statement),
        (0.5, statements.error_branch),
        (0.1, statements.debug_print),
        (0.1, statements.swap_pointers),
        (4 * deeper, loop),
        ((25 if ctx.favours_sums else 1) * deeper, inner_sum),
        (2.5 * deeper, branch),
        (0.8 * deeper, jump),
        (0.4 * deeper, selection),
        (0.3 * deeper, iteration),
        (0.3 * deeper, association),
        (0.3 * deeper, scope),
        (2.5 * deeper, work_array),
        ((0 if ctx.favours_sums else 3) * deeper, call),
        (0.3 + ctx.risk, leave),
    ]


def call(ctx: Context) -> list[Stmt]:
    return calls.call(ctx, block)


def branch(ctx: Context) -> list[Stmt]:
    test, taken, other = condition(ctx), ctx.inner(), ctx.inner()
    body = block(taken, 1, 2)
    if len(body) == 1 and not body[0].end and "=" in body[0].text.split(" (")[0]:
        if ctx.dice.chance(0.5):
            return [Stmt(f"if ({test}) {body[0].text}", arguments=body[0].arguments)]
    if ctx.dice.chance(0.4):
        body.append(Stmt(ctx.dice.choice(("else", "else", f"else if ({condition(ctx)}) then"))))
        body += block(other, 1, 2)
    ctx.defined += [var for var in taken.defined if var in other.defined or ctx.slips()]
    return [Stmt(f"if ({test}) then", body, "end if")]


def jump(ctx: Context) -> list[Stmt]:
    middle, end = ctx.routine.label(), ctx.routine.label()
    first = ctx.dice.choice(
        (
            f"if ({condition(ctx)}) goto {middle}",
            f"if ({operand(ctx)}) {middle}, {end}, {ctx.dice.choice((middle, end))}",
            f"goto ({middle}, {end}), {atom(ctx).modulo(4)}",
        )
    )
    skip = [Stmt(f"goto {end}")] * ctx.dice.chance(0.5)
    return [
        *(Stmt(first), *block(ctx.inner(), 1, 2), *skip),
        *(Stmt(f"{middle} continue"), *block(ctx.inner(), 0, 1), Stmt(f"{end} continue")),
    ]


def selection(ctx: Context) -> list[Stmt]:
    body = []
    for choice in ctx.dice.some(("(:0)", "(1)", "(2:3, 5)", "default"), 1, 3):
        body += [Stmt(f"case {choice}"), *block(ctx.inner(), 1, 1)]
    return [Stmt(f"select case ({integer(ctx)})", body, "end select")]


def leave(ctx: Context) -> list[Stmt]:
    ways = ("cycle", "exit") if ctx.in_loop else ("return",) if ctx.call_depth else ()
    if not ways:
        return []
    way = ctx.dice.choice((*ways, "return") if ctx.slips() else ways)
    return [Stmt(f"if ({condition(ctx)}) {way}")]


def iteration(ctx: Context) -> list[Stmt]:
    """A loop with no DO variable; it counts first, so that CYCLE cannot make it endless."""
    inner = ctx.inner()
    name = inner.take_integer()
    inner.symbols.append(Int(name, 1, 3))
    inner.trips *= 3
    body = [Stmt(f"{name} = {name} + 1", essential=True), *block(inner, 1, 2)]
    start = Stmt(f"{name} = 0", essential=True)
    if ctx.dice.chance(0.5):
        return [start, Stmt(f"do while ({name} < 3)", body, "end do")]
    label = ctx.routine.label()
    return [start, Stmt(f"{label} continue", body, f"if ({name} < 3) goto {label}")]


def association(ctx: Context) -> list[Stmt]:
    """A second name for an array, through which the block may read it unwisely."""
    choices = [var for var in ctx.arrays if var.has_shape and not var.suffix]
    if not choices:
        return []
    inner, var = ctx.inner(), ctx.dice.choice(choices)
    name = ctx.world.fresh("q")
    alias = Var(name, var.type, var.shape, storage=var.storage, sequential=False)
    inner.arrays = [*ctx.arrays, alias]
    inner.outputs += [
        Output(alias, o.axis, o.base, o.span, o.stride) for o in ctx.outputs if o.var is var
    ]
    inner.call_depth = calls.DEEPEST
    return [Stmt(f"associate ({name} => {var.at()})", block(inner), "end associate")]


def scope(ctx: Context) -> list[Stmt]:
    """A BLOCK with a variable of its own, which may be left early."""
    inner, var, name = ctx.inner(), Var(ctx.world.fresh("b"), "real*8"), ctx.world.fresh("e")
    inner.defined, inner.call_depth = [*ctx.defined, var, var], calls.DEEPEST
    head = [
        Stmt(text, essential=True) for text in (f"real*8 {var.name}", f"{var.name} = {real(ctx)}")
    ]
    leaving = [Stmt(f"if ({condition(inner)}) exit {name}")] * ctx.dice.chance(0.5)
    return [Stmt(f"{name}: block", [*head, *leaving, *block(inner)], f"end block {name}")]


def loop_range(ctx: Context) -> tuple[str, Int]:
    """The control of a DO statement, and the range of its variable."""
    dice, top = ctx.dice, ctx.world.top
    size = dice.choice(ctx.sizes) if ctx.trips * top <= MOST_TRIPS else Int.of(2)
    first, last = Int.of(1), size
    if len(ctx.offsets) > 1 or dice.chance(0.15):
        first, last = Int.of(dice.choice((2, 2, 2, 0, 3))), size - dice.choice((1, 1, 0, 2))
    if size.high > 2 and dice.chance(0.3 if ctx.indices else 0.1):
        limit = dice.choice(ctx.indices or ctx.symbols) + dice.choice((0, 0, 1, -1))
        limit = integer(ctx) if dice.chance(0.15) and not ctx.offsets else limit
        limit = looked_up(ctx, limit) if dice.chance(0.1 if ctx.indices else 0.4) else limit
        if Bounds(-1, top + 1).holds(limit):
            first, last = (limit, last) if dice.chance(0.5) else (first, limit)
    values = Int("", first.low, max(first.low, last.high))
    stride = dice.choice(ctx.strides)
    return dice.weighted(
        (14, (f"{first}, {last}", values)),
        (2, (f"{last}, {first}, -1", values)),
        (1, (f"{first}, {last}, {dice.randint(2, 3)}", values)),
        (0.5, (f"{last}, {first}, -2", values)),
        (0.5, (f"{first}, {last}, {stride}", first.named("", last))),
        (0.5, (f"{last}, {first}, {stride}", first.named("", last))),
    )


def close_loop(ctx: Context, control: str, body: list[Stmt]) -> Stmt:
    if ctx.dice.chance(0.7):
        return Stmt(f"do {control}", body, "end do")
    if body and body[-1].end.endswith(" continue") and ctx.dice.chance(0.5):
        return Stmt(f"do {body[-1].end.split()[0]} {control}", body)
    label = ctx.routine.label()
    return Stmt(f"do {label} {control}", body, f"{label} continue")


def open_loop(ctx: Context) -> tuple[Context, str]:
    """The context of a new loop's body, and the loop's control."""
    control, values = loop_range(ctx)
    inner = ctx.inner()
    index = values.named(inner.take_integer())
    inner.indices.append(index)
    inner.trips *= index.high - index.low + 1
    inner.in_loop = True
    return inner, f"{index} = {control}"


def stepped(ctx: Context, counter: Counter | None, body: list[Stmt]) -> list[Stmt]:
    if not counter:
        return body
    guard = f"if ({condition(ctx)}) " if ctx.slips() else ""
    position = ctx.dice.choice((0, len(body), ctx.dice.randint(0, len(body))))
    step = Stmt(f"{guard}{counter.value} = {counter.value + counter.step}")
    return [*body[:position], step, *body[position:]]


def loop(ctx: Context) -> list[Stmt]:
    inner, control = open_loop(ctx)
    counter = ctx.counter if ctx.counter and not ctx.counter.placed else None
    inner.counter = None
    if counter:
        counter.placed = True
        inner.symbols.append(counter.value)
    return [close_loop(ctx, control, stepped(inner, counter, block(inner)))]


def inner_sum(ctx: Context) -> list[Stmt]:
    var = ctx.dice.choice(ctx.temporaries)
    start = Stmt(f"{var.at()} = {converted(var, ctx.dice.choice(('0d0', operand(ctx))))}")
    inner, control = open_loop(ctx)
    product = converted(var, f"0.1d0*{operand(inner)}*{operand(inner)}")
    summing = close_loop(ctx, control, [Stmt(f"{var.at()} = {var.at()} + {product}")])
    ctx.defined += [var] * 4
    return [start] * (not ctx.slips()) + [summing, *statements.store(ctx)]


def definition(ctx: Context, var: Var, size: Int) -> list[Stmt]:
    """Set elements 1 to `size` of a work array, in one of several ways or not quite."""
    dice, inner = ctx.dice, ctx.inner()
    k = Int(inner.take_integer(), 1, max(1, size.high))
    inner.indices.append(k)
    inner.trips *= ctx.world.top
    first, last = (dice.choice(((2, size), (1, size - 1)))) if ctx.slips() else (1, size)
    guard = f"if ({condition(inner)}) " if ctx.slips() else ""
    step = ", 2" if ctx.slips() else ""
    position = dice.choice((k, k, k, Int(f"{size}+1-{k}", 1, k.high), looked_up(ctx, k)))
    fill = Stmt(f"{guard}{var.at(position)} = {real(inner)}")
    previous = var.at(k - (1 if not ctx.slips() else 0))
    running = Stmt(f"{var.at(k)} = 0.5d0*{previous} + {real(inner)}")
    return dice.weighted(
        (5, [close_loop(ctx, f"{k} = {first}, {last}{step}", [fill])]),
        (1, [Stmt(f"{var.at(f'{first}:{last}')} = {real(ctx)}")]),
        (1, [Stmt(f"{var.whole()} = {real(ctx)}")]),
        (2, [Stmt(f"{var.at(1)} = {real(ctx)}"), Stmt(f"do {k} = 2, {last}", [running], "end do")]),
    )


def work_array(ctx: Context) -> list[Stmt]:
    """Define a work array and use it, each perhaps under a condition."""
    if not ctx.works or ctx.trips * ctx.world.top > MOST_TRIPS:
        return []
    var, size, inner = ctx.dice.choice(ctx.works), ctx.dice.choice(ctx.sizes), ctx.inner()
    made = definition(ctx, var, size)
    k = Int(inner.take_integer(), 1, max(1, size.high))
    inner.indices.append(k)
    inner.trips *= ctx.world.top
    inner.in_loop = True
    position = ctx.dice.choice((k, k, k, Int(f"{size}+1-{k}", 1, k.high), looked_up(ctx, k)))
    if ctx.slips():
        position = var.shape[0].fit(integer(inner)) or position
    inner.defined += [Var(var.at(position), var.type, storage=var.storage)] * 6
    last = ctx.dice.choice(ctx.sizes) if ctx.slips() and position is k else size
    last = last if last.high <= k.high else size
    use = [close_loop(ctx, f"{k} = 1, {last}", statements.accumulate(inner) + block(inner, 0, 1))]
    if ctx.dice.chance(0.25):
        test = condition(ctx)
        again = condition(ctx) if ctx.slips() else test
        made = [Stmt(f"if ({test}) then", made, "end if"), *block(ctx.inner(), 0, 1)]
        use = [Stmt(f"if ({again}) then", use, "end if")]
    return made + use
