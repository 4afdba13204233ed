# `make bench-prover`: what translating and proving cost. It needs no GPU.
.PHONY: bench-prover
bench-prover: $(BUILD)/bench/prover/bench $(BUILD)/gpuc
	$< $(BUILD)/gpuc $(<D) $(EXAMPLES)

$(BUILD)/bench/prover/bench: bench/prover/main.c
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $< -o $@
