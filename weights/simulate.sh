#!/usr/bin/env bash
# Simulates the tests behind the shipped models: weights/simulate.sh FOLDER
#   network/    random sheets and tools, for both models
#   published/  the paper's four sheets, recorded as in the paper, to score `paper`
#   plate/      a sheet and a camera unlike those, to score fine-tuning
# Folders that are there already are kept.
set -euo pipefail
data=${1:?usage: weights/simulate.sh FOLDER}
neckline=${NECKLINE:-$(dirname "$0")/../build/neckline}

simulate() {
  local folder=$data/$1
  shift
  [[ -f $folder/truth.csv ]] || "$neckline" simulate -o "$folder" "$@"
}

simulate published/DX54D-2.00 --sheet DX54D-2.00 --widths 30,60,100,125,245 --repeats 2 --seed 1
simulate published/DX54D-0.75 --sheet DX54D-0.75 --widths 50,80,110,125,245 --repeats 2 --seed 2
simulate published/DP800 --sheet DP800 --widths 50,80,110,125,245 --repeats 2 --seed 3
simulate published/AA6014 --sheet AA6014 --widths 50,80,100,110,245 --repeats 2 --seed 4
simulate plate --material plate --thickness 3.5 --yield 420 --tensile 520 --n 0.12 --r0 0.9 --r90 1.1 --fracture 0.7 --mesh 1.3 \
  --spacing 0.9 --facet 2.5 --noise 0.002 --outliers 0.001 --frame-rate 10 --stages 70 --widths 30,50,70,90,110 --seed 1701
simulate network/a --random 100 --seed 5000
simulate network/b --random 100 --seed 5001
