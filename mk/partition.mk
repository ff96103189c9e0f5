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

.PHONY: bench-partition
bench-partition: $(BUILD)/bench/partition-steps
	$<

$(BUILD)/bench/partition-steps: testsuite/bench/partition-steps.c $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) $(WARNINGS) $(CFLAGS) $(LDFLAGS) $^ -o $@
