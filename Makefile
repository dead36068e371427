# `make` builds build/batchlab. CONTRIBUTING.md lists the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= python3
BATCHLAB_DATA ?= ../shared/data
export BATCHLAB_DATA

# Contracting a*b+c into one instruction would make results depend on the compiler and processor.
ALL_CFLAGS = -std=c11 -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off -pthread $(CFLAGS)
ALL_CPPFLAGS = -I. -D_GNU_SOURCE $(CPPFLAGS)
LIBS = -lgsl -lgslcblas -lcjson -lcsv -lz -lm

sources_in = $(sort $(shell find $(wildcard $(1)) -name '*.c'))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
CORE := $(call objects_of,$(call sources_in,sim workloads policies models app/study app/report))
CLI := $(call objects_of,$(wildcard app/cli/*.c))
UNIT := $(call objects_of,$(call sources_in,tests/support tests/sim tests/workloads tests/policies tests/models tests/app))

all: $(BUILD)/batchlab

$(BUILD)/batchlab: $(CLI) $(CORE)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/unit-tests: $(UNIT) $(CORE)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcunit

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

.PHONY: all clean
-include $(patsubst %.o,%.d,$(CORE) $(CLI) $(UNIT))
