name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/build-browser-module
      - run: scripts/test
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: package-debian
          path: build/vitrine_*.deb
      - name: Export the pages for students
        run: |
          mkdir site
          build/vitrine export sample:chelsea --own-photos -o site/index.html
          build/vitrine export sample:worksheet --own-photos -o site/worksheet.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  pages:
    if: github.ref == 'refs/heads/main'
    needs: linux
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  windows-build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: build/windows/libraries
          key: windows-libraries-${{ hashFiles('packaging/windows/libraries.sh') }}
          restore-keys: windows-libraries-
      - run: scripts/package windows
      - run: scripts/test-on windows
      - uses: actions/upload-artifact@v4
        with:
          name: package-windows
          path: build/vitrine-*-windows*
      - name: Gather the suites that need no shell
        run: |
          mkdir -p suites/platforms
          cp build/windows/program/tests/core_tests.exe build/windows/program/tests/engine_tests.exe suites
          cp build/windows/libraries/bin/*.dll suites
          cp build/windows/libraries/plugins/platforms/qoffscreen.dll suites/platforms
          cp -r build/windows/libraries/plugins/imageformats suites
          ctest --test-dir build/windows/program --label-regex core --show-only |
            grep -oE '[A-Za-z]+Test$' > suites/names.txt
      - uses: actions/upload-artifact@v4
        with:
          name: suites
          path: suites

  windows:
    needs: windows-build
    runs-on: windows-2022
    timeout-minutes: 30
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: "{package-windows,suites}"
      - name: Run the suites of the core and the engine
        shell: bash
        env:
          VITRINE_FIXTURES: ${{ github.workspace }}/tests/fixtures
        run: |
          while read -r name; do
            program=engine_tests
            [[ -z $(find tests/core -name "$name.cpp") ]] || program=core_tests
            "suites/$program.exe" "$name" </dev/null
          done < suites/names.txt
      - name: Install, use and uninstall the package
        shell: powershell
        run: packaging/windows/SmokeTest.ps1 (Get-Item package-windows/*-setup.exe).FullName

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          cache-environment: true
      - run: cmake -B build -G Ninja
      - run: cmake --build build --target vitrine core_suites
      - run: ctest --test-dir build --label-regex core --output-on-failure --no-tests=error
      - run: cmake --install build --component app --prefix "$RUNNER_TEMP/installed"
      - name: Run the installed program outside the environment
        shell: bash
        run: |
          program=$RUNNER_TEMP/installed/Vitrine.app/Contents/MacOS/vitrine
          "$program" export sample:chelsea --model tests/fixtures/models/vit --view rollout -o 猫.pdf
      - run: cpack --config build/CPackConfig.cmake -B packages
      - uses: actions/upload-artifact@v4
        with:
          name: package-macos
          path: packages/vitrine-*.dmg

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, macos, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: package-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
