#!/bin/bash
# What becomes of array statements, beyond their results.
. "$(dirname "$0")/../tap.sh"

cat >small.f90 <<'END'
module motion
contains
  subroutine kick(x, v, n, w)
    real(8) :: x(:), v(:), w(n)
    v = v + 0.5d0*x
    w = 2*w
  end subroutine
end module
program small
  use motion
  real(8) :: w(3, 100000), y(3)
  real(8), allocatable :: x(:, :), v(:, :)
  read *, n, w, y
  allocate (x(3, n), v(3, n))
  y = 2*y
  call kick(x(:, n), v(:, n), 3, w(1, n))
  print *, v, w, y
end program
END
unlike "three elements get no guard" "$("$KAPOK" translate small.f90)" kapok_
sed 's/x(3, n), v(3, n)/x(n, 3), v(n, 3)/' small.f90 >large.f90
like "a length that is read gets one" "$("$KAPOK" explain large.f90)" 'large.f90:5: parallel'

cat >step.f90 <<'END'
subroutine step(u, v, n, s)
  real(8) :: u(n, n), v(n, n), t(n, n), s
  t = cshift(u, 1) + cshift(u, -1, 2)
  v = t*t
  u = cshift(u, n/2, 2)
  v = cshift(v, 1, 2) + cshift(v, -1, 2)
  s = sum(v)
end subroutine
END
tags() { # LINE
    "$KAPOK" explain step.f90 | sed -nE "s/^step.f90:$1: parallel.*; with ([^;]*).*/\1/p"
}
is "a stencil needs no temporary" "$(tags 3)" "shift, contraction, fusion"
is "a shift onto itself is swept" "$(tags 5)" "shift, temporary, sweep"
is "a stencil onto itself is not" "$(tags 6)" "shift, temporary"
like "a sum keeps its order" "$("$KAPOK" explain step.f90)" 'step.f90:7: serial.*round'
like "unless it may be regrouped" "$("$KAPOK" explain --roundoff=1 step.f90)" 'step.f90:7: parallel'

nests=$ROOT/testsuite/cases/programs/arrays-nests.f90
"$KAPOK" explain --min-work=0 "$nests" >said
while read -r line tag; do
    done_to_it=$(sed -n "s|^$nests:$line: .*restructured by ||p" said)
    like "the nest at line $line: $tag" "${done_to_it:-none}" "$tag"
done < <(awk '/^! schedule: / { print FNR + 1, $3 }' "$nests")
is "two parallel loops do without temporaries" "$(grep -c 'iterations; with shift, array-loops' said)" 2
done_testing
