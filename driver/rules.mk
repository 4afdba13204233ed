# The translator. Everything but main goes into a library, which the unit tests link too.
GENERATED := $(BUILD)/generated
COMPILER_SOURCES := $(filter-out driver/main.c,$(sort $(wildcard \
    base/*.c lexer/*.c parser/*.c sema/*.c sema/*/*.c emit/*.c emit/*/*.c driver/*.c driver/*/*.c)))
GENERATED_SOURCES := lexer/scanner.c parser/grammar.c runtime/prelude.c driver/resources.c
COMPILER_OBJECTS := $(COMPILER_SOURCES:%.c=$(BUILD)/objects/%.o)
GENERATED_OBJECTS := $(GENERATED_SOURCES:%.c=$(GENERATED)/%.o)
COMPILER_INCLUDES := -I. -I$(GENERATED)
COMPILER_LIBRARY := $(BUILD)/libcompiler.a
# COMPILER_CFLAGS, unlike CFLAGS, leave the runtime and the tests' kernels alone.
COMPILER_LIBS := $(COMPILER_CFLAGS) -lz3 -ljansson -lm -pthread

$(BUILD)/gpuc: $(BUILD)/objects/driver/main.o $(COMPILER_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

$(COMPILER_LIBRARY): $(COMPILER_OBJECTS) $(GENERATED_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(COMPILER_OBJECTS) $(BUILD)/objects/driver/main.o: $(BUILD)/objects/%.o: %.c | $(GENERATED)/parser/grammar.h
	$(call need,$(firstword $(CC)),gcc)
	@mkdir -p $(@D)
	$(COMPILE) $(COMPILER_CFLAGS) $(COMPILER_INCLUDES) -c $< -o $@

# The skeletons of flex and bison set variables that they never read.
$(GENERATED_OBJECTS): %.o: %.c
	$(COMPILE) -Wno-unused-parameter -Wno-unused-but-set-variable $(COMPILER_INCLUDES) -c $< -o $@

$(BUILD)/objects/sema/prove/solver.o: | $(GENERATED)/has-z3
$(filter $(BUILD)/objects/driver/report/%,$(COMPILER_OBJECTS)): | $(GENERATED)/has-jansson
$(GENERATED)/has-%:
	@mkdir -p $(@D)
	@echo '#include <$*.h>' | $(CC) $(CPPFLAGS) -E -x c - >/dev/null 2>&1 || \
	    { echo "$*.h is missing: install the package lib$*-dev" >&2; exit 1; }
	@touch $@

$(GENERATED)/lexer/scanner.c: lexer/scanner.l
	$(call need,$(FLEX),flex)
	@mkdir -p $(@D)
	$(FLEX) -o $@ $<

$(GENERATED)/%.c $(GENERATED)/%.h: %.y
	$(call need,$(BISON),bison)
	@mkdir -p $(@D)
	$(BISON) -Wall -Werror --defines=$(GENERATED)/$*.h -o $(GENERATED)/$*.c $<

$(GENERATED)/runtime/prelude.c: runtime/prelude.gk
	@mkdir -p $(@D)
	{ echo 'const unsigned char prelude_text[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

# What --explain, --python and --standalone copy from.
RESOURCES := $(sort docs/diagnostics.md \
    $(wildcard runtime/python/*.py runtime/include/gpuc/*.h runtime/host/*.[ch] runtime/cuda/*.[ch]))
$(GENERATED)/driver/resources.c: driver/embed.sh $(RESOURCES)
	@mkdir -p $(@D)
	$< $(RESOURCES) > $@

-include $(COMPILER_OBJECTS:.o=.d) $(GENERATED_OBJECTS:.o=.d) $(BUILD)/objects/driver/main.d
