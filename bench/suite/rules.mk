# The benchmark of docs/performance.md, and a test of its gk kernels that needs no GPU.
SUITE_KERNELS := $(sort $(wildcard bench/suite/kernels/*.gk)) \
	$(patsubst %,examples/%.gk,saxpy sum histogram transpose softmax matmul primitives/scan \
		science/nbody science/spmv science/stencil transformer/flash_attention transformer/sgemm)
SUITE_ROWS := $(SUITE_KERNELS) \
	$(addprefix bench/suite/,synchronisation.c streaming.c safety.c trials.c stage.c data.device.c reference.device.c)
SUITE_REPORT := $(sort $(wildcard bench/suite/report/*.c))
SUITE_PEERS := $(sort $(wildcard bench/suite/peers/*.cu bench/suite/twins/*.cu))

$(call gk_program,bench/kernels,emulator gpu sanitize,$(SUITE_ROWS) bench/suite/check.c)
$(call gk_program,bench/suite,bench,$(SUITE_ROWS) $(SUITE_REPORT) $(SUITE_PEERS) \
	$(addprefix bench/suite/,main.c list.c measure.c replay.c torch_peers.py run.sh))

# What translating and compiling a kernel costs. It needs nvcc and a quiet machine, but no GPU.
.PHONY: bench-compile
bench-compile: all
	@mkdir -p $(BUNDLE)/results
	NVCC='$(NVCC)' bench/suite/compile/run.sh $(BUILD)/gpuc > $(BUNDLE)/results/compile.tsv
	@cat $(BUNDLE)/results/compile.tsv

$(BUILD)/lint/bench/suite/%: TIDY_FLAGS += $(call include_flags,$(SUITE_KERNELS))
