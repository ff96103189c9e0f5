"""Compare Kapok's build of one program with the plain build."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from builds import MODES, StepFailed, Workshop, checked, plain, untuned
from generate import Program
from settings import Setting

THREAD_COUNTS = (1, 2, 3, 5)
THREAD_COUNTS_FOR_RACES = (3,)  # ThreadSanitizer needs no luck
RESULT = re.compile(r"(case\d+) hash \d+ sum (\S+) size (\S+)")
ROUNDING = 1e-7  # of the sum of all results, relative to the sum of their sizes


@dataclass(frozen=True)
class Failure:
    kind: str  # differs, race, crash, hang, rejected; or invalid, which is the generator's fault
    detail: str
    case: str = ""
    commands: tuple[str, ...] = ()

    def signature(self) -> str:
        """What stays the same while a program shrinks."""
        if self.kind not in ("rejected", "invalid"):
            return self.kind
        lines = self.detail.splitlines()
        line = next((line for line in lines if re.search("rror|ssert", line)), lines[0])
        return f"{self.kind}: " + re.sub(r"\S*\d\S*|‘.*?’|'.*?'", "_", line)


def agree_but_for_rounding(wanted: str, got: str) -> bool:
    one, other = RESULT.fullmatch(wanted), RESULT.fullmatch(got)
    if not one or not other:
        return wanted.split()[:-1] == got.split()[:-1]  # a message ends with a real
    slack = ROUNDING * float(one[3])
    return one[1] == other[1] and math.isclose(float(one[2]), float(other[2]), abs_tol=slack)


def overflowed(lines: list[str]) -> set[str]:
    return {line.split()[0] for line in lines if line.endswith("overflow")}


def check_lines(
    wanted: list[str], got: list[str], agree: Callable[[str, str], bool] = str.__eq__
) -> None:
    """Cases whose numbers overflow prove nothing."""
    void = overflowed(wanted)
    kept = ([line for line in lines if line.split(" ")[0] not in void] for lines in (wanted, got))
    for expected, actual in zip_longest(*kept, fillvalue=""):
        if not agree(expected, actual):
            raise StepFailed("differs", f"wanted: {expected}\ngot:    {actual}")


@dataclass
class Trial:
    folder: Path
    prefix: Path
    setting: Setting
    compared: int = 0
    built: Workshop | None = None

    def workshop(self, name: str, program: Program, checkable: bool = False) -> Workshop:
        return Workshop(self.folder / name, self.prefix, self.setting).load(program, checkable)

    def output(self, program: Program, build: Callable[[Workshop], None]) -> list[str]:
        shop = self.workshop("plain", program, checkable=build is checked)
        build(shop)
        return shop.run()

    def validate(self, program: Program, wanted: list[str]) -> None:
        check_lines(wanted, self.output(program, checked))
        if self.setting.tuning != ("-O0",):
            agree = agree_but_for_rounding if self.setting.style.regroups else str.__eq__
            check_lines(wanted, self.output(program, plain), agree)

    def compare(self, program: Program, wanted: list[str]) -> Failure | None:
        shop = self.built = self.workshop("kapok", program)
        counts = THREAD_COUNTS_FOR_RACES if "races" in self.setting.mode else THREAD_COUNTS
        try:
            MODES[self.setting.mode](shop)
            if self.setting.style.regroups:
                serial, wanted, counts = wanted, shop.run(), counts[-3:]
                check_lines(serial, wanted, agree_but_for_rounding)
            for threads in counts:
                check_lines(wanted, shop.run(threads))
        except StepFailed as failure:
            kind, detail = failure.args
            named = re.search(r"case\d+", detail)
            return Failure(kind, detail, named[0] if named else "", tuple(shop.log))
        return None

    def judge(self, program: Program, validates: bool = False) -> Failure | None:
        """A failure counts against Kapok only if the compiler alone gives one result, under its
        checks and under the same flags. So the cheapest build can serve as the reference."""
        try:
            wanted = self.output(program, untuned)
            self.compared = len(program.cases) - len(overflowed(wanted))
            failure = self.compare(program, wanted)
            if validates or failure and failure.kind != "rejected":
                self.validate(program, wanted)
            return failure
        except StepFailed as fault:
            named = re.search(r"case\d+", fault.args[1])
            return Failure("invalid", fault.args[1], named[0] if named else "")

    def transformations(self) -> tuple[int, dict[str, int]]:
        """How many cases of the last build have a loop transformed, and how often each
        transformation fired."""
        assert self.built
        ours = [
            loop
            for loop in json.loads(self.built.explain())["loops"]
            if "case" in loop["unit"]
            and (loop["status"] == "parallel" or loop.get("transformations"))
        ]
        counts = Counter(name for loop in ours for name in loop.get("transformations", ()))
        counts["parallel loop"] = len(ours)
        return len({loop["unit"].split("_")[0] for loop in ours}), dict(counts)
