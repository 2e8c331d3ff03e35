#!/usr/bin/env bash
# Simulates the tests behind the shipped models: weights/simulate.sh FOLDER
#   published/  the paper's four sheets, recorded as in the paper
#   random-1/   random sheets and tools, for `paper`
#   network/    more of those, for `network`
# Folders that are there already are kept.
set -euo pipefail
data=${1:?usage: weights/simulate.sh FOLDER}
neckline=${NECKLINE:-$(dirname "$0")/../build/neckline}

simulate() {
  local folder=$data/$1
  shift
  [[ -f $folder/truth.csv ]] || "$neckline" simulate -o "$folder" "$@"
}

simulate published/DX54D-2.00 --sheet DX54D-2.00 --widths 30,60,100,125,245 --seed 1
simulate published/DX54D-0.75 --sheet DX54D-0.75 --widths 50,80,110,125,245 --seed 2
simulate published/DP800 --sheet DP800 --widths 50,80,110,125,245 --seed 3
simulate published/AA6014 --sheet AA6014 --widths 50,80,100,110,245 --seed 4
simulate random-1 --random 60 --seed 1
simulate network/a --random 100 --seed 5000
simulate network/b --random 100 --seed 5001
