#!/usr/bin/env bash
# Retrains the shipped models, and cross-validates `paper` as their card reports: weights/train.sh FOLDER [VGG16]
# The models are left in FOLDER; copy them into weights/ to ship them. With ImageNet weights, the full size is scored too.
set -euo pipefail
data=${1:?usage: weights/train.sh FOLDER [VGG16]}
here=$(dirname "$0")
neckline=${NECKLINE:-$here/../build/neckline}
"$here/simulate.sh" "$data"

"$neckline" train "$data"/network/* --method network --views 12 --steps 24000 -o "$data/network.safetensors"
"$neckline" train "$data"/published/* "$data/random-1" --method paper --steps 1600 -o "$data/paper.safetensors"

crossval() { "$neckline" crossval "$data"/published/* --also-train-on "$data/random-1" --method paper "$@"; }
crossval --steps 1600 -o "$data/crossval-16"
[[ -z ${2:-} ]] || crossval --width 64 --init "$2" --learning-rate 2e-4 --steps 800 -o "$data/crossval-64"
