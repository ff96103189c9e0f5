#!/bin/bash
# The ways in which builds call a compiler.
. "$(dirname "$0")/driver/common.sh"

# Passes if the wrapper says and returns just what the compiler does.
as_compiler() { # NAME ARGUMENT...
    is "$1" "$(kapok-gfortran "${@:2}" 2>&1; echo $?)" "$(gfortran "${@:2}" 2>&1; echo $?)"
}

for probe in --version -v -V -qversion -dumpversion -print-search-dirs -o; do
    as_compiler "the probe $probe" "$probe"
done
as_compiler "no arguments"
as_compiler "a missing file" -c missing.f90
as_compiler "-E" -cpp -E alone.f90
as_compiler "-S" -S alone.f90 -o -
as_compiler "-M" -cpp -M alone.f90
as_compiler "one output for two sources" -c main.f90 step.f90 -o both.o
as_compiler "an output that is the input" -c alone.f90 -o alone.f90
as_compiler "an object that is thrown away" -c alone.f90 -o /dev/null
sed 's/i \* i/i * /' alone.f90 >wrong.f90
as_compiler "a syntax error" -c wrong.f90
sed 's/:: a(1000), i/&, unused, unset/; s/i \* i/i * unset/' alone.f90 >warned.f90
as_compiler "warnings, the optimizer's too" -O2 -Wall -c warned.f90
as_compiler "-Werror" -O2 -Wall -Werror -c warned.f90
sed 's/  print/  pause\n&/' alone.f90 >paused.f90
as_compiler "a warning that is on by default" -c paused.f90

kapok gfortran -g -c alone.f90 && gfortran-kapok alone.o -o linked
parallel_alone "compile, then link" ./linked
unlike "debug information names no temporary file" "$(strings alone.o)" "$TMPDIR"
cp alone.o first.o && KAPOK_CACHE=$PWD/other kapok gfortran -g -c alone.f90
ok "the same source gives the same object" cmp alone.o first.o
gcc alone.o -lgfortran -o ordinary
runs "an object is ordinary" serial "$ALONE" ./ordinary
eval "gfortran alone.o $(kapok config --libs) -o configured"
parallel_alone "config --libs wakes it" ./configured
kapok-gfortran -static alone.o -o static 2>/dev/null # the linker warns of dlopen in libgomp
parallel_alone "-static" ./static
kapok-gfortran -flto -O1 alone.f90 -o optimized
parallel_alone "-flto" ./optimized
cp alone.f90 alone.txt && kapok-gfortran -x f95 -ffree-form alone.txt -x none -o named
parallel_alone "-x" ./named
echo "'alone.f90' -o responded\\ to" >inner && echo "-O1 @inner" >outer && kapok-gfortran @outer
parallel_alone "response files" './responded to'
kapok-gfortran -x f95 -ffree-form - -o piped <alone.f90
runs "standard input" serial "$ALONE" ./piped
kapok-gfortran --coverage -c alone.f90 -o covered.o
ok "--coverage leaves its notes" test -s covered.gcno
like "and that is on record" "$(kapok explain covered.o)" 'skipped: --coverage'

echo 'void step_(int *i, int *x) { *x = 3 * *i; }' >step.c
kapok-gfortran main.f90 step.c -o mixed
runs "C beside Fortran" serial 3000 ./mixed
exits "a faulty source among several" 1 kapok-gfortran -c wrong.f90 step.f90
ok "does not stop the others" test -s step.o
exits "an undefined name" 1 kapok-gfortran main.f90
is "is reported once" "$(grep -c 'undefined reference' <<<"$OUTPUT")" 1

mkdir source headers modules plain
echo '#define LAST 1000' >headers/last.h
echo 'integer, parameter :: factor = 3' >source/factor.inc
cat >source/table.F90 <<'END'
#include "last.h"
module table
  include '../source/factor.inc'
  integer :: a(LAST)
contains
  subroutine fill
    do i = 1, LAST
      a(i) = factor * i + OFFSET
    end do
  end subroutine
end module
END
printf '%s\n' 'use table' 'call fill' 'do i = 1, 1000' 'a(i) = a(i) + 1' 'end do' \
    "print '(i0)', a(1000)" end >user.f90
flags=(-DOFFSET=7 -I headers -Jmodules -MD -MP -c source/table.F90 -o table.o)
gfortran "${flags[@]}" && mv table.d modules/* plain && kapok-gfortran "${flags[@]}"
ok "the same module file" cmp plain/table.mod modules/table.mod
ok "the same dependency file" cmp plain/table.d table.d
kapok-gfortran -Imodules -c user.f90
like "a module compiled earlier is known" "$(kapok explain user.o)" 'user.f90:3: parallel'
rm -r source headers modules
kapok-gfortran user.o table.o -o used
runs "the link needs none of the sources" parallel 3008 ./used

mkdir .libs && kapok-gfortran -fPIC -c alone.f90 -o .libs/twin.o && kapok-gfortran -c alone.f90 -o twin.o
unlike "libtool's second compile waits for a link" "$(nm twin.o)" kapok
kapok-gfortran twin.o -o twin
parallel_alone "which plans it" ./twin

mkdir masked && ln -s "$KAPOK" masked/gfortran
PATH=$PWD/masked:$PATH timeout 20 kapok gfortran alone.f90 -o masked/program
parallel_alone "Kapok under the compiler's own name" masked/program
is "no temporary file stays" "$(ls -A "$TMPDIR")" ""

# The front end warns of the PAUSE, and the optimizer of the second loop.
cat >overrun.f90 <<'END'
integer :: a(1000), b(9), i
common b, a
do i = 1, 1000
  a(i) = i * i
end do
do i = 1, 10
  b(i) = b(i) + b(1)
end do
if (a(2) < 0) pause
end
END
warnings=$(gfortran -O2 -c overrun.f90 2>&1)
like "the compiler's default warnings" "$warnings" 'PAUSE.*aggressive-loop'
for time in first second; do
    is "are all shown, the $time time" "$(kapok gfortran -O2 -c overrun.f90 2>&1)" "$warnings"
    is "and in a link" "$(kapok gfortran -O2 overrun.f90 2>&1)" "$warnings"
done
like "of a file with a parallel loop" "$(kapok explain overrun.o)" ':3: parallel'
is "or without" "$(kapok --min-work=999999 gfortran -O2 overrun.f90 2>&1)" "$warnings"
is "unless -w" "$(kapok gfortran -O2 -w -c overrun.f90 2>&1)" ""
done_testing
