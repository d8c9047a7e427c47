name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A package runs on the C library of the system that built it, and on any later one.
          - { name: linux, runner: ubuntu-latest, container: "debian:12" }
          - { name: macos, runner: macos-latest, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - name: Build, and run the demo
        run: ./run demo
      - name: Make the packages
        run: scripts/package.sh
      - name: Pack the VS Code extension
        if: matrix.name == 'linux'
        run: scripts/package_extension.sh
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ matrix.name }}
          path: packages/soroprof*
          if-no-files-found: error

  publish:
    needs: package
    # One system's failure must not hold back the packages of another.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: packages
          merge-multiple: true
      - name: Publish those that were made, with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" packages/soroprof* --repo "$GITHUB_REPOSITORY" --generate-notes
