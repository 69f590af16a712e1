#!/usr/bin/env bash
# Builds the solver for the page. Where rustup cannot add the target, it takes Rust from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/../../.."

wasm=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $wasm)" ] && ! rustup target add $wasm 2>/dev/null; then
  [ -d target/conda ] || micromamba create -qy -p "$PWD/target/conda" -c conda-forge rust rust-std-$wasm
  PATH=$PWD/target/conda/bin:$PATH
fi

# With a limit on its memory, the module fails before the browser gives up on the whole page.
flags="-C target-feature=+simd128 -C link-arg=--max-memory=$((1 << 30)) -C link-arg=-zstack-size=$((8 << 20))"
RUSTFLAGS=$flags cargo rustc --locked --lib --crate-type cdylib --no-default-features --features playground \
  --profile web --target $wasm --target-dir target/wasm
