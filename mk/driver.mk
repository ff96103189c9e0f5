# The wrapper's other names.
ALIASES := $(BUILD)/bin/kapok-gfortran $(BUILD)/bin/gfortran-kapok

all: $(ALIASES)

$(ALIASES): | $(BUILD)/bin/kapok
	ln -sf kapok $@
