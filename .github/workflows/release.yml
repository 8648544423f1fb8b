name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { name: linux-x86-64, runner: ubuntu-22.04 }
          - { name: linux-x86-64-v3, runner: ubuntu-22.04, flags: -C target-cpu=x86-64-v3 }
          - { name: linux-arm64, runner: ubuntu-22.04-arm }
          - { name: windows-x86-64, runner: windows-2025, flags: -C target-feature=+crt-static }
          - name: windows-x86-64-v3
            runner: windows-2025
            flags: -C target-feature=+crt-static -C target-cpu=x86-64-v3
          - { name: windows-arm64, runner: windows-11-arm, flags: -C target-feature=+crt-static }
          - { name: macos-x86-64, runner: macos-15-intel }
          - { name: macos-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTFLAGS: -C strip=symbols ${{ matrix.flags }}
      NAME: plumbline-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path . --root install
      - run: bash .ci/check-bench install/bin/plumbline
      - name: Pack
        run: |
          mkdir "$NAME" archives
          cp -r install/bin/* README.md CHANGELOG.md LICENSE docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$NAME.zip" "$NAME"
          else
            tar czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: archives

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." plumbline-*
        env:
          GH_TOKEN: ${{ github.token }}
