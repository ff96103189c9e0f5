#!/bin/bash
# What the scheduler does to the nests of programs/schedule-*, which programs.t runs both ways.
# "! schedule: TAGS" above a loop names some of its transformations; "none" says that it has none.
. "$(dirname "$0")/../tap.sh"

for program in "$ROOT"/testsuite/cases/programs/schedule-*.f90; do
    "$KAPOK" explain --min-work=0 --projections=maps "$program" >said
    while read -r line tags; do
        verdict=$(grep "^$program:$line: " said)
        if [[ $tags == none ]]; then
            unlike "${program##*/}:$line is left as it is" "${verdict:-restructured by}" "restructured by"
        else
            like "${program##*/}:$line: $tags" "$verdict" "restructured by .*${tags//, /.*}"
        fi
    done < <(awk '/^! schedule: / { print FNR + 1, substr($0, 13) }' "$program")
done
like "explain shows the schedule" "$(cat said)" "schedule: +wavefronts of threads over .* of 2\*IT\+J"

is "time orders every dependence, and processors are independent" \
    "$(python3 "$ROOT/testsuite/cases/schedule-projections.py" maps 2>&1)" \
    "$(printf '%s ordered\n' factor seidel both_ways)"
exits "a folder that cannot be made is an error" 2 "$KAPOK" explain --projections=said/maps "$program"

# Full-size tiles, and the compiler's vectors, which programs.t does not reach.
flags=(-O2 -march=native -ffp-contract=off)
sed 's/\[0, 1, 2, 9, 24, 43\]/[3, 4, 5, 31, 131, 277]/' \
    "$ROOT/testsuite/cases/programs/schedule-products.f90" >large.f90
gfortran "${flags[@]}" large.f90 -o plain &
ok "large products build" "$KAPOK" --strict gfortran "${flags[@]}" large.f90 -o kapok
wait
is "and print the same" "$(./kapok)" "$(./plain)"
done_testing
