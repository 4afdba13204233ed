# `make bench-python`: what a call from Python costs. It needs a GPU, PyTorch, Triton and CuPy.
PYTHON_MODULES += $(GENERATED)/bench/python/calls_gk.py

.PHONY: bench-python
bench-python: all
	@mkdir -p $(BUILD)/bench/python
	cp -p bench/python/calls.gk bench/python/calls.py $(BUILD)/bench/python
	$(MAKE) -C $(BUILD)/bench/python -f ../../gpuc.mk calls_gk.py
	$(PYTHON) $(BUILD)/bench/python/calls.py
