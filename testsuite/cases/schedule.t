#!/bin/bash
# What the scheduler does to the nests of programs/schedule-*, which programs.t runs both ways.
# "! schedule: TAGS" above a loop names some of its transformations; "none" says that it has none.
. "$(dirname "$0")/../tap.sh"

for program in "$ROOT"/testsuite/cases/programs/schedule-*.f90; do
    "$KAPOK" explain --min-work=0 --projections=maps "$program" >said
    while read -r line tags; do
        verdict=$(grep "^$program:$line: " said)
        if [[ $tags == none ]]; then
            unlike "${program##*/}:$line is left as it is" "${verdict:-restructured by}" "restructured by"
        else
            like "${program##*/}:$line: $tags" "$verdict" "restructured by .*${tags//, /.*}"
        fi
    done < <(awk '/^! schedule: / { print FNR + 1, substr($0, 13) }' "$program")
done
like "explain shows the schedule" "$(cat said)" "schedule: +wavefronts of threads over .* of 2\*IT\+J"

is "time orders every dependence, and processors are independent" \
    "$(python3 "$ROOT/testsuite/cases/schedule-projections.py" maps 2>&1)" \
    "$(printf '%s ordered\n' factor seidel both_ways back_substitution chain)"
exits "a folder that cannot be made is an error" 2 "$KAPOK" explain --projections=said/maps "$program"

# Full-size tiles, and the compiler's vectors, which programs.t does not reach.
flags=(-O2 -march=native -ffp-contract=off)
sed 's/\[0, 1, 2, 9, 24, 43\]/[3, 4, 5, 31, 131, 277]/' \
    "$ROOT/testsuite/cases/programs/schedule-products.f90" >large.f90
gfortran "${flags[@]}" large.f90 -o plain &
ok "large products build" "$KAPOK" --strict gfortran "${flags[@]}" -c large.f90
"$KAPOK" gfortran large.o -o kapok
wait
is "and print the same" "$(./kapok)" "$(./plain)"

for target in haswell:48 znver3:96 skylake-avx512:192; do
    like "blocks follow the caches of ${target%:*}" \
        "$("$KAPOK" translate -O2 -march="${target%:*}" large.f90)" "kapok_pack0_[0-9]_8_8x$((${target#*:} * 32))"
done

# With no memory to be had, the original loops run.
cat >scarce.c <<'END'
#include <stdio.h>
#include <stdlib.h>
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    static _Thread_local int calls;

    if (++calls <= atoi(getenv("BANKS")))
        return __real_aligned_alloc(alignment, size);
    fputs("refused\n", stderr);
    return NULL;
}
END
read -ra libraries < <("$KAPOK" config --libs)
gfortran large.o scarce.c "${libraries[@]}" -Wl,--wrap=aligned_alloc -o scarce
for banks in 0 1 2; do
    is "and prints the same with $banks banks" "$(BANKS=$banks ./scarce 2>refusals) $(sort -u refusals)" \
        "$(./plain) refused"
done

# Whole numbers add up alike in any order. This DGEMM shows that it is called.
cat >blas.f90 <<'END'
program main
  real(8) a(31, 20), b(23, 20), c(33, 23), t(20, 31), d
  a = reshape([(mod(i*i, 7), i=1, 620)], shape(a))
  b = reshape([(mod(i*i, 11), i=1, 460)], shape(b))
  t = transpose(a) + 1
  c = 1
  do j = 1, 23
    do k = 2, 20
      d = 2*b(j, k)
      do i = 2, 31
        c(i + 1, j) = c(i + 1, j) - a(i, k)*d
      end do
    end do
  end do
  do j = 1, 20
    do i = 1, 31
      do k = 1, 20
        c(i, j) = b(k, j)*t(k, i) + c(i, j)
      end do
    end do
  end do
  print *, c
end program
END
cat >dgemm.f90 <<'END'
subroutine dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
  character ta, tb
  real(8) alpha, beta, a(lda, *), b(ldb, *), c(ldc, *), x(m, k), y(k, n)
  if (ta == 'N') x = a(:m, :k)
  if (ta == 'T') x = transpose(a(:k, :m))
  if (tb == 'N') y = b(:k, :n)
  if (tb == 'T') y = transpose(b(:n, :k))
  c(:m, :n) = alpha*matmul(x, y) + beta*c(:m, :n)
  write (0, '(2a)') ta, tb
end subroutine
END
gfortran -frecursive -c dgemm.f90 && gfortran blas.f90 -o plain
ok "--blas builds" "$KAPOK" --strict --min-work=0 --roundoff=1 --blas gfortran blas.f90 dgemm.o -o kapok
is "its products are right" "$(./kapok 2>calls)" "$(./plain)"
is "and come from the BLAS" "$(sort -u calls | xargs)" "NT TN"
unlike "--blas alone keeps the order" "$("$KAPOK" explain --min-work=0 --blas blas.f90)" "BLAS"
done_testing
