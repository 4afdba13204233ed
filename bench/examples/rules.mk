$(call gk_program,bench/examples,bench,$(EXAMPLE_PROBLEMS) bench/examples/twins.cu bench/examples/main.c)
