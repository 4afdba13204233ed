# The runtime: its headers, the libraries of the emulator and its race detector and, where there is nvcc, the CUDA one.
RUNTIME_HEADERS := $(patsubst runtime/%,$(BUILD)/%,$(wildcard runtime/include/gpuc/*.h))
RUNTIME_CPU_LIBRARY := $(BUILD)/lib/libgpuc-cpu.a
RUNTIME_DETECTOR_LIBRARY := $(BUILD)/lib/libgpuc-detector.a
RUNTIME_GPU_LIBRARY := $(BUILD)/lib/libgpuc.a

RUNTIME_CPU_OBJECTS := $(patsubst runtime/%,$(BUILD)/runtime/cpu/%.o,\
    $(wildcard runtime/host/*.c runtime/emulator/*.c runtime/emulator/*.S))
RUNTIME_DETECTOR_OBJECTS := $(patsubst runtime/%,$(BUILD)/runtime/cpu/%.o,$(wildcard runtime/detector/*.c))
RUNTIME_GPU_OBJECTS := $(patsubst runtime/%,$(BUILD)/runtime/gpu/%.o,\
    $(wildcard runtime/host/*.c runtime/cuda/*.c))

.PHONY: runtime
runtime: $(RUNTIME_HEADERS) $(RUNTIME_CPU_LIBRARY) $(RUNTIME_DETECTOR_LIBRARY) \
    $(if $(HAVE_NVCC),$(RUNTIME_GPU_LIBRARY))

$(RUNTIME_HEADERS): $(BUILD)/%: runtime/%
	@mkdir -p $(@D)
	cp $< $@

$(RUNTIME_CPU_OBJECTS) $(RUNTIME_DETECTOR_OBJECTS): $(BUILD)/runtime/cpu/%.o: runtime/%
	@mkdir -p $(@D)
	$(COMPILE) -Iruntime/include -fPIC -c $< -o $@

# nvcc knows where CUDA's headers are. CFLAGS are for $(CC), which need not be the compiler behind nvcc.
$(RUNTIME_GPU_OBJECTS): $(BUILD)/runtime/gpu/%.o: runtime/%
	@mkdir -p $(@D)
	$(NVCC) -O2 -Iruntime/include $(addprefix -Xcompiler ,-std=c11 -fPIC $(WARNINGS)) -MMD -MP -c $< -o $@

$(RUNTIME_CPU_LIBRARY): $(RUNTIME_CPU_OBJECTS)
$(RUNTIME_DETECTOR_LIBRARY): $(RUNTIME_DETECTOR_OBJECTS)
$(RUNTIME_GPU_LIBRARY): $(RUNTIME_GPU_OBJECTS)
$(RUNTIME_CPU_LIBRARY) $(RUNTIME_DETECTOR_LIBRARY) $(RUNTIME_GPU_LIBRARY):
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcs $@ $^

-include $(RUNTIME_CPU_OBJECTS:.o=.d) $(RUNTIME_DETECTOR_OBJECTS:.o=.d) $(RUNTIME_GPU_OBJECTS:.o=.d)
