# Diagnostics: every .gk below this folder, against its marks and snapshot. run.sh has the rules.
# `make update-ui` rewrites the snapshots; UI='tests/ui/type/*.gk' selects files for either target.
UI ?= tests/ui/*/*.gk

.PHONY: check-ui update-ui
CHECKS += check-ui
check-ui update-ui: $(BUILD)/gpuc $(RUNTIME_HEADERS)
	@CC='$(CC)' tests/ui/run.sh $(BUILD) $(if $(filter update-ui,$@),--update) $(UI)
