"""Prints each marker of SOURCE that the JSON of `kapok explain` in REPORT does not bear out."""

import json
import re
import sys
from pathlib import Path
from typing import Any

MARKER = re.compile(r"! (serial|in order|because|without|only with) ?([\w-]*): (.*)")


def holds(rule: str, tag: str, text: str, loop: dict[str, Any]) -> bool:
    if rule == "because":
        return text in loop["reason"]
    if rule == "in order":
        return "restructured" not in loop["reason"]
    has_tag = tag in loop.get("transformations", ())
    return not has_tag if rule == "without" else has_tag or loop["status"] == "serial"


def main(source: str, report: str) -> None:
    loops = json.loads(Path(report).read_text())["loops"]
    lines = Path(source).read_text().splitlines()
    for place, line in enumerate(lines):
        if marker := MARKER.match(line):
            number = next(n for n in range(place, len(lines)) if lines[n][:1] != "!") + 1
            loop = next((loop for loop in loops if loop["line"] == number), None)
            if not loop or not holds(marker[1], marker[2], marker[3], loop):
                print(f"{number}: {line}: {loop and loop['reason']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
