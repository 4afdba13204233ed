# The manual's examples and links.
.PHONY: check-docs
CHECKS += check-docs
check-docs: $(BUILD)/gpuc
	@tests/docs/run.sh $(BUILD)
