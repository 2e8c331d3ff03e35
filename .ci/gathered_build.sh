#!/usr/bin/env bash
# Sets a build up from gathered dependencies, and fails if it lacks any, or would use the system's copy.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
./run gather "$work/gathered"
# Preprocessing is enough: the copies have the same bytes as those that the ordinary build compiles and links.
cmake --preset release -B "$work/build" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS_NONE=-E -DNECKLINE_TESTS=OFF \
  -DNECKLINE_CUDA=OFF -DCMAKE_PREFIX_PATH="$work/gathered/usr" --log-level=WARNING >/dev/null
ninja -C "$work/build" -t targets all | grep -o '^.*\.o:' | tr -d : | xargs ninja -C "$work/build" --quiet

(cd "$work/gathered" && find . ! -type d | cut -c2-) >"$work/system-copies"
{ ninja -C "$work/build" -t deps && ninja -C "$work/build" -t commands; } | tr -s ' ' '\n' | sort -u >"$work/used"
grep -q "^$work/gathered/usr/include/hwy/highway.h" "$work/used"
grep -q "^$work/gathered/usr/lib/.*/libhdf5" "$work/used"
if grep -Fxf "$work/system-copies" "$work/used"; then
  echo 'The gathered build used these files of the system' >&2
  exit 1
fi
