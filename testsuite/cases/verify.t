#!/bin/bash
# kapok verify.
. "$(dirname "$0")/driver/common.sh"

mkdir project && cp main.f90 step.f90 project && cd project || exit
printf '%s\n' 'program: main.o step.o' '	$(FC) $^ -o $@' '%.o: %.f90' '	$(FC) -c $<' >Makefile
make -s FC=gfortran && before=$(ls -l --full-time)
ok "a build command" kapok verify --build=make --run='./program >out; date +%N' --compare=out \
    --ignore='^[0-9]{9}$' --threads=1,2
like "reports each number of threads" "$OUTPUT" '1 loop runs in parallel.* 1 .*the same.* 2 .*the same'
is "and touches nothing" "$(ls -l --full-time)" "$before"
ok "a run that only writes files" kapok verify --build=make --run='./program >out' --threads=1
like "is told of them" "$OUTPUT" 'not named with --compare: out.*only its exit status'
exits "a program that does not repeat itself" 2 kapok verify --build=make --run='date +%N'
like "is told from a fault" "$OUTPUT" 'Two runs without Kapok differ'
exits "a build that does not use the compiler" 2 kapok verify --build=true --run=true
exits "a build that fails" 2 kapok verify --build=false --run=true

# Under the false directive, iterations read elements that earlier ones have yet to write.
{
    printf '      %s\n' 'PARAMETER (N = 20000)' 'INTEGER A(N), B(N), P(N)' 'READ *, K' \
        'A = 1' 'B = 1' 'P = [(MAX(1, I - K), I = 1, N)]'
    for loop in {1..50}; do
        if ((loop == 37)); then
            printf '%s\n' 'CSRD$PARALLEL' '      DO I = 1, N' '      A(I) = A(P(I)) + 1'
        else
            printf '      %s\n' 'DO I = 1, N' "B(I) = B(I) + $loop"
        fi
        printf '      %s\n' 'END DO' 'PRINT *, A(N), B(N)'
    done
    echo '      END'
} >planted.f
echo 1 >input
exits "a false directive, even on one thread," 1 kapok verify planted.f --input=input --threads=1
like "is named" "$OUTPUT" "planted.f:$(grep -n CSRD planted.f | cut -d: -f1): check that this directive"

exits "--check-assertions" 1 kapok verify --check-assertions planted.f --input=input --threads=1
like "gives the program's own complaint" "$OUTPUT" 'planted.f:[0-9]+: the directive is false[^:]*: iteration'
echo 0 >input
ok "on other input it is true" kapok verify planted.f --input=input --threads=1
like "which is no proof" "$OUTPUT" 'rest on directives; --check-assertions'

printf '%s\n' 's = 0' 'do i = 1, 100000' 's = s + 1.0 / i' 'end do' 'print *, s' end >sum.f90
ok "a regrouped sum is within a tolerance" kapok verify --roundoff=1 sum.f90 --tolerance=1e-3
exits "but not within any" 1 kapok verify --roundoff=1 sum.f90 --tolerance=1e-9 --threads=2
like "which is explained" "$OUTPUT" 'sum.f90:2: this loop.*--roundoff=1 regroups'
done_testing
