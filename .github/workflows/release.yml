# Pushing a tag such as v0.1.0 drafts a release. A run by hand only builds the files.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # Linux binaries are static, so that they also run on a cluster with an old glibc.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, vsce: linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, vsce: linux-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, vsce: darwin-x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, vsce: darwin-arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, vsce: win32-x64, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      VSCE_TARGET: ${{ matrix.vsce }}
      BINARY: target/${{ matrix.target }}/release/buildlog-lsp${{ matrix.suffix }}
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install musl
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build
        run: |
          rustup update --no-self-update stable
          rustup target add --toolchain stable "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Try the binary on a failed build
        run: |
          status=0
          echo "make: *** No rule to make target 'al'.  Stop." | "$BINARY" check - || status=$?
          test "$status" = 1
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "buildlog-lsp ${GITHUB_REF_NAME#v}"
      - name: Pack the binary with its man page and completions
        run: |
          name="buildlog-lsp-$TARGET"
          mkdir -p dist "$name/completions"
          cp "$BINARY" README.md CHANGELOG.md LICENSE-* "$name"
          "$BINARY" man > "$name/buildlog-lsp.1"
          "$BINARY" completions bash > "$name/completions/buildlog-lsp.bash"
          "$BINARY" completions fish > "$name/completions/buildlog-lsp.fish"
          "$BINARY" completions zsh > "$name/completions/_buildlog-lsp"
          "$BINARY" completions powershell > "$name/completions/_buildlog-lsp.ps1"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$name.zip" "$name"
          else
            tar czf "dist/$name.tar.gz" "$name"
          fi
      - name: Pack the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci
          npm run package -- --target "$VSCE_TARGET" --binary "$GITHUB_WORKSPACE/$BINARY"
          mv ./*.vsix "../../dist/buildlog-lsp-$VSCE_TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum buildlog-lsp-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes buildlog-lsp-* SHA256SUMS
