"""Compare Kapok's build of one program with the plain build."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from builds import MODES, Setting, StepFailed, Workshop, checked, plain
from generate import Program

THREAD_COUNTS = (1, 2, 3, 5)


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


def first_difference(wanted: list[str], got: list[str]) -> tuple[str, str] | None:
    """The case and the two lines. Cases whose numbers overflow prove nothing."""
    void = {line.split()[0] for line in wanted if line.endswith("overflow")}
    kept = ([line for line in lines if line.split(" ")[0] not in void] for lines in (wanted, got))
    for expected, actual in zip_longest(*kept, fillvalue=""):
        if expected != actual:
            return (expected or actual).split()[0], f"wanted: {expected}\ngot:    {actual}"
    return None


@dataclass
class Trial:
    folder: Path
    prefix: Path
    setting: Setting

    def workshop(self, name: str, program: Program, checkable: bool = False) -> Workshop:
        return Workshop(self.folder / name, self.prefix, self.setting).load(program, checkable)

    def reference(self, program: Program, validate: bool) -> list[str]:
        shop = self.workshop("plain", program)
        plain(shop)
        lines = shop.run()
        if validate:
            shop = self.workshop("checked", program, checkable=True)
            checked(shop)
            if difference := first_difference(lines, shop.run()):
                raise StepFailed("invalid", f"the checked build differs\n{difference[1]}")
        return lines

    def compare(self, program: Program, wanted: list[str]) -> Failure | None:
        shop = self.workshop("kapok", program)
        try:
            MODES[self.setting.mode](shop)
            if self.setting.regroups():  # only the thread count must not matter
                wanted = shop.run()
            for threads in THREAD_COUNTS:
                if difference := first_difference(wanted, shop.run(threads)):
                    return Failure("differs", difference[1], difference[0], tuple(shop.log))
        except StepFailed as failure:
            kind, detail = failure.args
            named = re.search(r"case\d+", detail)
            return Failure(kind, detail, named[0] if named else "", tuple(shop.log))
        return None

    def judge(self, program: Program, validate: bool = False) -> Failure | None:
        """A failure counts against Kapok only if the program passes the compiler's checks."""
        try:
            failure = self.compare(program, self.reference(program, validate))
            if failure and not validate and failure.kind != "rejected":
                self.reference(program, validate=True)
            return failure
        except StepFailed as fault:
            return Failure("invalid", fault.args[1])

    def transformations(self, program: Program) -> Counter[str]:
        """How often each one fires, and under "case" how many cases have any."""
        loops = json.loads(self.workshop("explain", program).explain())["loops"]
        ours = [loop for loop in loops if loop["status"] == "parallel" and "case" in loop["unit"]]
        counts = Counter(name for loop in ours for name in loop.get("transformations", ()))
        counts["parallel loop"] = len(ours)
        counts["case"] = len({loop["unit"].split("_")[0] for loop in ours})
        return counts
