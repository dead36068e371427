# Compiling, and linking the programs.

# Contracting a*b+c into one instruction would make results depend on the compiler and processor.
ALL_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off -pthread \
             -fPIC -fvisibility=hidden -fno-semantic-interposition $(CFLAGS)
# If GLib or pkg-config is missing, check-packages says so.
GLIB_CPPFLAGS := $(patsubst -I%,-isystem%,$(shell pkg-config --cflags glib-2.0 2>/dev/null))
GLIB_LIBS := $(strip $(shell pkg-config --libs glib-2.0 2>/dev/null))
ALL_CPPFLAGS = -I. -Iinclude -D_GNU_SOURCE $(GLIB_CPPFLAGS) $(CPPFLAGS)
LIBS = -Wl,--as-needed -lgsl -lgslcblas -lcjson -lcsv -lmuparser $(GLIB_LIBS) -lisal -lz -lm -ldl
COMPILE = $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS)
OBJCOPY ?= objcopy

files_in = $(sort $(shell find $(wildcard $(1)) -type f ! -name '.*' \( $(2) \)))
sources_in = $(call files_in,$(1),-name '*.c')
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LAYERS = base sim workloads policies models $(filter-out app/cli,$(wildcard app/*))
ASSETS := $(call files_in,workloads models app,-path '*/presets/*.json' -o -path '*/assets/*') \
          $(call files_in,python/batchlab,-name '*.py')
CORE := $(call objects_of,$(call sources_in,$(LAYERS))) $(BUILD)/assets.o
CLI := $(call objects_of,$(wildcard app/cli/*.c))
REPLAYS := $(call objects_of,tests/bench/replays.c)
UNIT := $(call objects_of,$(call sources_in,$(addprefix tests/,support base sim workloads policies models app)))
# Link-time optimisation is slow, so the programs and the libraries share one pass over the core.
LINKED_CORE = $(if $(findstring -flto,$(CFLAGS)),$(BUILD)/core.o,$(CORE))

# Recipes are shown by a short line; `make V=1` shows them whole.
show = $(if $(V),,@echo '  $(1)';)
quote = '$(subst ','\'',$(1))'
# Writes $(1) to the target only if it differs, so that what depends on it is rebuilt only then.
remember = @mkdir -p $(@D); text=$(call quote,$(1)); \
           [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

$(BUILD)/batchlab: $(CLI) $(LINKED_CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -rdynamic -o $@ $(CLI) $(LINKED_CORE) $(LIBS)

$(BUILD)/unit-tests: $(UNIT) $(LINKED_CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -o $@ $(UNIT) $(LINKED_CORE) $(LIBS) -lcunit

$(BUILD)/replays: $(REPLAYS) $(LINKED_CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -o $@ $(REPLAYS) $(LINKED_CORE) $(LIBS)

# Machine code, so that any compiler links it. Names such as add.isra.0 are the optimiser's own,
# and would clash with those of a later pass.
$(BUILD)/core.o: $(CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(CC) $(filter-out -pthread,$(ALL_CFLAGS)) -r -nostdlib \
	    $(if $(IS_CLANG),,-flinker-output=nolto-rel) -o $@ $(CORE)
	@$(OBJCOPY) --wildcard --localize-symbol='*.[0-9]*' $@

$(BUILD)/obj/%.o: %.c $(BUILD)/compile.stamp
	@mkdir -p $(@D)
	$(call show,CC $<) $(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/assets.o: $(BUILD)/assets.c base/asset.h $(BUILD)/compile.stamp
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

.PHONY: check-packages
-include $(patsubst %.o,%.d,$(CORE) $(CLI) $(REPLAYS) $(UNIT))
