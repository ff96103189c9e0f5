# shellcheck shell=bash
# A quarter of the recipe for LAPACK, for when there is no time for the whole.
# shellcheck disable=SC1091,SC2034
. "$(dirname "${BASH_SOURCE[0]}")/lapack.sh" && package=lapack precisions=(double)
