# The test suite. Each folder's rules.mk adds phony targets to CHECKS, or declares programs with
# gk_program. docs/testing.md describes both.
include tests/support/programs.mk
include $(sort $(wildcard tests/*/rules.mk))

.PHONY: check
check: $(CHECKS) check-emulator
