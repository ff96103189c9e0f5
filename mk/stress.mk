# `make stress` compares Kapok's builds of generated programs with the plain builds.
# `make stress STRESS_FLAGS=--help` lists the choices.
STRESS_FLAGS ?=
STRESS := $(BUILD)/stress
JITTERED := GOMP_parallel GOMP_parallel_loop_nonmonotonic_dynamic GOMP_barrier \
            GOMP_atomic_start GOMP_atomic_end GOMP_ordered_start GOMP_ordered_end \
            kapok_arguments_call kapok_crew_engage

.PHONY: stress stress-tools

# The runtime is built once more, so that ThreadSanitizer sees its atomic operations.
stress: stress-tools
	@$(MAKE) --no-print-directory BUILD=$(STRESS)/races CFLAGS='-O1 -g -fsanitize=thread' \
	    $(STRESS)/races/stress/lib/libkapok.a
	python3 -B testsuite/stress --prefix $(STRESS) $(STRESS_FLAGS)

test: stress-tools

# A copy of Kapok whose runtime has testsuite/stress/jitter.c linked in.
stress-tools: all $(STRESS)/lib/libkapok.a $(STRESS)/lib/jitter.flags
	@mkdir -p $(STRESS)/bin
	@cp -a $(BUILD)/bin/kapok $(STRESS)/bin
	@cp -a $(BUILD)/include $(STRESS)

$(STRESS)/lib/jitter.o: testsuite/stress/jitter.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_CFLAGS) $(WARNINGS) -O1 -c $< -o $@

$(STRESS)/lib/jitter.flags: mk/stress.mk
	@mkdir -p $(@D)
	echo $(JITTERED:%=--wrap=%) > $@

$(STRESS)/lib/libkapok.a: $(STRESS)/lib/jitter.o $(STRESS)/lib/jitter.flags $(RUNTIME_OBJECTS)
	$(LD) -r @$(@D)/jitter.flags $< $(filter $(BUILD)/obj/runtime/team/%,$^) -o $(@D)/team.o
	$(RM) $@ && $(AR) qcs $@ $(@D)/team.o $(filter-out $(BUILD)/obj/runtime/team/%,$(RUNTIME_OBJECTS))
