#!/bin/bash
# The bank runtime, as Fortran programs see it.
. "$(dirname "$0")/../tap.sh"
cases=$ROOT/testsuite/cases/bank
read -ra link_flags <<<"${LDFLAGS:-}"

build() { # PROGRAM SOURCE [FLAG...]
    ok "$1 links" gfortran -std=legacy -w -fPIE -pie -I"$BUILD/include" "${@:2}" \
        "$BUILD/lib/libkapok.a" "${link_flags[@]}" -o "$1"
}

stops() { # PROGRAM ACTION MESSAGE
    exits "$2 stops $1" 1 "./$1" "$2"
    like "$2 is explained" "$OUTPUT" "$3"
}

build events "$cases/events.f" -O2
is "an event loop" "$(./events)" "$(cat "$cases/events.out")"

build usage "$cases/usage.f"
is "the usages of the guidelines" "$(KAPOK_BANK_CHECK=1 ./usage)" "50 held"

build own-names "$cases/own-names.f"
is "a program keeps its own routines" "$(./own-names)" \
    $'UCOPY\nHUGE 2\nALBOS: no room for bank \'HUGE\' 0\n-1'

build example "$ROOT/examples/bank/events.f"
like "the example" "$(./example)" "100 events"

build actions "$cases/actions.f90"
build checked "$cases/actions.f90" -Wl,-u,kapok_bank_checking
stops actions uninitialised "NBANK: the array is not initialised"
stops actions negative "'HITS' 1: negative length"
stops actions names "limit of 100"
stops actions operation "BLIST: 'X\+'"
stops actions copy "'WSRT' .* a copy of its index"
stops actions garbage "17 is not the index of a work bank"
stops actions inside "inside a bank array"
stops actions compact "BGARB: the header of bank 'TRAK' 8 is overwritten; it follows bank 'HITS' 3"
stops checked overrun "NLINK: the header of bank 'TRAK' 8 is overwritten; it follows bank 'HITS' 3"
stops checked work-overrun "work bank 'WSRT' .* overwritten; it follows work bank 'WORK'"
stops checked dead "work bank 'WSRT' .* is dead"
stops checked zero "system words are overwritten"
ok "a plain build does not verify each call" ./actions dead

is "printing and its allowances" "$(./actions print)" "$(cat "$cases/print.out")"

events_read=$(cat "$cases/read.out")
ok "events are written" ./checked write events.bank
is "and read" "$(./checked read events.bank)" "$events_read"
ok "events are written as text" ./checked write-text
is "and read as text" "$(./checked read-text fort.10)" "$events_read"
is "the format is stable" "$(cat fort.10)" "$(cat "$cases/events.hex")"
# Three cuts fall between records, and 24 bytes are closing markers, which hold no data.
is "damage is caught" "$(./checked damage events.bank)" "3 24"
exits "a full disk is reported" 1 ./actions write /dev/full
like "with its cause" "$OUTPUT" "cannot write an event on unit 10: No space left"
done_testing
