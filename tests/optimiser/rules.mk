# The optimiser: kernels against C references, and random kernels against themselves at -O0.
in_optimiser = $(addprefix tests/optimiser/,$1)
$(GENERATED)/tests/optimiser/%: GPUCFLAGS += -Wno-out-of-bounds

$(foreach topic,streams rows division caches takes tiles narrow,\
	$(call gk_program,optimiser/$(topic),emulator gpu sanitize,$(call in_optimiser,$(topic).gk $(topic).c skewed.c)))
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
