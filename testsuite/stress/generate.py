"""Whole cases, and the programs that they are packed into."""

from dataclasses import dataclass
from pathlib import Path

from context import Context, Dice, Routine, Style, Theme, World
from nests import top_level
from storage import Homes, declare_commons
from tree import FILES, Case, Printer, Stmt
from values import Bounds, Int, Type, Var

SUPPORT = Path(__file__).with_name("support.f90")
TABLE_KINDS = 5  # see fill_table in support.f90
SIZES = ((3, 7), (4, 12), (3, 19), (2, 37), (1, 70), (0.5, 131))
SIZES_FOR_TILES = ((1, 7), (2, 12), (4, 19), (2, 29), (1, 37))
LARGE_SIZES = ((2, 19), (4, 37), (3, 70), (1, 133))
THEMES = ((5, Theme.GENERAL), (2, Theme.DENSE), (4, Theme.IDIOMS), (2, Theme.ARRAYS))
LARGEST_CUBE = 40
ODD_TYPES: list[Type] = ["complex*16", "integer*2", "character*3", "logical"]


def array_shape(world: World, rank: int) -> tuple[Bounds, ...]:
    """Rank 0 stands for a vector that could hold a matrix."""
    dice, top = world.dice, world.top
    if rank == 0:
        return (Bounds(dice.choice((1, 1, -5)), dice.choice((3 * top, *[(top + 4) ** 2] * 2))),)
    bounds = dice.choice((Bounds(1, top), Bounds(1, top), Bounds(0, top + 1), Bounds(-2, top + 3)))
    if world.theme == Theme.ARRAYS and dice.chance(0.7):
        bounds = dice.choice((Bounds(1, top), Bounds(1, top), Bounds(0, top - 1)))
    return tuple(bounds if dice.chance(0.9) else Bounds(1, top + 2) for _ in range(rank))


def array_ranks(world: World) -> list[int]:
    cubes, dense = world.top <= LARGEST_CUBE, world.theme != Theme.GENERAL
    if world.theme == Theme.IDIOMS:
        return [2, 2, 2, 1, 1, 1, 0] + [3] * cubes
    shares = ((3, 1), (0 if dense else 2, 0), (12 if dense else 6, 2), (1.5 * cubes, 3))
    return [world.dice.weighted(*shares) for _ in range(world.dice.randint(3, 6))]


def array_type(world: World) -> Type:
    if world.dice.chance(0.8):
        return "real*8"
    if world.theme == Theme.IDIOMS:
        return world.dice.choice((single(world), "complex*16"))
    odd = ODD_TYPES[:1] if world.theme == Theme.DENSE else ODD_TYPES
    return world.dice.choice([single(world), single(world), "integer", "integer", *odd])


def single(world: World) -> Type:
    return "real*8" if world.style.regroups else "real"


@dataclass
class Symbols:
    """Integers that keep their value during a call of the kernel."""

    homes: Homes
    settings: list[list[Stmt]]  # what the driver does before each call

    def add(self, stem: str, choices: list[int], as_dummy: bool = False) -> Int:
        world = self.homes.world
        var = Var(world.fresh(stem), "integer")
        values = [world.dice.choice(choices) for _ in self.settings]
        home = "dummy" if as_dummy else world.dice.weighted(*HOMES_OF_SYMBOLS)
        if home == "parameter":
            world.module.declare(var.name, f"integer, parameter :: {var.name} = {values[0]}")
            values = values[:1]
        else:
            homes = self.homes
            {"dummy": homes.dummy, "common": homes.common, "module": homes.module}[home](var)
            for setting, value in zip(self.settings, values):
                text = f"opaque({value})" if world.dice.chance(0.7) else f"{value}"
                setting.append(Stmt(f"{var.name} = {text}", owner=var.name, essential=True))
        if home != "dummy":
            world.shared_integers.add(var.name)
        return Int(var.name, min(values), max(values))


HOMES_OF_SYMBOLS = ((6, "dummy"), (1.5, "common"), (1, "module"), (1, "parameter"))


