#!/usr/bin/env bash
# Simulates the tests behind the shipped models: weights/simulate.sh FOLDER
#   network/    random sheets and tools, for both models
#   more/       further random tests, for the last steps of `paper`
#   outlines/   still more, for its decoder
#   published/  the paper's four sheets, in its geometries and recorded as there, to score `paper`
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

published() { simulate "published/$1" --sheet "$1" --widths "$2" --friction "$3" --seed "$4" --repeats 2 --mesh 1 --outliers 0.0002; }
published DX54D-2.00 30,60,80,100,125,245 0.002 1
published DX54D-0.75 50,60,70,80,90,100,110,125,245 0.003 2
published DP800 50,60,110,125,245 0.008 3
published AA6014 50,60,80,100,110,125,245 0.008 4
simulate plate --material plate --thickness 3.5 --yield 420 --tensile 520 --n 0.12 --r0 0.9 --r90 1.1 --fracture 0.7 --mesh 1.3 \
  --spacing 0.9 --facet 2.5 --noise 0.002 --outliers 0.001 --frame-rate 10 --stages 70 --widths 30,50,70,90,110 --seed 1701
simulate more --random 50 --seed 2301
simulate outlines/a --random 70 --seed 3602
simulate outlines/b --random 140 --seed 3604
simulate network/a --random 100 --seed 5000
simulate network/b --random 100 --seed 5001
