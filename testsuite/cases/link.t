#!/bin/bash
# Whole-program analysis at link time.
. "$(dirname "$0")/driver/common.sh"

cat >Makefile <<'END'
program: main.o step.o
	+$(FC) $^ -o $@
%.o: %.f90
	$(FC) -c $<
END
build() {
    make -s -j2 FC='kapok --verbose gfortran' 2>&1
}

like "the link recompiles the caller" "$(build)" 'main.f90: compiled'
runs "a loop that calls another file" parallel 2000 ./program
like "explain on the program" "$(strip program && kapok explain program)" 'main.f90:3: parallel'
like "explain on the object" "$(kapok explain main.o)" 'main.f90:3: serial'
rm program
is "the same link again is not analysed" "$(build)" ""
runs "and is as good" parallel 2000 ./program

cp step.f90 independent.f90
sed -i 's/  x = 2 \* i/  integer :: total = 0\n  total = mod(total + i, 999999)\n  x = total/' step.f90
build >/dev/null
runs "a callee that gains a dependence" serial 500500 ./program
cp step.o dependent.o && cp independent.f90 step.f90 && echo '! A comment.' >>step.f90
unlike "a change that no fact depends on recompiles nothing" "$(build)" 'compiled'
runs "a callee that loses it again" parallel 2000 ./program

mkdir lib && cp step.o a-member-with-a-long-name.o
ar rc lib/libstep.a a-member-with-a-long-name.o dependent.o main.o
kapok-gfortran -Llib -lstep -o archived
runs "only the members that are pulled count" parallel 2000 ./archived
ar rc libwhole.a main.o step.o
kapok-gfortran -Wl,--whole-archive libwhole.a -Wl,--no-whole-archive -o whole
runs "--whole-archive" parallel 2000 ./whole
mkdir twin && cp dependent.o twin/step.o && ar qc libtwins.a twin/step.o step.o
kapok-gfortran main.o libtwins.a -o twins
runs "two members of one name" serial 500500 ./twins
kapok-gfortran main.f90 -Llib -lstep -o direct
runs "a source beside an archive" parallel 2000 ./direct

# A library of three files, in which only the first depends on the second.
mkdir library && cp step.f90 library && sed 's/program main/subroutine work/; s/end program/end/' main.f90 >work.f90
cat >library/spare.f90 <<'END'
subroutine spare
end
END
archive() {
    (cd library && kapok-gfortran -c ../work.f90 step.f90 spare.f90 && ar rc ../libwork.a ./*.o)
}
use_library() { # STATEMENT
    printf '%s\n' "$1" 'call work' 'call spare' end >client.f90 && kapok-gfortran -c client.f90
    kapok --verbose gfortran client.o libwork.a -o client 2>&1
}
archive
like "a member that calls another is planned" "$(use_library '')" 'made 2 plans.*work.f90: compiled'
is "a second program reuses that" "$(use_library continue)" \
    "kapok: note: made 1 plans for the 4 files of the link"
runs "and is as good" parallel 2000 ./client
sed -i 's/^end/continue\nend/' library/spare.f90 && archive
like "a change out of its reach" "$(use_library '')" 'made 1 plans'
sed -i 's/  x = 2 \* i/  integer :: total = 0\n  total = mod(total + i, 999999)\n  x = total/' library/step.f90
archive
like "a change within it" "$(use_library '')" 'made 2 plans'
runs "is obeyed" serial 500500 ./client

# Only the whole program shows that nothing reads W after the loop.
cat >needy.f90 <<'END'
subroutine needy(a, m)
  integer :: a(1000), m(1000), w(50), i, j
  common /work/ w
  do i = 1, 1000
    do j = 1, m(i)
      w(j) = i + j
    end do
    do j = 1, m(i)
      a(i) = a(i) + w(m(i) + 1 - j)
    end do
  end do
end
END
printf '%s\n' 'integer :: a(1000) = 0, m(1000) = 2' 'call needy(a, m)' "print '(i0)', a(1000)" end >giver.f90
kapok-gfortran -c needy.f90 giver.f90 && ar rc libneedy.a needy.o
like "a member whose callers matter" "$(kapok --verbose gfortran giver.o libneedy.a -o giver 2>&1)" \
    'needy.f90: compiled'
runs "is planned with them" parallel 2003 ./giver

gfortran -c step.f90 -o foreign.o && kapok-gfortran main.o foreign.o -o foreign
runs "a callee that Kapok did not compile" serial 2000 ./foreign
cat >wrap.c <<'END'
void __wrap_step_(int *i, int *x) { static int calls; *x = *i + calls++; }
END
kapok-gfortran main.o step.o wrap.c -Wl,--wrap=step_ -o wrapped
runs "a callee that the linker swaps" serial 1999 ./wrapped
kapok-gfortran alone.f90 -Wl,--wrap=step_ -o wrapped
parallel_alone "still leaves the loops that need no other file" ./wrapped
echo '{ global: *; };' >versions && kapok-gfortran main.o step.o -Wl,--version-script=versions -o versioned
runs "a script that swaps nothing" parallel 2000 ./versioned

# Only the C routine reads what the loop leaves in its scratch block.
cat >scratch.f90 <<'END'
integer :: a(1000), w(2)
common /work/ w
do i = 1, 1000
  w(1) = i
  w(2) = 2 * i
  a(i) = w(1) + w(2)
end do
call show(a(1000))
end
END
printf '%s\n' '#include <stdio.h>' 'extern int work_[2];' \
    'void show_(int *a) { printf("%d %d\n", *a, work_[1]); }' >show.c
gcc -fPIC -shared show.c -o libshow.so
kapok-gfortran scratch.f90 show.c -o shown && kapok-gfortran scratch.f90 ./libshow.so -o shared
is "COMMON that an object of C reads" "$(OMP_NUM_THREADS=3 ./shown)" "3000 2000"
is "COMMON that a shared library reads" "$(OMP_NUM_THREADS=3 ./shared)" "3000 2000"

kapok-gfortran -fPIC -shared work.f90 step.f90 -Wl,-z,defs -o libwork.so
printf 'call work\nend\n' >caller.f90 && gfortran caller.f90 ./libwork.so -o caller
runs "a shared library brings its runtime" parallel 2000 ./caller

# The module file stays the same when the body changes, so the user is not compiled again.
module() { # BODY...
    printf '%s\n' 'module steps' 'integer :: total = 0' contains 'subroutine step(i, x)' \
        'integer :: i, x' "$@" 'end subroutine' 'end module' >steps.f90
    kapok-gfortran -c steps.f90
}
sed 's/^program main/&\n  use steps/' main.f90 >user.f90
module 'x = 2 * i + total' && kapok-gfortran -c user.f90 && kapok-gfortran user.o steps.o -o used
runs "a module procedure" parallel 2000 ./used
module 'total = mod(total + i, 999999)' 'x = total' && kapok-gfortran user.o steps.o -o used
runs "that gains a dependence" serial 500500 ./used
KAPOK_CACHE=$PWD/empty kapok-gfortran user.o steps.o -o used
runs "even if the cache is lost" serial 500500 ./used
sed -i 's/total = 0/total = 0, more/' steps.f90 && kapok-gfortran -c steps.f90
kapok-gfortran user.o steps.o -o used
like "a stale user is on record" "$(kapok explain used)" 'different versions of steps.mod'
done_testing
