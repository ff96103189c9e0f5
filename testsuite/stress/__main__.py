"""Compare Kapok's builds of generated programs with the plain builds; shrink what differs."""

import argparse
import itertools
import multiprocessing
import os
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from builds import MODES
from generate import Program, make_program
from journal import Journal, Record
from settings import choose_setting
from shrink import fewest_cases, shrink
from trial import Failure, Trial

MOST_INVALID_CASES = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="stress", description=__doc__)
    add = parser.add_argument
    add("--prefix", type=Path, default=Path("build/stress"), help="made by make stress-tools")
    add("--seed", type=int, default=1, help="of the first program")
    add("--programs", type=int, default=50, help="how many to try")
    add("--seconds", type=float, default=float("inf"), help="start no program after this time")
    add("--cases", type=int, default=40, help="independent tests in each program")
    add("--jobs", type=int, default=1, help="programs to try at once")
    add("--mode", choices=MODES, action="append", help="how to build; by default, any way")
    add("--validate", action="store_true", help="run every program under the compiler's checks")
    add("--shrink-seconds", type=float, default=60, help="processor time for one failure")
    add("--failures", type=Path, default=Path("build/stress/failures"), help="where to leave them")
    add("--journal", type=Path, help="a line for each program; seeds already there are skipped")
    return parser.parse_args()


def processor_seconds() -> float:
    return sum(os.times()[:4])


def shrunk(
    trial: Trial, program: Program, failure: Failure, seconds: float
) -> tuple[Program, Failure]:
    deadline, latest = processor_seconds() + seconds, failure

    def still_fails(candidate: Program) -> bool:
        nonlocal latest
        found = trial.judge(candidate) if processor_seconds() < deadline else None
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


def without_invalid_case(trial: Trial, program: Program, failure: Failure) -> Program:
    def is_invalid(candidate: Program) -> bool:
        found = trial.judge(candidate)
        return found is not None and found.kind == "invalid"

    culprits = fewest_cases(program, failure.case, is_invalid).cases
    return replace(program, cases=[case for case in program.cases if case not in culprits[:1]])


def try_seed(arguments: argparse.Namespace, deadline: float, seed: int) -> Record | None:
    if time.monotonic() > deadline:
        return None
    start = processor_seconds()
    setting = choose_setting(seed, arguments.mode)
    program = make_program(seed, arguments.cases, setting.style)
    record = Record(seed, setting.mode, len(program.cases))
    with tempfile.TemporaryDirectory(prefix="kapok-stress-") as scratch:
        trial = Trial(Path(scratch), arguments.prefix.resolve(), setting)
        failure = trial.judge(program, arguments.validate)
        for _ in range(0 if arguments.validate else MOST_INVALID_CASES):
            if failure and failure.kind == "invalid":
                record.invalid += 1
                program = without_invalid_case(trial, program, failure)
                failure = trial.judge(program)
        if failure:
            record.failure, folder = failure.signature(), arguments.failures / str(seed)
            save(folder, *shrunk(trial, program, failure, arguments.shrink_seconds))
            print(f"seed {seed}, {setting.mode}: {record.failure}: {folder}", flush=True)
        else:
            record.compared = trial.compared
            record.transformed, record.fired = trial.transformations()
    record.seconds = round(processor_seconds() - start, 2)
    return record


def main() -> int:
    arguments = parse_arguments()
    journal = Journal(arguments.journal)
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    task = partial(try_seed, arguments, time.monotonic() + arguments.seconds)
    with multiprocessing.get_context("fork").Pool(arguments.jobs) as pool:
        for record in pool.imap_unordered(task, itertools.filterfalse(journal.has, seeds)):
            if record:
                journal.add(record)
    print(journal.summary())
    return 1 if journal.failures() else 0


if __name__ == "__main__":
    sys.exit(main())
