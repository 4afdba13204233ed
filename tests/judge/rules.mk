# The judge of the static checks, and the tests of the race detector that it relies on. See docs/detector.md.
JUDGE := $(BUILD)/judge/judge
JUDGE_OBJECTS := $(patsubst tests/%.c,$(BUILD)/%.o,$(wildcard tests/judge/*.c))
DETECTOR_CFLAGS = $$($(BUILD)/gpuc --cpu --detect-races --cflags)
RUN_JUDGE = $(JUDGE) -c "$(CC) $(DETECTOR_CFLAGS)" $(JUDGE_FLAGS)
FIRST_SEED ?= 1
KERNELS ?= 20000

CHECKS += check-detector check-judge-random check-judge-barriers check-judge-shortcuts check-judge-optimised
.PHONY: check-detector check-judge-random check-judge-barriers check-judge-shortcuts check-judge-optimised campaign sabotage

$(JUDGE_OBJECTS): $(BUILD)/%.o: tests/%.c | $(GENERATED)/parser/grammar.h
	@mkdir -p $(@D)
	$(COMPILE) $(COMPILER_INCLUDES) -Iruntime/include -c $< -o $@

# The kernels that it loads find the whole runtime in it.
JUDGE_PARTS = $(JUDGE_OBJECTS) $(RUNTIME_DETECTOR_OBJECTS) $(RUNTIME_CPU_OBJECTS) $(COMPILER_LIBRARY)
link_judge = $(CC) $(CFLAGS) $(LDFLAGS) -rdynamic -Wl,--wrap=drop_proved_checks $1 $(JUDGE_PARTS) $(COMPILER_LIBS) -ldl -o $@

$(JUDGE): $(JUDGE_PARTS) | $(BUILD)/gpuc $(RUNTIME_HEADERS) $(RUNTIME_CPU_LIBRARY) $(RUNTIME_DETECTOR_LIBRARY)
	$(call link_judge)

-include $(JUDGE_OBJECTS:.o=.d)

check-judge-random: $(JUDGE)
	$(RUN_JUDGE) random 1 300

campaign: $(JUDGE)
	$(RUN_JUDGE) random $(FIRST_SEED) $(KERNELS)

check-judge-optimised: $(JUDGE)
	$(RUN_JUDGE) -r determinate optimised 1 50

check-judge-shortcuts: $(JUDGE)
	$(JUDGE) shortcuts 1 100

# Each script breaks the source file that its second line names. The judge must find an unsound verdict.
BREAKAGES := $(patsubst tests/judge/breakages/%.sed,sabotage-%,$(sort $(wildcard tests/judge/breakages/*.sed)))
.PHONY: $(BREAKAGES)
sabotage: $(BREAKAGES)

$(BUILD)/judge/broken/%: tests/judge/breakages/%.sed $(JUDGE)
	@mkdir -p $(@D)
	source=$$(sed -n '2s/^# //p' $<) && sed -f $< $$source > $@.c && ! cmp -s $$source $@.c
	$(COMPILE) -w $(COMPILER_INCLUDES) -c $@.c -o $@.o
	$(call link_judge,$@.o)

$(BREAKAGES): sabotage-%: $(BUILD)/judge/broken/%
	@$< -s -c "$(CC) $(DETECTOR_CFLAGS)" random $(FIRST_SEED) $(KERNELS) > $<.log; \
	    grep -m 1 UNSOUND $<.log | sed 's/^====/$*: caught at/' | grep . || { echo "$*: NOT CAUGHT"; false; }

check-judge-barriers: $(JUDGE)
	@$(RUN_JUDGE) barriers $$(find examples tests/run tests/sync tests/ui/race tests/ui/uninit -name '*.gk' | sort)

# The detector's cases, built with each C compiler that is installed. -O2 must not hide an access.
DETECTOR_COMPILERS := $(foreach name,gcc clang,$(if $(shell command -v $(name) 2>/dev/null),$(name)))
DETECTOR_TESTS := $(DETECTOR_COMPILERS:%=$(BUILD)/judge/%/detector)
DETECTOR_COMPILE = $* -std=c11 -D_XOPEN_SOURCE=700 $(WARNINGS) -Werror -O2 -Itests/support

$(BUILD)/judge/cases.cu: tests/judge/detector/cases.gk $(JUDGE)
	$(JUDGE) translate $< > $@

# One kernel, saxpy, is compiled without the flags, which the detector must notice.
$(DETECTOR_TESTS): $(BUILD)/judge/%/detector: $(BUILD)/judge/cases.cu tests/judge/detector/main.c \
    $(GENERATED)/examples/saxpy.gk.cu $(SUPPORT_OBJECTS) $(RUNTIME_HEADERS) $(RUNTIME_DETECTOR_LIBRARY)
	@mkdir -p $(@D)
	$(DETECTOR_COMPILE) $(DETECTOR_CFLAGS) -x c -c $< -o $@-cases.o
	$(DETECTOR_COMPILE) $(DETECTOR_CFLAGS) -I$(GENERATED)/examples -c tests/judge/detector/main.c -o $@-main.o
	$(DETECTOR_COMPILE) -I$(BUILD)/include -x c -c $(GENERATED)/examples/saxpy.gk.cu -o $@-unseen.o
	$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $@-cases.o $@-main.o $@-unseen.o $(SUPPORT_OBJECTS) \
	    $$($(BUILD)/gpuc --cpu --detect-races --libs) -ldl -o $@

check-detector: $(DETECTOR_TESTS)
	@for test in $^; do for seed in $(SEEDS); do \
	    printf '%s, seed %s: ' $$test $$seed; GK_SEED=$$seed $$test tests/judge/detector/cases.gk || exit; \
	done; done

$(BUILD)/lint/tests/judge/%: TIDY_FLAGS += -Iruntime/include
