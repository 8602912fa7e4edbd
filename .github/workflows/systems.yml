# Runs the tests that need no Unix shell on each system that teachers and students use.
name: Systems

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
      - name: Build
        run: cargo build --locked --bins
      - name: Show which languages and protections work
        run: target/debug/grade doctor
      - name: Test
        run: python -B -X utf8 tests/systems/run.py target/debug --verbose
