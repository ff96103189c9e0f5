# shellcheck shell=bash
# What the tests of the commands and the wrapper share. Small programs land in the current folder.
. "$(dirname "${BASH_SOURCE[0]}")/../../tap.sh"
PATH=$BUILD/bin:$PATH
export KAPOK_FLAGS='--strict --min-work=0' TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"

# alone.f90 has a loop that is parallel by itself, and one that is not.
cat >alone.f90 <<'END'
program alone
  integer :: a(1000), i
  do i = 1, 1000
    a(i) = i * i
  end do
  do i = 2, 1000
    a(i) = mod(a(i) + a(i-1), 1009)
  end do
  print '(i0)', a(1000)
end program
END
ALONE=$((1000 * 1001 * 2001 / 6 % 1009))

# The loop of main.f90 is parallel only to whoever has read step.f90.
cat >main.f90 <<'END'
program main
  integer :: a(1000), i
  do i = 1, 1000
    call step(i, a(i))
  end do
  print '(i0)', a(1000)
end program
END
cat >step.f90 <<'END'
subroutine step(i, x)
  integer :: i, x
  x = 2 * i
end subroutine
END

# Passes if the program prints that on three threads, and forms a team or does not.
runs() { # NAME parallel|serial WANTED COMMAND...
    local how=serial
    forms_team "${@:4}" && how=parallel
    is "$1" "$how $(OMP_NUM_THREADS=3 "${@:4}" 2>&1)" "$2 $3"
}

parallel_alone() { # NAME PROGRAM
    runs "$1" parallel "$ALONE" "$2"
}

# Makes a compiler that runs some shell code before it becomes gfortran.
mock_compiler() { # NAME CODE
    printf '#!/bin/bash\n%s\nexec gfortran "$@"\n' "$2" >"$1"
    chmod +x "$1"
}

# Prints the anchors that a page links to and does not have.
dangling_links() { # PAGE
    comm -23 <(grep -oP 'href="#\K[^"]*' <<<"$1" | sort -u) <(grep -oP ' id="\K[^"]*' <<<"$1" | sort)
}
