# The optimiser: kernels against C references, and random kernels against themselves at -O0.
in_optimiser = $(addprefix tests/optimiser/,$1)
$(GENERATED)/tests/optimiser/%: GPUCFLAGS += -Wno-out-of-bounds

$(foreach topic,streams rows division caches tiles narrow,\
	$(call gk_program,optimiser/$(topic),emulator gpu sanitize,$(call in_optimiser,$(topic).gk $(topic).c skewed.c)))
# racecheck takes a spin-wait on a shared atomic flag for a race.
$(call gk_program,optimiser/takes,emulator gpu,$(call in_optimiser,takes.gk takes.c skewed.c))
$(call gk_program,optimiser/checks,emulator gpu,$(call in_optimiser,checks.gk checks.c))

CHECKS += check-optimiser-remarks
.PHONY: check-optimiser-remarks
check-optimiser-remarks: $(BUILD)/gpuc
	@tests/optimiser/remarks.sh $< $(sort $(wildcard tests/optimiser/*.gk))

# --- Random kernels. RANDOM_KERNELS is the first seed and a count; use another BUILD for other values.

RANDOM_KERNELS ?= 1 24

# It borrows the judge's expander of grammars, which needs the compiler's library.
RANDOM_GENERATOR := $(BUILD)/generators/tests/optimiser/random/generate
GENERATORS += $(RANDOM_GENERATOR)
$(RANDOM_GENERATOR): $(call in_optimiser,random/generate.c random/kernels.rules) \
    $(addprefix $(BUILD)/judge/,generate.o grammar.o support.o) $(COMPILER_LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) $(COMPILER_INCLUDES) $(LDFLAGS) $(filter-out %.rules,$^) $(COMPILER_LIBS) -o $@

RANDOM_SOURCES := $(call in_optimiser,random/plain.gk random/tuned.gk random/table.h)
$(foreach output,$(RANDOM_SOURCES),\
	$(call gk_generate,$(output),tests/optimiser/random/generate.c,$(basename $(notdir $(output))) $(RANDOM_KERNELS)))
$(call gk_program,optimiser/random,emulator gpu sanitize,$(RANDOM_SOURCES) tests/optimiser/random/main.c)

$(GENERATED)/tests/optimiser/random/%: GPUCFLAGS += -Wno-unused -Itests/optimiser/random
$(GENERATED)/tests/optimiser/random/plain.%: GPUCFLAGS += -O0

# --- Programs again with the same host code: `plain` is translated with -O0, and `watched` is optimised and runs
# under the race detector. ONLY selects among them.

REPEATED = $(filter-out gallery/huge,$(filter gallery/% bench/kernels optimiser/%,$(call programs_with,emulator)))
# The random kernels have their own plain twins, and the detector would take long to train the GPT.
REPEATED.plain = $(filter-out optimiser/random,$(REPEATED))
REPEATED.watched = $(filter-out gallery/gpt,$(REPEATED))

CHECKS += check-optimiser-plain check-optimiser-watched
.PHONY: check-optimiser-plain check-optimiser-watched
check-optimiser-plain check-optimiser-watched: check-optimiser-%: $$(addprefix $(BUILD)/$$*/,$$(REPEATED.$$*))
	@for program in $^; do printf '%s: ' $${program#$(BUILD)/}; GK_SEED=3 $$program || exit; done

# The objects of the program $*, whose kernels have the suffix $1.
repeated_objects = $(patsubst %.gk,$(GENERATED)/%.$1.o,$(filter %.gk,$($*.sources))) \
	$(call emulator_objects,$*,$(filter %.c,$(call located,$($*.sources)))) $(SUPPORT_OBJECTS)
.PRECIOUS: $(GENERATED)/%.plain.o $(GENERATED)/%.watched.o

# The optimised translation knows which files the source imports.
$(GENERATED)/%.plain.o: %.gk $(GENERATED)/%.gk.cu $(RUNTIME_HEADERS)
	$(BUILD)/gpuc $(GPUCFLAGS) -O0 $< -o $(@:.o=.cu)
	$(EMULATOR_COMPILE) -x c -c $(@:.o=.cu) -o $@

$(GENERATED)/%.watched.o: $(GENERATED)/%.gk.cu $(RUNTIME_HEADERS)
	$(CC) $(DETECTOR_CFLAGS) -x c -c $< -o $@

$(BUILD)/plain/%: $$(call repeated_objects,plain) $(RUNTIME_CPU_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $$($(BUILD)/gpuc --cpu --libs) -o $@

$(BUILD)/watched/%: $$(call repeated_objects,watched) $(RUNTIME_CPU_LIBRARY) $(RUNTIME_DETECTOR_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $$($(BUILD)/gpuc --cpu --detect-races --libs) -o $@
