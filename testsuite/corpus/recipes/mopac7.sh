# shellcheck shell=bash
build() {
    bash configure F77="$FC"
    make
}

exercise() {
    for input in tests/*.dat; do
        sh run_mopac7 "${input%.dat}"
        cat "${input%.dat}".[oO][uU][tT] |
            grep -avE 'TIME|SECONDS|INTEGRAL:|[A-Z][a-z]{2} [A-Z][a-z]{2} +[0-9]+ [0-9:]{8}'
    done
}
