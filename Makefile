# `make` builds the translator and its runtime under $(BUILD); `make check` runs the tests.
BUILD ?= build
CFLAGS ?= -O2 -g
FLEX ?= flex
BISON ?= bison
NVCC ?= nvcc

SOURCE_FOLDERS := base lexer parser sema emit driver runtime integration examples tests bench

# WERROR=1 makes warnings errors, as CI does.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
COMPILE = $(CC) -std=c11 -D_XOPEN_SOURCE=700 $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
HAVE_NVCC := $(shell command -v $(NVCC) 2>/dev/null)

# $(call need,COMMAND,PACKAGE) is a recipe line that names the package of a missing command.
need = @command -v $(1) >/dev/null || { echo "$(1) is missing: install the package $(2)" >&2; exit 1; }

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all clean

all: $(BUILD)/gpuc runtime

clean:
	rm -rf $(BUILD)

include driver/rules.mk
include runtime/rules.mk
include integration/install.mk
include integration/package.mk
include tests/rules.mk
include bench/rules.mk
