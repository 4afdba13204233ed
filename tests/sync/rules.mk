# Atomics, fences, barriers and collectives, from gk source through to the emulator, the PTX and the GPU.

# $(call sync_program,NAME,ROLES,SOURCES) also declares a twin with every fallback forced.
sync_program = $(call gk_program,sync/$1,$2,$(addprefix tests/sync/,$3)) \
	$(call gk_program,sync/$1-fallbacks,$(filter-out sanitize,$2),$(addprefix tests/sync/,$3),-DGK_FORCE_FALLBACKS)

MATRIX_LISTS := matrix/reference.c matrix/atomic_forms.c matrix/group_calls.c
MATRIX_GENERATOR := $(sort $(wildcard tests/sync/matrix/generate*.c)) $(addprefix tests/sync/,$(MATRIX_LISTS))
MATRIX_OUTPUTS := $(addsuffix .gk,i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool int) table.c
$(foreach output,$(MATRIX_OUTPUTS) ptx.gk,\
	$(call gk_generate,tests/sync/matrix/$(output),$(MATRIX_GENERATOR),$(basename $(output))))

$(call sync_program,matrix,emulator gpu,\
	$(addprefix matrix/,$(MATRIX_OUTPUTS) main.c check_atomics.c check_groups.c history.c) $(MATRIX_LISTS))
# Optimising the matrix would take ten times as long as running it.
$(BUILD)/emulator/sync/matrix%.gk.cu.o: private override CFLAGS += -O0

$(call sync_program,traps,emulator gpu sanitize,atomic_traps.gk group_traps.gk traps.c)
$(call sync_program,counters,emulator gpu sanitize,counters.gk counters.c matrix/history.c)
$(call sync_program,grid_sync,emulator gpu,grid_sync.gk grid_sync.c)
$(call sync_program,streams,gpu,grid_sync.gk streams.c)
$(call sync_program,unsafe,emulator gpu,unsafe.gk unsafe.c)
$(call sync_program,progress,emulator gpu,progress.gk progress.c)
$(call sync_program,litmus,emulator gpu,litmus.gk litmus.c)
$(call gk_program,sync/faults,emulator gpu,tests/sync/faults.gk tests/sync/faults.c)

# These overrun on purpose, or trust their host.
$(foreach name,faults litmus progress,$(GENERATED)/tests/sync/$(name).%): GPUCFLAGS += -Wno-out-of-bounds
# This is about the instruction for one update, which the optimiser would combine with others.
$(GENERATED)/tests/sync/ptx_traps.%: GPUCFLAGS += -O0

PTX_CHECKS := $(addprefix check-ptx-,60 75 80 90 100 120 forced)
CHECKS += check-ptx
.PHONY: check-ptx $(PTX_CHECKS)
check-ptx: $(PTX_CHECKS)

check_ptx = NVCC='$(NVCC)' tests/sync/ptx.sh $* $(BUILD)/include $1 $(GENERATED)/$(1:$(GENERATED)/%=%).cu
$(PTX_CHECKS): check-ptx-%: $(addprefix $(GENERATED)/tests/sync/,matrix/ptx.gk.cu ptx_traps.gk.cu unaligned.gk.cu) runtime
	@$(call check_ptx,$(GENERATED)/tests/sync/matrix/ptx.gk)
	@$(call check_ptx,tests/sync/ptx_traps.gk)
	@$(if $(filter 60 75,$*),$(call check_ptx,tests/sync/unaligned.gk))
