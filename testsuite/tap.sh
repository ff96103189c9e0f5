# shellcheck shell=bash
# Helpers for script tests. A test sources this file, which moves it to an empty scratch folder,
# makes its assertions, and ends with `done_testing`:
#
#     . "$(dirname "$0")/../tap.sh"
#     ok "it builds" "$KAPOK" gfortran "$ROOT/examples/heat.f90"
#     is "it prints" "$(./a.out)" "42"
#     done_testing
#
# ROOT is the checkout, BUILD the build folder, KAPOK the program; all are absolute.

set -u
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
KAPOK=$BUILD/bin/kapok
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
export KAPOK KAPOK_CACHE=$SCRATCH/.cache LC_ALL=C OMP_WAIT_POLICY=passive
unset KAPOK_FLAGS MAKEFLAGS MAKELEVEL
cd "$SCRATCH" || exit
declare -i tap_count=0 tap_failures=0

pass() { # NAME
    echo "ok $((++tap_count)) - $1"
}

fail() { # NAME [DETAIL...]
    echo "not ok $((++tap_count)) - $1"
    tap_failures+=1
    printf '%s\n' "$@" | head -n 60 | sed 's/^/# /' >&2
}

skip() { # NAME REASON
    pass "$1 # SKIP $2"
}

# Passes if the command exits with STATUS. What it printed is left in OUTPUT.
exits() { # NAME STATUS COMMAND...
    OUTPUT=$("${@:3}" 2>&1)
    local -i status=$?
    if ((status == $2)); then pass "$1"; else fail "$1" "exit status $status, not $2" "$OUTPUT"; fi
}

ok() { # NAME COMMAND...
    exits "$1" 0 "${@:2}"
}

is() { # NAME GOT WANTED
    if [[ $2 == "$3" ]]; then
        pass "$1"
    else
        fail "$1" "$(diff -u --label wanted --label got <(echo "$3") <(echo "$2"))"
    fi
}

like() { # NAME TEXT EXTENDED-REGEX
    if [[ $2 =~ $3 ]]; then pass "$1"; else fail "$1" "no match for $3 in:" "$2"; fi
}

unlike() { # NAME TEXT EXTENDED-REGEX
    if [[ $2 =~ $3 ]]; then fail "$1" "a match for $3 in:" "$2"; else pass "$1"; fi
}

# Succeeds if the command, given two threads, starts a team of two.
forms_team() { # COMMAND...
    # On a busy machine a short program can end before its workers have started.
    for _ in {1..5}; do
        [[ $(OMP_NUM_THREADS=2 OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT=team-of-%N \
            "$@" 2>&1 >/dev/null) == *team-of-2* ]] && return
    done
}

done_testing() {
    echo "1..$tap_count"
    exit $((tap_failures > 0))
}
