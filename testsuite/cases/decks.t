#!/bin/bash
# HISTORIAN decks through the wrapper.
. "$(dirname "$0")/../tap.sh"

cat >commons.deck <<'END'
*CD SIZES
*IF BIG
      PARAMETER (N = 20)
*EL
      PARAMETER (N = 10)
*EI
*CD WRONG
      INTEGER K
      REAL K
END
cat >main.f <<'DECK'
*DK MAIN
*CA SIZES,BCS,BMACRO
      IW(2) = 3
      IW(3) = N
      PRINT '(I0)', LCOLS(1) * LROWS(1)
      END
DECK

ok "a deck builds" "$KAPOK" --deck-library=commons.deck gfortran main.f
is "with its own and the shipped common decks" "$(./a.out)" 30
KAPOK_FLAGS='--deck-library=commons.deck --deck-define=BIG' ok "a flag is set from outside" \
    "$BUILD/bin/kapok-gfortran" main.f
is "and chooses the other branch" "$(./a.out)" 60

exits "a missing common deck stops the compile" 1 "$KAPOK" --decks gfortran -c main.f
like "and is pointed at" "$OUTPUT" 'main.f:2:5: error: there is no common deck SIZES'

printf '*CA WRONG\n      END\n' >wrong.f
exits "the compiler finds an error in a common deck" 1 \
    "$KAPOK" --deck-library=commons.deck gfortran -c wrong.f
like "and names its line in the library" "$OUTPUT" 'commons.deck:9:'
ok "without an option the directives are comments" "$KAPOK" gfortran -c wrong.f

done_testing
