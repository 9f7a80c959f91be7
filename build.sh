#!/usr/bin/env bash
# Builds, serves, tests or benchmarks Shardlab, after setting up whatever is missing.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh

# Writes the engine and its typed bindings to www/generated.
build_engine() {
  local profile=$1
  cargo rustc --locked --lib --crate-type cdylib --no-default-features --target "$WASM_TARGET" --profile "$profile"
  cargo run --locked -q -p xtask -- "target/$WASM_TARGET/$profile/shardlab.wasm" www/generated
}

use_toolchain
case "${1:-}" in
  engine) build_engine wasm-quick ;;
  *)
    echo "usage: ./build.sh [serve | test | bench | engine]" >&2
    exit 2
    ;;
esac
