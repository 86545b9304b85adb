name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install bubblewrap
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install and build
        run: npm ci
      - name: Solve, apply and undo
        run: npx mocha test/hosts/cli/systems.test.ts
      - name: The sandbox of macOS
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: npx mocha test/workspace/seatbelt.test.ts
      - name: Bubblewrap
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: npx mocha test/workspace/confinement.test.ts
