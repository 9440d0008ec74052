# Targets for trying and testing the extension; docs/development.md lists them.

export PG_CONFIG
NEED = @test/support/need
WITH_SERVER = @test/support/with-server
RUN_TESTS = test/support/run-tests
PARALLEL = --silent --no-print-directory --keep-going --output-sync --jobs=$(shell nproc)

include $(SOURCE_DIR)test/python.mk

CONDA_DIR = build/conda
CONDA_CREATE = micromamba create --quiet --yes --channel conda-forge --prefix $(abspath $(@D)/..)

CORE_TESTS = $(addprefix test-core-,sanitize clang portable aarch64)
CONDA_TESTS = $(addprefix test-pg,14 15 16 17 18)
STRICT_GOALS = test test-sql test-python test-server test-protocol test-valgrind test-asserts test-core \
  $(CORE_TESTS) $(CONDA_TESTS) fuzz

.PHONY: demo psql bench pictures $(STRICT_GOALS)

# A newer compiler's warning should fail a test, but never an installation or the demo.
$(STRICT_GOALS): export WERROR = -Werror

demo:
	$(NEED) server
	$(WITH_SERVER) /usr/bin/python3 test/demo/demo.py

psql:
	$(NEED) server
	$(WITH_SERVER) sh -c 'psql -Xq -c "CREATE EXTENSION sketch" -f docs/sample.sql && exec psql'

# Without micromamba, the comparisons with DataSketches are skipped.
DATASKETCHES_PYTHON ?= $(if $(shell command -v micromamba),$(abspath $(CONDA_DIR))/datasketches/bin/python)
export DATASKETCHES_PYTHON
%/datasketches/bin/python:
	$(CONDA_CREATE) datasketches

test: $(DATASKETCHES_PYTHON) $(PGSKETCH)
	$(NEED) server peer core pytest redis
	$(WITH_SERVER) $(RUN_TESTS) sql core python server

test-sql:
	$(NEED) server
	$(WITH_SERVER) $(RUN_TESTS) sql

test-python: $(PGSKETCH)
	$(NEED) pytest
	@$(RUN_TESTS) python

test-server: $(DATASKETCHES_PYTHON) $(PGSKETCH)
	$(NEED) server peer pytest redis
	$(WITH_SERVER) $(RUN_TESTS) server

test-protocol: $(DATASKETCHES_PYTHON)
	@test/support/omit-rules

test-valgrind:
	$(NEED) server valgrind
	$(WITH_SERVER) --valgrind $(RUN_TESTS) valgrind

ASSERTING_PG_CONFIG = build/asserts/bin/pg_config
$(ASSERTING_PG_CONFIG):
	$(NEED) server server_source
	@test/support/build-asserting-server $(@D)/..

test-asserts: $(ASSERTING_PG_CONFIG) $(DATASKETCHES_PYTHON) $(PGSKETCH)
	$(NEED) psycopg pytest redis
	@PG_CONFIG=$(abspath $<) test/support/with-server $(RUN_TESTS) sql server

test-core:
	$(NEED) core
	@$(RUN_TESTS) core

test-core-sanitize test-core-clang: VARIANT_TOOLS = clang
test-core-aarch64: VARIANT_TOOLS = aarch64
$(CORE_TESTS): test-core-%:
	$(NEED) core $(VARIANT_TOOLS)
	@VARIANT=$* $(RUN_TESTS) core

fuzz:
	$(NEED) core clang
	@$(MAKE) $(PARALLEL) VARIANT=fuzz run-fuzzers

# conda-forge's PGXS names its own compiler, and the headers of 18 need this sysroot's xlocale.h.
$(CONDA_DIR)/pg%/bin/pg_config:
	$(CONDA_CREATE) postgresql=$* gxx_linux-64 sysroot_linux-64=2.17 xxhash

CONDA_OLD = $(OLD_PG:%=$(CONDA_DIR)/pg%/bin/pg_config)
$(CONDA_TESTS): test-pg%: $(CONDA_DIR)/pg%/bin/pg_config $(CONDA_OLD) $(DATASKETCHES_PYTHON) \
  $(PGSKETCH)
	$(NEED) psycopg pytest redis
	@PG_CONFIG=$(abspath $<) OLD_PG_CONFIG=$(abspath $(CONDA_OLD)) \
	  test/support/with-server $(RUN_TESTS) sql server

# Our wheel loads only in the version of Python that built it.
BENCH_PYTHON ?= $(if $(shell command -v micromamba),$(abspath $(CONDA_DIR))/bench/bin/python)
export BENCH_PYTHON
%/bench/bin/python:
	$(CONDA_CREATE) datasketches python=$$(/usr/bin/python3 -V | grep -o '3\.[0-9]*')

# The table of the batched scan has to fit in shared buffers.
bench: $(BENCH_PYTHON) $(PGSKETCH)
	$(NEED) server peer tdigest redis
	$(WITH_SERVER) --set shared_buffers=1GB /usr/bin/python3 test/bench/bench.py $(BENCH_ARGS)

pictures:
	$(NEED) server peer tdigest pictures
	$(WITH_SERVER) --set shared_buffers=1GB /usr/bin/python3 test/bench/pictures.py $(BENCH_ARGS)

include $(addprefix $(SOURCE_DIR)test/,core.mk lint.mk packages.mk)
