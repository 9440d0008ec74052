# The core's tests and fuzz targets, built with no server header. Each VARIANT has its own
# compiler, flags and directory.

VARIANT ?= native
CORE_DIR = build/core-$(VARIANT)

CORE_CXX = g++
GTEST_LIBS = -lgtest_main -lgtest -pthread
SANITIZERS = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS

ifeq ($(VARIANT),portable)
VARIANT_FLAGS = -DSKETCH_PORTABLE
else ifeq ($(VARIANT),clang)
CORE_CXX = clang++
else ifeq ($(VARIANT),sanitize)
CORE_CXX = clang++
VARIANT_FLAGS = $(SANITIZERS)
else ifeq ($(VARIANT),fuzz)
CORE_CXX = clang++
VARIANT_FLAGS = $(SANITIZERS) -fsanitize=fuzzer-no-link
else ifeq ($(VARIANT),aarch64)
CORE_CXX = aarch64-linux-gnu-g++
GTEST_SOURCE = /usr/src/googletest/googletest
GTEST_LIBS = -pthread
GTEST_OBJECTS = $(CORE_DIR)/gtest-all.o $(CORE_DIR)/gtest_main.o
VARIANT_FLAGS = -isystem $(GTEST_SOURCE)/include -isystem $(GTEST_SOURCE) -Wno-psabi
EMULATOR = qemu-aarch64 -L /usr/aarch64-linux-gnu
else ifneq ($(VARIANT),native)
$(error unknown VARIANT "$(VARIANT)")
endif

CORE_COMPILE = $(CORE_CXX) $(SKETCH_CXXFLAGS) $(VARIANT_FLAGS) -Isrc -Itest
test_objects = $(patsubst %.cpp,$(CORE_DIR)/%.o,$(wildcard $(1)))
CORE_OBJECTS = $(addprefix $(CORE_DIR)/,$(call folder_objects,$(CORE_SOURCES)))

$(CORE_OBJECTS): $(CORE_DIR)/%.o: $$(call sources,$$*/*.cpp)
	@mkdir -p $(@D)
	$(call compile_together,$(CORE_COMPILE))

# The core is tested as it ships, but the tests' own code compiles much faster at -O1.
$(CORE_DIR)/test/%.o: test/%.cpp
	@mkdir -p $(@D)
	$(CORE_COMPILE) -O1 -MMD -MP -c $< -o $@

$(GTEST_OBJECTS): $(CORE_DIR)/%.o: $(GTEST_SOURCE)/src/%.cc
	@mkdir -p $(@D)
	$(CORE_COMPILE) -O0 -c $< -o $@

CORE_TEST_OBJECTS = $(CORE_OBJECTS) $(call test_objects,test/core/*.cpp)
FUZZ_SHARED_OBJECTS = $(CORE_OBJECTS) $(call test_objects,test/core/host.cpp)
FUZZ_OBJECTS = $(call test_objects,test/fuzz/*.cpp)
-include $(CORE_TEST_OBJECTS:.o=.d) $(FUZZ_OBJECTS:.o=.d)

$(CORE_DIR)/tests: $(CORE_TEST_OBJECTS) $(GTEST_OBJECTS)
	$(CORE_COMPILE) $^ $(GTEST_LIBS) -o $@

# A type of sketch is a folder of the core that has a source of its own name.
TYPES = $(foreach name,$(notdir $(wildcard src/core/*)),$(if $(wildcard src/core/$(name)/$(name).cpp),$(name)))
FUZZ_DIR = $(CORE_DIR)/test/fuzz
TYPE_FUZZERS = $(addprefix $(FUZZ_DIR)/,$(TYPES))
OTHER_FUZZERS = $(filter-out %/stored,$(FUZZ_OBJECTS:.o=))

$(TYPE_FUZZERS): $(FUZZ_DIR)/stored.o
$(OTHER_FUZZERS): %: %.o
$(TYPE_FUZZERS) $(OTHER_FUZZERS): $(FUZZ_SHARED_OBJECTS)
	$(CORE_COMPILE) -fsanitize=fuzzer $^ -o $@

.PHONY: run-core-tests
run-core-tests: $(CORE_DIR)/tests
	$(EMULATOR) $< --gtest_brief=1

FUZZ_TARGETS ?= $(notdir $(TYPE_FUZZERS) $(OTHER_FUZZERS))
FUZZ_SECONDS ?= 600
FUZZ_SEEDS = test/fixtures/values test/fuzz/seeds
# The largest sketch is 256 MB, so one allocation of twice that is a fault.
FUZZ_OPTIONS = -malloc_limit_mb=512 -rss_limit_mb=4096 -timeout=60 -artifact_prefix=build/fuzz/$*-

ifdef FUZZ_RUNS
# A repeatable pass takes nothing from earlier ones.
FUZZ_CORPUS = $$(mktemp -d build/fuzz/$*-XXXXXX)
FUZZ_OPTIONS += -seed=1 -runs=$(FUZZ_RUNS) -reload=0
else
FUZZ_CORPUS = build/fuzz/$*
FUZZ_OPTIONS += -max_total_time=$(FUZZ_SECONDS)
endif

FUZZ_GOALS = $(addprefix run-fuzzer-,$(FUZZ_TARGETS))
.PHONY: run-fuzzers $(FUZZ_GOALS)
run-fuzzers: $(FUZZ_GOALS)
	$(if $^,,$(error there is no fuzz target))

$(FUZZ_GOALS): run-fuzzer-%: $(FUZZ_DIR)/%
	@mkdir -p build/fuzz/$*
	@$< $(FUZZ_OPTIONS) $(FUZZ_ARGS) $(FUZZ_CORPUS) $(FUZZ_SEEDS) 2>build/fuzz/$*.log || \
	  { grep -v '^#[0-9]' build/fuzz/$*.log | tail -n 100; exit 1; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log)"
