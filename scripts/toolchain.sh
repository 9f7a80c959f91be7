# Puts one Rust toolchain that can also build wasm on PATH. Sourced by build.sh.

WASM_TARGET=wasm32-unknown-unknown
CONDA_RUST_VERSION=1.96.0
conda_rust="${XDG_CACHE_HOME:-$HOME/.cache}/shardlab/rust-$CONDA_RUST_VERSION"

has_wasm_target() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM_TARGET" ]
}

use_toolchain() {
  if ! command -v cargo >/dev/null; then
    echo "Rust is missing. Install it from https://rustup.rs and run this again." >&2
    return 1
  fi
  has_wasm_target && return
  if [ ! -d "$conda_rust/lib/rustlib/$WASM_TARGET" ]; then
    rustup target add "$WASM_TARGET" 2>/dev/null && return
    if ! command -v micromamba >/dev/null; then
      echo "Rust's wasm target is missing. Run: rustup target add $WASM_TARGET" >&2
      return 1
    fi
    micromamba create -y -q -p "$conda_rust" -c conda-forge \
      "rust=$CONDA_RUST_VERSION" "rust-std-$WASM_TARGET=$CONDA_RUST_VERSION"
  fi
  # The host build uses it too; with two compilers, every dependency would build twice.
  export PATH="$conda_rust/bin:$PATH"
}
