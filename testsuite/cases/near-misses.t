#!/bin/bash
# Loops that just fail a test of legality, so that each such test is seen to be needed. Nothing is
# compiled: a marker says what `explain` must say of the next statement.
#
#   ! serial: WHY              threads do not share it
#   ! in order: WHY            the nest is not restructured
#   ! without TAG: WHY         it does not get that transformation
#   ! only with TAG: WHY       threads share it, if at all, with that transformation
#   ! because: TEXT            the reason says so, even if a later test would also refuse it
#   ! flags: ...               further flags and options for the file
#
# Names given as arguments choose the files whose names begin so.
. "$(dirname "$0")/../tap.sh"

for prefix in "${@:-}"; do
    for source in "$ROOT/testsuite/cases/near-misses/$prefix"*; do
        read -ra flags < <(sed -n 's/^! flags://p' "$source")
        ok "${source##*/} is read" \
            "$KAPOK" explain --strict --min-work=0 --format=json -o said "${flags[@]}" "$source"
        is "and its near misses are refused" \
            "$(python3 -S "$ROOT/testsuite/cases/near-misses.py" "$source" said 2>&1)" ""
    done
done
done_testing
