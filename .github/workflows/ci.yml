name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        script:
          - .ci/run
          - tests/platforms/run headers
          - tests/platforms/run sse2
          - tests/platforms/run avx512
          - tests/platforms/run libcxx
          - tests/platforms/run aarch64
    steps:
      # Without git, checkout leaves no repository for the lint step to list.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.script }}