def kernel_context(homes: Homes, symbols: Symbols) -> Context:
    world, dice, top = homes.world, homes.world.dice, homes.world.top

    def several(stem: str, types: list[Type], live: float) -> list[Var]:
        return [homes.place(Var(world.fresh(stem), kind), live) for kind in types]

    def table() -> tuple[Var, Int]:
        var = Var(world.fresh("ix"), "integer", (Bounds(1, top),))
        filling = f"call fill_table({{}}, {top}, {dice.randrange(TABLE_KINDS)})"
        return homes.place(var, 0, filling), Int("", 1, top)

    def array(stem: str, kind: Type, shape: tuple[Bounds, ...], live: float) -> Var:
        return homes.place(Var(world.fresh(stem), kind, shape), live)

    full = symbols.add("nx", [top], as_dummy=True)
    homes.top = full.text
    usual = [top] * 6 + [top - 1, top - 2, top // 2, 0, 1, 2]
    types: list[Type] = ["real*8", single(world), "integer"]
    vector = (Bounds(1, top),)
    live = 0.4 if world.theme == Theme.GENERAL else 0.08
    kept = 0.7 if world.theme == Theme.ARRAYS else 0.9
    return Context(
        world,
        homes.kernel,
        sizes=[full, symbols.add("n", usual), symbols.add("m", usual)],
        symbols=[symbols.add("ko", [0, 0, 1, 2, -1, top]), symbols.add("kf", [0, 1, 2])],
        strides=[symbols.add("inc", [1, 1, 2, -1, -2])],
        arrays=[
            array("a", array_type(world), array_shape(world, rank), kept)
            for rank in array_ranks(world)
        ],
        tables=[table() for _ in range(2)],
        works=[array("w", "real*8", (Bounds(1, top + dice.randint(0, 1)),), live) for _ in "12"],
        temporaries=several("t", ["real*8", "real*8", dice.choice(types[:2])], live),
        totals=several("s", ["real*8", "integer", dice.choice([*types, "logical"])], 0.9)
        + [array("h", dice.choice(types[::2]), vector, 0.9)],
        free_integers=[loop_variable(homes) for _ in range(7)],
    )


def loop_variable(homes: Homes) -> str:
    """Mostly local; perhaps read afterwards, or through COMMON by a callee."""
    world = homes.world
    var = Var(world.fresh("i"), "integer")
    if world.dice.chance(0.07):
        homes.common(var)
        world.shared_integers.add(var.name)
    else:
        homes.declare(homes.kernel, var)
    homes.kernel.prepare(var.name, f"{var.name} = 0")
    if world.dice.chance(0.2 if world.theme == Theme.GENERAL else 0.02):
        homes.kernel.finish.append(Stmt(f"call hash_i([{var.name}], 1)", owner=var.name))
    return var.name


def make_world(dice: Dice, name: str, style: Style, may_stop: bool) -> World:
    theme = dice.weighted(*THEMES)
    is_tiled = theme in (Theme.DENSE, Theme.IDIOMS)
    top = dice.weighted(*(LARGE_SIZES if style.large else SIZES_FOR_TILES if is_tiled else SIZES))
    has_layouts = dice.chance(0.03 if is_tiled else 0.15)
    return World(
        dice, name, top, style, theme, may_stop, has_layouts, Routine("module", f"{name}_data")
    )


def make_case(seed: int, position: int, style: Style, may_stop: bool) -> Case:
    dice, name = Dice(f"{seed}/{position}"), f"case{position}"
    world = make_world(dice, name, style, may_stop)
    driver, kernel = world.routine("subroutine", name), world.routine("subroutine", f"{name}_k")
    site = dice.weighted((4, "kernels"), (1, "main"), (2, "module"), (1, "internal"))
    if site == "internal":
        kernel = Routine("subroutine", kernel.name, is_internal=True)
    homes = Homes(world, driver, kernel, has_interface=site in ("module", "internal"))
    symbols = Symbols(homes, [[] for _ in range(dice.randint(1, 3))])
    ctx = kernel_context(homes, symbols)
    for routine in (driver,) if site == "internal" else (driver, kernel):
        declare_commons(world, routine)
    for routine in (driver, kernel):
        routine.declarations.sort(key=lambda stmt: stmt.text.startswith(("data", "equivalence")))
    driver.declare("opaque", "integer, external :: opaque")
    kernel.body = top_level(ctx, 1, 3 if world.theme == Theme.GENERAL else 1 + dice.chance(0.3))
    for setting in symbols.settings:
        actuals = [(owner, dice.choice(choices)) for owner, choices in homes.actuals]
        driver.body += [*setting, Stmt(f"call {kernel.name}", arguments=actuals)]
    world.files["modules"] += [world.module.unit(), *world.procedures]
    if site == "module":
        code = Routine("module", f"{name}_code", contains=[kernel.unit()])
        world.files["modules"].append(code.unit())
        driver.uses.append(Stmt(f"use {code.name}"))
    else:
        (driver.contains if site == "internal" else world.files[site]).append(kernel.unit())
    world.files["main"].append(driver.unit())
    case = Case(name, world.files)
    case.drop_unused()
    return case


@dataclass
class Program:
    cases: list[Case]
    fixed_files: set[str]
    habits: bool

    def main_unit(self) -> Stmt:
        steps = [f"call {step}" for c in self.cases for step in (c.name, f"report('{c.name}')")]
        return Stmt("program stress", [Stmt(step) for step in steps], "end program")

    def text(self, checkable: bool = False) -> dict[str, str]:
        """The files by name, in the order to compile them."""
        files = {SUPPORT.name: SUPPORT.read_text()}
        for stem in FILES:
            units = [unit for case in self.cases for unit in case.files[stem]]
            units += [self.main_unit()] * (stem == "main")
            printer = Printer(stem in self.fixed_files, self.habits and not checkable)
            if units:
                name = stem + (".f" if printer.fixed else ".f90")
                files[name] = "\n".join(printer.lines(units)) + "\n"
        return files


def make_program(seed: int, case_count: int, style: Style) -> Program:
    dice = Dice(seed)
    stops, fixed = dice.chance(0.5), {stem for stem in FILES if dice.chance(0.4)}
    cases = [make_case(seed, n, style, stops and n == case_count - 1) for n in range(case_count)]
    return Program(cases, fixed, style.habits)
