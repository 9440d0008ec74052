SOURCE_DIR := $(dir $(firstword $(MAKEFILE_LIST)))
sources = $(sort $(patsubst $(SOURCE_DIR)%,%,$(wildcard $(addprefix $(SOURCE_DIR),$(1)))))

EXTENSION = sketch
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(SOURCE_DIR)sketch.control)

CORE_SOURCES := $(call sources,src/core/*/*.cpp)
PG_SOURCES := $(call sources,src/pg/*.cpp src/pg/*/*.cpp src/pg/types/*/*.cpp)
BINDINGS := $(call sources,src/pg/types/*.cpp)

# The sources of one folder are compiled together, because most of the time goes to the headers
# that they share. The bindings are large, so each has an object of its own.
folder_objects = $(patsubst %/,%.o,$(sort $(dir $(1))))
sources_of = $(call sources,$(1).cpp $(1)/*.cpp)
compile_together = printf '\#include "$(SOURCE_DIR)%s"\n' $(call sources_of,$*) | \
  $(1) -MD -MP -x c++ -c - -o $@

MODULE_big = sketch
OBJS = $(call folder_objects,$(CORE_SOURCES) $(filter-out $(BINDINGS),$(PG_SOURCES))) \
  $(BINDINGS:.cpp=.o)
DATA = $(call sources,sql/install/*.sql)
DATA_built = $(EXTENSION)--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d) build

REGRESS = $(basename $(notdir $(call sources,sql/*.sql)))
REGRESS_OPTS = --encoding=UTF8 --load-extension=sketch

# Fused multiply-adds would make estimates differ between processors. The test targets set WERROR.
SKETCH_CXXFLAGS = -std=c++20 -O3 -ffp-contract=off -Wall -Wextra $(WERROR)
PG_CPPFLAGS = -I$(SOURCE_DIR)src -isystem $(includedir_server)
SHLIB_LINK = -lstdc++ -lm -Wl,--version-script=$(SOURCE_DIR)src/exports.map

# This is enough for a backtrace with line numbers. -g2 makes the library five times as large.
DEBUG_INFO = -g1
LIBRARY_FLAGS = $(DEBUG_INFO) -fvisibility=hidden

# JIT bitcode would need clang, and nothing here is small enough to inline.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
# Only these need PGXS at once: "make demo" and "make test" install it.
all install installcheck clean:
	$(error $(PG_CONFIG) finds no PGXS: install PostgreSQL's server headers, or set PG_CONFIG)
endif

# A server that meson built without LLVM names no C++ compiler.
override CXX := $(or $(strip $(CXX)),c++)

# A build in another directory takes sources from this one, but never objects.
override VPATH =
srcdir = $(SOURCE_DIR)
vpath %.cpp $(SOURCE_DIR)
vpath %.control $(SOURCE_DIR)

# A fresh installation runs one script, which is kept as a file for each type.
SCRIPT_PARTS := $(sort $(wildcard $(SOURCE_DIR)sql/install/current/*.sql))
$(DATA_built): $(SOURCE_DIR)sql/install/current/common.sql $(SCRIPT_PARTS)
	cat $^ >$@

# Our flags come after the server's, which choose their own levels of optimisation and debugging.
.SECONDEXPANSION:
$(OBJS): %.o: $$(call sources_of,$$*)
	@mkdir -p $(@D)
	$(call compile_together,$(CXX) $(CXXFLAGS) $(SKETCH_CXXFLAGS) $(LIBRARY_FLAGS) $(CPPFLAGS))
-include $(OBJS:.o=.d)

include $(SOURCE_DIR)test/targets.mk

.DELETE_ON_ERROR:
