# `make fuzz` runs libFuzzer on the compiler, under ASan and UBSan, starting from the project's own programs.
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SECONDS ?= 1800
FUZZ_SEEDS = $(shell find examples tests bench -name '*.gk' -size -4096c)

$(BUILD)/fuzzer: $(wildcard tests/fuzz/*.[ch]) $(COMPILER_LIBRARY)
	$(COMPILE) -I. -fsanitize=fuzzer -Wl,--wrap=prove_kernel $(filter-out %.h,$^) $(COMPILER_LIBS) -o $@

.PHONY: fuzz
fuzz:
	$(call need,clang,clang)
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang COMPILER_CFLAGS=-fsanitize=fuzzer-no-link \
	    CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all' $(FUZZ_BUILD)/fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus $(FUZZ_BUILD)/finds
	@for seed in $(FUZZ_SEEDS); do cp $$seed $(FUZZ_BUILD)/corpus/$$(echo $$seed | tr / -); done
	$(FUZZ_BUILD)/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 -mutate_depth=2 \
	    -artifact_prefix=$(FUZZ_BUILD)/finds/ $(FUZZ_OPTIONS) $(FUZZ_BUILD)/corpus
