# Benchmarks need a GPU. Each folder's rules.mk declares its own with gk_program and the role `bench`.
include $(sort $(wildcard bench/*/rules.mk))

.PHONY: bench
bench: gpu-bundle $(if $(filter $(ONLY),bench/suite),bench-compile)
	$(MAKE) -C $(BUNDLE) bench
