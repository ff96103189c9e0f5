# Public programs from Debian's source packages, and the benchmarks. Neither is part of `check`.
CORPUS ?= corpus
RECIPES ?= minpack sparskit xfoil mopac7 auto-07p wannier90 blas lapack

.PHONY: corpus corpus-read bench

corpus: corpus-read
	BUILD=$(BUILD) testsuite/corpus/run $(CORPUS) kapok $(RECIPES)

# The plain builds come first: their modules let the compiler judge a unit that Kapok skips.
corpus-read: all
	@mk/packages install corpus
	BUILD=$(BUILD) testsuite/corpus/run $(CORPUS) plain $(RECIPES)
	BUILD=$(BUILD) testsuite/corpus/run $(CORPUS) read $(filter-out blas,$(RECIPES))

bench: all
	@testsuite/bench/run $(BUILD) $(PROGRAMS)
