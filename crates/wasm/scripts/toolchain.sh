#!/usr/bin/env bash
# Prints the folder of the Rust toolchain that builds the module, and installs it if it is missing.
#
# The module fits its size limit only with a standard library that is rebuilt for size. That takes
# the library's source and unstable flags, which change between releases, so the version is fixed.
set -euo pipefail

version=1.96.0
cache="${XDG_CACHE_HOME:-$HOME/.cache}/substep/rust-$version"

use_if_fit() {
  if [[ -d "$1/lib/rustlib/src/rust/library" && "$("$1/bin/rustc" -V)" == "rustc $version "* ]]; then
    echo "$1"
    exit
  fi
}

use_if_fit "$(rustc --print sysroot 2>/dev/null || true)"
use_if_fit "$cache"

if command -v rustup >/dev/null; then
  use_if_fit "$(RUSTUP_AUTO_INSTALL=0 rustup run "$version" rustc --print sysroot 2>/dev/null || true)"
  if rustup toolchain install "$version" --no-self-update --profile minimal \
    --component rust-src --target wasm32-unknown-unknown >&2; then
    use_if_fit "$(rustup run "$version" rustc --print sysroot)"
  fi
fi

if command -v micromamba >/dev/null; then
  echo "Installing Rust $version from conda-forge into $cache" >&2
  micromamba create --yes --quiet --prefix "$cache" --override-channels --channel conda-forge \
    "rust=$version" "rust-src=$version" "rust-std-wasm32-unknown-unknown=$version" >&2
  use_if_fit "$cache"
fi

echo "error: cannot get Rust $version with rust-src; install rustup or micromamba" >&2
exit 1
