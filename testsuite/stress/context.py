"""What a piece of code may use at the place where it is generated."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TypeVar

from tree import FILES, Stmt
from values import Int, Var

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, *options: tuple[float, T]) -> T:
        return self.choices([item for _, item in options], [weight for weight, _ in options])[0]

    def some(self, items: Sequence[T], least: int, most: int) -> list[T]:
        return self.sample(items, min(len(items), self.randint(least, most)))


@dataclass(frozen=True)
class Style:
    """What the build of a program allows it to do."""

    habits: bool  # overlap arguments and overrun columns, which only -O0 keeps as written
    regroups: bool  # its sums may round differently, so it avoids single precision
    large: bool  # small loops stay serial


class Theme(Enum):
    GENERAL = auto()
    DENSE = auto()  # mostly affine nests with dead scalars, as the scheduler likes them
    IDIOMS = auto()
    ARRAYS = auto()


@dataclass
class Routine:
    """A procedure or module under construction."""

    kind: str
    name: str
    prefix: str = ""
    dummies: list[tuple[str, str]] = field(default_factory=list)
    uses: list[Stmt] = field(default_factory=list)
    declarations: list[Stmt] = field(default_factory=list)
    setup: list[Stmt] = field(default_factory=list)
    body: list[Stmt] = field(default_factory=list)
    finish: list[Stmt] = field(default_factory=list)
    contains: list[Stmt] = field(default_factory=list)
    is_internal: bool = False
    last_label: int = 0

    def declare(self, owner: str, *texts: str) -> None:
        self.declarations += [Stmt(text, owner=owner, essential=True) for text in texts]

    def prepare(self, owner: str, *texts: str) -> None:
        self.setup += [Stmt(text, owner=owner, essential=True) for text in texts]

    def label(self) -> int:
        self.last_label += 10
        return self.last_label

    def unit(self) -> Stmt:
        inner = [Stmt("contains"), *self.contains] if self.contains else []
        head = [*self.uses, Stmt("implicit none", essential=True), *self.declarations]
        return Stmt(
            f"{self.prefix}{self.kind} {self.name}",
            [*head, *self.setup, *self.body, *self.finish, *inner],
            f"end {self.kind}",
            owner=self.name,
            arguments=None if self.kind == "module" else self.dummies,
        )


@dataclass
class World:
    """What all routines of one case share."""

    dice: Dice
    name: str
    top: int  # the usual extent of an array and most trips of a loop
    style: Style
    theme: Theme
    may_stop: bool
    has_layouts: bool
    module: Routine
    commons: list[tuple[str, Var]] = field(default_factory=list)
    shared_integers: set[str] = field(default_factory=set)  # in COMMON or the module
    files: dict[str, list[Stmt]] = field(default_factory=lambda: {name: [] for name in FILES})
    procedures: list[Stmt] = field(default_factory=list)  # modules, each before its users
    swappable: list[Var] = field(default_factory=list)  # pointers of one shape
    serial: int = 0

    @property
    def habits(self) -> bool:
        return self.style.habits

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def routine(self, kind: str, name: str) -> Routine:
        return Routine(kind, name, uses=[Stmt(f"use {self.module.name}")])


@dataclass(frozen=True)
class Output:
    """An array that the nest writes. An iteration owns `span` positions of one dimension,
    `stride` apart from `base`; with no base, it owns the whole variable."""

    var: Var
    axis: int = 0
    base: Int | None = None
    span: int = 1
    stride: Int = Int.of(1)


@dataclass
class Counter:
    """An induction variable that the next loop to be generated must step."""

    value: Int
    step: Int
    placed: bool = False


@dataclass
class Context:
    world: World
    routine: Routine
    arrays: list[Var]
    tables: list[tuple[Var, Int]]  # index arrays, with the range of their elements
    works: list[Var]
    temporaries: list[Var]
    totals: list[Var]
    sizes: list[Int]  # loop bounds
    symbols: list[Int]  # other integers whose range is known
    strides: list[Int]  # never zero
    free_integers: list[str]
    indices: list[Int] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    defined: list[Var] = field(default_factory=list)  # scratch that this iteration has set
    operators: dict[Var, int] = field(default_factory=dict)  # the reduction on each total
    counter: Counter | None = None
    risk: float = 0  # how often a choice ignores what keeps the nest parallel
    offsets: tuple[int, ...] = ()  # if any, subscripts are just an index plus one of these
    favours_sums: bool = False  # round which iterations may run in step
    trips: int = 1
    nesting: int = 0
    call_depth: int = 0
    in_loop: bool = False

    @property
    def dice(self) -> Dice:
        return self.world.dice

    def slips(self) -> bool:
        return self.dice.chance(self.risk)

    def inner(self) -> "Context":
        """A copy for a nested block, whose definitions end with it."""
        return replace(
            self,
            symbols=list(self.symbols),
            free_integers=list(self.free_integers),
            indices=list(self.indices),
            outputs=list(self.outputs),
            defined=list(self.defined),
            nesting=self.nesting + 1,
        )

    def take_integer(self) -> str:
        """A variable that no enclosing block relies on."""
        if self.free_integers:
            return self.free_integers.pop(0)
        name = self.world.fresh("k")
        self.routine.declare(name, f"integer {name}")
        self.routine.prepare(name, f"{name} = 0")
        return name

    def inputs(self) -> list[Var]:
        written = [output.var for output in self.outputs]
        return [var for var in self.arrays if var not in written]


# Each piece returns the statements it made, or none if it does not fit the context.
Piece = Callable[[Context], list[Stmt]]
