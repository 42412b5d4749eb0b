# Copy to .github/workflows/taphound.yml. docs/ci.md explains each part.
# Set two repository variables:
#   TAPHOUND_URL     where you keep the taphound-linux-x64 binary
#   TAPHOUND_SHA256  its hash, from the SHA256SUMS that was built with it
name: TapHound

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  APK: app/build/outputs/apk/debug/app-debug.apk

jobs:
  # One build and one binary serve every shard.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: gradle
      - run: ./gradlew assembleDebug
      - name: Gather the app and TapHound
        env:
          TAPHOUND_URL: ${{ vars.TAPHOUND_URL }}
          TAPHOUND_SHA256: ${{ vars.TAPHOUND_SHA256 }}
        run: |
          mkdir -p build/ci
          cp "$APK" build/ci/app.apk
          curl --fail --silent --show-error --location --output build/ci/taphound "$TAPHOUND_URL"
          echo "$TAPHOUND_SHA256  build/ci/taphound" | sha256sum --check --strict
      - uses: actions/upload-artifact@v4
        with:
          name: tools
          path: build/ci
          retention-days: 1

  # Needs no device. A job of its own, so that a person can approve a change that is meant.
  audit:
    needs: build
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: tools
          path: build/ci
      - run: chmod +x build/ci/taphound
      - run: build/ci/taphound journey lint
      - run: build/ci/taphound journey audit --since "origin/$GITHUB_BASE_REF"

  suite:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      # A failing shard must not cancel the others.
      fail-fast: false
      matrix:
        api: [28, 34]
        shard: [1/4, 2/4, 3/4, 4/4]
    steps:
      - uses: actions/checkout@v4
        with:
          # --changed needs the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: tools
          path: build/ci
      - run: chmod +x build/ci/taphound
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - uses: reactivecircus/android-emulator-runner@v2
        env:
          # One line for each secret variable of your Journeys.
          TAPHOUND_VAR_PASSWORD: ${{ secrets.TEST_PASSWORD }}
        with:
          api-level: ${{ matrix.api }}
          arch: x86_64
          # Without a profile the display is 320 x 640, and much of a phone's screen does not fit.
          profile: pixel_6
          # A pull request runs the Journeys that it can affect, and main runs them all.
          script: >-
            build/ci/taphound suite --shard ${{ matrix.shard }} ${GITHUB_BASE_REF:+--changed "origin/$GITHUB_BASE_REF"}
            --apk build/ci/app.apk --install --retries 1 --reports build/shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-api-${{ matrix.api }}-${{ strategy.job-index }}
          path: build/shards
          overwrite: true
          retention-days: 1

  merge:
    needs: [build, suite]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        api: [28, 34]
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: tools
          path: build/ci
      - run: chmod +x build/ci/taphound
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-api-${{ matrix.api }}-*
          path: build/shards
          merge-multiple: true
      - run: build/ci/taphound report merge build/shards --reports build/report --junit build/report/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-api-${{ matrix.api }}
          path: build/report
          overwrite: true
