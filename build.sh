#!/usr/bin/env bash
# Builds, serves, tests or benchmarks Shardlab, after setting up whatever is missing.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/toolchain.sh

# Calls are inlined freely inside loops, which lets those be vectorized, and hardly anywhere else, which keeps the
# download small. A function with a large frame stays apart even if it has one caller, so that the JavaScript engine
# compiles it only if it runs. That engine unrolls loops itself.
LLVM_OPTIONS=(
  -inline-threshold=20 -inlinehint-threshold=30
  -locally-hot-callsite-threshold=250 -hot-callsite-rel-freq=8
  -inline-max-stacksize=128
  -unroll-threshold=0 -unroll-runtime=false
)

# Writes the engine and its typed bindings to www/generated.
build_engine() {
  local profile=$1
  # It gets the time in which the engine's build keeps only one core busy.
  nice -n 19 cargo build --locked -q -p xtask --example xtask &
  cargo rustc --locked --lib --crate-type cdylib --no-default-features --target "$WASM_TARGET" \
    --profile "$profile" -- -C "llvm-args=${LLVM_OPTIONS[*]}"
  wait $!
  cargo run --locked -q -p xtask --example xtask -- \
    "${CARGO_TARGET_DIR:-target}/$WASM_TARGET/$profile/shardlab.wasm" www/generated
}

build_site() {
  use_packages
  build_engine "${1:-wasm}"
  npm run --silent build
}

test_all() {
  use_packages
  use_chromium
  use_firefox
  use_mysql
  use_postgres
  cargo fmt --all --check
  cargo clippy --locked --workspace --all-targets -- --deny warnings
  cargo clippy --locked --lib --no-default-features -- --deny warnings
  # A little optimization makes the million-row tests quick.
  # Tests that read the outside corpus count as skipped without it.
  CARGO_PROFILE_TEST_OPT_LEVEL=1 cargo test --locked --workspace --exclude xtask -- \
    ${SHARDLAB_CORPUS:+--include-ignored}
  build_site
  npm run --silent lint
  npm run --silent size
  npm run --silent test:node
  node --test tests/differential/
  node --test tests/mysql/*.test.js tests/servers/*.test.js
  npm run --silent test:browser
  node --test tests/firefox/
}

use_toolchain
case "${1:-release}" in
  release)
    cargo build --locked --release
    build_site
    ;;
  site) build_site ;;
  serve)
    build_site wasm-quick
    npm run --silent serve
    ;;
  test) test_all ;;
  bench)
    build_site
    use_chromium
    node benches/run.js "${@:2}"
    ;;
  engine) CARGO_INCREMENTAL=1 build_engine wasm-quick ;;
  *)
    echo "usage: ./build.sh [serve | test | bench | site | engine]" >&2
    exit 2
    ;;
esac
