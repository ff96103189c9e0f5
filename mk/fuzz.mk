# `make fuzz` runs each libFuzzer target in testsuite/fuzz under ASan and UBSan, for FUZZ_SECONDS.
# What a run has learned stays in $(FUZZED)/corpus, and an input that fails is left in $(FUZZED).
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard testsuite/fuzz/*.c)))
FUZZED := $(BUILD)/fuzzed
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_SEEDS_fortran := testsuite/cases testsuite/bench/programs examples

.PHONY: fuzz
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%:
	@$(MAKE) --no-print-directory CC=clang BUILD=$(FUZZED) CFLAGS='$(FUZZ_CFLAGS)' $(FUZZED)/fuzz/$*
	@mkdir -p $(FUZZED)/corpus/$*
	G_SLICE=always-malloc $(FUZZED)/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -max_len=512 -timeout=10 \
	    -artifact_prefix=$(FUZZED)/ $(FUZZED)/corpus/$* $(FUZZ_SEEDS_$*)

$(BUILD)/fuzz/%: $(BUILD)/obj/testsuite/fuzz/%.o $(BUILD)/obj/tool.a $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(TOOL_LIBS) -lgfortran -o $@
