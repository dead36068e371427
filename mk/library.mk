# libbatchlab, shared and static. Both offer only the functions marked BL_API.

SONAME = libbatchlab.so.1
# A sanitizer's runtime may come from the program, not from the library.
NO_UNDEFINED = $(if $(findstring -fsanitize,$(CFLAGS)),,-Wl,--no-undefined)

$(BUILD)/$(SONAME): $(LINKED_CORE) packaging/exports.map $(BUILD)/link.stamp
	$(call show,LINK $@) $(LINK) -shared -Wl,-soname,$(SONAME) $(NO_UNDEFINED) \
	    -Wl,--version-script=packaging/exports.map -o $@ $(LINKED_CORE) $(LIBS)

$(BUILD)/libbatchlab.so: $(BUILD)/$(SONAME)
	$(call show,LN $@) ln -sf $(SONAME) $@

# One object, so that internal names can be made local.
$(BUILD)/libbatchlab.o: $(BUILD)/core.o
	$(call show,HIDE $@) $(OBJCOPY) --localize-hidden $< $@

$(BUILD)/libbatchlab.a: $(BUILD)/libbatchlab.o
	$(call show,AR $@) rm -f $@ && $(AR) rcsD $@ $<
