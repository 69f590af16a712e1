# Builds wheels, binaries and the source distribution as artifacts of the run. It publishes nothing.
name: Release builds

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Build the binary
        run: |
          rustup update stable
          cargo build --locked --profile dist
          target/dist/cpsolve examples/send_more_money.cp --unique
          tar -czf cpsolve-${{ matrix.target }}.tar.gz LICENSE -C target/dist cpsolve${{ matrix.suffix }}
      # On Linux this runs in a manylinux container, which needs a build folder of its own.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --profile dist --target-dir target/wheel --out wheels
          manylinux: auto
          rust-toolchain: stable
      - name: Try the wheel
        run: |
          pip install --no-index wheels/*.whl
          cd "$RUNNER_TEMP"
          cpsolve example sudoku
          python -c "import cpsolve; assert cpsolve.Model('sudoku.cp').unique('sudoku.txt')"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            wheels/*.whl
            cpsolve-*.tar.gz

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out source
      - uses: actions/upload-artifact@v6
        with:
          name: source
          path: source
