# The Makefile of the GPU bundle, which needs only nvcc, gcc and make.
#   make -j             builds every program
#   make -j -k -O test  runs the tests
#   make sanitize       runs those that suit it under compute-sanitizer, with each of TOOLS
#   make bench          runs the benchmarks, one at a time
# ONLY='run/% examples' selects programs by name, and ARCH=sm_90 builds for a GPU that is elsewhere.
override BUILD := out
NVCC ?= nvcc
ARCH ?= native
ONLY ?= %
TOOLS ?= memcheck racecheck synccheck
SANITIZER ?= compute-sanitizer

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all test sanitize bench clean

include runtime/rules.mk

NVCC_COMPILE = $(NVCC) -arch=$(ARCH) -O2 -lineinfo -Werror all-warnings -Xcompiler -Wall,-Wextra -MMD -MP \
	-I$(BUILD)/include -Itests/support -Ibench/support $(NVCCFLAGS)
TEST_SUPPORT := $(patsubst %,$(BUILD)/%.o,$(wildcard tests/support/*.c))
BENCH_SUPPORT := $(patsubst %,$(BUILD)/%.o,$(wildcard bench/support/*.c))

$(TEST_SUPPORT) $(BENCH_SUPPORT): $(BUILD)/%.o: % | $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	$(NVCC_COMPILE) -c $< -o $@

# $(call program,NAME,ROLES,SOURCES,FLAGS)
program = $(if $(filter $(ONLY),$1),$(eval $(program_rules)))
objects = $(patsubst %,$(BUILD)/$1.objects/%.o,$(filter %.c %.cu,$3))
define program_rules
-include $(patsubst %.o,%.d,$(objects))
$(objects): $(BUILD)/$1.objects/%.o: % | $(RUNTIME_HEADERS)
	@mkdir -p $$(@D)
	$$(NVCC_COMPILE) $(addprefix -I,$(sort $(dir $3))) $4 $$(if $$(filter %.device.c,$$<),-x cu) -c $$< -o $$@

all: $(BUILD)/bin/$1
$(BUILD)/bin/$1: $(objects) $(TEST_SUPPORT) $(if $(filter bench,$2),$(BENCH_SUPPORT)) $(RUNTIME_GPU_LIBRARY)
	@mkdir -p $$(@D)
	$$(NVCC) -arch=$$(ARCH) $$^ -o $$@

$1.runner := $(filter %.sh,$3)
$(foreach role,$2,$(eval $(role)_programs += $1))
endef

include programs.mk
-include $(TEST_SUPPORT:.o=.d) $(BENCH_SUPPORT:.o=.d)

TESTS := $(addprefix test-,$(gpu_programs))
SANITIZED_TESTS := $(addprefix sanitize-,$(sanitize_programs))
.PHONY: $(TESTS) $(SANITIZED_TESTS)

test: $(TESTS)
$(TESTS): test-%: $(BUILD)/bin/%
	@printf '%s: ' $*; $<

sanitize: $(SANITIZED_TESTS)
$(SANITIZED_TESTS): sanitize-%: $(BUILD)/bin/%
	@for tool in $(TOOLS); do \
		echo "$*, $$tool:"; \
		TEST_SIZE=$${TEST_SIZE:-moderate} $(SANITIZER) --tool $$tool --error-exitcode 1 $< || exit; \
	done

# A benchmark with a script among its sources is run by that script.
bench: $(addprefix $(BUILD)/bin/,$(bench_programs))
	@status=0; $(foreach name,$(bench_programs),$($(name).runner) $(BUILD)/bin/$(name) || status=1;) exit $$status

clean:
	rm -rf $(BUILD)
