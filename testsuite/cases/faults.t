#!/bin/bash
# Whatever goes wrong, the build goes on or fails cleanly.
. "$(dirname "$0")/driver/common.sh"

lenient() {
    KAPOK_FLAGS=--min-work=0 "$@"
}
generated='[[ $PWD == $TMPDIR/* ]]'

mock_compiler rejecting "$generated && echo 'Error: not this' >&2 && exit 1"
exits "rejected code fails under --strict" 1 kapok ./rejecting -c alone.f90
ok "and leaves no object" test ! -e alone.o
ok "otherwise the original is compiled" lenient kapok ./rejecting -c alone.f90
is "in silence" "$OUTPUT" ""
like "with the reason on record" "$(kapok explain alone.o)" 'skipped: .*rejected.*not this'
lenient kapok ./rejecting main.f90 step.f90 -o rejected
runs "the same at link time" serial 2000 ./rejected

# Kapok's reader starts the preprocessor, which crashes it.
mock_compiler crashing '[[ " $* " == *" -E "* ]] && kill -ABRT $PPID && exit'
lenient kapok ./crashing -cpp -c alone.f90 && kapok gfortran alone.o -o crashed
runs "a crash of Kapok's costs speed only" serial "$ALONE" ./crashed
like "and is on record" "$(kapok explain crashed)" 'skipped: internal error'
exits "or fails under --strict" 1 kapok ./crashing -cpp -c alone.f90

mock_compiler killed '[[ " $* " == *" -c "* ]] && kill -KILL $$'
exits "a killed compiler" 137 kapok ./killed -c alone.f90 -o killed.o
ok "leaves no object" test ! -e killed.o

mkfifo started
mock_compiler slow "$generated && echo \$\$ >$PWD/started && exec sleep 60"
kapok ./slow -c alone.f90 -o interrupted.o &
wrapper=$!
read -r -t 30 compiler <>started
kill -TERM $wrapper
wait $wrapper 2>/dev/null
is "an interrupt ends the wrapper" $? 143
for _ in {1..100}; do
    [[ -e /proc/$compiler/exe ]] || break
    sleep 0.05
done
ok "and the compiler" test ! -e "/proc/$compiler/exe"
ok "and leaves no object" test ! -e interrupted.o

exits "an unwritable folder" 1 kapok gfortran -c alone.f90 -o alone.f90/alone.o
exits "is wrong usage for translate" 2 kapok translate alone.f90 -o alone.f90/out.f90
exits "a full device" 2 kapok translate alone.f90 -o /dev/full
exits "as standard output" 2 bash -c 'kapok explain alone.f90 >/dev/full'
{ cat alone.f90 && yes '! A long comment.' | head -n 2000; } >long.f90 && cp long.f90 kept.f90
exits "a disk that fills up" 2 bash -c 'ulimit -f 20 && kapok translate --in-place long.f90'
ok "loses nothing" cmp long.f90 kept.f90

# The original's object fits in the limit on a file's size, and the generated text does not.
ok "a disk too full for Kapok's own files" \
    lenient bash -c 'ulimit -f 20 && kapok gfortran -c long.f90'
kapok gfortran long.o -o long
runs "costs speed only" serial "$ALONE" ./long
TMPDIR=$PWD/alone.f90/tmp lenient kapok gfortran alone.f90 -o homeless
is "as does an unwritable temporary folder" "$(./homeless)" "$ALONE"

# A worker, or every thread, finds no memory for its copy of W.
cat >private.f90 <<'END'
integer :: a(1000), w(500), i
do i = 1, 1000
  do j = 1, 500
    w(j) = i + j
  end do
  a(i) = w(1) + w(500)
end do
print '(i0)', sum(a)
end
END
cat >starve.c <<'END'
#define _GNU_SOURCE
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <unistd.h>
void *aligned_alloc(size_t alignment, size_t size)
{
    if (gettid() == getpid() && !getenv("ALL"))
        return memalign(alignment, size);
    close(creat("starved", 0600));
    return NULL;
}
END
kapok gfortran private.f90 starve.c -o private
runs "workers that find no memory" parallel 1502000 ./private
is "or no thread that does" "$(rm -f starved && ALL=1 OMP_NUM_THREADS=3 ./private && ls starved)" \
    $'1502000\nstarved'

KAPOK_CACHE=alone.f90/cache kapok gfortran main.f90 step.f90 -o uncached
runs "no cache at all" parallel 2000 ./uncached
mkdir -m 777 open && KAPOK_CACHE=open kapok gfortran -c step.f90
is "a cache that others can write to is not used" "$(ls open)" ""
is "a new one is private" "$(stat -c %a "$KAPOK_CACHE")" 700
kapok gfortran -c alone.f90 main.f90 step.f90
find "$KAPOK_CACHE" -type f -exec sed -i 's/1000/1001/; s/$/x/' {} +
kapok gfortran main.o step.o -o damaged && kapok gfortran alone.o
runs "a damaged cache" serial 2000 ./damaged
parallel_alone "keeps what was planned earlier" ./a.out
kapok gfortran -c main.f90 step.f90 && kapok gfortran main.o step.o -o mended
runs "and mends itself" parallel 2000 ./mended

for i in {1..8}; do
    KAPOK_CACHE=$PWD/crowded kapok gfortran main.f90 step.f90 -o "crowd$i" &
done
wait
is "eight builds on one cache" "$(cksum crowd? | cut -d' ' -f1 | uniq -c | awk '{ print $1 }')" 8
runs "are all right" parallel 2000 ./crowd8

folder='a "b", $(touch pwned)'
mkdir "$folder" && cp alone.f90 "$folder/-it's;.f90"
(cd "$folder" && kapok gfortran -g -c "./-it's;.f90" && ar rc 'lib(1).a' "./-it's;.o" &&
    kapok gfortran 'lib(1).a' -o './-odd name')
parallel_alone "odd names" "$folder/-odd name"
like "after --" "$(cd "$folder" && kapok explain -- "-it's;.f90")" ':3: parallel'
for name in 'quote"d' 'back\slash' $'new\nline' $'caf\xe9' '@at' '%s%n'; do
    cp main.f90 "./$name.f90" && kapok gfortran -g -c "./$name.f90" -o named.o &&
        kapok gfortran named.o step.o -o named
    runs "a source named $(printf %q "$name")" parallel 2000 ./named
    rm -f named
done
is "reach no shell" "$(find . -name pwned)" ""
is "no temporary file stays" "$(ls -A "$TMPDIR")$(find . -name '.kapok-*')" ""
done_testing
