# Set-up, the example, tests and lint. A goal that installs packages goes on in a new make,
# which finds the libraries.
JOBS ?= $(shell nproc)
AGAIN = --no-print-directory -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))
SCRIPT_TESTS := $(wildcard testsuite/cases/*.t)
TESTS ?= $(SCRIPT_TESTS) $(UNIT_TESTS)
C_FILES := $(wildcard src/*/*.[ch] runtime/*/*.[ch] include/*/*.h testsuite/*/*.[ch] examples/*/*.c)
SCRIPTS = $(shell grep -rlE '^\#(!/bin/bash| shellcheck)' .ci mk testsuite examples)
TIDIED := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
SANITIZED := $(BUILD)/sanitized
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: setup demo check test lint format tidy sanitized test-sanitized

setup:
	@mk/packages install build test

demo:
	@mk/packages install build
	@$(MAKE) $(AGAIN) all
	@examples/demo $(BUILD)

check: setup
	@$(MAKE) $(AGAIN) test

test: all unit-tests
	@BUILD=$(BUILD) prove -j$(JOBS) --exec '' $(TESTS)

format:
	clang-format -i $(C_FILES)

lint: tidy
	clang-format --dry-run -Werror $(C_FILES)
	cd man && mandoc -Tlint *.[1-9]
	shellcheck --severity=warning $(SCRIPTS)

tidy: $(TIDIED)

# clang needs this one of GCC's headers, and cannot read some of the others.
$(BUILD)/tidy/include/omp.h:
	@mkdir -p $(@D)
	cp $(shell $(CC) -print-file-name=include/omp.h) $@

# The analyzer's budget for each function is cut to what lets the whole tree pass in minutes.
$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES)) | $(GRAMMARS) $(BUILD)/tidy/include/omp.h
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TOOL_CFLAGS) -Iruntime -isystem $(BUILD)/tidy/include \
	    '-D__malloc__(...)=__malloc__' -Xclang -analyzer-config -Xclang max-nodes=10000 >$@ 2>&1 || \
	    { cat $@; exit 1; }

# Programs that the tests build are linked without the sanitizers, so the sanitized kapok is given
# the ordinary runtime. The unit tests have a sanitized one.
sanitized: all
	@$(MAKE) --no-print-directory BUILD=$(SANITIZED) CFLAGS='-Og -g1 $(SANITIZERS)' all unit-tests
	@mkdir -p $(SANITIZED)/prefix
	@cp -a $(SANITIZED)/bin $(BUILD)/lib $(BUILD)/include $(SANITIZED)/prefix

test-sanitized: sanitized
	@BUILD=$(SANITIZED)/prefix G_SLICE=always-malloc \
	    prove -j$(JOBS) --exec '' $(TESTS:$(BUILD)/%=$(SANITIZED)/%)
