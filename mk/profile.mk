# The library that `kapok profile` preloads. Sanitizers cannot come with it into a user's program.
SAMPLER := $(BUILD)/lib/kapok/sampler.so

all: $(SAMPLER)

$(SAMPLER): $(wildcard runtime/sampler/*)
	@mkdir -p $(@D)
	$(CC) $(filter-out -fopenmp,$(RUNTIME_CFLAGS)) $(WARNINGS) $(filter-out -fsanitize%,$(CFLAGS)) \
	    -shared -Wl,-z,now $(filter %.c,$^) -lrt -o $@
