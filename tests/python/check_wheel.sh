#!/usr/bin/env bash
# Packs a build as a wheel, and tests it in a fresh environment outside the checkout: check_wheel.sh BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
python3 -m venv venv
pip=(venv/bin/pip --quiet --disable-pip-version-check)
"${pip[@]}" wheel --no-deps --config-settings cmake.define.NECKLINE_BUILD="$build" "$source"
"${pip[@]}" install auditwheel patchelf
PATH=$PWD/venv/bin:$PATH auditwheel repair --plat manylinux_2_34_x86_64 --only-plat --wheel-dir tagged ./neckline-*.whl 2>/dev/null
"${pip[@]}" install --no-compile tagged/neckline-*manylinux*.whl
venv/bin/python -c 'import neckline; print(neckline.version())'
# Only the figures' script and the tests need these.
"${pip[@]}" install --no-compile matplotlib pandas
venv/bin/python -B -m unittest discover "$source/tests/python"
