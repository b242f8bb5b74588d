name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/build-browser-module
      - run: scripts/test
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: Linux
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
    if: github.event_name == 'push'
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

  conda:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-15
            program: Vitrine.app/Contents/MacOS/vitrine
          - os: windows-2022
            program: bin/vitrine.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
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
          program=$RUNNER_TEMP/installed/${{ matrix.program }}
          cp tests/fixtures/scans/ct.explicit.dcm 猫.dcm
          "$program" classify 猫.dcm --model tests/fixtures/models/vit
          "$program" export sample:chelsea --model tests/fixtures/models/vit --view rollout -o rollout.pdf
      - run: cpack --config build/CPackConfig.cmake -B packages
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: packages/vitrine-*
