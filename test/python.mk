# The Python package. Its wheel is built from a copy of the working tree, and tests import what the
# wheel installs.

PYTHON_SOURCES = $(call sources,python/*.* python/pgsketch/*.* python/src/binding/* src/core/*.h src/core/*/*)
WHEEL_DIR = build/python
PIP = /usr/bin/python3 -m pip --quiet --disable-pip-version-check --no-cache-dir
PGSKETCH = $(WHEEL_DIR)/site/pgsketch

$(PGSKETCH): $(PYTHON_SOURCES)
	$(NEED) wheel
	@echo 'Building the Python package, which takes a minute or two'
	@rm -rf $(WHEEL_DIR) && mkdir -p $(WHEEL_DIR)
	@cp -rL python $(WHEEL_DIR)/source
	@CFLAGS='$(WERROR)' $(PIP) wheel --no-build-isolation --no-index --wheel-dir $(WHEEL_DIR) $(WHEEL_DIR)/source
	@/usr/bin/python3 -m zipfile --extract $(WHEEL_DIR)/*.whl $(@D)

.PHONY: wheel
wheel: $(PGSKETCH)
	@mkdir -p $(DIST_DIR)
	cp $(WHEEL_DIR)/*.whl $(DIST_DIR)
