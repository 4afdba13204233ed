# The gpuc command as a user meets it, its limits, and the layering of its source.
CLI_CHECKS := $(addprefix check-cli-,command formats depfiles limits layers)

.PHONY: check-cli $(CLI_CHECKS)
CHECKS += check-cli
check-cli: $(CLI_CHECKS)

$(CLI_CHECKS): check-cli-%: $(BUILD)/gpuc $(RUNTIME_HEADERS) $(RUNTIME_CPU_LIBRARY)
	@CC='$(CC)' CFLAGS='$(CFLAGS)' tests/cli/$*.sh $(BUILD)
