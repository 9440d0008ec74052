name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.goal }}
    runs-on: ubuntu-latest
    # The sources are formatted and linted with this release's clang 14.
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        goal:
          - test
          - lint
          - test-pg14
          - test-pg16
          - test-pg17
          - test-pg18 OLD_PG=14
          - test-core-sanitize
          - test-core-clang
          - test-core-portable
          - test-core-aarch64
          - fuzz FUZZ_RUNS=20000
          - test-packages
          - test-asserts
          - test-valgrind
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: make ${{ matrix.goal }}
