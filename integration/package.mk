# `make dist` writes a source tarball, and `make deb` a Debian package, both in $(BUILD).
DISTRIBUTED := .ci .clang-format .clang-tidy .gitignore .ruff.toml $(wildcard *.md) Makefile quickstart $(SOURCE_FOLDERS) docs
TARBALL := $(BUILD)/gpuc-$(VERSION).tar.gz
DEBIAN := $(BUILD)/debian
MAINTAINER ?= The gpuc project

.PHONY: dist deb
dist:
	@mkdir -p $(BUILD)
	tar -czf $(TARBALL) --transform 's|^|gpuc-$(VERSION)/|S' --sort=name --owner=0 --group=0 --numeric-owner \
	    --exclude-backups --exclude=__pycache__ $(DISTRIBUTED)
	@echo wrote $(TARBALL)

# dpkg-shlibdeps wants to run beside a debian/control, whatever that holds.
deb:
	$(call need,dpkg-shlibdeps,dpkg-dev)
	rm -rf $(DEBIAN)
	umask 022 && $(MAKE) install DESTDIR=$(DEBIAN)/root prefix=/usr
	strip $(DEBIAN)/root/usr/bin/gpuc
	strip --strip-debug --enable-deterministic-archives $(DEBIAN)/root/usr/lib/*.a
	gzip -9n $(DEBIAN)/root/usr/share/man/man1/gpuc.1
	$(INSTALL) -d $(DEBIAN)/root/DEBIAN
	$(INSTALL) -D /dev/null $(DEBIAN)/debian/control
	depends=$$(cd $(DEBIAN) && dpkg-shlibdeps -O root/usr/bin/gpuc) && \
	sed -f $(STAGE)/layout.sed -e "s/@DEPENDS@/$${depends#*=}/" -e 's|@MAINTAINER@|$(MAINTAINER)|' \
	    -e "s/@ARCHITECTURE@/$$(dpkg --print-architecture)/" -e "s/@SIZE@/$$(du -sk $(DEBIAN)/root | cut -f 1)/" \
	    integration/control.in > $(DEBIAN)/root/DEBIAN/control
	cd $(DEBIAN)/root && find usr -type f -exec md5sum {} + > DEBIAN/md5sums
	dpkg-deb --root-owner-group --build $(DEBIAN)/root $(BUILD)
