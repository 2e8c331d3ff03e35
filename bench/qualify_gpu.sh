#!/usr/bin/env bash
# Qualifies a GPU server, with no network: bench/qualify_gpu.sh [GATHERED_FOLDER] [STEP...]
# It needs g++, CMake, Ninja, CUDA 13 and cuDNN 9, and for the timings a python3 with PyTorch and safetensors.
# NECKLINE_CUDNN names cuDNN's folder; else Python's copy is tried. docs/gpu.md describes the steps.
set -uo pipefail
steps=(build build-tests ops layers training sanitize-ops sanitize-network bench eager-fp32 eager-bf16 compiled-fp32 compiled-bf16)
build=${NECKLINE_BUILD:-build-gpu}
prefix=
if [[ -d ${1:-}/usr ]]; then
  prefix=$(realpath "$1")/usr
  shift
fi
script=$(realpath "$0")
cd "$(dirname "$script")/.." || exit
results=$build/results
not_checked=77

# Without a usable GPU this fails with the cause, where the tests would only skip.
require_gpu() { "$build/neckline" bench --device cuda --width 8 --rounds 1; }

# gpu_tests LAYER FILTER [COMMAND TO RUN THEM UNDER...]
gpu_tests() { require_gpu && "${@:3}" "$build/tests/$1_tests" "--gtest_filter=$2" --gtest_brief=1; }

# Only a sanitizer that is absent, or says that it cannot serve this GPU, has checked nothing. All else is a failure.
sanitized() {
  command -v compute-sanitizer || return $not_checked
  local output=$results/sanitizer.tmp status
  gpu_tests "$1" "$2" compute-sanitizer --error-exitcode 1 2>&1 | tee "$output"
  status=$?
  if grep -q 'Error: Device not supported' "$output" && ! grep -qE '^=+ (Invalid|Uninitialized|Program hit)' "$output"; then
    status=$not_checked
  fi
  rm "$output"
  return $status
}

beside() { python3 bench/side_by_side.py --program "$build/neckline" --device cuda --runners "$1" --turns 3 --rounds 30; }

run_step() {
  case $1 in
    build)
      local cudnn=${NECKLINE_CUDNN:-$(python3 -c 'import nvidia.cudnn as c; print(c.__path__[0])' 2>/dev/null)}
      cmake --preset release -B "$build" -DNECKLINE_CUDA=ON -DNECKLINE_TESTS=ON -DNECKLINE_WERROR=OFF \
        -DCMAKE_PREFIX_PATH="$prefix" -DNECKLINE_CUDNN="$cudnn" --log-level=WARNING &&
        cmake --build "$build" --target neckline neckline_cuda
      ;;
    build-tests) cmake --build "$build" --target engine_tests nn_tests ;;
    ops) gpu_tests engine '*RealGpu*' ;;
    layers) gpu_tests nn '*CudaLayers*RealGpu*' ;;
    training) gpu_tests nn '*CudaTraining*RealGpu*' ;;
    sanitize-ops) sanitized engine '*RealGpu*' ;;
    sanitize-network) sanitized nn '*SamePixels*RealGpu:*Check*RealGpu' ;;
    bench) "$build/neckline" bench --device cuda && "$build/neckline" bench --device cuda --precision bf16 ;;
    eager-*) beside "neckline:${1#*-},torch:${1#*-},torch.graph:${1#*-}" ;;
    compiled-*) beside "neckline:${1#*-},torch.compile:${1#*-}" ;;
    *) echo "There is no step $1. The steps are: ${steps[*]}" && false ;;
  esac
}

# Each step is a process of its own, so that `timeout` ends all that it started.
if [[ ${1:-} == --step ]]; then
  run_step "$2"
  exit
fi

mkdir -p "$results" || exit
(($#)) || set -- "${steps[@]}"
all_passed=true
for step; do
  echo "== $step"
  SECONDS=0
  timeout --kill-after=10 "${NECKLINE_STEP_SECONDS:-570}" \
    "$script" ${prefix:+"${prefix%/usr}"} --step "$step" 2>&1 | tee "$results/$step.log"
  case $? in
    0) verdict=passed ;;
    "$not_checked") verdict='NOT CHECKED' ;;
    124 | 137) verdict='FAILED: out of time' ;;
    *) verdict=FAILED ;;
  esac
  [[ $verdict == passed ]] || all_passed=false
  echo "$step: $verdict ($SECONDS s)" | tee -a "$results/summary.txt"
done
$all_passed
