# gk programs, run against C references. $(call in_run,FILES) gives their paths.
in_run = $(addprefix tests/run/,$1)

$(foreach topic,aggregates arrays constants control functions halves launch names shared split,\
	$(call gk_program,run/$(topic),emulator gpu sanitize,$(call in_run,$(topic).gk $(topic).c)))

$(call gk_program,run/halves-fallbacks,gpu,$(call in_run,halves.gk halves.c),-DGK_FORCE_FALLBACKS)
$(call gk_program,run/refusals,emulator gpu sanitize,$(call in_run,launch.gk refusals.c))
$(call gk_program,run/faults,emulator gpu,$(call in_run,faults.gk places.gk faults.c edges.c))
$(call gk_program,run/ranges,emulator gpu,$(call in_run,ranges.gk ranges.c edges.c))
$(call gk_program,run/cuda,gpu,$(call in_run,launch.gk places.gk cuda.c))
# Not sanitized: racecheck hangs when host threads launch at once, in plain CUDA too.
$(call gk_program,run/threads,emulator gpu,$(call in_run,launch.gk threads.c))

SCALAR_CASES := $(call in_run,scalars/cases.c scalars/reference.c)
$(call gk_generate,tests/run/scalars/matrix.gk,tests/run/scalars/generate.c $(SCALAR_CASES))
$(call gk_generate,tests/run/scalars/launchers.h,tests/run/scalars/generate.c $(SCALAR_CASES),launchers)
$(call gk_program,run/scalars,emulator gpu,$(call in_run,scalars/matrix.gk scalars/launchers.h scalars/main.c) $(SCALAR_CASES))

# These kernels trust their hosts for the buffers' sizes, or overrun on purpose.
$(GENERATED)/tests/run/%: GPUCFLAGS += -Wno-out-of-bounds
