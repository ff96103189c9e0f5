"""Integer expressions that know their range, and variables that know their bounds.

Together they keep every generated subscript inside its array.
"""

import math
from dataclasses import dataclass
from typing import Literal

Type = Literal["real*8", "real", "integer", "logical", "complex*16", "integer*2", "character*3"]


@dataclass(frozen=True)
class Int:
    text: str
    low: int
    high: int
    is_sum: bool = False

    @staticmethod
    def of(value: "Int | int") -> "Int":
        return value if isinstance(value, Int) else Int(str(value), value, value, value < 0)

    def __str__(self) -> str:
        return self.text

    def factor(self) -> str:
        return f"({self.text})" if self.is_sum or "/" in self.text else self.text

    def is_literal(self) -> bool:
        return self.text == str(self.low)

    def __add__(self, operand: "Int | int") -> "Int":
        other = Int.of(operand)
        if other.is_literal() and self.is_literal():
            return Int.of(self.low + other.low)
        if other.text == "0" or self.text == "0":
            return self if other.text == "0" else other
        sign = "" if other.text.startswith("-") else "+"
        return Int(f"{self}{sign}{other}", self.low + other.low, self.high + other.high, True)

    def __sub__(self, operand: "Int | int") -> "Int":
        other = Int.of(operand)
        if other.is_literal():
            return self + -other.low
        return Int(f"{self}-{other.factor()}", self.low - other.high, self.high - other.low, True)

    def __mul__(self, operand: "Int | int") -> "Int":
        other = Int.of(operand)
        if other.text == "1" or self.text == "1":
            return self if other.text == "1" else other
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        if other.is_literal() and self.is_literal():
            return Int.of(corners[0])
        return Int(f"{self.factor()}*{other.factor()}", min(corners), max(corners))

    def divided(self, divisor: int) -> "Int":
        return Int(f"{self.factor()}/{divisor}", int(self.low / divisor), int(self.high / divisor))

    def modulo(self, divisor: int) -> "Int":
        return Int(f"mod({self},{divisor})", 1 - divisor if self.low < 0 else 0, divisor - 1)

    def minimum(self, other: "Int") -> "Int":
        return Int(f"min({self},{other})", min(self.low, other.low), min(self.high, other.high))

    def maximum(self, other: "Int") -> "Int":
        return Int(f"max({self},{other})", max(self.low, other.low), max(self.high, other.high))

    def named(self, name: str, *others: "Int") -> "Int":
        """A variable that holds this value or one of the others."""
        values = (self, *others)
        return Int(name, min(v.low for v in values), max(v.high for v in values))


@dataclass(frozen=True)
class Bounds:
    low: int
    high: int

    def extent(self) -> int:
        return self.high - self.low + 1

    def holds(self, value: Int) -> bool:
        return self.low <= value.low and value.high <= self.high

    def fit(self, value: Int, span: int = 1) -> Int | None:
        """The value, shifted if need be so that `span` elements from it lie within."""
        shift = max(self.low - value.low, min(0, self.high - (value.high + span - 1)))
        return value + shift if value.high + span - 1 + shift <= self.high else None

    def __str__(self) -> str:
        return f"{self.high}" if self.low == 1 else f"{self.low}:{self.high}"


@dataclass(eq=False)
class Var:
    """A scalar or array as one routine sees it."""

    name: str
    type: Type
    shape: tuple[Bounds, ...] = ()
    prefix: str = ""  # as in g%name(i)
    suffix: str = ""  # as in name(i)%x
    storage: str = ""  # equal for variables that may overlap
    is_global: bool = False
    sequential: bool = True  # an element can stand for the rest of the array
    has_shape: bool = True  # not assumed-size

    def __post_init__(self) -> None:
        self.storage = self.storage or self.name

    def is_number(self) -> bool:
        return self.type not in ("logical", "character*3")

    def size(self) -> int:
        return math.prod(bounds.extent() for bounds in self.shape)

    def at(self, *subscripts: object) -> str:
        inside = f"({','.join(map(str, subscripts))})" if subscripts else ""
        return f"{self.prefix}{self.name}{inside}{self.suffix}"

    def whole(self) -> str:
        return self.at() if self.has_shape else self.at(*(f"{b.low}:{b.high}" for b in self.shape))

    def first(self) -> str:
        """As the argument for an explicit-shape dummy."""
        return self.at() if self.has_shape else self.at(*(bounds.low for bounds in self.shape))
