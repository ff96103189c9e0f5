"""The places where a variable can live, and the code that fills and hashes it there."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import get_args

from context import Routine, World
from tree import Stmt
from values import Bounds, Type, Var

TYPE_LETTERS = dict(zip(get_args(Type), "dsilzhc"))
VALUES = {"integer": "3", "integer*2": "3", "logical": ".true.", "character*3": "'kap'"}
AXES = (":NEWS", ":NEWS", "2:NEWS", ":SEND", ":SERIAL")


def dimensions(world: World, var: Var, top: str = "") -> str:
    """The array specification. `top` names a variable whose value is world.top."""

    def spelled(bounds: Bounds) -> str:
        excess = bounds.high - world.top
        if not top or not 0 <= excess <= 3:
            return str(bounds)
        return f"{bounds.low}:{top}+{excess}".removeprefix("1:").removesuffix("+0")

    parts = [spelled(bounds) for bounds in var.shape]
    if parts and not var.has_shape:
        last = var.shape[-1]
        habit = world.dice.choice(("*", "*", "1", "11")) if world.habits and last.low == 1 else "*"
        parts[-1] = f"{{{f'{last.low}:'.removeprefix('1:')}{habit}|{last}}}"
    return f"({','.join(parts)})" if parts else ""


def deferred(var: Var) -> str:
    return f"({','.join(':' for _ in var.shape)})" if var.shape else ""


def declare_commons(world: World, routine: Routine, may_reshape: bool = False) -> dict[Var, Var]:
    """Declare every block. Returns the arrays that the routine sees flat and shifted."""
    views = {}
    for block, var in world.commons:
        name, view, members = var.name, var, var.name
        if may_reshape and len(var.shape) > 1 and world.dice.chance(0.3):
            skipped = world.dice.randint(1, 3)
            view = views[var] = replace(var, shape=(Bounds(1, var.size() - skipped),))
            routine.declare(name, f"{var.type} {name}_pad({skipped})")
            members = f"{name}_pad, {name}"
        routine.declare(name, f"{var.type} {name}{dimensions(world, view)}")
        routine.declare(name, f"common /{block}/ {members}")
    return views


@dataclass
class Homes:
    """Places the variables of a kernel, which its driver calls several times."""

    world: World
    driver: Routine
    kernel: Routine
    has_interface: bool
    top: str = ""  # a dummy for adjustable bounds
    actuals: list[tuple[str, list[str]]] = field(default_factory=list)  # choices for each dummy
    explicit_dummies: list[Var] = field(default_factory=list)
    locals: list[Var] = field(default_factory=list)
    targets: list[Var] = field(default_factory=list)

    def declare(self, routine: Routine, var: Var, attributes: str = "") -> None:
        shape = dimensions(self.world, var)
        routine.declare(var.name, f"{var.type}{attributes} :: {var.name}{shape}")

    def allocation(self, var: Var) -> str:
        return f"allocate ({var.prefix}{var.name}{dimensions(self.world, var)})"

    def add_dummy(self, var: Var, shape: str, *actuals: str) -> Routine:
        self.kernel.dummies.append((var.name, var.name))
        self.kernel.declare(var.name, f"{var.type} {var.name}{shape}")
        self.actuals.append((var.name, list(actuals)))
        return self.driver

    # Each home returns the routine that must fill and hash the variable, or None to decline.

    def dummy(self, var: Var) -> Routine | None:
        self.declare(self.driver, var)
        var.has_shape = not var.shape or self.world.dice.chance(0.6)
        shape = dimensions(self.world, var, self.top if self.world.dice.chance(0.6) else "")
        self.explicit_dummies += [var] * bool(var.shape)
        return self.add_dummy(var, shape, var.name)

    def overlapping_dummy(self, var: Var) -> Routine | None:
        others = [o for o in self.explicit_dummies if o.type == var.type and o.size() >= var.size()]
        if not others or not self.world.habits:
            return None
        other = self.world.dice.choice(others)
        start = [bounds.low for bounds in other.shape]
        start[0] += min(other.size() - var.size(), self.world.dice.randint(0, 2))
        self.dummy(var)
        var.storage = other.storage
        self.actuals[-1][1].append(other.at(*start))
        return self.driver

    def assumed_shape(self, var: Var) -> Routine | None:
        if not self.has_interface:
            return None
        self.declare(self.driver, var)
        var.sequential = False
        first, rest = var.shape[0], [":"] * (len(var.shape) - 1)
        shape = f"({','.join(f'{bounds.low}:' for bounds in var.shape)})"
        return self.add_dummy(var, shape, var.name, var.at(f"{first.high}:{first.low}:-1", *rest))

    def common(self, var: Var) -> Routine | None:
        block = f"{self.world.name}_{TYPE_LETTERS[var.type]}{self.world.dice.randint(1, 2)}"
        var.is_global = True
        self.world.commons.append((block, var))
        return self.driver

    def module(self, var: Var) -> Routine | None:
        var.is_global = True
        self.declare(self.world.module, var, ", target" * self.world.dice.chance(0.3))
        return self.driver

    def allocatable(self, var: Var, attribute: str = "allocatable") -> Routine | None:
        var.is_global = True
        self.world.module.declare(var.name, f"{var.type}, {attribute} :: {var.name}{deferred(var)}")
        self.driver.prepare(var.name, self.allocation(var))
        return self.driver

    def pointer(self, var: Var) -> Routine | None:
        """To storage of its own, or to a shifted or reversed part of another pointer's."""
        var.sequential, var.storage = False, "pointers"
        self.allocatable(var, "pointer")
        fitting = [
            other
            for other in self.targets
            if other.type == var.type
            and len(other.shape) == len(var.shape)
            and all(a.extent() >= b.extent() for a, b in zip(other.shape, var.shape))
        ]
        if fitting and self.world.dice.chance(0.6):
            other = self.world.dice.choice(fitting)
            ends = [(a.high - b.extent() + 1, a.high) for a, b in zip(other.shape, var.shape)]
            parts = [self.world.dice.choice((f"{a}:{b}", f"{b}:{a}:-1")) for a, b in ends]
            lows = ",".join(f"{bounds.low}:" for bounds in var.shape)
            test = f"if (opaque({self.world.dice.randint(0, 2)}) > 0)"
            self.driver.prepare(var.name, f"{test} {var.name}({lows}) => {other.at(*parts)}")
        self.targets.append(var)
        square = var.type == "real*8" and len(var.shape) == 2
        if square and all(other.shape == var.shape for other in self.world.swappable):
            self.world.swappable.append(var)
        return self.driver

    def component(self, var: Var) -> Routine | None:
        name, is_allocatable = var.name, bool(var.shape) and self.world.dice.chance(0.5)
        member = f"{var.type} x{dimensions(self.world, var)}"
        if is_allocatable:
            member = f"{var.type}, allocatable :: x{deferred(var)}"
        self.world.module.declare(name, f"type {name}_t", "integer pad", member, "end type")
        self.world.module.declare(name, f"type({name}_t) {name}")
        var.prefix, var.name, var.is_global = f"{name}%", "x", True
        if is_allocatable:
            self.driver.prepare(name, self.allocation(var))
        return self.driver

    def array_of_records(self, var: Var) -> Routine | None:
        name = var.name
        self.world.module.declare(name, f"type {name}_t", f"{var.type} y, x", "end type")
        self.world.module.declare(name, f"type({name}_t) {name}{dimensions(self.world, var)}")
        var.suffix, var.is_global, var.sequential = "%x", True, False
        return self.driver

    def host(self, var: Var) -> Routine | None:
        if not self.kernel.is_internal:
            return None
        self.declare(self.driver, var)
        return self.driver

    def local(self, var: Var) -> Routine | None:
        self.declare(self.kernel, var)
        self.locals.append(var)
        return self.kernel

    def automatic(self, var: Var) -> Routine | None:
        if self.world.dice.chance(0.5):
            shape = dimensions(self.world, var, self.top)
            self.kernel.declare(var.name, f"{var.type} {var.name}{shape}")
        else:
            self.kernel.declare(var.name, f"{var.type}, allocatable :: {var.name}{deferred(var)}")
            self.kernel.prepare(
                var.name, f"if (.not. allocated({var.name})) {self.allocation(var)}"
            )
        return self.kernel

    def saved(self, var: Var) -> Routine | None:
        """Filled by DATA, so that each call sees what the last one left."""
        value = VALUES.get(var.type, "0.375")
        self.declare(self.kernel, var, ", save" * self.world.dice.chance(0.5))
        self.kernel.declare(var.name, f"data {var.name} /{var.size()}*{value}/")
        return self.kernel

    def equivalenced(self, var: Var) -> Routine | None:
        others = [other for other in self.locals if other.type == var.type and other.shape]
        if not others:
            return None
        other = self.world.dice.choice(others)
        corner = [self.world.dice.choice((b.low, b.low + 1, b.high)) for b in other.shape]
        self.declare(self.kernel, var)
        own = var.at(*(bounds.low for bounds in var.shape))
        self.kernel.declare(var.name, f"equivalence ({own}, {other.at(*corner)})")
        var.storage = other.storage
        return self.kernel

    def settle(self, var: Var, may_overlap: bool) -> tuple[Routine, bool]:
        """Give it a home. Returns the routine that owns it, and whether it still needs filling."""
        array, overlap = float(bool(var.shape)), float(may_overlap)
        homes: list[tuple[float, Callable[[Var], Routine | None]]] = [
            (6, self.dummy),
            (3 * array * overlap, self.overlapping_dummy),
            (3 * array, self.assumed_shape),
            (3, self.common),
            (1.5, self.module),
            (1 * array, self.allocatable),
            (2 * array * overlap, self.pointer),
            (0.7, self.component),
            (0.3 * array, self.array_of_records),
            (3, self.host),
            (8 - 5 * array, self.local),
            (0.7 * array, self.automatic),
            (0.6 * overlap * (var.size() < 3000), self.saved),
            (2 * overlap, self.equivalenced),
        ]
        while True:
            home = self.world.dice.weighted(*homes)
            if routine := home(var):
                return routine, home != self.saved

    def lay_out(self, var: Var) -> None:
        dice, module = self.world.dice, self.world.module
        axes = [dice.choice(AXES) for _ in var.shape]
        if dice.chance(0.2):
            counts = [dice.choice((1, 2, 4)) for _ in var.shape]
            axes = [f":BLOCK={b.extent() // n + 1}:PROCS={n}" for b, n in zip(var.shape, counts)]
        for routine in (module, self.kernel, self.driver):
            if any(stmt.owner == var.name for stmt in routine.declarations):
                routine.declare(var.name, f"!CMF$ LAYOUT {var.name}({','.join(axes)})")

    def place(self, var: Var, live: float, filling: str = "") -> Var:
        """`filling` is a call with {} for the array, for contents that nothing may overlap."""
        owner, letter = var.name, TYPE_LETTERS[var.type]
        routine, unfilled = self.settle(var, may_overlap=not filling)
        if filling and var in self.explicit_dummies + self.locals:
            (self.locals if var in self.locals else self.explicit_dummies).remove(var)
        if self.world.has_layouts and var.shape and var.has_shape and not var.prefix + var.suffix:
            self.lay_out(var)
        seed = self.world.dice.randint(1, 999)
        if unfilled and var.shape:
            fill = filling or f"call fill_{letter}({{}}, {var.size()}, {seed})"
            routine.prepare(owner, fill.format(var.at()))
        elif unfilled:
            value = {"integer": f"{seed % 9}", "logical": f"{seed} > 500"}
            routine.prepare(owner, f"{var.at()} = {value.get(var.type, f'0.{seed}d0')}")
        if self.world.dice.chance(live):
            whole = var.at() if var.shape else f"[{var.at()}]"
            routine.finish.append(Stmt(f"call hash_{letter}({whole}, {var.size()})", owner=owner))
        return var
