#!/usr/bin/env bash
# Builds the program from gathered dependencies and without CUDA, and fails if it used the system's copy of any.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
./run gather "$work/gathered"
# Unoptimised, since only what it is built from matters here.
cmake --preset release -B "$work/build" -DCMAKE_BUILD_TYPE=None -DNECKLINE_TESTS=OFF -DNECKLINE_CUDA=OFF \
  -DCMAKE_PREFIX_PATH="$work/gathered/usr" --log-level=WARNING >/dev/null
cmake --build "$work/build" --parallel "$(nproc)" >/dev/null

(cd "$work/gathered" && find . ! -type d | cut -c2-) >"$work/system-copies"
{ ninja -C "$work/build" -t deps && ninja -C "$work/build" -t commands; } | tr -s ' ' '\n' | sort -u >"$work/used"
grep -q "^$work/gathered/usr/include/hwy/highway.h" "$work/used"
if grep -Fxf "$work/system-copies" "$work/used"; then
  echo 'The gathered build used these files of the system' >&2
  exit 1
fi
"$work/build/neckline" bench --width 1 --rounds 1 2>&1 | grep 'this build has no CUDA module'
