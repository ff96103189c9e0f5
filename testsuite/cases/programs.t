#!/bin/bash
# Builds each program under programs/ (a file, or a folder of files) with the compiler alone and
# through Kapok, and compares what they print on several numbers of threads.
#
#   ! expect: parallel|serial   above a loop: the status that `explain` must give it
#   ! flags: ...                further flags for the compiler, in the first source
#   ! kapok: ...                further options for Kapok, in the first source
#
# Names given as arguments choose the programs whose names begin so.
. "$(dirname "$0")/../tap.sh"

# Prints "FILE LINE STATUS" for each marked loop, and blanks the markers.
take_markers() { # SOURCE...
    awk '/^! expect: / { sub(/\r/, ""); print FILENAME, FNR + 1, $3 }' "$@"
    sed -i 's/^! expect: .*/!/' "$@"
}

outcome() { # PROGRAM
    timeout 60 "$1" </dev/null 2>/dev/null | tr '\0' '@'
    echo "status ${PIPESTATUS[0]}"
}

# Prints what is wrong with the program in this folder, if anything.
judge() {
    local -a sources flags options
    local expected wanted
    mapfile -t sources < <(compgen -G '*.[fF]*' | sort)
    read -ra flags < <(sed -n 's/^! flags://p' "${sources[0]}")
    read -ra options < <(sed -n 's/^! kapok://p' "${sources[0]}")
    flags=(-std=legacy -O1 -ffp-contract=off -w "${flags[@]}")
    expected=$(take_markers "${sources[@]}")
    gfortran "${flags[@]}" "${sources[@]}" "$BUILD/lib/libkapok.a" -o plain &&
        "$KAPOK" --strict --min-work=0 "${options[@]}" gfortran "${flags[@]}" "${sources[@]}" -o kapok ||
        { echo "it does not build" && return; }
    wanted=$(outcome ./plain)
    for threads in 1 2 3 7; do
        diff <(echo "$wanted") <(OMP_NUM_THREADS=$threads outcome ./kapok) ||
            { echo "the output differs on $threads threads" && return; }
    done
    diff <(echo "$wanted") <(KAPOK_ORDER=backward outcome ./kapok) ||
        { echo "the output differs when pieces run backward" && return; }
    [[ $expected ]] || return
    "$KAPOK" explain ./kapok | sed -nE 's/^([^ :]+):([0-9]+): (serial|parallel|nested) /\1 \2 \3 /p' |
        sed 's/ nested / parallel /' >said
    while read -r file line status; do
        grep -q "^$file $line $status " said ||
            echo "$file:$line is not $status: $(grep "^$file $line " said)"
    done <<<"$expected"
    [[ $expected != *parallel* ]] || forms_team ./kapok </dev/null || echo "no team forms"
}

try() { # PATH
    mkdir "${1##*/}" && cd "${1##*/}" || return
    if [[ -d $1 ]]; then cp "$1"/* .; else cp "$1" .; fi
    judge >verdict 2>&1
}

ulimit -S -s 8192
declare -a programs=()
for prefix in "${@:-}"; do
    programs+=("$ROOT/testsuite/cases/programs/$prefix"*)
done
for program in "${programs[@]}"; do
    (($(jobs -pr | wc -l) < 2)) || wait -n
    try "$program" &
done
wait
for program in "${programs[@]}"; do
    is "${program##*/}" "$(cat "${program##*/}/verdict" 2>&1)" ""
done
done_testing
