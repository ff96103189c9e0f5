# The partition runtime's Fortran module and header, and the timings of partitioning and OL/2.
RUNTIME_FC ?= gfortran
PARTITION_MODULE := $(BUILD)/obj/runtime/partition/kapok_partitioning.o

all: $(BUILD)/include/kapok/partition.h

$(BUILD)/lib/libkapok.a: $(PARTITION_MODULE)

$(PARTITION_MODULE): runtime/partition/kapok_partitioning.f90
	@mkdir -p $(@D) $(BUILD)/include
	$(RUNTIME_FC) -std=f2018 -Wall -Wextra -O2 -g -fPIC -frecursive -J$(BUILD)/include -c $< -o $@

$(BUILD)/include/kapok/partition.h: include/kapok/partition.h
	@mkdir -p $(@D)
	cp $< $@

# The test counts allocations, and makes them fail.
$(BUILD)/unit/partition: UNIT_LIBS += -Wl,--wrap=calloc,--wrap=realloc,--wrap=malloc

FUZZ_SEEDS_ol2 := testsuite/fuzz/ol2-seeds

OL2_BENCH := testsuite/bench/ol2
OL2_BENCH_FLAGS ?= -O3 -march=native

.PHONY: bench-ol2
bench-ol2: $(BUILD)/bench/partition-steps $(BUILD)/bench/ol2-cholesky
	$<
	for method in steps loops-packed ol2-packed loops-square ol2-square dpotrf ol2-blocked; do \
	    $(BUILD)/bench/ol2-cholesky $$method || exit; done

$(BUILD)/bench/ol2-cholesky: $(wildcard $(OL2_BENCH)/*) examples/ol2/cholesky.f90 \
                             $(BUILD)/bin/kapok $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	gfortran $(OL2_BENCH_FLAGS) -c $(OL2_BENCH)/loops.f90 -o $@-loops.o
	gfortran $(OL2_BENCH_FLAGS) -c $(OL2_BENCH)/main.f90 -o $@-main.o
	$(BUILD)/bin/kapok gfortran $(OL2_BENCH_FLAGS) $(OL2_BENCH)/columns.F90 \
	    examples/ol2/cholesky.f90 $@-loops.o $@-main.o -lopenblas -o $@

$(BUILD)/bench/partition-steps: testsuite/bench/partition-steps.c $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) $(WARNINGS) $(CFLAGS) $(LDFLAGS) $^ -o $@
