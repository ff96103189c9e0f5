# shellcheck shell=bash
# Completion for kapok. Commands and options are read from its --help, so they are never stale.
_kapok() { # PROGRAM WORD PREVIOUS-WORD
    local word operand='' choices=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $operand || $word != [[:alpha:]./]* ]] || operand=$word
    done
    local commands
    commands=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    if [[ $2 == -* && (! $operand || $'\n'$commands$'\n' == *$'\n'$operand$'\n'*) ]]; then
        choices=$("$1" ${operand:+"$operand"} --help | sed -n 's/^  \(-[-a-z]*=\?\).*/\1/p')
    elif [[ ! $operand ]]; then
        choices="$commands gfortran flang mpif90"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$2")
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}
complete -o default -F _kapok kapok
