#!/usr/bin/env bash
# Retrains the shipped models, and scores `paper` as docs/paper.md reports: weights/train.sh FOLDER [VGG16]
# The models are left in FOLDER; copy them into weights/ to ship them. With ImageNet weights, the published recipe is run too.
set -euo pipefail
data=${1:?usage: weights/train.sh FOLDER [VGG16]}
here=$(dirname "$0")
neckline=${NECKLINE:-$here/../build/neckline}
"$here/simulate.sh" "$data"

"$neckline" train "$data"/network/* --method network --views 12 --steps 24000 -o "$data/network.safetensors"

# The first run learns to outline the neck. The second, with the paper's equal shares, separates the two classes.
# The third trains the decoder on behind the frozen encoder.
paper=(--method paper --pairs 8)
"$neckline" train "$data"/network/* "${paper[@]}" --as-published --views 16 --steps 12000 --learning-rate 0.003 \
  --pixel-share 0.99 -o "$data/outlines.safetensors"
"$neckline" train "$data/more" "${paper[@]}" --as-published --init "$data/outlines.safetensors" --views 6 --steps 600 \
  --learning-rate 0.001 -o "$data/classes.safetensors"
"$neckline" train "$data"/outlines/* "${paper[@]}" --init "$data/classes.safetensors" --views 16 --decoder-only \
  --decoder-steps 24000 --learning-rate 0.003 -o "$data/paper.safetensors"
# Each fold goes on from a model that has seen none of the published sheets.
"$neckline" crossval "$data"/published/* "${paper[@]}" --init "$data/paper.safetensors" --views 16 --steps 200 \
  --learning-rate 1e-4 -o "$data/crossval-paper"
[[ -z ${2:-} ]] || "$neckline" crossval "$data"/published/* --recipe published --init "$2" --learning-rate 0.0002 \
  --steps 3000 --pairs 4 --views 16 -o "$data/crossval-published"

"$neckline" train "$data/plate" --init "$data/paper.safetensors" -o "$data/plate.safetensors"
