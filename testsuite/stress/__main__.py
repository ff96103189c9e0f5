"""Compare Kapok's builds of generated programs with the plain builds; shrink what differs."""

import argparse
import itertools
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import MODES, Setting
from context import Dice
from generate import Program, make_program
from shrink import shrink
from trial import Failure, Trial


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="stress", description=__doc__)
    add = parser.add_argument
    add("--prefix", type=Path, default=Path("build/stress"), help="made by make stress-tools")
    add("--seed", type=int, default=1, help="of the first program")
    add("--programs", type=int, default=100, help="how many to try")
    add("--seconds", type=float, default=float("inf"), help="start no program after this time")
    add("--cases", type=int, default=20, help="independent tests in each program")
    add("--mode", choices=MODES, action="append", help="how to build; by default, each in turn")
    add("--validate", action="store_true", help="run every program under the compiler's checks")
    add("--shrink-seconds", type=float, default=60, help="time to spend on one failure")
    add("--failures", type=Path, default=Path("build/stress/failures"), help="where to leave them")
    return parser.parse_args()


def choose_setting(seed: int, program: Program, modes: list[str]) -> Setting:
    dice, mode = Dice(f"setting {seed}"), modes[seed % len(modes)]
    level = "-O0" if program.habits else dice.weighted((2, "-O0"), (1, "-O1"), (2, "-O2"))
    flags = [level] + ["-fno-automatic"] * ("annotate" not in mode and dice.chance(0.12))
    flags += ["-fcheck=bounds"] * (not program.habits and dice.chance(0.25))
    flags += ["-fsanitize=address"] * (mode == "translate" and dice.chance(0.5))
    regrouping = ["--roundoff=1"] * ("annotate" not in mode and dice.chance(0.1))
    return Setting(mode, tuple(flags), ("--strict", "--min-work=0", *regrouping))


def shrunk(
    trial: Trial, program: Program, failure: Failure, seconds: float
) -> tuple[Program, Failure]:
    deadline, latest = time.monotonic() + seconds, failure

    def still_fails(candidate: Program) -> bool:
        nonlocal latest
        found = trial.judge(candidate) if time.monotonic() < deadline else None
        if not found or found.signature() != failure.signature():
            return False
        latest = found
        return True

    return shrink(program, failure.case, still_fails), latest


def save(folder: Path, program: Program, failure: Failure) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.f*"):
        old.unlink()
    for name, text in program.text().items():
        (folder / name).write_text(text)
    (folder / "commands").write_text("".join(line + "\n" for line in failure.commands))
    (folder / "symptom").write_text(f"{failure.kind}\n{failure.detail}\n")


def print_tally(tally: Counter[str], fired: Counter[str]) -> None:
    transformed = fired.pop("case", 0)
    print(
        f"{tally['programs']} programs, {tally['failures']} failed; the rest hold "
        f"{tally['cases']} cases, {transformed} with a loop transformed"
    )
    for name, count in sorted(fired.items()):
        print(f"{count:8} {name}")


def main() -> int:
    arguments = parse_arguments()
    deadline = time.monotonic() + arguments.seconds
    tally: Counter[str] = Counter()
    fired: Counter[str] = Counter()
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    with tempfile.TemporaryDirectory(prefix="kapok-stress-") as scratch:
        for seed in itertools.takewhile(lambda _: time.monotonic() < deadline, seeds):
            program = make_program(seed, arguments.cases)
            setting = choose_setting(seed, program, arguments.mode or list(MODES))
            trial = Trial(Path(scratch), arguments.prefix.resolve(), setting)
            tally["programs"] += 1
            if failure := trial.judge(program, arguments.validate):
                tally["failures"] += 1
                folder = arguments.failures / str(seed)
                save(folder, *shrunk(trial, program, failure, arguments.shrink_seconds))
                print(f"seed {seed}, {setting.mode}: {failure.signature()}: {folder}", flush=True)
            else:
                tally["cases"] += len(program.cases)
                fired += trial.transformations(program)
    print_tally(tally, fired)
    return 1 if tally["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
