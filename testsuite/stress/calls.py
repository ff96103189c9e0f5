"""Calls, each with a callee of its own that sees the caller's data in some new way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from context import Context, Output, Routine
from expressions import element, owned_subscript, real
from storage import declare_commons, dimensions
from tree import Stmt
from values import Bounds, Int, Var

DEEPEST = 2


@dataclass
class Binding:
    """The arguments of one call."""

    caller: Context
    callee: Routine
    actuals: list[tuple[str, str]] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)  # storage that the callee can already reach
    views: dict[Var, Var] = field(default_factory=dict)  # of COMMON, as the callee declares it
    has_interface: bool = False
    uses_keywords: bool = False

    def add(self, name: str, actual: str, declaration: str) -> None:
        self.uses_keywords |= self.has_interface and self.caller.dice.chance(0.05)
        self.actuals.append((name, f"{name}={actual}" if self.uses_keywords else actual))
        self.callee.dummies.append((name, name))
        self.callee.declare(name, declaration)

    def integer(self, value: Int) -> Int:
        world = self.caller.world
        if value.is_literal() or value.text in world.shared_integers and world.dice.chance(0.7):
            return value
        name = world.fresh("n")
        attributes = ("", ", intent(in)", *(", value", ", optional") * self.has_interface)
        actual = value.text if value.text.isalnum() else f"({value})"
        self.add(name, actual, f"integer{world.dice.choice(attributes)} :: {name}")
        return value.named(name)

    def dummy(
        self, var: Var, actual: str, shape: tuple[Bounds, ...], is_conformable: bool = False
    ) -> Var:
        world = self.caller.world
        dummy = Var(world.fresh("d"), var.type, shape, storage=var.storage)
        dummy.has_shape = not shape or world.dice.chance(0.6)
        bounds = dimensions(world, dummy)
        if is_conformable and shape and self.has_interface and world.dice.chance(0.6):
            dummy.has_shape, dummy.sequential = True, False
            bounds = f"({','.join(f'{b.low}:' for b in shape)})"
        self.add(dummy.name, actual, f"{var.type} {dummy.name}{bounds}")
        return dummy

    def admits(self, var: Var) -> bool:
        """Whether the callee may have one more name for this storage."""
        if var.storage in self.taken and not self.caller.world.habits:
            return False
        self.taken.add(var.storage)
        return True

    def whole(self, var: Var, may_reshape: bool = False) -> Var:
        dice, view = self.caller.dice, self.views.get(var, var)
        if var.is_global and (may_reshape or view.shape == var.shape) and dice.chance(0.7):
            return view
        if may_reshape and var.shape and dice.chance(0.3):
            return self.dummy(var, var.first(), (Bounds(1, var.size()),))
        return self.dummy(var, var.first(), var.shape, var.has_shape)

    def output(self, output: Output) -> Output:
        """The part that this iteration owns, or else the array and where that part lies."""
        ctx, var = self.caller, output.var
        if not output.base:
            return Output(self.whole(var, may_reshape=True))
        if output.span == 1 and ctx.dice.chance(0.15):
            return Output(self.dummy(var, element(ctx, var), ()))
        if ctx.dice.chance(0.6) and (part := self.part(output)):
            return Output(part)
        base, stride = self.integer(output.base), self.integer(output.stride)
        return Output(self.whole(var), output.axis, base, output.span, stride)

    def part(self, output: Output) -> Var | None:
        ctx, var = self.caller, output.var
        assert output.base
        if len(var.shape) == 1:
            span = output.span + ctx.slips()
            fits = var.sequential and var.shape[0].holds(output.base + Int("n", 0, span - 1))
            return self.dummy(var, var.at(output.base), (Bounds(1, span),)) if fits else None
        position = owned_subscript(ctx, output)
        rest = var.shape[: output.axis] + var.shape[output.axis + 1 :]
        by_element = var.sequential and output.axis == len(rest) and ctx.dice.chance(0.7)
        parts = [str(b.low) if by_element else f"{b.low}:{b.high}" for b in rest]
        parts.insert(output.axis, position.text)
        return self.dummy(var, var.at(*parts), rest, not by_element)

    def local(self, shape: tuple[Bounds, ...]) -> Var:
        world = self.caller.world
        var = Var(world.fresh("u"), "real*8", shape)
        self.callee.declare(var.name, f"real*8 {var.name}{dimensions(world, var)}")
        if world.dice.chance(0.1 + self.caller.risk):
            self.callee.declare(var.name, f"data {var.name} /{var.size()}*0.375d0/")
        else:
            self.callee.prepare(var.name, f"{var.name} = 0.375d0")
        return var

    def several(self, variables: list[Var], most: int, may_reshape: bool = False) -> list[Var]:
        chosen = self.caller.dice.some(variables, 1, most)
        return [self.whole(var, may_reshape) for var in chosen if self.admits(var)]

    def finish(self) -> Stmt:
        """Put the callee in its place. Returns the CALL."""
        ctx, world, callee = self.caller, self.caller.world, self.callee
        if callee.is_internal:
            ctx.routine.contains.append(callee.unit())
        elif self.has_interface:
            module = Routine("module", f"{callee.name}m", contains=[callee.unit()])
            world.procedures.append(module.unit())
            ctx.routine.uses.append(Stmt(f"use {module.name}", owner=callee.name, essential=True))
        else:
            world.files[ctx.dice.choice(("kernels", "callees"))].append(callee.unit())
            if callee.kind == "function":
                ctx.routine.declare(callee.name, f"real*8, external :: {callee.name}")
        return Stmt(f"call {callee.name}", arguments=self.actuals)


def callee_context(binding: Binding) -> Context:
    ctx = binding.caller
    outputs = [binding.output(output) for output in ctx.outputs if binding.admits(output.var)]
    pool = ctx.arrays if ctx.slips() else ctx.inputs()
    arrays = binding.several(pool, 3, may_reshape=True) + [o.var for o in outputs if o.var.shape]
    scratch = [var for var in ctx.temporaries if var.type == "real*8"]
    tables = [pair for pair in ctx.dice.some(ctx.tables, 0, 1) if binding.admits(pair[0])]
    return replace(
        ctx,
        routine=binding.callee,
        arrays=arrays,
        outputs=outputs,
        tables=[(binding.whole(table), values) for table, values in tables],
        works=binding.several(ctx.works, 1) + [binding.local((Bounds(1, ctx.world.top + 1),))],
        temporaries=binding.several(scratch, 1) + [binding.local(())],
        totals=binding.several(ctx.totals, 2),
        sizes=[binding.integer(size) for size in ctx.dice.some(ctx.sizes, 1, 2)],
        symbols=[binding.integer(symbol) for symbol in ctx.dice.some(ctx.symbols, 1, 2)],
        strides=[binding.integer(ctx.dice.choice(ctx.strides))],
        indices=[binding.integer(index) for index in ctx.indices],
        free_integers=[],
        defined=[],
        operators={},
        counter=None,
        nesting=min(ctx.nesting, 2),
        call_depth=ctx.call_depth + 1,
        in_loop=False,
    )


def hosted_context(binding: Binding) -> Context:
    """An internal procedure sees everything through its host."""
    ctx = binding.caller.inner()
    ctx.routine, ctx.free_integers, ctx.counter = binding.callee, [], None
    ctx.call_depth, ctx.in_loop = DEEPEST, False
    return ctx


def external_binding(ctx: Context, kind: str) -> Binding:
    """For a new procedure, which is external or has a module of its own."""
    world = ctx.world
    binding = Binding(ctx, world.routine(kind, world.fresh(f"{world.name}_c")))
    binding.has_interface = ctx.dice.chance(0.3)
    binding.views = declare_commons(world, binding.callee, may_reshape=True)
    return binding


def internal_binding(ctx: Context, kind: str) -> Binding:
    return Binding(ctx, Routine(kind, ctx.world.fresh(f"{ctx.world.name}_c"), is_internal=True))


def call(ctx: Context, fill: Callable[[Context], list[Stmt]]) -> list[Stmt]:
    dice = ctx.dice
    if ctx.call_depth >= DEEPEST:
        return []
    kind = dice.weighted((3, "subroutine"), (1, "function"))
    hosted = not ctx.routine.is_internal and dice.chance(0.15)
    binding = (internal_binding if hosted else external_binding)(ctx, kind)
    inner = hosted_context(binding) if hosted else callee_context(binding)
    callee = binding.callee
    callee.prefix = "recursive " * dice.chance(0.1)
    if kind == "function":
        callee.prefix = "real*8 "
        callee.prepare(callee.name, f"{callee.name} = {real(inner)}")
    callee.body = fill(inner)
    made = binding.finish()
    if kind == "function":
        result = dice.choice(ctx.temporaries)
        ctx.defined.append(result)
        made.text = f"{result.at()} = {callee.name}"
    return [made]
