EXTENSION = sketch
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" sketch.control)

CORE_SOURCES := $(sort $(wildcard src/core/*.cpp src/core/*/*.cpp))
PG_SOURCES := $(sort $(wildcard src/pg/*.cpp src/pg/*/*.cpp))

MODULE_big = sketch
OBJS = $(CORE_SOURCES:.cpp=.o) $(PG_SOURCES:.cpp=.o)
DATA_built = sketch--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d)

# Fused multiply-adds would make estimates differ between processors.
SKETCH_CXXFLAGS = -std=c++20 -O3 -ffp-contract=off -Wall -Wextra
PG_CPPFLAGS = -Isrc -isystem $(includedir_server)
SHLIB_LINK = -lstdc++ -lm -Wl,--version-script=src/exports.map

# JIT bitcode would need clang, and nothing here is small enough to inline.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# After the server's flags, which choose their own optimisation level.
override CXXFLAGS += $(SKETCH_CXXFLAGS) -fvisibility=hidden -MMD -MP
-include $(OBJS:.o=.d)

$(DATA_built): sql/install/expand.awk $(wildcard sql/install/*.sql sql/install/*/*.sql)
	awk -f $< sql/install/sketch.sql > $@

.DELETE_ON_ERROR:
