#!/usr/bin/env bash
# Builds the lab for a browser, as a static folder: target/web/.
set -euo pipefail
cd "$(dirname "$0")/../.."

triple=wasm32-unknown-unknown
target=${CARGO_TARGET_DIR:-target}

if [ ! -d "$(rustc --print target-libdir --target $triple)" ] && ! rustup target add $triple 2>/dev/null; then
  toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/dragline/rust-wasm
  if [ ! -d "$toolchain/lib/rustlib/$triple" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: Rust's $triple target is missing. Add it with rustup, or install micromamba." >&2
      exit 1
    fi
    micromamba create --yes --quiet --prefix "$toolchain" --override-channels --channel conda-forge \
      rust=1.96.0 rust-std-$triple=1.96.0
  fi
  export PATH="$toolchain/bin:$PATH"
fi

# The page supplies the undefined functions. Paths are remapped to keep this machine's out of it.
# A build folder of its own keeps a second toolchain from undoing the desktop build's work.
CARGO_ENCODED_RUSTFLAGS="-Clink-arg=--allow-undefined"$'\x1f'"--remap-path-prefix=$HOME=~" \
  cargo build --locked --profile web --target $triple --target-dir "$target/wasm"

web=$target/web
rm -rf "$web"
mkdir -p "$web"
cp "$target/wasm/$triple/web/dragline.wasm" assets/web/index.html assets/web/dragline.js "$web"

# The loaders come from the very versions of the crates that were built.
metadata=$(cargo metadata --locked --format-version 1 --filter-platform $triple)
for script in miniquad/js/gl.js sapp-jsutils/js/sapp_jsutils.js quad-url/js/quad-url.js; do
  manifest=$(grep -oE "\"[^\"]*/${script%%/*}-[0-9][^\"/]*/Cargo.toml\"" <<<"$metadata" | tr -d '"')
  cp "$(dirname "$manifest")/${script#*/}" "$web"
done

echo "Built $web: $(cat "$web"/* | gzip -9 | wc -c) bytes gzipped."
