name: check
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The system that soroprof is tested on.
    container: debian:12
    timeout-minutes: 90
    env:
      SOROPROF_BUILD_CACHE: /cache/soroprof
      CCACHE_DIR: /cache/ccache
      # The real ledgers are not in the repository, and with CI=true their absence is a failure.
      SOROPROF_TEST_DATA_OPTIONAL: "true"
    steps:
      - name: Install what checking out and caching need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v5
      - uses: actions/cache@v5
        with:
          path: |
            /cache/ccache
            /cache/soroprof/cargo
            /cache/soroprof/parts
            /cache/soroprof/tidy
          key: check-${{ hashFiles('bridge/Cargo.lock') }}-${{ github.sha }}
          restore-keys: check-${{ hashFiles('bridge/Cargo.lock') }}-
      - run: ./check
      - run: scripts/test.sh firefox
      - run: scripts/test.sh sdks
      - run: scripts/lint.sh
