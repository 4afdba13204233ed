# `make coverage`: the lines of the compiler that `make check` runs. It fails below LEAST_COVERAGE per cent.
LEAST_COVERAGE ?= 90
GCOVR ?= gcovr

.PHONY: coverage
coverage:
	$(call need,$(GCOVR),gcovr)
	@mkdir -p $(BUILD)/coverage/report && find $(BUILD)/coverage -name '*.gcda' -delete
	$(MAKE) BUILD=$(BUILD)/coverage CC=gcc COMPILER_CFLAGS='-Og --coverage' SKIP=check-integration-package check
	$(GCOVR) --root . $(patsubst %,--filter %/,base lexer parser sema emit driver) $(BUILD)/coverage/objects \
	    --txt - --html-details $(BUILD)/coverage/report/index.html --fail-under-line $(LEAST_COVERAGE)
