#!/bin/bash
# A module that was compiled without Kapok hides only the names that it makes public.
# shellcheck source=testsuite/tap.sh
. "$(dirname "$0")/../tap.sh"

cat >library.f90 <<'EOF'
module library
  character(*), parameter :: awkward = "it's ) ('sqrt'"
  integer :: calls = 0
  real, private :: cos
  interface sin
    module procedure counted
  end interface
contains
  real function counted(x)
    calls = calls + 1
    counted = calls
  end function
end module
EOF
gfortran -c library.f90

status_with() { # FUNCTION
    printf 'subroutine s(a, n)\nuse library\nreal a(n)\ndo i = 1, n\na(i) = %s(a(i))\nend do\nend\n' "$1" >user.f90
    "$KAPOK" explain --min-work=0 --format=json user.f90 | grep -o '"status": *"[a-z]*"' | cut -d'"' -f4
}

is "an intrinsic that it lacks is the intrinsic" "$(status_with sqrt)" parallel
is "so is one whose name it keeps private" "$(status_with cos)" parallel
is "its generic name is unknown" "$(status_with sin)" serial
is "so is its function" "$(status_with counted)" serial

cat >inner.f90 <<'EOF'
subroutine s(a)
  use library
  real, allocatable :: a(:)
  call t
contains
  subroutine t
    do i = 1, 1000
      a(i) = i
    end do
  end subroutine
end
EOF
like "a guard may ask about an allocatable" "$("$KAPOK" explain --min-work=0 inner.f90)" '1 parallel'
sed -i 's/integer :: calls/integer :: allocated, calls/' library.f90 && gfortran -c library.f90
like "unless the module has taken the name" "$("$KAPOK" explain --min-work=0 inner.f90)" '0 parallel'
echo damaged >library.mod
is "a module that cannot be read may hide anything" "$(status_with sqrt)" serial

done_testing
