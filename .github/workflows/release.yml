name: release
on:
  push:
    tags: ["v*"]

jobs:
  package:
    strategy:
      matrix:
        runner: [ubuntu-latest, macos-14]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Build, and run the demo
        run: ./run demo
      - name: Make the packages
        run: cpack --config build/release/CPackConfig.cmake -B packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: packages/soroprof*

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - name: Publish them, with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" packages/* --repo "$GITHUB_REPOSITORY" --generate-notes
