# The headers that CM Fortran programs include.
CMF_INCLUDES := $(addprefix $(BUILD)/,$(wildcard include/kapok/cm/*.h))

all: $(CMF_INCLUDES)

$(CMF_INCLUDES): $(BUILD)/%: %
	@mkdir -p $(@D)
	cp $< $@
