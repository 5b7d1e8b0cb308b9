name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian 12 packages MLIR 22.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          # `.ci/release` needs the commit of the release.
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - run: .ci/run
        env:
          INSTALL_SEMVER_CHECKS: 1
