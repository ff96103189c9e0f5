#!/bin/bash
# kapok check: its rules, inputs, formats and fixes; and --check-assertions.
# shellcheck disable=SC2016 # directives have dollar signs
. "$(dirname "$0")/../tap.sh"
cases=$ROOT/testsuite/cases/check

found() { # ARGUMENT...
    "$KAPOK" check --format=json "$@" |
        jq -r '.findings[] | select(.severity != "note") | "\(.line) \(.severity): \(.rule)"'
}

for name in races.f90 old.f; do
    sed -E 's/^ *! (error|warning): .*//' "$cases/$name" >"$name"
    is "$name draws what it marks" "$(found "$name")" \
        "$(awk '/^ *! (error|warning): / { print NR + 1, $2, $3 }' "$cases/$name")"
done
is "every rule is in the manual" "$(grep -ohE '^    \{"[a-z]+-[-a-z]+", "' "$ROOT"/src/check/*.c |
    cut -d '"' -f 2 | grep -vxFf <(grep -ohE '[a-z]+-[-a-z]+' "$ROOT"/man/*))" ""

for name in dialects.f stale-directives.f90; do
    "$KAPOK" translate --min-work=0 --roundoff=1 "$ROOT/testsuite/cases/programs/$name" -o "$name" 2>/dev/null
    is "a guard parts no directive of $name from its loop" "$(found "$name" | cut -d ' ' -f 2-)" \
        "$(found "$ROOT/testsuite/cases/programs/$name" | cut -d ' ' -f 2-)"
done

race() { # [COMMENT-BEFORE [COMMENT-AFTER]]
    printf '%s\n' 'subroutine s(a, n)' 'real :: a(n)' '!$omp parallel do' 'do i = 2, n' "${1:-}" \
        "a(i) = a(i - 1) ${2:-}" 'end do' 'end'
}

race >race.f90
exits "an error fails" 1 "$KAPOK" check race.f90
like "it shows two iterations, their element and a caret" "$OUTPUT" \
    'race.f90:6:1: error: race on A: iteration I = 3 reads A\(2\) and iteration I = 2 writes it \[omp-race\].a\(i\) = a\(i - 1\) .\^'
unlike "a pipe gets no colour" "$OUTPUT" $'\e'
ok "--ignore takes a family" "$KAPOK" check --ignore=cmf,omp race.f90
ok "--select leaves out the rest" "$KAPOK" check --select loop race.f90
exits "--select keeps its rule" 1 "$KAPOK" check --select omp-race race.f90
exits "a rule that does not exist is wrong usage" 2 "$KAPOK" check --select omp-rac race.f90
exits "so is a missing file" 2 "$KAPOK" check absent.f90
ok "a warning passes" "$KAPOK" check --select omp-wrong-reduction races.f90
exits "-Werror fails it" 1 "$KAPOK" check -Werror --select omp-wrong-reduction races.f90
echo 'x = (' >broken.f90
exits "what cannot be read fails" 1 "$KAPOK" check broken.f90

race '! kapok: ignore omp-race' >quiet.f90
ok "a comment above silences" "$KAPOK" check quiet.f90
race '' '! Kapok: ignore loop, omp' >quiet.f90
ok "as does one on the line" "$KAPOK" check quiet.f90
race '' '! kapok: ignore omp-task-race' >quiet.f90
exits "but not for another rule" 1 "$KAPOK" check quiet.f90

odd=$'a,b:%[c]\e\n::x.f90'
race >"$odd"
is "GitHub's annotations keep a name as text" "$("$KAPOK" check --format=github "$odd" | cut -d , -f 1-4)" \
    '::error file=a%2Cb%3A%25[c]?%0A%3A%3Ax.f90,line=6,col=1,title=omp-race::race on A: iteration I = 3 reads A(2) and iteration I = 2 writes it%0Aa'
unlike "so does the text" "$("$KAPOK" check "$odd")" $'\e'
is "and JSON" "$("$KAPOK" check --format=json "$odd" | jq -r '.findings[0].file')" "$odd"
is "and SARIF" "$("$KAPOK" check --format=sarif "$odd" | jq -r '.runs[0] | .tool.driver.rules[0].id,
    (.results[0] | .level, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine))')" \
    $'omp-race\nerror\na%2Cb%3A%25%5Bc%5D%1B%0A%3A%3Ax.f90\n6'

mkdir -p tree/{src,include,build,.hidden}
cp broken.f90 tree/.hidden
printf '%s\n' 'subroutine bump' 'include "count.inc"' '#ifdef COUNTS' 'k = k + 1' '#endif' 'end' >tree/src/bump.F90
printf '%s\n' '!$omp parallel' 'call bump' '!$omp end parallel' 'end' >tree/src/main.f90
echo 'common /c/ k' >tree/include/count.inc
is "a folder is one program" "$(found tree -Itree/include -DCOUNTS)" "4 error: omp-race"
jq -n --arg here "$PWD/tree/build" '[
    {directory: $here, file: "../src/bump.F90", command: "f95 -DCOUNTS -I../include -c ../src/bump.F90"},
    {directory: $here, file: "../src/main.f90", arguments: ["f95", "-c", "../src/main.f90"]},
    {directory: $here, file: "other.c", command: "cc -c other.c"}]' >compile_commands.json
is "a database gives each file its flags" "$(found compile_commands.json)" "4 error: omp-race"
echo '[{}]' >compile_commands.json
exits "a faulty one is refused" 2 "$KAPOK" check compile_commands.json

sed 's/$/\r/' "$cases/mend.f90" >mend.f90
cp mend.f90 before.f90
exits "--diff still fails" 1 "$KAPOK" check --diff mend.f90
like "it shows the clauses" "$OUTPUT" '\+  !\$omp parallel do lastprivate\(y\)'
ok "and changes nothing" cmp mend.f90 before.f90
ok "--fix mends everything" "$KAPOK" check --fix mend.f90
is "nothing is left" "$(found mend.f90)" ""
is "the line ends and the comment stay" "$(grep -vc $'\r$' mend.f90) $(grep -c '! fill' mend.f90)" "0 1"
gfortran before.f90 -o serial && gfortran -fopenmp mend.f90 -o mended
is "the mended program is right" "$(OMP_NUM_THREADS=3 ./mended)" "$(./serial)"
"$KAPOK" check --fix old.f >/dev/null 2>&1
like "DOACROSS is mended in its own words" "$(cat old.f)" 'C\$DOACROSS SHARE\(A,B\), LOCAL\(T\)'

"$KAPOK" translate --annotate-only --min-work=0 "$ROOT/testsuite/cases/programs/dialects.f" -o annotated.f
like "translate turns the dialects into OpenMP" "$(cat annotated.f)" 'DOALL.*\$omp parallel do'
is "in which nothing is found" "$(found annotated.f)" ""

cp "$cases/trusted.f" .
gfortran -w trusted.f -o plain
ok "--check-assertions builds" "$KAPOK" --strict --check-assertions gfortran -w trusted.f -o tested
is "true directives change nothing" "$(./tested <<<0)" "$(./plain <<<0)"
stops() { # WHAT NUMBER MESSAGE
    exits "$1 stops it" 1 ./tested <<<"$2"
    is "with its place and values" "${OUTPUT%%$'\n'*}" "trusted.f:$3"
}
stops "a false relation" 1 "29: the directive is false: M >= N fails with M = 7, N = 50"
stops "a false PARALLEL" 2 \
    "32: the directive is false: iteration 4 writes A(47) at line 34, and iteration 9 writes it at line 34"
stops "a false PRIVATE" 3 \
    "37: the directive is false: iteration 5 writes W(2) at line 38, and iteration 6 reads it at line 39"
stops "a false range" 4 "42: the directive is false: J >= 1 .AND. J <= N fails with J = 60, N = 50"
stops "a false PERMUTATION" 5 \
    "50: the directive is false: iteration 1 writes A(50) at line 52, and iteration 3 writes it at line 52"
read -ra libraries < <("$KAPOK" config --libs)
"$KAPOK" translate --check-assertions trusted.f -o translated.f && gfortran -w translated.f "${libraries[@]}" -o tested
stops "in translated output too, a false relation" 1 "29: the directive is false: M >= N fails with M = 7, N = 50"
done_testing
