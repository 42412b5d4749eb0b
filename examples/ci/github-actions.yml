# Copy to .github/workflows/taphound.yml. docs/ci.md explains each part.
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
          # A repository variable: where you keep the taphound-linux-x64 binary.
          TAPHOUND_URL: ${{ vars.TAPHOUND_URL }}
        run: |
          mkdir -p bin
          cp "$APK" bin/app.apk
          curl --fail --silent --show-error --location --output bin/taphound "$TAPHOUND_URL"
      - uses: actions/upload-artifact@v4
        with:
          name: bin
          path: bin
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
          name: bin
          path: bin
      - run: chmod +x bin/taphound
      - run: bin/taphound journey lint
      - run: bin/taphound journey audit --since "origin/$GITHUB_BASE_REF"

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
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: bin
          path: bin
      - run: chmod +x bin/taphound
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
          # The action runs each line in a shell of its own.
          script: |
            adb install -r bin/app.apk
            bin/taphound suite --shard ${{ matrix.shard }} --apk bin/app.apk --retries 1 --reports shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-api-${{ matrix.api }}-${{ strategy.job-index }}
          path: shards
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
          name: bin
          path: bin
      - run: chmod +x bin/taphound
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-api-${{ matrix.api }}-*
          path: shards
          merge-multiple: true
      - run: bin/taphound report merge shards --reports report --junit report/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report-api-${{ matrix.api }}
          path: report
          overwrite: true
