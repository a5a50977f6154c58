# Builds the example for a real simulator and drives it. Start it from the Actions tab, or with
# `gh workflow run ios.yml`.
name: iOS simulator

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  example:
    runs-on: macos-26
    timeout-minutes: 75
    env:
      EXPO_NO_TELEMETRY: "1"
    defaults:
      run:
        shell: bash
        working-directory: examples/shop
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"

      - name: Install Squiggle, AXe and the example's packages
        run: |
          python -m pip install ../..
          brew install cameroncooke/axe/axe
          npm ci

      - name: Build the example
        run: |
          npx expo prebuild --platform ios
          xcodebuild -workspace ios/Shop.xcworkspace -scheme Shop -configuration Debug \
            -destination 'generic/platform=iOS Simulator' -derivedDataPath "$RUNNER_TEMP/build" \
            ARCHS=arm64 -quiet build

      - name: Launch it, and require the agent
        id: up
        run: |
          squiggle devices
          squiggle up --device ios --app "$RUNNER_TEMP/build/Build/Products/Debug-iphonesimulator/Shop.app" \
            --json | tee "$RUNNER_TEMP/up.json"
          jq --exit-status '.features | any(.name == "native agent" and .present)' "$RUNNER_TEMP/up.json"

      - name: Doctor
        if: ${{ !cancelled() && steps.up.outcome != 'skipped' }}
        run: squiggle doctor --device ios

      - name: Gates
        if: ${{ !cancelled() && steps.up.outcome != 'skipped' }}
        run: squiggle gate relaunch --device ios

      - name: Flows, in-process and as real input
        if: ${{ !cancelled() && steps.up.outcome != 'skipped' }}
        run: |
          status=0
          for delivery in inproc input; do
            for flow in .squiggle/flows/*.yaml; do
              squiggle flow "$flow" --device ios --delivery "$delivery" || status=1
            done
          done
          exit "$status"

      - name: Stop
        if: ${{ always() && steps.up.outcome != 'skipped' }}
        run: squiggle down

      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: runs
          include-hidden-files: true
          # Not local/, which holds the token.
          path: |
            examples/shop/.squiggle
            !examples/shop/.squiggle/local
