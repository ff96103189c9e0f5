"""The flags and options that go with a seed."""

from dataclasses import dataclass
from pathlib import Path

from context import Dice, Style

SHARES_OF_MODES = (
    (40, "translate"),
    (18, "wrapper"),
    (10, "separate"),
    (14, "translate-races"),
    (12, "annotate"),
    (6, "annotate-races"),
)
LEVELS = ((16, "-O0"), (1, "-O1"), (3, "-O2"), (0.6, "-O3"))  # each step up costs much
# 0 gives tiny tiles and pieces; the others give the real ones, and leave small loops serial.
LEAST_WORKS = ((15, 0), (4, 1), (1, 2000), (1, 20000))
RARE_FLAGS = (
    ("-fdefault-integer-8",),
    ("-fdefault-real-8", "-fdefault-double-8"),
    ("-frecursive",),
    ("-finit-local-zero",),
)
IS_X86 = "avx" in Path("/proc/cpuinfo").read_text()


@dataclass(frozen=True)
class Setting:
    """How a program is written and built."""

    mode: str
    style: Style
    meaning: tuple[str, ...]  # the flags that the plain build needs too
    tuning: tuple[str, ...]  # those that should change no result
    options: tuple[str, ...]


def choose_meaning(dice: Dice, mode: str, style: Style) -> list[str]:
    if not style.regroups and dice.chance(0.16):
        return list(dice.choice(RARE_FLAGS))
    return ["-fno-automatic"] * ("annotate" not in mode and dice.chance(0.1))


def choose_tuning(dice: Dice, mode: str, style: Style, least_work: int) -> list[str]:
    # At -O2 a kernel is also called, without a team, for work below the threshold.
    level = "-O2" if least_work > 2000 else dice.weighted(*LEVELS)
    flags = ["-O0" if style.habits or "races" in mode else level]
    # Register tiles follow the target. gfortran fuses complex products whatever it is told.
    flags += ["-march=native", "-mno-fma"] * (IS_X86 and dice.chance(0.4))
    flags += ["-fcheck=bounds"] * (not style.habits and dice.chance(0.1))
    return flags + ["-fsanitize=address"] * (mode == "translate" and dice.chance(0.25))


def choose_setting(seed: int, modes: list[str] | None) -> Setting:
    dice = Dice(f"setting {seed}")
    mode = modes[seed % len(modes)] if modes else dice.weighted(*SHARES_OF_MODES)
    least_work = 0 if "races" in mode else dice.weighted(*LEAST_WORKS)
    style = Style(
        habits=dice.chance(0.4),
        regroups="annotate" not in mode and dice.chance(0.18),
        large=least_work > 0,
    )
    options = ["--strict", f"--min-work={least_work}"]
    options += ["--roundoff=1", *["--blas"] * dice.chance(0.85)] * style.regroups
    meaning = choose_meaning(dice, mode, style)
    tuning = choose_tuning(dice, mode, style, least_work)
    return Setting(mode, style, tuple(meaning), tuple(tuning), tuple(options))
