# Programs made of gk kernels and a host program: how they are declared, run on the emulator, and
# packed into the GPU bundle. docs/testing.md has the manual.
BUNDLE := $(BUILD)/gpu
SEEDS ?= 1 2
ONLY ?= %

.SECONDEXPANSION:
.PHONY: check-emulator check-gpu gpu-bundle

# --- Translation. A path such as tests/x/y.gk names a checked-in file, or one that gk_generate writes.

translate = $(BUILD)/gpuc $(GPUCFLAGS) $< -o $(GENERATED)/$*.gk.cu --header $(GENERATED)/$*.gk.h

$(GENERATED)/%.gk.cu $(GENERATED)/%.gk.h: %.gk $(BUILD)/gpuc
	@mkdir -p $(@D)
	$(translate)

$(GENERATED)/%.gk.cu $(GENERATED)/%.gk.h: $(GENERATED)/%.gk $(BUILD)/gpuc
	$(translate)

# $(call gk_generate,OUTPUT,C SOURCES[,ARGUMENTS]): OUTPUT is what the program prints. The program is named
# after its first source, and is built once however many outputs it has.
gk_generate = $(eval $(call generator_rules,$(strip $1),$2,$3,$(BUILD)/generators/$(basename $(firstword $2))))
define generator_rules
GENERATOR_OUTPUTS += $1
$(GENERATED)/$1: $4
	@mkdir -p $$(@D)
	$$< $3 > $$@

ifeq ($(filter $4,$(GENERATORS)),)
GENERATORS += $4
$4: $2 $(wildcard $(addsuffix *.h,$(sort $(dir $2))))
	@mkdir -p $$(@D)
	$$(COMPILE) -Werror $$(LDFLAGS) $(filter %.c,$2) -lm -o $$@
endif
endef

# $(call located,SOURCES): the files that a C compiler reads for them.
located = $(foreach source,$1,$(if $(filter %.gk,$(source)),$(GENERATED)/$(source).cu $(GENERATED)/$(source).h,\
	$(if $(filter $(source),$(GENERATOR_OUTPUTS)),$(GENERATED)/)$(source)))

# --- Declaration.

# $(call gk_program,NAME,ROLES,SOURCES[,FLAGS[,NVCC FLAGS]]), where ROLES are among
# emulator, gpu, sanitize and bench.
gk_program = $(eval $(call program_rules,$(strip $1),$(strip $2),$(strip $3),$(strip $4),$(strip $5)))
define program_rules
$(if $(filter-out emulator gpu sanitize bench,$2),$(error $1 has an unknown role among: $2))
PROGRAMS += $1
$1.roles := $2
$1.sources := $3
$1.flags := $4
$1.nvcc_flags := $5
$(if $(filter emulator,$2),$(call emulator_rules,$1,$(call located,$3),$4 $(call include_flags,$3)))
endef

include_flags = -Itests/support $(foreach folder,$(sort $(dir $1)),-I$(folder) -I$(GENERATED)/$(folder))
programs_with = $(foreach name,$(filter $(ONLY),$(PROGRAMS)),$(if $(filter $1,$($(name).roles)),$(name)))
sources_of = $(sort $(foreach name,$1,$($(name).sources)))

# --- The emulator.

EMULATOR_COMPILE = $(COMPILE) -Werror -I$(BUILD)/include
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/emulator/%.o,$(wildcard tests/support/*.c))
-include $(SUPPORT_OBJECTS:.o=.d)

$(SUPPORT_OBJECTS): $(BUILD)/emulator/%.o: %.c | $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	$(EMULATOR_COMPILE) -c $< -o $@

# The arguments are a program's name, its located sources and its flags.
emulator_objects = $(patsubst %,$(BUILD)/emulator/$1.objects/%.o,$(filter %.c %.gk.cu,$2))
define emulator_rules
-include $(patsubst %.o,%.d,$(emulator_objects))
$(emulator_objects): $(BUILD)/emulator/$1.objects/%.o: % | $(filter %.h,$2) $(RUNTIME_HEADERS)
	@mkdir -p $$(@D)
	$$(EMULATOR_COMPILE) $3 -x c -c $$< -o $$@

$(BUILD)/emulator/$1: $(emulator_objects) $(SUPPORT_OBJECTS) $(RUNTIME_CPU_LIBRARY)
	$$(CC) $$(CFLAGS) $$(LDFLAGS) $$^ -lm -pthread -o $$@

.PHONY: emulate-$1
emulate-$1: $(BUILD)/emulator/$1
	@for seed in $$(SEEDS); do printf '%s, seed %s: ' $1 $$$$seed; GK_SEED=$$$$seed $$< || exit; done
endef

check-emulator: $$(addprefix emulate-,$$(call programs_with,emulator))

# --- The GPU bundle. It mirrors the source tree, with generated files beside their sources.

BUNDLED_PROGRAMS = $(call programs_with,gpu sanitize bench)
BUNDLED_SOURCES = $(call sources_of,$(BUNDLED_PROGRAMS))
BUNDLED_FILES = $(sort $(call located,$(BUNDLED_SOURCES)) $(shell find runtime -type f) \
	$(wildcard $(addsuffix *.h,$(dir $(BUNDLED_SOURCES))) $(addsuffix *.cuh,$(dir $(BUNDLED_SOURCES)))) \
	$(wildcard tests/support/*.[ch] bench/support/*.[ch]))
declaration = '$$(call program,$1,$($1.roles),$(patsubst %.gk,%.gk.cu,$($1.sources)),$($1.flags) $($1.nvcc_flags))'

# Unchanged files keep their times, so that a bundle that has been built is rebuilt only in part.
gpu-bundle: $$(BUNDLED_FILES)
	@for file in $^; do \
		copy=$(BUNDLE)/$${file#$(GENERATED:./%=%)/}; \
		cmp -s $$file $$copy || { mkdir -p $${copy%/*} && cp $$file $$copy; } || exit; \
	done
	@cp tests/support/bundle.mk $(BUNDLE)/Makefile
	@printf '%s\n' $(foreach name,$(BUNDLED_PROGRAMS),$(call declaration,$(name))) > $(BUNDLE)/programs.mk
	@echo "wrote $(BUNDLE)"

check-gpu: gpu-bundle
	$(MAKE) -C $(BUNDLE) test sanitize
