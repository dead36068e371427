# Installing and packaging. PREFIX is where the files will be used; DESTDIR, where they are staged.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# What the scripts in packaging/ read. Not exported, or a nested make would inherit this LIBDIR.
SETTINGS = $(foreach name,PREFIX LIBDIR DESTDIR LDFLAGS LIBS SONAME,$(name)=$(call quote,$($(name))))

INSTALLABLE = all $(addprefix $(BUILD)/,libbatchlab.a batchlab.1 batchlab.bash)
TARBALL = $(BUILD)/batchlab-$(VERSION).tar.gz
GPL_TEXT ?= /usr/share/common-licenses/GPL-3
DIST_FILES = .ci .clang-format .clang-tidy .flake8 .github .gitignore CITATION.cff LICENSE Makefile \
             *.md *.toml app base docs environment.yml examples include mk models packaging policies \
             python scripts sim tests workloads

installable: $(INSTALLABLE)

install:
	@$(MAKE) $(PARALLEL) installable
	@$(SETTINGS) packaging/install.sh install $(BUILD) $(VERSION)

uninstall:
	@$(SETTINGS) packaging/install.sh uninstall

deb:
	@$(MAKE) $(PARALLEL) installable
	@$(SETTINGS) packaging/deb.sh $(BUILD) $(VERSION)

dist:
	$(call show,TAR $(TARBALL)) packaging/dist.sh $(TARBALL) $(call quote,$(GPL_TEXT)) \
	    $(wildcard $(DIST_FILES))

test-install:
	@scripts/packages.sh install build package
	@scripts/test_install.sh

$(BUILD)/batchlab.1: $(BUILD)/batchlab
	$(call show,GEN $@) $< --man >$@

$(BUILD)/batchlab.bash: $(BUILD)/batchlab
	$(call show,GEN $@) $< --bash-completion >$@

.PHONY: installable install uninstall deb dist test-install
