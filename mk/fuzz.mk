# libFuzzer targets. scripts/fuzz.sh chooses the compiler and its flags.

FUZZ_SHARED := $(CORE) $(call objects_of,$(wildcard tests/fuzz/*.c))
FUZZ_TARGETS := $(patsubst tests/fuzz/targets/%.c,$(BUILD)/fuzz-%,$(wildcard tests/fuzz/targets/*.c))
FUZZ_WRAPPED = bl_byte_stream_open bl_simulate dlopen

fuzz:
	@scripts/packages.sh install build fuzz
	@scripts/fuzz.sh

$(FUZZ_TARGETS): $(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/targets/%.o $(FUZZ_SHARED)
	$(call show,LINK $@) $(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%) \
	    -o $@ $^ $(LIBS)

.PHONY: fuzz
-include $(wildcard $(BUILD)/obj/tests/fuzz/*.d $(BUILD)/obj/tests/fuzz/targets/*.d)
