# The runtime's unit tests, on the emulator. The tiles run a second time with every fallback forced.
RUNTIME_TESTS := $(BUILD)/tests/runtime
RUNTIME_TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/runtime/*.c))
RUNTIME_TEST_COMPILE = $(COMPILE) -Iruntime/include $(shell pkg-config --cflags check)

$(RUNTIME_TEST_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(RUNTIME_TEST_COMPILE) -c $< -o $@

$(RUNTIME_TESTS)/tiles-forced.o: tests/runtime/tiles.c
	@mkdir -p $(@D)
	$(RUNTIME_TEST_COMPILE) -DGK_FORCE_FALLBACKS -c $< -o $@

$(RUNTIME_TESTS)/units: $(RUNTIME_TEST_OBJECTS) $(RUNTIME_CPU_LIBRARY)
$(RUNTIME_TESTS)/units-forced: $(RUNTIME_TEST_OBJECTS:%/tiles.o=%/tiles-forced.o) $(RUNTIME_CPU_LIBRARY)
$(RUNTIME_TESTS)/units $(RUNTIME_TESTS)/units-forced:
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(shell pkg-config --libs check) -lm -pthread -o $@

$(RUNTIME_TESTS)/no-device: tests/runtime/cuda/no_device.c $(RUNTIME_GPU_LIBRARY)
	@mkdir -p $(@D)
	$(NVCC) -Iruntime/include $^ $(filter-out -pthread,$(shell pkg-config --cflags --libs check)) -o $@

.PHONY: check-runtime check-runtime-cuda
CHECKS += check-runtime check-runtime-cuda

check-runtime-cuda: $(if $(HAVE_NVCC),$(RUNTIME_TESTS)/no-device)
	$(if $(HAVE_NVCC),$<,@echo "SKIPPED: the CUDA back end, as $(NVCC) is missing")

check-runtime: $(RUNTIME_TESTS)/units $(RUNTIME_TESTS)/units-forced
	$(RUNTIME_TESTS)/units
	CK_RUN_CASE=tiles $(RUNTIME_TESTS)/units-forced

-include $(RUNTIME_TEST_OBJECTS:.o=.d) $(RUNTIME_TESTS)/tiles-forced.d
