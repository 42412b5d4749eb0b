name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      # Evidence is hashed by its bytes, so the checkout must not change line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Install the real adb client
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes adb
      - run: bun install --frozen-lockfile
      - run: bun run check
      - run: bun run build
      - run: bun test --timeout=90000 --parallel=2 --max-concurrency=12
        env:
          TAPHOUND_TEST_BINARY: dist/taphound${{ runner.os == 'Windows' && '.exe' || '' }}

  driver:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: oven-sh/setup-bun@v2
        with:
          bun-version-file: package.json
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: bun run driver:check
