# The examples: against their references, and through nvcc with warnings as errors.
FIRST_EXAMPLES := $(sort $(wildcard examples/*.gk))
EXAMPLE_PROBLEMS := $(FIRST_EXAMPLES) tests/examples/problems.c
$(call gk_program,examples,emulator gpu sanitize,$(EXAMPLE_PROBLEMS) tests/examples/main.c)

# Each of the others, examples/GROUP/NAME.gk, has a program of its own in tests/examples/GROUP/NAME.c.
GALLERY := $(sort $(basename $(wildcard $(addprefix examples/,primitives/*.gk science/*.gk transformer/*.gk))))
$(foreach name,$(GALLERY),$(call gk_program,gallery/$(notdir $(name)),emulator gpu sanitize,$(name).gk tests/$(name).c))

$(call gk_program,gallery/huge,emulator gpu sanitize,examples/histogram.gk tests/examples/huge.gk tests/examples/huge.c)

EXAMPLES := $(FIRST_EXAMPLES) $(GALLERY:%=%.gk)

CHECKS += check-examples-nvcc check-examples-unsafe
.PHONY: check-examples-nvcc check-examples-unsafe

# The race detector watches the one example that has `unsafe`.
$(BUILD)/detector/spin_lock: $(GENERATED)/examples/primitives/spin_lock.gk.cu tests/examples/primitives/spin_lock.c \
    $(SUPPORT_OBJECTS) $(RUNTIME_HEADERS) $(RUNTIME_DETECTOR_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $$($(BUILD)/gpuc --cpu --detect-races --cflags) -x c -c $< -o $@.o
	$(CC) $(CFLAGS) $(LDFLAGS) -I$(BUILD)/include -I$(<D) -Itests/support $@.o $(filter %.c %.o,$^) \
	    $$($(BUILD)/gpuc --cpu --detect-races --libs) -o $@

check-examples-unsafe: $(BUILD)/detector/spin_lock
	@printf 'spin_lock, under the race detector: '; $<

ifneq ($(HAVE_NVCC),)
check-examples-nvcc: $(EXAMPLES:%.gk=$(BUILD)/nvcc/%.o)
	@echo "nvcc compiled $(words $^) examples without a warning"
else
check-examples-nvcc:
	@echo "SKIPPED: nvcc is missing, so the examples were not compiled for a GPU"
	@test -z "$(CI)"
endif

-include $(EXAMPLES:%.gk=$(BUILD)/nvcc/%.d)
$(BUILD)/nvcc/examples/%.o: $(GENERATED)/examples/%.gk.cu | $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	$(NVCC) -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -MMD -MP -I$(BUILD)/include -c $< -o $@
