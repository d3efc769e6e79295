#!/usr/bin/env bash
# Runs `./dev test` on a copy of the checkout in a minimal Debian, which proves that apt is all that PbML needs.
# Usage: tests/bare_debian.sh [RELEASE [PRESET...]]
#
# The roots are kept in $PBML_DEBIAN_ROOTS, by default build-debian, so a second run rebuilds only what has changed.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
roots=${PBML_DEBIAN_ROOTS:-$checkout/build-debian}
declare -A suites=([12]=bookworm [13]=trixie)

die() {
  echo "dev: $*" >&2
  exit 2
}

# bootstrap RELEASE FOLDER
bootstrap() {
  [[ ! -d $2 ]] || return 0
  # A root gets its name only when it is whole. The private mounts end with the command, however it ends.
  rm -rf --one-file-system "$2.partial"
  mkdir -p "$2.partial"
  unshare --mount debootstrap --variant=minbase "${suites[$1]}" "$2.partial"
  mv "$2.partial" "$2"
}

# Replaces the sources in a root, and keeps their times and the build folders.
copy_checkout() {
  mkdir -p "$1/pbml"
  find "$1/pbml" -mindepth 1 -maxdepth 1 ! -name build ! -name 'build-*' -exec rm -rf {} +
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" --null --files-from=- --ignore-failed-read -c | tar -C "$1/pbml" -x
  cp --dereference /etc/resolv.conf /etc/hosts "$1/etc"
}

# test_in FOLDER PRESET
test_in() {
  unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" chroot "$1" \
    env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 ${http_proxy:+"http_proxy=$http_proxy"} \
    "CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "PBML_PRESET=$2" /pbml/dev test
}

((EUID == 0)) || die "making and entering a Debian root needs root: sudo ./dev debian $*"
releases=(12 13)
presets=(release gcc)
if (($# > 0)); then
  [[ $1 && ${suites[$1]:-} ]] || die "there is no release $1 to test on; choose 12 or 13"
  releases=("$1")
fi
if (($# > 1)); then presets=("${@:2}"); fi

status=0
summary=()
for release in "${releases[@]}"; do
  bootstrap "$release" "$roots/$release"
  copy_checkout "$roots/$release"
  for preset in "${presets[@]}"; do
    outcome=passed
    test_in "$roots/$release" "$preset" || { outcome=FAILED status=1; }
    summary+=("Debian $release, $preset: $outcome")
  done
done
printf '%s\n' "${summary[@]}"
exit $status
