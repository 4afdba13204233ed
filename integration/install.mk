# `make install` and `make uninstall`. Installed files find each other by relative paths, so the tree can move.
PREFIX ?= /usr/local
prefix ?= $(PREFIX)
exec_prefix ?= $(prefix)
bindir ?= $(exec_prefix)/bin
libdir ?= $(exec_prefix)/lib
includedir ?= $(prefix)/include
datarootdir ?= $(prefix)/share
datadir ?= $(datarootdir)
mandir ?= $(datarootdir)/man
docdir ?= $(datarootdir)/doc/gpuc
INSTALL ?= install

VERSION := $(shell sed -n 's/.*GPUC_VERSION "\(.*\)"/\1/p' driver/version.h)
STAGE := $(BUILD)/staged
STAGED := $(addprefix $(STAGE)/,gpuc gpuc.mk gpuc.1 gpuc.pc gpuc-cpu.pc cmake/gpucConfig.cmake \
    cmake/gpucConfigVersion.cmake editors/textmate/package.json completions/gpuc)

.PHONY: install uninstall
all: $(STAGED) $(BUILD)/gpuc.mk

# For the shell. Some shells pass PREFIX=~/.local on without expanding it.
quote = '$(subst ','\'',$(if $(filter ~/%,$(firstword $1)),$(subst ~/,$(HOME)/,$1),$1))'
relative = $$(realpath -ms --relative-to=$(call quote,$1) $(call quote,$2))

# The substitutions for the templates. It changes, and so remakes them, only if the folders' relations do.
$(STAGE)/layout.sed: always
	@mkdir -p $(@D)
	@layout=$$(printf 's|@%s@|%s|g\n' VERSION $(VERSION) \
	    BIN_TO_INCLUDE "$(call relative,$(bindir),$(includedir))" BIN_TO_LIB "$(call relative,$(bindir),$(libdir))" \
	    BIN_TO_DATA "$(call relative,$(bindir),$(datadir)/gpuc)" DATA_TO_BIN "$(call relative,$(datadir)/gpuc,$(bindir))" \
	    LIB_TO_INCLUDE "$(call relative,$(libdir),$(includedir))" LIB_TO_BIN "$(call relative,$(libdir),$(bindir))" \
	    LIB_TO_DATA "$(call relative,$(libdir),$(datadir)/gpuc)"); \
	[ "$$layout" = "$$(cat $@ 2>/dev/null)" ] || echo "$$layout" > $@
.PHONY: always

$(STAGE)/%: integration/%.in $(STAGE)/layout.sed
	@mkdir -p $(@D)
	sed -f $(STAGE)/layout.sed $< > $@

$(STAGE)/layout.o: driver/layout.c $(STAGE)/layout.h $(BUILD)/objects/driver/layout.o
	$(COMPILE) $(COMPILER_INCLUDES) -include $(STAGE)/layout.h -c $< -o $@

$(STAGE)/gpuc: $(BUILD)/objects/driver/main.o $(STAGE)/layout.o $(COMPILER_LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

$(BUILD)/gpuc.mk: integration/gpuc.mk.in
	@mkdir -p $(@D)
	sed 's|@DATA_TO_BIN@|.|' $< > $@

$(STAGE)/gpuc.pc: FILLING := -e 's/@BACKEND@/a GPU; link with nvcc/; s/ @SYSTEM_LIBS@//'
$(STAGE)/gpuc-cpu.pc: FILLING := -e 's/@BACKEND@/the emulator/; s/@SYSTEM_LIBS@/-lm -pthread/'
$(STAGE)/gpuc.pc $(STAGE)/gpuc-cpu.pc: $(STAGE)/%.pc: integration/gpuc.pc.in $(STAGE)/layout.sed
	sed -f $(STAGE)/layout.sed -e 's/@LIBRARY@/$*/' $(FILLING) $< > $@

$(STAGE)/gpuc.1: integration/gpuc.1.in integration/options.awk $(BUILD)/gpuc $(STAGE)/layout.sed
	$(BUILD)/gpuc --help | awk -f integration/options.awk | \
	    sed -f $(STAGE)/layout.sed -e '/@OPTIONS@/{r /dev/stdin' -e 'd;}' $< > $@

$(STAGE)/completions/gpuc: integration/gpuc.bash
	@mkdir -p $(@D)
	cp $< $@

EXAMPLE_FOLDERS = $(shell find examples -depth -type d ! -name '__*')
examples_in = $(wildcard $(addprefix $1/*.,gk c h cu py md))
define newline


endef

# $(call each_folder,ACTION) calls the action with a folder, a mode and the files that belong there.
define each_folder
$(call $1,$(bindir),755,$(STAGE)/gpuc)
$(call $1,$(includedir)/gpuc,644,$(RUNTIME_HEADERS))
$(call $1,$(libdir),644,$(RUNTIME_CPU_LIBRARY) $(RUNTIME_DETECTOR_LIBRARY) $2)
$(call $1,$(libdir)/pkgconfig,644,$(STAGE)/gpuc.pc $(STAGE)/gpuc-cpu.pc)
$(call $1,$(libdir)/cmake/gpuc,644,$(filter %.cmake,$(STAGED)))
$(call $1,$(datadir)/gpuc/textmate,644,integration/editors/textmate/gk.tmLanguage.json $(filter %.json,$(STAGED)))
$(call $1,$(datadir)/gpuc,644,$(STAGE)/gpuc.mk)
$(call $1,$(datadir)/vim/vimfiles/ftdetect,644,integration/editors/vim/ftdetect/gk.vim)
$(call $1,$(datadir)/vim/vimfiles/ftplugin,644,integration/editors/vim/ftplugin/gk.vim)
$(call $1,$(datadir)/vim/vimfiles/syntax,644,integration/editors/vim/syntax/gk.vim)
$(call $1,$(datadir)/bash-completion/completions,644,$(STAGE)/completions/gpuc)
$(call $1,$(mandir)/man1,644,$(STAGE)/gpuc.1)
$(call $1,$(docdir)/docs,644,$(wildcard docs/*.md))
$(foreach folder,$(EXAMPLE_FOLDERS),$(call $1,$(docdir)/$(folder),644,$(call examples_in,$(folder)))$(newline))
$(call $1,$(docdir),644,README.md CHANGELOG.md)
endef

put = @$(INSTALL) -D -m $2 -t $(call quote,$(DESTDIR)$1) $3
# Folders that others may share are left.
remove = @folder=$(call quote,$(DESTDIR)$1); rm -f $(addprefix "$$folder"/,$(notdir $3)); \
    case $(call quote,$1) in $(call quote,$(docdir))* | */gpuc | */gpuc/textmate) rmdir "$$folder" 2>/dev/null || :; esac

# Under sudo the PATH may lack nvcc, though the library was built.
install: all
	$(call each_folder,put,$(if $(HAVE_NVCC),$(RUNTIME_GPU_LIBRARY),$(wildcard $(RUNTIME_GPU_LIBRARY))))
	@echo installed $(call quote,$(DESTDIR)$(bindir)/gpuc)

uninstall:
	$(call each_folder,remove,$(RUNTIME_GPU_LIBRARY))
