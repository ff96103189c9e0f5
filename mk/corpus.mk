# Public programs from Debian's source packages.
CORPUS ?= corpus
CORPUS_PACKAGES ?= minpack sparskit xfoil mopac7 lapack auto-07p wannier90

.PHONY: corpus-fetch
corpus-fetch:
	testsuite/corpus/fetch $(CORPUS) $(CORPUS_PACKAGES)
