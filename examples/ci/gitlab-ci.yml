# Copy to .gitlab-ci.yml. docs/ci.md explains each part.
# Set three CI/CD variables:
#   ANDROID_IMAGE    an image with a JDK, git, curl, and the Android SDK's tools on PATH
#   TAPHOUND_URL     where you keep the taphound-linux-x64 binary
#   TAPHOUND_SHA256  its hash, from the SHA256SUMS that was built with it
# and a masked one, such as TAPHOUND_VAR_PASSWORD, for each secret variable of your Journeys.
stages: [build, test, report]

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  image: $ANDROID_IMAGE

variables:
  APK: app/build/outputs/apk/debug/app-debug.apk
  SYSTEM_IMAGE: system-images;android-34;default;x86_64
  # --changed and the audit need the history.
  GIT_DEPTH: 0

# One build and one binary serve every shard.
build:
  stage: build
  script:
    - ./gradlew assembleDebug
    - mkdir -p build/ci
    - cp "$APK" build/ci/app.apk
    - curl --fail --silent --show-error --location --output build/ci/taphound "$TAPHOUND_URL"
    - echo "$TAPHOUND_SHA256  build/ci/taphound" | sha256sum --check --strict
    - chmod +x build/ci/taphound
  artifacts:
    paths: [build/ci]
    expire_in: 1 day

# Needs no device. A job of its own, so that a person can approve a change that is meant.
audit:
  stage: test
  rules:
    - if: $CI_MERGE_REQUEST_DIFF_BASE_SHA
  script:
    - build/ci/taphound journey lint
    - build/ci/taphound journey audit --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"

suite:
  stage: test
  parallel: 4
  # A runner of yours that passes /dev/kvm to its jobs.
  tags: [kvm]
  timeout: 45m
  before_script:
    - sdkmanager emulator "$SYSTEM_IMAGE"
    # Without --device the display is 320 x 640, and much of a phone's screen does not fit.
    - echo no | avdmanager create avd --force --name ci --device pixel_6 --package "$SYSTEM_IMAGE"
    - emulator -avd ci -no-window -no-audio -no-boot-anim -no-snapshot > build/emulator.log 2>&1 &
    - timeout 600 adb wait-for-device shell 'until [ "$(getprop sys.boot_completed)" = 1 ]; do sleep 1; done'
    - adb shell wm dismiss-keyguard
  script:
    # A merge request runs the Journeys that it can affect, and the default branch runs them all.
    - >-
      build/ci/taphound suite --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--changed "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}
      --apk build/ci/app.apk --install --retries 1 --reports build/shards
  artifacts:
    when: always
    paths: [build/shards]
    expire_in: 1 day

merge:
  stage: report
  when: always
  script:
    - build/ci/taphound report merge build/shards --reports build/report --junit build/report/junit.xml
  artifacts:
    when: always
    paths: [build/report]
    reports:
      junit: build/report/junit.xml
