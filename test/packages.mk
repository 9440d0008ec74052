# The source archive and the Debian packages, both made from the last commit.

DIST_NAME = $(EXTENSION)-$(EXTVERSION)
DIST_DIR = build/dist
DEB_DIR = build/deb

.PHONY: dist deb test-packages

dist:
	$(NEED) git
	@mkdir -p $(DIST_DIR)
	git archive --prefix=$(DIST_NAME)/ --output=$(DIST_DIR)/$(DIST_NAME).tar.gz HEAD

# debian/control names the system's server versions, so it is made here.
deb: dist
	$(NEED) server deb
	rm -rf $(DEB_DIR) $(DIST_DIR)/*.deb && mkdir -p $(DEB_DIR)
	tar -xzf $(DIST_DIR)/$(DIST_NAME).tar.gz -C $(DEB_DIR)
	cd $(DEB_DIR)/$(DIST_NAME) && pg_buildext updatecontrol && \
	  MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
	mv $(DEB_DIR)/*.deb $(DIST_DIR)

test-packages:
	$(NEED) server pytest git deb wheel
	@$(RUN_TESTS) packages
