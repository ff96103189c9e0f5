"""Reads back the projections of the nests in programs/schedule-*.f90 and checks them against the
dependences that running the same loops here finds. Prints one line for each nest."""
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

N = 21
Element = tuple[Any, ...]
Vector = tuple[int, ...]
# The statement's line counted from its nest's, the indices, what it writes, and what it reads.
Instance = tuple[int, Vector, Element, list[Element]]


def span(first: int, last: int) -> range:
    return range(first, last + 1)


def factor() -> Iterator[Instance]:
    for k in span(1, N):
        for i in span(k + 1, N):
            yield 2, (k, i), (i, k), [(k, k)]
        for j in span(k + 1, N):
            for i in span(k + 1, N):
                yield 6, (k, j, i), (i, j), [(i, k), (k, j)]


def seidel() -> Iterator[Instance]:
    for t in span(1, 11):
        for j in span(2, N - 1):
            for i in span(2, N - 1):
                yield 3, (t, j, i), (i, j), [(i - 1, j), (i + 1, j - 1), (i + 1, j), (i - 1, j + 1)]


def both_ways() -> Iterator[Instance]:
    for j in span(1, N):
        for i in span(1, N):
            yield 2, (j, i), ("b", i), []
            yield 3, (j, i), ("c", j), []


def back_substitution() -> Iterator[Instance]:
    for j in span(1, N):
        for i in range(N, 0, -1):
            yield 2, (j, -i), ("s", j, i), [(i, j)]
            for k in span(i + 1, N):
                yield 4, (j, -i, k), ("s", j, i), [(k, j)]
            yield 6, (j, -i), (i, j), [("s", j, i)]


def chain() -> Iterator[Instance]:
    for j in span(1, N):
        for i in span(1, N):
            yield 2, (1, j, i), ("b", i, j), [("a", i, j)]
    for j in span(2, N - 2):
        for i in span(2, N):
            yield 7, (1, j, i), ("c", i, j), [("b", i, j - 1), ("b", i - 1, j + 2)]
    for j in span(2, N - 1):
        for i in span(1, N):
            yield 12, (1, j, i), ("a", i, j), [("c", i, j - 1), ("c", i, j + 1)]


def compiled(fortran: str) -> Any:
    words = {".true.": " True ", ".false.": " False ", ".and.": " and ", ".or.": " or ",
             ".not.": " not ", ".eq.": "==", ".ge.": ">=", "_8": "", "/": "//"}
    text = re.sub("|".join(map(re.escape, words)), lambda match: words[match[0]], fortran)
    return compile(text.strip(), "side file", "eval")


def read_matrices(path: Path, rows: list[int], columns: int) -> list[list[list[int]]]:
    numbers = map(int, path.read_text().split())
    assert next(numbers) == len(rows)
    matrices = []
    for count in rows:
        assert next(numbers) == 1
        matrices.append([[next(numbers) for _ in range(columns)] for _ in range(count)])
    assert next(numbers, None) is None
    return matrices


class Mapping:
    def __init__(self, side_file: Path) -> None:
        side = json.loads(side_file.read_text())
        self.columns = side["columns"]
        self.first_line = int(side_file.stem.split("-")[1])
        self.matrices = [matrix for name in ("timedim", "procdim", "pardim") for matrix in
                         read_matrices(side_file.with_suffix("." + name), side["rows"][name],
                                       len(self.columns))]
        self.given = {f"kapok_p{number}": eval(compiled(text), {"n": N})
                      for number, text in enumerate(side["parameters"])}
        self.pieces = [(piece["line"], [(name, compiled(text)) for name, text in piece["definitions"]],
                        compiled(piece["where"]),
                        {name: compiled(text) for name, text in piece["point"].items()})
                       for piece in side["pieces"]]

    def project(self, line: int, indices: Vector) -> list[Vector]:
        """Physical and virtual time, physical and virtual processor, and the parameters."""
        found = []
        for piece_line, definitions, where, point in self.pieces:
            if piece_line != self.first_line + line:
                continue
            known = {f"i{level}": index for level, index in enumerate(indices + (0, 0))}
            known |= self.given | {"1": 1}
            for name, code in definitions:
                known[name] = eval(code, known)
            if eval(where, known):
                known |= {name: eval(code, known) for name, code in point.items()}
                found.append([known.get(name, 0) for name in self.columns])
        assert len(found) == 1, f"{line} {indices} is run {len(found)} times"
        return [tuple(found[0][row.index(1)] for row in matrix) for matrix in self.matrices]


def judge(mapping: Mapping, nest: Callable[[], Iterator[Instance]]) -> str:
    writer: dict[Element, list[Vector]] = {}
    readers: dict[Element, list[list[Vector]]] = defaultdict(list)
    processors: dict[Vector, set[Vector]] = defaultdict(set)
    for line, indices, written, read in nest():
        now = mapping.project(line, indices)
        assert now[4] == tuple(mapping.given.values())
        sources = [writer[element] for element in [written, *read] if element in writer]
        for then in sources + readers.pop(written, []):
            if then[:2] >= now[:2] or (then[0] == now[0] and then[2] != now[2]):
                return f"{indices} may run too early"
        writer[written] = now
        for element in read:
            readers[element].append(now)
        processors[now[0]].add(now[2])
    return "ordered" if max(map(len, processors.values())) > 1 else "serial"


for each in (factor, seidel, both_ways, back_substitution, chain):
    print(each.__name__, judge(Mapping(next(Path(sys.argv[1]).glob(f"{each.__name__}-*.json"))), each))
