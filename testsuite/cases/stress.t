#!/bin/bash
# A short run of `make stress`, with fixed seeds.
. "$(dirname "$0")/../tap.sh"

# The sanitized tests run a copy of the tree's programs that has no stress tools.
if [[ ! -d $BUILD/stress ]]; then
    skip "generated programs" "make stress-tools has not been run"
    done_testing
fi
ok "generated programs give the serial results" \
    python3 -B "$ROOT/testsuite/stress" --prefix "$BUILD/stress" --failures failures --validate \
    --seed 1 --programs 3 --cases 10 --mode wrapper --mode translate --mode annotate --shrink-seconds 0
like "and most have parallel loops" "$OUTPUT" "30 cases, 0 invalid, 30 compared, (1[5-9]|2[0-9]|30) with a loop transformed"
done_testing
