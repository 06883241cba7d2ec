# Builds a wheel and an archive for each system, and tries both there. A tag such as v0.2.0 also gathers them in a
# draft release, which a maintainer publishes. Nothing is sent to a package index.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: "1.95.0"

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    env:
      TARGET: ${{ matrix.target }}
      # So that the program starts without the Visual C++ redistributable.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Compile twice, and let a run of bench/training.py guide the second time. That script is not made for Windows.
      GUIDED: ${{ !contains(matrix.target, 'windows') && '--pgo --interpreter python3.12' || '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ env.RUST }}
          rustup-components: llvm-tools
          maturin-version: v1.17.2
          # glibc 2.17, which the oldest clusters have.
          manylinux: "2014"
          args: --profile published --locked --out dist ${{ env.GUIDED }}
      - name: Try the wheel
        run: |
          python -m venv "$RUNNER_TEMP/venv"
          if [[ $RUNNER_OS == Windows ]]; then bin=$RUNNER_TEMP/venv/Scripts; else bin=$RUNNER_TEMP/venv/bin; fi
          "$bin/python" -m pip install --no-index dist/*.whl
          tests/installed.sh "$bin/encyclo"
      - name: Make the archive, and try it
        run: |
          archive=$(python .ci/archive.py dist/*.whl "$TARGET")
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1].strip(), "unpacked")' "$archive"
          folders=("$PWD"/unpacked/*)
          tests/installed.sh "${folders[0]}/encyclo"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  source:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          rust-toolchain: ${{ env.RUST }}
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: source
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [build, source]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          if [[ ! -e encyclo-${GITHUB_REF_NAME#v}.tar.gz ]]; then
            echo "The tag $GITHUB_REF_NAME is not the version in Cargo.toml." >&2
            exit 1
          fi
          sha256sum encyclo-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes encyclo-* SHA256SUMS
