#!/bin/bash
# Which thread stores to which element of an array with a layout.
. "$(dirname "$0")/../tap.sh"

cases=$ROOT/testsuite/cases/owners
gcc -c "$cases/thread.c"

build() { # AXES
    sed "s/AXES/$1/" "$cases/owners.f90" >owners.f90
    "$KAPOK" --strict --min-work=0 gfortran owners.f90 thread.o -o owners
}

picture() { # THREADS
    OMP_NUM_THREADS=$1 ./owners | head -4 | xargs
}

strays() { # THREADS
    OMP_NUM_THREADS=$1 ./owners | tail -n +5 | grep -v ' 0$' | cut -d' ' -f1 | xargs
}

build ':NEWS, :NEWS'
is "equal weights cut the last axis first" "$(picture 2)" "0000 0000 1111 1111"
is "aligned elements have one owner in every loop" "$(strays 2)" ""
is "three threads share the same blocks" "$(strays 3 | sed 's/ *loop//')" ""

build ':NEWS, 8:NEWS'
is "a heavy axis is left whole" "$(picture 4)" "0123 0123 0123 0123"
is "only a DO along that axis leaves the owners" "$(strays 4)" "loop"

build ':BLOCK=16:PROCS=2, :BLOCK=16:PROCS=2'
is "PROCS gives each thread its block" "$(picture 4)" "0011 0011 2233 2233"
is "array statements keep to blocks of two axes" "$(strays 4)" "loop"
is "fewer threads than PROCS take neighbouring blocks" "$(picture 2)" "0000 0000 1111 1111"
is "more threads than PROCS leave some idle" "$(picture 8)" "0022 0022 4466 4466"
is "a team that is smaller than asked for still runs every block" \
    "$(OMP_THREAD_LIMIT=2 picture 4)" "0011 0011 0000 0000"

build ':BLOCK=16:PDESC=2, :BLOCK=16:PDESC=1'
is "PDESC numbers the blocks" "$(picture 4)" "0022 0022 1133 1133"
done_testing
