SOURCE_DIR := $(dir $(firstword $(MAKEFILE_LIST)))
sources = $(sort $(patsubst $(SOURCE_DIR)%,%,$(wildcard $(addprefix $(SOURCE_DIR),$(1)))))

EXTENSION = sketch
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(SOURCE_DIR)sketch.control)

CORE_SOURCES := $(call sources,src/core/*/*.cpp)
PG_SOURCES := $(call sources,src/pg/*.cpp src/pg/*/*.cpp src/pg/types/*/*.cpp)

# The sources of one folder are compiled together, because most of the time goes to the headers
# that they share. So two files of a folder can't give one name to different things.
folder_objects = $(patsubst %/,%.o,$(sort $(dir $(1))))
compile_together = printf '\#include "$(SOURCE_DIR)%s"\n' $(call sources,$*/*.cpp) | \
  $(1) -MD -MP -x c++ -c - -o $@

MODULE_big = sketch
OBJS = $(call folder_objects,$(CORE_SOURCES) $(PG_SOURCES))
DATA = $(call sources,sql/install/*.sql)
DATA_built = $(EXTENSION)--$(EXTVERSION).sql
EXTRA_CLEAN = $(OBJS:.o=.d) build

REGRESS = $(basename $(notdir $(call sources,sql/*.sql)))
REGRESS_OPTS = --encoding=UTF8 --load-extension=sketch

# Fused multiply-adds would make estimates differ between processors. The test targets set WERROR.
SKETCH_CXXFLAGS = -std=c++20 -O3 -ffp-contract=off -Wall -Wextra $(WERROR)
PG_CPPFLAGS = -I$(SOURCE_DIR)src -isystem $(includedir_server)
# This is enough for a backtrace with line numbers. -g would make the library several times as large.
DEBUG_INFO ?= -g1 -gz
SHLIB_LINK = $(DEBUG_INFO) -lstdc++ -lm -Wl,--version-script=$(SOURCE_DIR)src/exports.map

# JIT bitcode would need clang, and nothing here is small enough to inline.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
# Only these need PGXS at once: "make demo" and "make test" install it.
all install-migration installcheck clean:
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

# PGXS would put these among the extension's own scripts, so they get a folder of their own.
MIGRATION_DIR = $(DESTDIR)$(datadir)/$(EXTENSION)/migrate
install: install-migration
uninstall: uninstall-migration
.PHONY: install-migration uninstall-migration

install-migration:
	$(MKDIR_P) '$(MIGRATION_DIR)'
	$(INSTALL_DATA) $(wildcard $(SOURCE_DIR)migrate/*) '$(MIGRATION_DIR)/'

uninstall-migration:
	rm -f $(addprefix '$(MIGRATION_DIR)'/,$(notdir $(wildcard $(SOURCE_DIR)migrate/*)))

# Our flags come after the server's, which choose their own levels of optimisation and debugging.
.SECONDEXPANSION:
$(OBJS): %.o: $$(call sources,$$*/*.cpp)
	@mkdir -p $(@D)
	$(call compile_together,$(CXX) $(CXXFLAGS) $(SKETCH_CXXFLAGS) $(DEBUG_INFO) \
	  -fvisibility=hidden $(CPPFLAGS))
-include $(OBJS:.o=.d)

include $(SOURCE_DIR)test/targets.mk

.DELETE_ON_ERROR:
