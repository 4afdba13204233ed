# The Python binding: on the emulator with NumPy, or on a GPU with PyTorch and CuPy.
# The system's NumPy belongs to the system's Python, which another may hide on the PATH.
PYTHON ?= $(shell python3 -c 'import numpy' 2>/dev/null && echo python3 || echo /usr/bin/python3)

.PHONY: check-python check-python-gpu
CHECKS += check-python
check-python-gpu: export GPUC_BACKEND := gpu
check-python-gpu: export FRAMEWORKS ?= torch cupy
check-python check-python-gpu: staged-install
	@PYTHON='$(PYTHON)' tests/python/run.sh $(BUILD)

# For mypy.
PYTHON_MODULES += $(GENERATED)/tests/python/kernels_gk.py $(GENERATED)/examples/softmax_gk.py
$(GENERATED)/%_gk.py: %.gk $(BUILD)/gpuc
	@mkdir -p $(@D)
	$(BUILD)/gpuc $< -o /dev/null --python $@
