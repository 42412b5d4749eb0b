# Copy to .gitlab-ci.yml. docs/ci.md explains each part.
# Set two CI/CD variables:
#   ANDROID_IMAGE  an image with a JDK, git, curl, and the Android SDK's tools on PATH
#   TAPHOUND_URL   where you keep the taphound-linux-x64 binary
# and a masked one, such as TAPHOUND_VAR_PASSWORD, for each secret variable of your Journeys.
stages: [build, test, report]

default:
  image: $ANDROID_IMAGE

variables:
  APK: app/build/outputs/apk/debug/app-debug.apk
  SYSTEM_IMAGE: system-images;android-34;default;x86_64

# One build and one binary serve every shard.
build:
  stage: build
  script:
    - ./gradlew assembleDebug
    - mkdir -p bin
    - cp "$APK" bin/app.apk
    - curl --fail --silent --show-error --location --output bin/taphound "$TAPHOUND_URL"
    - chmod +x bin/taphound
  artifacts:
    paths: [bin]
    expire_in: 1 day

# Needs no device. A job of its own, so that a person can approve a change that is meant.
audit:
  stage: test
  variables:
    GIT_DEPTH: 0
  script:
    - git fetch origin "$CI_DEFAULT_BRANCH"
    - bin/taphound journey lint
    - bin/taphound journey audit --since FETCH_HEAD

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
    - emulator -avd ci -no-window -no-audio -no-boot-anim -no-snapshot > emulator.log 2>&1 &
    - timeout 600 adb wait-for-device shell 'until [ "$(getprop sys.boot_completed)" = 1 ]; do sleep 1; done'
    - adb shell wm dismiss-keyguard
    - adb install -r bin/app.apk
  script:
    - bin/taphound suite --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --apk bin/app.apk --retries 1 --reports shards
  artifacts:
    when: always
    paths: [shards]
    expire_in: 1 day

merge:
  stage: report
  when: always
  script:
    - bin/taphound report merge shards --reports report --junit report/junit.xml
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
