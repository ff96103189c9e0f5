"""The ways to build a program, and what running each build gives."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from generate import Program

COMMON_FLAGS = ("-std=legacy", "-w", "-ffp-contract=off")
CHECKS = ("-O0", "-fcheck=bounds,do,mem,pointer", "-ftrapv", "-finit-real=snan")
SANITIZER = ("-g1", "-fsanitize=thread")
# After a loop of no trips, gfortran lets every thread store a LASTPRIVATE's unchanged value.
EMPTY_LOOP_RACE = re.compile(r"Write of.*\n(.*_omp_fn.*)\n(?:.+\n)*\n.*Previous write.*\n\1")
BUILD_SECONDS, RUN_SECONDS = 120, 20


class StepFailed(Exception):
    """Its arguments are the kind of failure and what the step printed."""


@dataclass(frozen=True)
class Setting:
    """How a program is built, both plainly and by Kapok."""

    mode: str
    flags: tuple[str, ...]
    options: tuple[str, ...]

    def regroups(self) -> bool:
        return "--roundoff=1" in self.options


@dataclass
class Workshop:
    """A fresh folder that holds a program's files, and the commands run in it."""

    folder: Path
    prefix: Path
    setting: Setting
    sources: list[str] = field(default_factory=list)
    log: list[str] = field(default_factory=list)

    def load(self, program: Program, checkable: bool = False) -> "Workshop":
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        for name, text in program.text(checkable).items():
            (self.folder / name).write_text(text)
            self.sources.append(name)
        return self

    def execute(self, *words: str, seconds: int, **variables: str) -> tuple[int, str, str]:
        self.log.append(shlex.join([*(f"{k}={v}" for k, v in variables.items()), *words]))
        environment = os.environ | variables
        environment |= {"KAPOK_CACHE": str(self.folder / "cache"), "OMP_WAIT_POLICY": "passive"}
        environment |= {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "exitcode=0"}
        try:
            done = subprocess.run(
                words, cwd=self.folder, env=environment, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired as expiry:
            raise StepFailed("hang", f"{Path(words[0]).name} ran for {seconds} s") from expiry
        out, errors = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        return done.returncode, out, errors

    def step(self, *words: str) -> str:
        status, out, errors = self.execute(*words, seconds=BUILD_SECONDS)
        if status:
            raise StepFailed("rejected", errors or f"exit status {status}")
        return out

    def run(self, threads: int = 1) -> list[str]:
        """The lines that the program prints, with their spacing evened out."""
        status, out, errors = self.execute(
            "./program", seconds=RUN_SECONDS, OMP_NUM_THREADS=str(threads)
        )
        for race in errors.split("WARNING: ThreadSanitizer: ")[1:]:
            if not EMPTY_LOOP_RACE.search(race):
                raise StepFailed("race", race)
        if status:
            raise StepFailed("crash", errors or f"exit status {status}")
        return [" ".join(line.split()) for line in out.splitlines()]

    def flags(self) -> list[str]:
        return [*COMMON_FLAGS, *self.setting.flags]

    def tool(self, *command: str) -> list[str]:
        return [str(self.prefix / "bin/kapok"), *command, *self.setting.options]

    def config(self, option: str) -> list[str]:
        return shlex.split(self.step(str(self.prefix / "bin/kapok"), "config", option))

    def reading_flags(self) -> list[str]:
        return [flag for flag in self.setting.flags if flag.startswith("-f")]

    def translate(self, *options: str) -> list[str]:
        (self.folder / "out").mkdir()
        self.step(
            *self.tool("translate"), *options, *self.reading_flags(), "-d", "out", *self.sources
        )
        return [f"out/{name}" for name in self.sources]

    def explain(self) -> str:
        return self.step(
            *self.tool("explain"), "--format=json", *self.reading_flags(), *self.sources
        )


def plain(shop: Workshop) -> None:
    shop.step("gfortran", *shop.flags(), *shop.sources, "-o", "program")


def checked(shop: Workshop) -> None:
    shop.step("gfortran", *shop.flags(), *CHECKS, *shop.sources, "-o", "program")


def wrapper(shop: Workshop) -> None:
    shop.step(*shop.tool(), "gfortran", *shop.flags(), *shop.sources, "-o", "program")


def separate(shop: Workshop) -> None:
    for name in shop.sources:
        shop.step(*shop.tool(), "gfortran", *shop.flags(), "-c", name)
    objects = [f"{Path(name).stem}.o" for name in shop.sources]
    shop.step(*shop.tool(), "gfortran", *objects, "-o", "program")


def translated(shop: Workshop, *extra: str) -> None:
    words = [*shop.config("--fflags"), *shop.translate(), *extra, *shop.config("--libs")]
    shop.step("gfortran", *shop.flags(), *words, "-o", "program")


def translated_for_races(shop: Workshop) -> None:
    runtime = str(shop.prefix / "races/stress/lib/libkapok.a")
    translated(shop, *SANITIZER, "-Wl,-u,kapok_fork_", runtime)


def annotated(shop: Workshop, *extra: str) -> None:
    sources = shop.translate("--annotate-only")
    jitter = (f"{shop.prefix}/lib/jitter.o", f"-Wl,@{shop.prefix}/lib/jitter.flags")
    shop.step("gfortran", *shop.flags(), "-fopenmp", *extra, *sources, *jitter, "-o", "program")


def annotated_for_races(shop: Workshop) -> None:
    annotated(shop, *SANITIZER)


MODES: dict[str, Callable[[Workshop], None]] = {
    "wrapper": wrapper,
    "translate": translated,
    "annotate": annotated,
    "separate": separate,
    "translate-races": translated_for_races,
    "annotate-races": annotated_for_races,
}
