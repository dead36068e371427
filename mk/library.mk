# libbatchlab, shared and static. Both offer only the functions marked BL_API.

SONAME = libbatchlab.so.1
OBJCOPY ?= objcopy
# A sanitizer's runtime may come from the program, not from the library.
NO_UNDEFINED = $(if $(findstring -fsanitize,$(CFLAGS)),,-Wl,--no-undefined)

$(BUILD)/$(SONAME): $(CORE) packaging/exports.map $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -shared -Wl,-soname,$(SONAME) $(NO_UNDEFINED) \
	    -Wl,--version-script=packaging/exports.map -o $@ $(CORE) $(LIBS)

$(BUILD)/libbatchlab.so: $(BUILD)/$(SONAME)
	$(call show,LN $@) ln -sf $(SONAME) $@

# One object, so that internal names can be made local; machine code, so that any compiler links it.
$(BUILD)/libbatchlab.o: $(CORE) $(BUILD)/link.stamp
	$(call show,LINK $@) $(CC) $(filter-out -pthread,$(ALL_CFLAGS)) -r -nostdlib \
	    $(if $(IS_CLANG),,-flinker-output=nolto-rel) -o $@ $(CORE)
	@$(OBJCOPY) --localize-hidden $@

$(BUILD)/libbatchlab.a: $(BUILD)/libbatchlab.o
	$(call show,AR $@) rm -f $@ && $(AR) rcsD $@ $<
