# shellcheck shell=bash
read_flags+=(-fdefault-real-8 -Isrc -Iplotlib)

build() {
    FFLAGS=-O2 make -C plotlib FC="$FC"
    # Without a window xfoil divides by zero, so its traps are left off.
    FFLAGS=-O2 make -C bin FC="$FC" xfoil CHK='-fbounds-check -finit-real=inf -fallow-argument-mismatch'
}

# A viscous polar, without graphics.
polar() { # PANELS
    printf '%s\n' plop 'g f' '' 'naca 2412' ppar "n $1" '' '' oper 'visc 1e6' 'iter 100' \
        'aseq 0 8 1' '' quit | bin/xfoil
}

exercise() {
    polar 160
    polar 300
}
