# shellcheck shell=bash
# Completion for kapok. Commands and options are read from its --help, so they are never stale.
_kapok() { # PROGRAM WORD PREVIOUS-WORD
    local word operand='' choices=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $operand || $word != [[:alpha:]./]* ]] || operand=$word
    done
    local commands
    commands=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    local help='' typed=$2 option=${COMP_WORDS[COMP_CWORD - 1]}
    if [[ ! $operand || $'\n'$commands$'\n' == *$'\n'$operand$'\n'* ]]; then
        help=$("$1" ${operand:+"$operand"} --help)
    fi
    # The shell makes a word of the equals sign.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $typed != = ]] || typed=''
    if [[ $typed == -* ]]; then
        choices=$(sed -n 's/^  \(-[-a-zA-Z]*=\?\).*/\1/p' <<<"$help")
    elif [[ $option =~ ^--[-a-z]+$ && $help =~ "  $option="([a-z0-9]+\|[a-z0-9|]+) ]]; then
        choices=${BASH_REMATCH[1]//|/ }
    elif [[ ! $operand ]]; then
        choices="$commands gfortran flang mpif90"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}
complete -o default -F _kapok kapok
