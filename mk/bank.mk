# The bank runtime's Fortran part, and the files that BOS programs include.
RUNTIME_FC ?= gfortran
BANK_INCLUDES := $(addprefix $(BUILD)/include/kapok/,bank.h bcs.inc bmacro.inc)
UNIT_LIBS += -lgfortran

all: $(BANK_INCLUDES) $(BUILD)/include/kapok/bos.deck

$(BUILD)/lib/libkapok.a: $(BUILD)/obj/runtime/bank/units.o

# `kapok check` judges formats and list operations with the runtime's own reader.
$(BUILD)/obj/tool.a: $(BUILD)/obj/runtime/bank/format.o

$(BUILD)/obj/runtime/bank/units.o: runtime/bank/units.f90
	@mkdir -p $(@D)
	$(RUNTIME_FC) -Wall -Wextra -O2 -g -fPIC -frecursive -J$(@D) -c $< -o $@

$(BANK_INCLUDES): $(BUILD)/%: %
	@mkdir -p $(@D)
	cp $< $@

# One common deck for each file, named after it.
$(BUILD)/include/kapok/bos.deck: include/kapok/bcs.inc runtime/bank/jqcom.inc include/kapok/bmacro.inc
	@mkdir -p $(@D)
	for file in $^; do echo "*CD $$(basename $$file .inc)" | tr a-z A-Z; cat $$file; done > $@

.PHONY: bench-bank
bench-bank: $(BUILD)/bench/bank-growth
	$<

$(BUILD)/bench/bank-growth: testsuite/bench/bank-growth.c $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) $(WARNINGS) $(CFLAGS) $(LDFLAGS) $^ -lgfortran -o $@

$(BUILD)/fuzz/bank: LDFLAGS += -Wl,--wrap=kapok_unit_read
