# The wrapper's other names.
ALIASES := $(BUILD)/bin/kapok-gfortran $(BUILD)/bin/gfortran-kapok

all: $(ALIASES)

$(ALIASES): | $(BUILD)/bin/kapok
	ln -sf kapok $@

# Small objects, which stay within the fuzzer's limit on length.
FUZZ_SEEDS_cache = $(BUILD)/seeds
fuzz-cache: $(BUILD)/seeds/archive.a

$(BUILD)/seeds/archive.a:
	@mkdir -p $(@D)
	echo 'extern int used; int *defined = &used;' | $(CC) -x c -c - -o $(@D)/an-object-with-a-long-name.o
	$(AR) rcs $@ $(@D)/*.o
