#!/bin/bash
# The recipes of docs/build-systems.md, with an installed Kapok that has been moved.
. "$(dirname "$0")/driver/common.sh"

# Skips the test if a program that it needs is missing.
having() { # NAME PROGRAM...
    local program
    for program in "${@:2}"; do
        command -v "$program" >/dev/null || { skip "$1" "no $program" && return 1; }
    done
}

quietly() { # COMMAND...
    "$@" >log 2>&1 || tail -n 20 log >&2
}

installer() { # GOAL
    make -s -C "$ROOT" -o all "$1" BUILD="$BUILD" STAGE="$PWD/stage" DESTDIR="$PWD/root dir" PREFIX=/opt
}

installer install && cp -a 'root dir/opt' moved && installer uninstall
is "uninstall removes every file" "$(find 'root dir' ! -type d)" ""
PATH=$PWD/moved/bin:$PATH
like "the moved tree finds its own runtime" "$(kapok config --libs)" '/moved/lib/libkapok.a'
kapok translate alone.f90 -o translated.f90
eval "gfortran translated.f90 $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs kapok) -o alone"
parallel_alone "pkg-config" ./alone

completions() { # WORD...
    COMP_WORDS=(kapok "$@") COMP_CWORD=$#
    _kapok kapok "${*: -1}"
    echo "${COMPREPLY[*]}"
}
# shellcheck disable=SC1091
. moved/share/bash-completion/completions/kapok
is "completion" "$(completions tr) $(completions translate --in) $(completions gfortran --ro)" \
    "translate --in-place "
is "of a value" "$(completions check --format = s) $(completions profile --format =)" \
    "sarif text json html"

mkdir profiled
like "and its sampler" "$(env -C profiled kapok profile ../alone.f90 --run='echo "$LD_PRELOAD" >&2; false' 2>&1)" \
    '/moved/lib/kapok/sampler.so'$'\n''kapok: error: without'

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(example Fortran)
if(LAUNCHED)
  set(CMAKE_Fortran_COMPILER_LAUNCHER kapok)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_LINK kapok)
endif()
add_library(step step.f90)
add_executable(program main.f90)
target_link_libraries(program step)
END
with_cmake() { # NAME FOLDER OPTION...
    quietly cmake -S . -B "$2" "${@:3}" && quietly cmake --build "$2"
    runs "$1" parallel 2000 "$2/program"
}
having "CMake" cmake && with_cmake "CMake" made -DCMAKE_Fortran_COMPILER=kapok-gfortran
having "a launcher" cmake ninja &&
    with_cmake "a launcher, with Ninja" launched -GNinja -DCMAKE_Fortran_COMPILER=gfortran -DLAUNCHED=1

if having "Meson" meson ninja; then
    printf '%s\n' "project('example', 'fortran')" \
        "executable('program', 'main.f90', link_with: static_library('step', 'step.f90'))" >meson.build
    FC=kapok-gfortran quietly meson setup meson && quietly ninja -C meson
    runs "Meson" parallel 2000 meson/program
fi

if having "libtool" autoreconf automake libtoolize; then
    sed 's/program main/subroutine work/; s/end program/end/' main.f90 >work.f90
    printf 'call work\nend\n' >caller.f90
    printf '%s\n' 'AC_INIT([example], [1])' 'AM_INIT_AUTOMAKE([foreign no-dependencies])' AC_PROG_FC \
        LT_INIT 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = libwork.la' 'libwork_la_SOURCES = work.f90 step.f90' \
        'bin_PROGRAMS = caller' 'caller_SOURCES = caller.f90' 'caller_LDADD = libwork.la' >Makefile.am
    quietly autoreconf -i && quietly ./configure FC=gfortran-kapok && quietly make
    runs "libtool" parallel 2000 ./caller
fi

if having "flang" flang-new-19; then
    kapok flang-new-19 -c main.f90 step.f90 && kapok flang-new-19 main.o step.o -o flanged
    runs "flang" parallel 2000 ./flanged
fi

if having "MPI" mpif90; then
    sed 's/^program main/&\n  use mpi/; s/a(1000), i/i\n  integer, allocatable :: a(:)\n  allocate (a(1000))/' \
        main.f90 >ranks.f90
    kapok mpif90 ranks.f90 step.f90 -o ranks
    runs "an MPI wrapper" parallel 2000 ./ranks
    mkdir verified
    ok "verify takes it for the compiler" \
        env -C verified kapok verify --compiler=mpif90 ../ranks.f90 ../step.f90 --threads=2
fi
is "as many ranks as cores start no threads" "$(env -u OMP_NUM_THREADS OMP_DISPLAY_AFFINITY=true \
    OMPI_COMM_WORLD_LOCAL_SIZE="$(getconf _NPROCESSORS_ONLN)" ./alone 2>&1)" "$ALONE"
done_testing
