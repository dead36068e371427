# `make` builds build/batchlab and its shared library. CONTRIBUTING.md lists the other targets.
BUILD ?= build
# Link-time optimisation is left to gcc, since clang's needs a linker plug-in that is often absent.
IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
DEBUG_INFO ?= -g
CFLAGS ?= -O3 $(DEBUG_INFO) $(if $(IS_CLANG),,-flto=auto)
PYTHON ?= python3
BATCHLAB_DATA ?= ../shared/data
export BATCHLAB_DATA CC CPPFLAGS ONLY
MAKEFLAGS += --no-print-directory

VERSION := $(shell sed -n 's/^.define BL_VERSION "\(.*\)"/\1/p' sim/version.h)
# Options for a nested make: every processor, unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

all: $(BUILD)/batchlab $(BUILD)/libbatchlab.so

programs: all $(BUILD)/unit-tests

demo:
	@scripts/packages.sh install build
	@$(MAKE) $(PARALLEL) $(BUILD)/batchlab
	$(BUILD)/batchlab compare --report $(BUILD)/demo.html

reference:
	@$(MAKE) $(PARALLEL) $(BUILD)/batchlab
	@$(PYTHON) -B scripts/reference.py $(BUILD)/batchlab docs/reference

clean:
	rm -rf $(BUILD)

include mk/build.mk mk/library.mk mk/check.mk mk/install.mk mk/fuzz.mk

.PHONY: all programs demo reference clean
.DELETE_ON_ERROR:
