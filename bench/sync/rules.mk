# Each atomic kind and collective beside libcu++ or cooperative_groups.
$(call gk_generate,bench/sync/cases.gk,bench/sync/generate.c)
$(call gk_program,bench/sync,bench,$(addprefix bench/sync/,cases.gk peers.cu main.c) tests/sync/matrix/reference.c)
