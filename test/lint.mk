# Formatting and static checks.

CXX_SOURCES := $(CORE_SOURCES) $(PG_SOURCES) $(call sources,test/*/*.cpp python/src/binding/*.cpp)
CXX_HEADERS := $(call sources,src/*/*.h* src/*/*/*.h* src/*/*/*/*.h* test/*/*.h* python/src/binding/*.h)
SHELL_SCRIPTS = $(shell grep -rIlE '^.!/.*\b(ba)?sh$$' .ci debian test)
TYPED_PYTHON = test/support/run-tests test/support/with-server \
  $(call sources,test/support/*.py test/demo/*.py test/bench/*.py python/*.py) python/pgsketch

# Debian has no ruff.
RUFF ?= $(CONDA_DIR)/ruff/bin/ruff
$(CONDA_DIR)/ruff/bin/ruff:
	$(CONDA_CREATE) ruff=0.16

LINTERS = lint-format lint-layers lint-shell lint-ruff lint-mypy lint-tidy
.PHONY: lint format $(LINTERS)

lint:
	$(NEED) server core wheel pytest lint
	@$(MAKE) $(PARALLEL) $(LINTERS)

format: $(RUFF)
	$(NEED) lint
	@clang-format -i $(CXX_SOURCES) $(CXX_HEADERS)
	@$(RUFF) check --quiet --select=I --fix test python
	@$(RUFF) format --quiet test python

lint-format:
	clang-format --dry-run --Werror $(CXX_SOURCES) $(CXX_HEADERS)

# Lists all that the core includes. A server header is either not found, or found in the list.
lint-layers:
	test/support/check-layers
	@mkdir -p build/lint
	g++ -std=c++20 -Isrc -M -x c++ $(filter src/core/%,$(CXX_SOURCES) $(CXX_HEADERS)) \
	  >build/lint/core-includes
	! grep -E 'postgres(ql)?[./]|/pg/' build/lint/core-includes || \
	  { echo 'src/core includes these server headers'; exit 1; }

lint-shell:
	shellcheck $(SHELL_SCRIPTS)

lint-ruff: $(RUFF)
	$(RUFF) check --quiet test python
	$(RUFF) format --quiet --diff test python

lint-mypy:
	/usr/bin/python3 -m mypy --no-error-summary $(TYPED_PYTHON)

# A stamp for each file that passed, so that a second run checks only what changed.
lint-tidy: $(CXX_SOURCES:%=build/lint/%.passed)

build/lint/src/pg/%: TIDY_FLAGS = -isystem $(includedir_server)
build/lint/python/%: TIDY_FLAGS = -Ipython/src \
  $(patsubst -I%,-isystem %,$(shell /usr/bin/python3 -m pybind11 --includes))
build/lint/%.passed: % $(CXX_HEADERS) $(call sources,.clang-tidy test/.clang-tidy)
	clang-tidy --quiet $< -- $(SKETCH_CXXFLAGS) -fno-caret-diagnostics -Isrc -Itest $(TIDY_FLAGS)
	@mkdir -p $(@D) && touch $@
