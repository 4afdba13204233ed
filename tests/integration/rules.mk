# Users' projects, built outside the checkout against a staged install.
INTEGRATION_CHECKS := $(addprefix check-integration-,make cmake standalone files package)

.PHONY: check-integration staged-install $(INTEGRATION_CHECKS)
# The test of the packages makes builds of its own, so a second run with other flags can skip it.
CHECKS += $(filter-out $(SKIP),$(INTEGRATION_CHECKS))
check-integration: $(INTEGRATION_CHECKS)

staged-install: all
	@rm -rf $(BUILD)/tests/stage
	@$(MAKE) -s install DESTDIR=$(BUILD)/tests/stage prefix=/opt/gpuc >/dev/null

$(INTEGRATION_CHECKS): check-integration-%: staged-install
	@CC='$(CC)' CFLAGS='$(CFLAGS)' tests/integration/$*.sh $(BUILD)
