#!/bin/bash
# kapok profile. Each loop that is asked about runs for many samples; no test bounds a time.
. "$(dirname "$0")/driver/common.sh"
export KAPOK_FLAGS=--strict

mkdir -p project/{src,build} && cd project || exit
cat >src/main.f <<'EOF'
      PARAMETER (N = 200, M = 12000)
      REAL*8 A(N, M), W(N), S, T
      INTEGER IX(N)
      READ *, K
      IX = [(MOD(I * K, N) + 1, I = 1, N)]
      DO 10 J = 1, M
         CALL WORK(A(1, J), N, J)
   10 CONTINUE
      DO 20 J = 1, M
         CALL SPREAD(W, IX, N, J)
         A(:, J) = A(:, J) + W
   20 CONTINUE
      T = 0
      DO 30 J = 1, M
         CALL SPREAD(W, IX, N, J)
         T = COS(T + W(1))
   30 CONTINUE
      S = 0
      DO 40 J = 1, 2000 * M
         S = S + 1D0 / J
   40 CONTINUE
      PRINT *, A(N, M), T, REAL(S)
      END
EOF
cat >src/work.f <<'EOF'
      SUBROUTINE WORK(X, N, J)
      REAL*8 X(N)
      DO 10 I = 1, N
         X(I) = SIN(COS(DBLE(I + J)))
   10 CONTINUE
      END
      SUBROUTINE SPREAD(W, IX, N, J)
      REAL*8 W(N)
      INTEGER IX(N)
      IF (J .GT. 7) W(1) = J
      DO 10 I = 1, N
         W(IX(I)) = SIN(COS(DBLE(I + J)))
   10 CONTINUE
      END
EOF
printf '%s\n' 'program: main.o work.o' '	$(FC) $^ -o $@' '%.o: ../src/%.f' '	$(FC) -c $<' >build/Makefile
echo 7 >input
trial=(--build='make -C build' --run=build/program --input=input --threads=2)
before=$(ls -lR --full-time)

loop() { # LINE JQ-FILTER
    jq -c ".loops[] | select(.file == \"src/main.f\" and .line == $1) | $2" ../report.json
}
ok "a build command" kapok profile "${trial[@]}" --format=json -o ../report.json
is "is quiet in a pipe, and touches nothing" "${OUTPUT/#kapok: note: other programs*little}$(ls -lR --full-time)" "$before"
ok "loops are ranked" jq -e '[.loops[].seconds] | length > 3 and . == (sort | reverse)' ../report.json
is "time in calls counts for the caller's loop" \
    "$(loop 6 '[.status, .own_seconds < .seconds, .plain_seconds > 0]')" '["parallel",true,true]'
is "and the callee's loop is not listed" "$(jq '.loops[] | select(.unit == "work")' ../report.json)" ""
is "a work array" "$(loop 9 '.suggestion | [.directives, .after_line]')" '[["CSRD$PRIVATE W"],9]'
like "is put as a question" "$(loop 9 '.suggestion.questions')" 'each iteration set all .* of W.*\?'
is "a sum" "$(loop 19 '.suggestion.directives')" '["CSRD$REDUCTION S"]'
is "no directive where it would not be enough" "$(loop 14 '[.status, .suggestion]')" '["serial",null]'
like "files have the user's names" "$(loop 9 '.reason')" ' at src/work.f:'
ok "the speed-up left" jq -e '.speed_up_left | 1 < .by_directives and .by_directives < .at_most
    and .at_most < 2' ../report.json

sed -i '9a CSRD$PRIVATE W' src/main.f
ok "files" kapok profile src/*.f --input=input --threads=2
like "the pasted directive lifts its loop" "$OUTPUT" 'src/main.f:9: parallel \([a-z_]*\): [0-9]+% of the time'
like "the text has a line to paste" "$OUTPUT" $'after line 20:\nCSRD\\$REDUCTION S\n'
like "and ends with what is left" "${OUTPUT//$'\n'/ }" 'at most 1.[0-9]+\. Directives .* src/main.f:20,'

page=$(kapok profile "${trial[@]}" --format=html --top=1)
is "every link of the page has its target" "$(dangling_links "$page")" ""
like "the best loop is always listed" "$page" '<table>.*>src/main.f:20</a>.*REDUCTION S.*</table>'

cp ../alone.f90 . || exit
cat >unseen.f90 <<'END'
real(8) :: a(60, 60), b(60, 60, 500), t(60, 60), u(500, 500)
integer :: step
read *, n, a, b, u
do k = 1, 500
  call product(n, a, b(:, :, k), t)
  b(:, :, k) = t
end do
do k = 1, 499
  if (u(k, k) == 0) cycle
  do j = k + 1, 500
    u(k + 1:, j) = u(k + 1:, j) + u(k + 1:, k) * u(k, j)
  end do
end do
do step = 1, 9
  write (*, *) u(1, 1)
end do
do it = 1, n
  do k = 1, 500
    call column(u, k)
  end do
end do
print *, b, u
end
END
printf 'subroutine %s\nend\n' product column >foreign.f90
gfortran -c foreign.f90 && kapok gfortran -w unseen.f90 foreign.o -o unseen
kapok explain --suggest --format=json unseen >unseen.json
offer() { # LINE
    jq -c ".loops[] | select(.line == $1) | .suggestion.directives // .hindrance" unseen.json
}
is "code without source gets its input and scratch" "$(offer 4)" '["!CSRD$ FIRSTVALUE A, T"]'
is "or picks its own part by the index" "$(offer 18)" '["!CSRD$ PARALLEL"]'
cat >told.f90 <<'END'
integer :: u(1000)
!CSRD$ PARALLEL
do k = 1, 1000
  call square(u, k)
  u(k) = u(k) + k
end do
print '(i0)', sum(u)
end
END
printf '%s\n' 'subroutine square(u, k)' 'integer u(*)' 'u(k) = k * k' end >square.f90
gfortran -c square.f90 && kapok --min-work=0 gfortran told.f90 square.o -o told
runs "and is then shared" parallel $((1000 * 1001 * 1002 / 3)) ./told
like "nothing is offered against subscripts that meet" "$(offer 8)" '^"the subscripts of U meet'
is "nor against output" "$(offer 14)" null
like "nor for steps in time" "$(offer 17)" '^"its iterations are all alike'

exits "a run that fails" 2 kapok profile alone.f90 --run=false
exits "a run that is not of the build" 2 kapok profile alone.f90 --run=true
like "is explained" "$OUTPUT" 'no time was found'
for wrong in --threads=1,2 --format=pdf --top=-1 --tolerance=1; do
    exits "it refuses $wrong" 2 kapok profile alone.f90 $wrong
done
done_testing
