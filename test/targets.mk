# Targets for trying, testing and packaging the extension; docs/development.md lists them.

export PG_CONFIG
NEED = @test/support/need
WITH_SERVER = @test/support/with-server
RUN_TESTS = test/support/run-tests

.PHONY: demo psql test test-sql test-core test-server bench pictures

psql:
	$(NEED) server
	$(WITH_SERVER) sh -c 'psql -Xqc "CREATE EXTENSION sketch" && exec psql'

test:
	$(NEED) server peer core pytest
	$(WITH_SERVER) $(RUN_TESTS) sql core server

test-sql:
	$(NEED) server
	$(WITH_SERVER) $(RUN_TESTS) sql

test-core:
	$(NEED) core
	@$(RUN_TESTS) core

test-server:
	$(NEED) server peer pytest
	$(WITH_SERVER) $(RUN_TESTS) server

bench:
	$(NEED) server peer
	$(WITH_SERVER) /usr/bin/python3 test/bench/bench.py $(BENCH_ARGS)

pictures:
	$(NEED) server peer pictures
	$(WITH_SERVER) /usr/bin/python3 test/bench/pictures.py

include $(SOURCE_DIR)test/core.mk
