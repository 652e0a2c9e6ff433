# Makes and tests the packages for each system, and attaches them to a draft release. It publishes to no registry.
#
# This workflow has never been run. Only scripts/package and scripts/test-packages have, on x86-64 Linux.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, ways: archive deb image pipx uvx npx }
          - { runner: ubuntu-24.04-arm, ways: archive deb image pipx uvx npx }
          - { runner: macos-15, ways: archive pipx uvx npx }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: scripts/package
      - run: scripts/test-packages target/packages ${{ matrix.ways }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/packages

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Attach the packages to a draft
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cat ./*/SHA256SUMS >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." SHA256SUMS ./*/vez*
