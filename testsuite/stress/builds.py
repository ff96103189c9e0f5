"""The ways to build a program, and what running each build gives."""

import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from generate import Program
from settings import Setting

COMMON_FLAGS = ("-std=legacy", "-w", "-ffp-contract=off")
CHECKS = ("-fcheck=bounds,do,mem,pointer", "-ftrapv", "-finit-real=snan")
SANITIZER = ("-g1", "-fsanitize=thread")
BLAS = Path(__file__).with_name("blas.f90")
# After a loop of no trips, gfortran lets every thread store a LASTPRIVATE's unchanged value.
EMPTY_LOOP_RACE = re.compile(r"Write of.*\n(.*_omp_fn.*)\n(?:.+\n)*\n.*Previous write.*\n\1")
# Limits are on processor time, so that a busy machine fails nothing. A deadlock uses none.
BUILD_SECONDS, RUN_SECONDS, DEADLOCK_SECONDS = 120, 30, 1800


class StepFailed(Exception):
    """Its arguments are the kind of failure and what the step printed."""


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
        pipe, hang = subprocess.PIPE, StepFailed("hang", f"{Path(words[0]).name} does not end")
        with subprocess.Popen(
            words, cwd=self.folder, env=environment, stdout=pipe, stderr=pipe
        ) as process:
            with suppress(ProcessLookupError):
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds + 1))
            try:
                out, errors = process.communicate(timeout=DEADLOCK_SECONDS)
            except subprocess.TimeoutExpired as expiry:
                process.kill()
                raise hang from expiry
        if process.returncode == -signal.SIGXCPU:
            raise hang
        return process.returncode, out.decode(errors="replace"), errors.decode(errors="replace")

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
        return [*COMMON_FLAGS, *self.setting.meaning, *self.setting.tuning]

    def tool(self, *command: str) -> list[str]:
        return [str(self.prefix / "bin/kapok"), *command, *self.setting.options]

    def config(self, option: str) -> list[str]:
        return shlex.split(self.step(str(self.prefix / "bin/kapok"), "config", option))

    def libraries(self) -> list[str]:
        if "--blas" not in self.setting.options:
            return []
        self.step("gfortran", "-frecursive", "-c", str(BLAS))
        return ["blas.o"]

    def reading(self) -> list[str]:
        """The words with which `translate` and `explain` read the sources."""
        flags = [*self.setting.meaning, *self.setting.tuning, *self.sources]
        return ["--annotate-only"] * ("annotate" in self.setting.mode) + flags

    def translate(self) -> list[str]:
        (self.folder / "out").mkdir()
        self.step(*self.tool("translate"), "-d", "out", *self.reading())
        return [f"out/{name}" for name in self.sources]

    def explain(self) -> str:
        """The plan of what has been built here."""
        inputs = self.reading() if (self.folder / "out").exists() else ["./program"]
        return self.step(*self.tool("explain"), "--format=json", *inputs)


def plain(shop: Workshop) -> None:
    shop.step("gfortran", *shop.flags(), *shop.sources, "-o", "program")


def untuned(shop: Workshop, *extra: str) -> None:
    words = [*COMMON_FLAGS, *shop.setting.meaning, *extra, *shop.sources]
    shop.step("gfortran", *words, "-o", "program")


def checked(shop: Workshop) -> None:
    untuned(shop, *CHECKS)


def wrapper(shop: Workshop) -> None:
    words = [*shop.flags(), *shop.sources, *shop.libraries()]
    shop.step(*shop.tool(), "gfortran", *words, "-o", "program")


def separate(shop: Workshop) -> None:
    for name in shop.sources:
        shop.step(*shop.tool(), "gfortran", *shop.flags(), "-c", name)
    objects = [f"{Path(name).stem}.o" for name in shop.sources]
    shop.step(*shop.tool(), "gfortran", *objects, *shop.libraries(), "-o", "program")


def translated(shop: Workshop, *extra: str) -> None:
    words = [*shop.config("--fflags"), *shop.translate(), *extra, *shop.config("--libs")]
    shop.step("gfortran", *shop.flags(), *words, *shop.libraries(), "-o", "program")


def translated_for_races(shop: Workshop) -> None:
    runtime = str(shop.prefix / "races/stress/lib/libkapok.a")
    translated(shop, *SANITIZER, "-Wl,-u,kapok_fork_", runtime)


def annotated(shop: Workshop, *extra: str) -> None:
    jitter = (f"{shop.prefix}/lib/jitter.o", f"-Wl,@{shop.prefix}/lib/jitter.flags")
    words = [*shop.flags(), "-fopenmp", *extra, *shop.translate(), *jitter]
    shop.step("gfortran", *words, "-o", "program")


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
