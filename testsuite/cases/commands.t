#!/bin/bash
# translate, explain and config.
. "$(dirname "$0")/driver/common.sh"

like "--version" "$(kapok --version)" '^kapok [0-9.]+$'
exits "no command" 2 kapok
exits "an unknown command" 2 kapok transmogrify alone.f90
for wrong in --roundoff=2 --min-work=x --strict=1 --frobnicate --format=json -q '-o x --diff' -I; do
    # shellcheck disable=SC2086
    exits "translate refuses $wrong" 2 kapok translate alone.f90 $wrong
done
exits "no files" 2 kapok explain
exits "a missing file" 2 kapok explain missing.f
exits "an unknown format" 2 kapok explain --format=pdf alone.f90
exits "a program that Kapok did not link" 2 kapok explain "$KAPOK"
exits "wrong KAPOK_FLAGS" 2 env KAPOK_FLAGS=--diff kapok translate alone.f90

options_of() { # [COMMAND]
    kapok "$@" --help | sed -n 's/^  \(-[-a-zA-Z]*\).*/\1/p' | sort -u
}
described_in() { # SECTION [MACRO-BEFORE-Fl]
    sed -nE "/^\.Ss ($1)\$/,/^\.S[sh] /p" "$ROOT/man/kapok.1" | grep -E "^\.${2:-(It )?}Fl " |
        grep -oP '(Fl|,) \K-?(?!Fl|Ns|Ar)[a-zA-Z][-a-z]*' | sed 's/^/-/' | sort -u
}
is "the manual has the general options, and no others" "$(described_in Options 'It ')" "$(options_of)"
for command in $(kapok --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'); do
    is "the manual has every option of $command" \
        "$(options_of "$command" | grep -vxFf <(options_of && described_in "$command"))" ""
    is "and $command has every option of the manual" \
        "$(described_in "$command" 'It ' | grep -vxFf <(options_of "$command"))" ""
done

kapok translate alone.f90 >printed.f90
eval "gfortran $(kapok config --fflags) printed.f90 $(kapok config --libs) -o translated"
parallel_alone "translated output" ./translated
kapok translate alone.f90 -o written.f90 && kapok translate alone.f90 step.f90 -d new/folder
ok "-o" cmp printed.f90 written.f90
ok "-d" cmp printed.f90 new/folder/alone.f90
ok "a file with nothing to change is copied" cmp step.f90 new/folder/step.f90
exits "two files of one name" 2 kapok translate step.f90 new/folder/step.f90 -d out
cp alone.f90 patched.f90 && kapok translate --diff patched.f90 | patch -sp0
ok "--diff" cmp printed.f90 patched.f90
cp alone.f90 real.f90 && chmod 640 real.f90 && ln -s real.f90 link.f90
kapok translate --in-place link.f90
ok "--in-place follows a link" cmp printed.f90 real.f90
is "and keeps the mode" "$(stat -c %a real.f90)" 640
kapok translate --annotate-only alone.f90 -o annotated.f90 && gfortran -fopenmp annotated.f90
parallel_alone "--annotate-only" ./a.out
exits "is refused where it would wake a line" 1 kapok translate --annotate-only annotated.f90
ok "unless that is meant" kapok translate --annotate-only -fopenmp annotated.f90

loops() { # JQ-FILTER ARGUMENT...
    kapok explain --format=json "${@:2}" 2>/dev/null | jq -c "$1"
}
is "JSON" "$(loops '[.loops[] | [.file, .line, .unit, .status, .variable, .source.line]]' alone.f90)" \
    '[["alone.f90",3,"alone","parallel",null,null],["alone.f90",6,"alone","serial","A",7]]'
like "text" "$(kapok explain alone.f90)" \
    'alone.f90:6: serial \(alone\): .*alone.f90:7: a\(i\) = .*2 loops: 1 parallel'
is "the files form one program" "$(loops '.loops[0].status' main.f90 step.f90)" '"parallel"'
sed 's/a(i-1)/a(i-BACK)/' alone.f90 >macro.F90
is "-D" "$(loops '.loops[1].status' -DBACK=0 macro.F90)$(loops '.loops[1].status' -D BACK=1 macro.F90)" \
    '"parallel""serial"'

{ printf 'subroutine broken\n  x = (1 +\nend\n' && cat alone.f90; } >partly.f90
is "a faulty unit is skipped, and the rest is read" \
    "$(loops '[.skipped[].line, .loops[0].status]' partly.f90)" '[2,"parallel"]'
exits "it is an error" 1 env KAPOK_FLAGS= kapok translate partly.f90 -o lenient.f90
like "with its place" "$OUTPUT" '^partly.f90:2:[0-9]+: error: '
kapok translate partly.f90 -o strict.f90 2>/dev/null
is "after which only --strict writes nothing" "$(ls lenient.f90 strict.f90 2>/dev/null)" lenient.f90

name=$'<b>"caf\xe9.f90'
{ echo '! </p><script>alert(1)</script>' && cat alone.f90; } >"$name"
is "JSON takes any name" "$(loops '.loops[0].file' "$name")" '"<b>\"café.f90"'
page=$(kapok explain --format=html "$name")
unlike "source text stays text in the page" "$page" '<script|<b>"'
is "every link of the page has its target" "$(dangling_links "$page")" ""
like "the page links the dependence and the generated code" "$page" 'href="#s0-8".*href="#g0-4".*href="#k0-4"'

{ echo 'real a(9)' && printf 'do i%d = 1, n\n' {1..25} && echo 'a(i1) = 0' && yes 'end do' | head -n 25; } >deep.f90
echo end >>deep.f90
like "a nest past the limit" "$(kapok explain deep.f90)" ':2: serial[^:]*: its loops nest more than 24 deep'
{ printf 'real a(9)\ndo i = 1, 9\n' && yes 'a(i) = 0' | head -n 12001 && printf 'end do\nend\n'; } >wide.f90
like "a body past the limit" "$(kapok explain wide.f90)" ':2: serial[^:]*: it has more than 12,000'
chain() { # GLOBALS
    printf '%s\n' 'real a(9)' 'do i = 1, 9' 'call s0(a(i))' 'end do' end
    for k in {0..13}; do printf 'subroutine s%d(x)\ncall s%d(x)\nend\n' "$k" $((k + 1)); done
    echo 'subroutine s14(x)' && seq -f 'common g%g' "$1" && seq -f 'x = g%g' "$1" && echo end
}
chain 20 >many.f90 && chain 501 >vast.f90
like "a deep callee within the limit" "$(kapok explain many.f90)" ':2: parallel'
like "and past it" "$(kapok explain vast.f90)" ':2: serial.*more than 500 global variables'

# T is dead after the first loop of a long routine, and that says nothing about the last.
loop() {
    printf '%s\n' 'do i = 1, 1000' "if (mod(i, $1) == 0) t = i" 'a(i) = i' 'end do'
}
{ echo 'integer :: a(1000), t' && loop 3 && yes 'a(1) = 0' | head -n 300 && echo 't = 0' && loop 7; } >long.f90
printf '%s\n' "print '(i0)', t" end >>long.f90
kapok gfortran long.f90 -o long
runs "liveness in a long routine" parallel 994 ./long

cat >drawn.f <<'EOF'
      SUBROUTINE DRAWN(A, B, C, N)
      REAL*8 A(N, N), B(N, N), C(N, N), T(64, 64)
CMF$  LAYOUT T(:SERIAL, :NEWS)
      DO 10 J = 1, N
      DO 10 K = 1, N
      DO 10 I = 1, N
   10 C(I, J) = C(I, J) + A(I, K) * B(K, J)
      END
EOF
page=$(kapok explain --format=html --processors=2 drawn.f)
like "the page draws the owners of an array" "$page" 'x="60.0" y="0.0" width="60.0" height="120.0".*>1</text>'
like "and the tiles of a product" "$page" '<svg[^>]*register tile.*<figcaption>line 7: '
done_testing
