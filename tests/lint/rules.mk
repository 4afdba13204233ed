# `make lint`: clang-format and clang-tidy over all C, shellcheck over the scripts, ruff over all Python
# and mypy over what is not a test. Use -j.
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
SHELLCHECK ?= shellcheck
RUFF ?= ruff
MYPY ?= mypy

PROJECT_FILES := $(sort $(shell find $(SOURCE_FOLDERS) -type f))
FORMATTED := $(filter %.c %.h %.cu %.cuh,$(PROJECT_FILES))
PYTHON_FILES := $(filter %.py,$(PROJECT_FILES))
SCRIPTS = quickstart .ci/run integration/gpuc.bash $(shell grep -lE '^\#! ?/(usr/)?bin/(env )?(ba)?sh' $(PROJECT_FILES))
TIDIED := $(patsubst %,$(BUILD)/lint/%.passed,$(filter %.c,$(PROJECT_FILES)))

# A folder whose C needs more flags sets them for its files: $(BUILD)/lint/FOLDER/%: TIDY_FLAGS += ...
TIDY_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 $(COMPILER_INCLUDES) -Iruntime/include -Ibench/support \
	$(call include_flags,$< tests/examples/ examples/) -isystem $(dir $(realpath $(HAVE_NVCC)))../include

.PHONY: lint lint-format lint-scripts lint-python lint-headers
lint: lint-format lint-scripts lint-python $(TIDIED)

lint-format:
	$(call need,$(CLANG_FORMAT),clang-format)
	@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED)

lint-scripts:
	$(call need,$(SHELLCHECK),shellcheck)
	$(SHELLCHECK) $(SCRIPTS)

# The frameworks need not be installed. The generated modules are checked with the code that imports them.
lint-python: $$(PYTHON_MODULES)
	$(call need,$(RUFF),ruff)
	$(call need,$(MYPY),mypy)
	$(RUFF) check --quiet --no-cache $(PYTHON_FILES)
	$(RUFF) format --quiet --no-cache --diff $(PYTHON_FILES)
	$(MYPY) --strict --ignore-missing-imports --allow-untyped-decorators --no-error-summary \
	    --cache-dir $(BUILD)/lint/mypy $(filter-out tests/%,$(PYTHON_FILES)) $(PYTHON_MODULES)

# The generated headers that checked-in C includes.
lint-headers: all $(GENERATED)/examples/saxpy.h $$(filter %.h,$$(call located,$$(call sources_of,$$(PROGRAMS))))

$(GENERATED)/examples/saxpy.h: $(GENERATED)/examples/saxpy.gk.h
	cp $< $@

$(TIDIED): $(BUILD)/lint/%.passed: % .clang-tidy $(filter %.h,$(PROJECT_FILES)) | lint-headers
	$(call need,$(CLANG_TIDY),clang-tidy)
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS) > $(@:.passed=.log) 2>&1 || { cat $(@:.passed=.log); exit 1; }
	@touch $@
