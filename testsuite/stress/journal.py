"""What became of each program, kept so that a long run can be stopped and taken up again."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Record:
    seed: int
    mode: str
    cases: int
    failure: str = ""
    invalid: int = 0  # cases left out, since the compiler alone fails on them
    compared: int = 0  # the others, if their numbers did not overflow
    transformed: int = 0  # cases with a loop transformed
    seconds: float = 0
    fired: dict[str, int] = field(default_factory=dict)


class Journal:
    def __init__(self, path: Path | None) -> None:
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.path = path
        self.records = {record.seed: record for record in (Record(**json.loads(x)) for x in lines)}

    def has(self, seed: int) -> bool:
        return seed in self.records

    def add(self, record: Record) -> None:
        self.records[record.seed] = record
        if self.path:
            with self.path.open("a") as file:
                file.write(json.dumps(asdict(record)) + "\n")

    def failures(self) -> int:
        return sum(bool(record.failure) for record in self.records.values())

    def summary(self) -> str:
        passed = [record for record in self.records.values() if not record.failure]
        fired = sum((Counter(record.fired) for record in passed), Counter[str]())
        head = (
            f"{len(self.records)} programs, {self.failures()} failed; the rest hold "
            f"{sum(record.cases for record in passed)} cases, "
            f"{sum(record.invalid for record in passed)} invalid, "
            f"{sum(record.compared for record in passed)} compared, "
            f"{sum(record.transformed for record in passed)} with a loop transformed, and took "
            f"{sum(record.seconds for record in passed):.0f} s of processor time"
        )
        return "\n".join([head, *(f"{count:8} {name}" for name, count in sorted(fired.items()))])
