#!/usr/bin/env bash
# Builds portable binaries for Linux and Windows into dist/, and checks that they search alike.
# It runs on x86-64 Linux. docs/development.md lists what it needs.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() { echo "dist: $*" >&2; exit 1; }

command -v x86_64-w64-mingw32-gcc >/dev/null || fail "install gcc-mingw-w64-x86-64"
windows=x86_64-pc-windows-gnu
[ -d "$(rustc --print sysroot)/lib/rustlib/$windows" ] || fail "run 'rustup target add $windows'"

mkdir -p dist
for cpu in x86-64 x86-64-v3; do
    export RUSTFLAGS="-C target-cpu=$cpu -C strip=symbols"
    folder=target/dist-$cpu
    if [ $cpu = x86-64-v3 ]; then
        make pgo TOOLS="review train" NATIVE="$RUSTFLAGS" EXE="dist/plumbline-linux-$cpu"
    else
        # This build holds two searches, and a profile would take the one without AVX2 for cold code.
        cargo build --release --locked --target x86_64-unknown-linux-gnu --target-dir "$folder"
        cp "$folder/x86_64-unknown-linux-gnu/release/plumbline" "dist/plumbline-linux-$cpu"
    fi
    cargo build --release --locked --target "$windows" --target-dir "$folder"
    cp "$folder/$windows/release/plumbline.exe" "dist/plumbline-windows-$cpu.exe"
done

expected=
for binary in dist/plumbline-*; do
    run=("$binary")
    if [[ $binary == *.exe ]]; then
        command -v wine >/dev/null || { echo "$binary: not run, since wine is missing"; continue; }
        run=(env WINEDEBUG=-all wine "$binary")
    fi
    result=$("${run[@]}" bench | tail -n 1)
    echo "$binary: $result"
    [ "${expected:=${result%% *}}" = "${result%% *}" ] || fail "the bench counts differ"
done
