# Installation and packages. The installed tree can be moved: nothing in it names its own place.
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*KAPOK_VERSION "\(.*\)"/\1/p' src/driver/version.h)
MAINTAINER ?= The Kapok project <kapok@localhost>
DESTINATION = $(DESTDIR)$(PREFIX)
STAGE := $(BUILD)/stage
DEB_ROOT := $(BUILD)/deb

.PHONY: stage install uninstall dist deb

# Lays out exactly what is installed.
stage: all
	@$(RM) -r $(STAGE)
	@install -D -t $(STAGE)/bin $(BUILD)/bin/kapok
	@cp -P $(ALIASES) $(STAGE)/bin
	@install -D -m 644 -t $(STAGE)/lib $(BUILD)/lib/*.a
	@install -D -m 644 -t $(STAGE)/lib/kapok $(SAMPLER)
	@install -D -m 644 -t $(STAGE)/include/kapok $(wildcard include/kapok/*.*)
	@install -D -m 644 -t $(STAGE)/include/kapok $(BUILD)/include/kapok/*.*
	@install -D -m 644 -t $(STAGE)/include/kapok/cm $(CMF_INCLUDES)
	@install -D -m 644 -t $(STAGE)/share/doc/kapok $(wildcard README.md docs/*.md)
	@install -D -m 644 mk/completion.bash $(STAGE)/share/bash-completion/completions/kapok
	@for page in $(wildcard man/*.[1-9]); do \
	    install -D -m 644 -t $(STAGE)/share/man/man$${page##*.} $$page || exit; done
	@for alias in $(notdir $(ALIASES)); do ln -s kapok.1 $(STAGE)/share/man/man1/$$alias.1; done
	@sed 's/@VERSION@/$(VERSION)/' mk/kapok.pc.in | \
	    install -D -m 644 /dev/stdin $(STAGE)/lib/pkgconfig/kapok.pc

install: stage
	umask 022 && mkdir -p "$(DESTINATION)" && cp -RP --remove-destination $(STAGE)/. "$(DESTINATION)"

uninstall: stage
	find $(STAGE) ! -type d -printf '%P\n' | while read -r file; do \
	    $(RM) "$(DESTINATION)/$$file" || exit; done
	@rmdir "$(DESTINATION)/include/kapok/cm" "$(DESTINATION)/include/kapok" \
	    "$(DESTINATION)/lib/kapok" "$(DESTINATION)/share/doc/kapok" 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=kapok-$(VERSION)/ -o $(BUILD)/kapok-$(VERSION).tar.gz HEAD

# dpkg-shlibdeps wants to be in a source package, but reads nothing from it.
deb: stage
	@command -v dpkg-shlibdeps >/dev/null || { echo "make deb needs the package dpkg-dev" >&2; false; }
	@$(RM) -r $(DEB_ROOT)
	@install -d $(DEB_ROOT)/debian $(DEB_ROOT)/tree/DEBIAN
	@cp -RP $(STAGE) $(DEB_ROOT)/tree/usr
	@strip $(DEB_ROOT)/tree/usr/bin/kapok
	@cd $(DEB_ROOT) && touch debian/control && \
	    libraries=$$(dpkg-shlibdeps -O tree/usr/bin/kapok 2>/dev/null) && printf '%s\n' \
	    'Package: kapok' 'Version: $(VERSION)' "Architecture: $$(dpkg --print-architecture)" \
	    'Maintainer: $(MAINTAINER)' 'Section: devel' 'Priority: optional' \
	    "Depends: gfortran, binutils, $${libraries#*=}" \
	    'Description: automatic parallelizer for Fortran' \
	    ' Kapok wraps the Fortran compiler, and makes serial programs use every' \
	    ' core with no edit to the source and no change to the results.' >tree/DEBIAN/control
	dpkg-deb --root-owner-group --build $(DEB_ROOT)/tree $(BUILD)
