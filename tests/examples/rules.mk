# The examples: against their references, and through nvcc with warnings as errors.
EXAMPLES := $(sort $(filter-out examples/lib/%,$(wildcard examples/*.gk examples/*/*.gk)))

$(GENERATED)/examples/% $(GENERATED)/tests/examples/%: GPUCFLAGS += -MD -MP -Werror
-include $(patsubst %,$(GENERATED)/%.d,$(EXAMPLES) $(wildcard tests/examples/*/*.gk))

# examples/PATH.gk is tested by tests/examples/PATH.c, and by the sources listed here for it or its folder.
examples/transformer/.sources := tests/examples/transformer/reals.c
examples/primitives/scan.gk.sources := tests/examples/primitives/look_back.gk
examples/gpt/gpt.gk.sources := examples/gpt/model.c tests/examples/gpt/reference.c
$(foreach file,$(EXAMPLES),$(call gk_program,gallery/$(basename $(notdir $(file))),emulator gpu sanitize,\
	$(file) tests/$(file:.gk=.c) $($(file).sources) $($(dir $(file)).sources)))

$(call gk_program,gallery/huge,emulator gpu sanitize,examples/histogram.gk tests/examples/huge.gk tests/examples/huge.c)

$(BUILD)/lint/tests/examples/%: TIDY_FLAGS += $(call include_flags,$(EXAMPLES))

CHECKS += check-examples-nvcc check-examples-unsafe check-examples-train
.PHONY: check-examples-nvcc check-examples-unsafe check-examples-train

# The race detector watches the one example that has `unsafe`.
$(BUILD)/examples/spin_lock: $(GENERATED)/examples/primitives/spin_lock.gk.cu tests/examples/primitives/spin_lock.c \
    $(SUPPORT_OBJECTS) $(RUNTIME_HEADERS) $(RUNTIME_DETECTOR_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $$($(BUILD)/gpuc --cpu --detect-races --cflags) -x c -c $< -o $@.o
	$(CC) $(CFLAGS) $(LDFLAGS) -I$(BUILD)/include -I$(<D) -Itests/support $@.o $(filter %.c %.o,$^) \
	    $$($(BUILD)/gpuc --cpu --detect-races --libs) -o $@

check-examples-unsafe: $(BUILD)/examples/spin_lock
	@printf 'spin_lock, under the race detector: '; $<

# The GPT example's own program. A whole run on the emulator would be slow; gallery/gpt tests the learning.
$(BUILD)/examples/train: $(GENERATED)/examples/gpt/gpt.gk.cu $(wildcard examples/gpt/*.[ch]) $(RUNTIME_HEADERS) $(RUNTIME_CPU_LIBRARY)
	@mkdir -p $(@D)
	$(EMULATOR_COMPILE) $(LDFLAGS) -I$(<D) $(filter %.c,$^) -x c $< $$($(BUILD)/gpuc --cpu --libs) -o $@

check-examples-train: $(BUILD)/examples/train
	@$< 1 > $<.log && grep -a '^step   1: loss [45]' $<.log && grep -aq '^write the' $<.log

ifneq ($(HAVE_NVCC),)
check-examples-nvcc: $(EXAMPLES:%.gk=$(BUILD)/%.o)
	@echo "nvcc compiled $(words $^) examples without a warning"
else
check-examples-nvcc:
	@echo "SKIPPED: nvcc is missing, so the examples were not compiled for a GPU"
	@test -z "$(CI)"
endif

-include $(EXAMPLES:%.gk=$(BUILD)/%.d)
$(BUILD)/examples/%.o: $(GENERATED)/examples/%.gk.cu | $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	$(NVCC) -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror -MMD -MP -I$(BUILD)/include -c $< -o $@
