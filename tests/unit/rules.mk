# Unit tests of the compiler, with Check.
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))

$(UNIT_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -I. $(shell pkg-config --cflags check) -c $< -o $@

$(BUILD)/tests/unit/units: $(UNIT_OBJECTS) $(COMPILER_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(COMPILER_LIBS) -o $@

.PHONY: check-units
CHECKS += check-units
check-units: $(BUILD)/tests/unit/units
	$<

-include $(UNIT_OBJECTS:.o=.d)
