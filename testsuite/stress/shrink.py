"""Cut a failing program down while it stays valid and still fails."""

import copy
from collections.abc import Callable
from dataclasses import replace

from generate import Program
from tree import Stmt

Fails = Callable[[Program], bool]


def fewest_cases(program: Program, suspect: str, fails: Fails) -> Program:
    alone = replace(program, cases=[case for case in program.cases if case.name == suspect])
    if alone.cases and fails(alone):
        return alone
    while len(program.cases) > 1:
        middle = len(program.cases) // 2
        halves = (program.cases[:middle], program.cases[middle:])
        smaller = next(filter(fails, (replace(program, cases=half) for half in halves)), None)
        if not smaller:
            break
        program = smaller
    return program


def tidied(program: Program) -> Program:
    tidy = copy.deepcopy(program)
    for case in tidy.cases:
        case.drop_unused()
    return tidy


def replacements(stmt: Stmt) -> list[list[Stmt]]:
    """Simpler things to try in a statement's place."""
    if stmt.essential or stmt.is_unit() or stmt.text == "contains":
        return []
    return [[], stmt.body] if stmt.body else [[]]


def shrink_block(program: Program, block: list[Stmt], fails: Fails) -> None:
    for position in reversed(range(len(block))):
        stmt = block[position]
        for simpler in replacements(stmt):
            before = tidied(program).text()
            block[position : position + 1] = simpler
            tidy = tidied(program)
            if tidy.text() == before or fails(tidy):
                break
            block[position : position + len(simpler)] = [stmt]
    for stmt in block:
        shrink_block(program, stmt.body, fails)


def shrink(program: Program, suspect: str, fails: Fails) -> Program:
    program = copy.deepcopy(fewest_cases(program, suspect, fails))
    if len(program.cases) == 1:
        for units in program.cases[0].files.values():
            shrink_block(program, units, fails)
    return tidied(program)
