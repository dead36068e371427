# Runs .ci/run on GitHub Actions, in the Debian release that the linters' settings are for.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      # Tests end processes, which something has to reap.
      options: --init
    env:
      LANG: C.UTF-8
    steps:
      # Without git the checkout would be no repository, and `make test-install` clones it.
      - name: Install git and make
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      # The folder belongs to a user outside the container, and git refuses another's repository.
      - name: Own the checkout
        run: chown -R "$(id -u)" .
      - run: .ci/run
