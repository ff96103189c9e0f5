# Builds $(BUILD)/bin/kapok and its runtime. Further targets are in mk/.
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes -Wshadow
PACKAGES := glib-2.0 isl jansson

PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
TOOL_LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm
TOOL_CFLAGS := -std=c11 -D_GNU_SOURCE -Isrc -Iinclude -I$(BUILD)/gen $(PACKAGE_CFLAGS)
RUNTIME_CFLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Iruntime -fopenmp -fPIC

GRAMMARS := $(patsubst src/%.y,$(BUILD)/gen/%.c,$(wildcard src/*/*.y))
SCANNERS := $(patsubst src/%.re,$(BUILD)/gen/%.c,$(wildcard src/*/*.re))
TOOL_SOURCES := $(wildcard src/*/*.c)
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out src/driver/main.c,$(TOOL_SOURCES))) \
                $(GRAMMARS:.c=.o) $(SCANNERS:.c=.o)
RUNTIME_SOURCES := $(filter-out runtime/sampler/%,$(wildcard runtime/*/*.c))
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=$(BUILD)/obj/%.o)
UNIT_TESTS := $(patsubst testsuite/unit/%.c,$(BUILD)/unit/%,$(wildcard testsuite/unit/*.c))

# Only the goals that set the machine up may start without the packages.
ifeq ($(filter clean demo check setup% dist,$(MAKECMDGOALS)),)
MISSING := $(shell mk/packages missing build)
$(if $(MISSING),$(error Debian packages are missing: $(MISSING). `make setup` installs them))
endif

.PHONY: all clean unit-tests
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/bin/kapok $(BUILD)/lib/libkapok.a
unit-tests: $(UNIT_TESTS)

$(BUILD)/gen/%.c: src/%.y
	@mkdir -p $(@D)
	lemon -q -d$(@D) $<

$(BUILD)/gen/%.c: src/%.re
	@mkdir -p $(@D)
	re2c -W --no-generation-date -o $@ $<

# lemon's template leaves parameters and variables unused.
$(GRAMMARS:.c=.o): WARNINGS += -Wno-unused-parameter -Wno-unused-variable -Wno-missing-prototypes

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c | $(GRAMMARS)
	$(CC) $(TOOL_CFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/runtime/%.o: runtime/%.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.c | $(GRAMMARS)
	@mkdir -p $(@D)
	$(CC) $(TOOL_CFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/obj/tool.a: $(TOOL_OBJECTS)
$(BUILD)/lib/libkapok.a: $(RUNTIME_OBJECTS)
$(BUILD)/obj/tool.a $(BUILD)/lib/libkapok.a:
	@mkdir -p $(@D)
	$(RM) $@ && $(AR) qcs $@ $^

$(BUILD)/bin/kapok: $(BUILD)/obj/src/driver/main.o $(BUILD)/obj/tool.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

$(BUILD)/unit/%: $(BUILD)/obj/testsuite/unit/%.o $(BUILD)/obj/tool.a $(BUILD)/lib/libkapok.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp $^ $(TOOL_LIBS) $(UNIT_LIBS) -o $@

clean:
	$(RM) -r $(BUILD)

include $(sort $(wildcard mk/*.mk))
-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/gen/*/*.d)
