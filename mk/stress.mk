# `make stress` compares Kapok's builds of generated programs with the plain builds.
# `make stress STRESS_FLAGS=--help` lists the choices.
STRESS_FLAGS ?=

.PHONY: stress stress-tools

stress: stress-tools
	python3 -B testsuite/stress --build $(BUILD) $(STRESS_FLAGS)

# The runtime is built again so that ThreadSanitizer sees its atomic operations.
stress-tools: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread' \
	    $(BUILD)/races/lib/libkapok.a
