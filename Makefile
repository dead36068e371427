# `make` builds build/batchlab. CONTRIBUTING.md lists the other targets.
BUILD ?= build
CFLAGS ?= -O3 -g -flto=auto
PYTHON ?= python3
BATCHLAB_DATA ?= ../shared/data
export BATCHLAB_DATA CC CPPFLAGS ONLY
MAKEFLAGS += --no-print-directory

# Contracting a*b+c into one instruction would make results depend on the compiler and processor.
ALL_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off -pthread \
             -fPIC -fvisibility=hidden -fno-semantic-interposition $(CFLAGS)
ALL_CPPFLAGS = -I. -Iinclude -D_GNU_SOURCE $(CPPFLAGS)
LIBS = -Wl,--as-needed -lgsl -lgslcblas -lcjson -lcsv -lmuparser -lnettle -lz -lm -ldl
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS)
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
           -fno-sanitize-recover=all

files_in = $(sort $(shell find $(wildcard $(1)) -type f ! -name '.*' \( $(2) \)))
sources_in = $(call files_in,$(1),-name '*.c')
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
ASSETS := $(call files_in,sim workloads models app,-path '*/presets/*.json' -o -path '*/assets/*')
CORE := $(call objects_of,$(call sources_in,sim workloads policies models app/study app/report app/library)) \
        $(BUILD)/assets.o
CLI := $(call objects_of,$(wildcard app/cli/*.c))
UNIT := $(call objects_of,$(call sources_in,$(addprefix tests/,support sim workloads policies models app)))

# Options for a nested make: every processor, unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
# Recipes are shown by a short line; `make V=1` shows them whole.
show = $(if $(V),,@echo '  $(1)';)
# Writes $(1) to the target only if it differs, so that what depends on it is rebuilt only then.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
           [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

all: $(BUILD)/batchlab

programs: $(BUILD)/batchlab $(BUILD)/unit-tests

demo:
	@scripts/packages.sh install build
	@$(MAKE) $(PARALLEL) all
	$(BUILD)/batchlab compare --report $(BUILD)/demo.html

test:
	@scripts/packages.sh install build test
	@$(MAKE) $(PARALLEL) programs
	@$(PYTHON) tests/run.py $(BUILD) --only "$$ONLY"

sanitize:
	@BATCHLAB_SANITIZED=1 UBSAN_OPTIONS=print_stacktrace=1 \
	    $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'

lint:
	@scripts/lint.sh

bench:
	@$(MAKE) $(PARALLEL) all >&2
	@$(PYTHON) -B scripts/bench.py $(BUILD)/batchlab --only "$$ONLY"

# Needs root. Installing Slurm can start its services, so that is left to the user.
validate-slurm:
	@scripts/packages.sh check slurm
	@$(MAKE) $(PARALLEL) all
	@$(PYTHON) -B scripts/validate_slurm.py $(BUILD)/batchlab $(BUILD)/validate-slurm

clean:
	rm -rf $(BUILD)

$(BUILD)/batchlab: $(CLI) $(CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -rdynamic -o $@ $(CLI) $(CORE) $(LIBS)

$(BUILD)/unit-tests: $(UNIT) $(CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -o $@ $(UNIT) $(CORE) $(LIBS) -lcunit

$(BUILD)/obj/%.o: %.c $(BUILD)/compile.stamp
	@mkdir -p $(@D)
	$(call show,CC $<) $(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: $(BUILD)/assets.c sim/base/asset.h $(BUILD)/compile.stamp
	$(call show,CC $<) $(COMPILE) -c -o $@ $<

$(BUILD)/assets.c: scripts/embed.sh $(ASSETS) $(BUILD)/assets.stamp
	$(call show,EMBED $@) scripts/embed.sh $(ASSETS) >$@

$(BUILD)/compile.stamp: check-packages
	$(call remember,$(COMPILE))

$(BUILD)/link.stamp: check-packages
	$(call remember,$(LINK) $(LIBS) $(CORE) $(CLI) $(UNIT))

$(BUILD)/assets.stamp: check-packages
	$(call remember,embed $(ASSETS))

check-packages:
	@scripts/packages.sh check build

.PHONY: all programs demo test sanitize lint bench validate-slurm clean check-packages
.DELETE_ON_ERROR:
-include $(patsubst %.o,%.d,$(CORE) $(CLI) $(UNIT))
