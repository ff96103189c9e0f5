#!/bin/bash
# Near misses that take more than one file, or a generated one.
. "$(dirname "$0")/../tap.sh"

cat >loop.inc <<'EOF'
do i = 1, n
  a(i) = 0
end do
EOF
printf '%s\n' 'subroutine clear(a, n)' 'real a(n)' 'a(1) = 1' "include 'loop.inc'" end >included.f90
like "an included loop is not edited" "$("$KAPOK" explain --min-work=0 included.f90)" \
    'loop.inc:1: serial.*included file'

printf '%s\n' 'subroutine many(a, n)' 'real a(n)' "common /c/ $(echo s{1..300} | tr ' ' ,)" \
    'do i = 1, n' 'a(i) = a(i) + s'{1..300} 'end do' end >many.f90
like "a kernel's arguments are limited" \
    "$("$KAPOK" explain --min-work=0 -ffree-line-length-none many.f90)" ':4: serial.*more variables'

cat >main.f90 <<'EOF'
real a(90, 90), b(90)
read *, a, b
do i = 1, 90
  call through_scratch(b(i))
end do
do i = 1, 90
  call add_row(b(i), a, i)
end do
print *, b
end
EOF
cat >callees.f90 <<'EOF'
subroutine through_scratch(x)
  real(4) x, t
  common /scratch/ t
  t = x*0.1
  x = t*t
end
subroutine add_row(s, a, i)
  real(4) s, a(90, 90)
  do j = 1, 90
    s = s + 0.1*a(i, j)
  end do
end
EOF
plan() { # FLAG-OF-CALLEES...
    "$KAPOK" --min-work=0 gfortran -c main.f90 && "$KAPOK" --min-work=0 gfortran -c "$@" callees.f90 &&
        "$KAPOK" --min-work=0 gfortran main.o callees.o && "$KAPOK" explain a.out | grep '^main'
}
like "callees are copied and inlined" "$(plan)" ':3: parallel.*:6: parallel.*inlining'
said=$(plan -fdefault-real-8)
like "but not copied if their constants are of another kind" "$said" ':3: serial.*other flags'
unlike "nor inlined" "$said" inlining
done_testing
