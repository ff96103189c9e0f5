#!/bin/bash
# The rules of `kapok check` for BOS banks.
. "$(dirname "$0")/../tap.sh"

findings() { # FILE
    "$KAPOK" check --format=json "$1" | jq -r '.findings[] | "\(.line) \(.rule)"'
}

rules=$ROOT/testsuite/cases/bank/rules.f
is "each marked line is found, and no other" "$(findings "$rules")" \
    "$(awk '/! bos-/ { print NR, $NF }' "$rules")"
is "the example keeps the rules" "$(findings "$ROOT/examples/bank/events.f")" ""

printf '%s\n' "      CALL BLIST(X,'?','?')" "      END" >other.f
is "a program without /BCS/ has routines of its own" "$(findings other.f)" ""
done_testing
