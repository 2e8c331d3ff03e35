#!/usr/bin/env bash
# Packs a build, unpacks it elsewhere, and uses it as an ordinary user would: check_package.sh BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"
(cd "$1" && cpack -B "$work/packages" >/dev/null)
cd "$work"
dpkg-deb --extract packages/*.deb deb
mkdir archive
tar -xf packages/*.tar.gz -C archive --strip-components 1
tar -xf "$source/examples/dogbone.tar.xz" --no-same-owner
as_user=()
((EUID != 0)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

for prefix in deb/usr archive; do
  library=$(find $prefix -name libneckline.so)
  ldd $prefix/bin/neckline "$library" >needed
  if grep '=>' needed | grep -Ev 'lib(c|m|gcc_s|stdc\+\+)\.so'; then exit 1; fi
  if nm -D --defined-only "$library" | grep -v ' neckline_'; then exit 1; fi
  "${as_user[@]}" $prefix/bin/neckline onset dogbone --mm-per-px 0.055 --thickness 1.2 --methods network -q -o "out-${prefix%/*}"
  grep -q '"status": "necked"' "out-${prefix%/*}/result.json"
done

# The examples' band appears at once in stage 60 and gains 0.005 a stage. It counts within 0.03.
signal='neck at stage 6[1-6], from a major strain of 0.2[3-7]'
examples=archive/share/doc/neckline/examples
cmake -S $examples -B consumer -DCMAKE_PREFIX_PATH="$work/archive" -DCMAKE_C_FLAGS='-std=c99 -Wall -Wextra -Wpedantic -Werror' >/dev/null
cmake --build consumer >/dev/null
"${as_user[@]}" consumer/follow | grep "$signal"
mkdir campaign
mv dogbone campaign/S012-1
"${as_user[@]}" consumer/evaluate campaign mm-per-px=0.055 thickness=1.2 methods=network | grep 'major 0.3'
