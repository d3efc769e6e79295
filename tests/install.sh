#!/usr/bin/env bash
# Installs PbML outside the checkout, from each package or from its sources, and plays a turn.
# Usage: tests/install.sh FOLDER-WITH-PACKAGES | --source
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# With nothing else on the PATH, the programs can lean on no Java or build tool.
installed() { env -i HOME="$scratch" PATH="$prefix/bin" "$@"; }

play_a_turn() (
  prefix=$1
  echo "Playing a turn with $prefix"
  cd "$(mktemp -d -p "$scratch")"
  for program in pbml pbmlc; do
    installed "$program" --version
    test -s "$prefix/share/man/man1/$program.1"
    test -s "$prefix/share/bash-completion/completions/$program"
    test -s "$prefix/share/zsh/vendor-completions/_$program"
    if ldd "$prefix/bin/$program" | grep -F -e "$root" -e antlr -e 'not found'; then exit 1; fi
  done
  installed pbmlc check "$prefix/share/doc/pbml/examples/takeoff"
  test -s "$prefix/share/doc/pbml/notices/libzstd"
  ldd "$prefix/bin/pbml" | grep -F libcsv
  installed pbml init world
  installed pbml new game --world world --player ann --player bob >/dev/null
  installed pbml run game
  test -s game/reports/1/ann.txt
  installed pbml report game ann --format eml --to ann@example.org | grep '^To: .*ann@example.org'
  test -s "$prefix/lib/pbml/web.so"
  if ldd "$prefix"/lib/pbml/*.so | grep -F -e "$root" -e 'not found'; then exit 1; fi
)

from_packages() {
  local version
  version=$("$root/build/bin/pbml" --version | cut -d ' ' -f 2)
  dpkg-deb --extract "$1/pbml_${version}_"*.deb "$scratch/deb"
  play_a_turn "$scratch/deb/usr"

  mkdir "$scratch/tarball"
  tar -xf "$1/pbml-$version-"*.tar.gz -C "$scratch/tarball" --strip-components=1
  play_a_turn "$scratch/tarball"
}

# Plain CMake with GCC and without the native back end, unoptimised to save time.
from_source() {
  git clone --quiet "file://$root" "$scratch/clone"
  cmake -S "$scratch/clone" -B "$scratch/clone/build" --log-level=WARNING -DCMAKE_CXX_COMPILER=g++ -G Ninja \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON -DPBML_NATIVE=OFF -DPBML_TESTS=OFF -DPBML_WERROR=ON
  cmake --build "$scratch/clone/build" --parallel "$(nproc)"
  cmake --install "$scratch/clone/build" --prefix "$scratch/source" >/dev/null
  rm -rf "$scratch/clone"
  play_a_turn "$scratch/source"
}

if [[ $1 == --source ]]; then from_source; else from_packages "$1"; fi
