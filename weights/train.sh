#!/usr/bin/env bash
# Retrains the shipped models, and scores `paper` as docs/paper.md reports: weights/train.sh FOLDER [VGG16]
# The models are left in FOLDER; copy them into weights/ to ship them. With ImageNet weights, the full size is scored too.
set -euo pipefail
data=${1:?usage: weights/train.sh FOLDER [VGG16]}
here=$(dirname "$0")
neckline=${NECKLINE:-$here/../build/neckline}
"$here/simulate.sh" "$data"

"$neckline" train "$data"/network/* --method network --views 12 --steps 24000 -o "$data/network.safetensors"

paper=(--method paper --views 16 --pairs 8)
# Each fold goes on from a model that has seen none of the published sheets.
train_and_score() {
  local name=$1 fold_rate=$2
  shift 2
  "$neckline" train "$data"/network/* "${paper[@]}" --steps 12000 "$@" -o "$data/$name.safetensors"
  "$neckline" crossval "$data"/published/* "${paper[@]}" --init "$data/$name.safetensors" --steps 200 \
    --learning-rate "$fold_rate" -o "$data/crossval-$name"
}
train_and_score paper 1e-4 --learning-rate 0.003
[[ -z ${2:-} ]] || train_and_score paper-64 1e-5 --width 64 --init "$2" --learning-rate 2e-4

"$neckline" train "$data/plate" --init "$data/paper.safetensors" -o "$data/plate.safetensors"
