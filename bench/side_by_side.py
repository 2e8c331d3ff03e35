"""Runs `neckline bench` and its peers turn about, on the same weights, inputs and threads, in every mode.

The inputs are frames of a simulated test. Outputs and gradients are compared with those of PyTorch in float64.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

# What holds PyTorch, and the oneDNN inside it and inside OpenVINO, to AVX2.
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
# Left alone, the C library hands PyTorch's large blocks back to the system after each layer, which is slow.
KEEP_MEMORY = {
    "GLIBC_TUNABLES": "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=8000000000:glibc.malloc.hugetlb=1"
}
RATES = {
    "frames_per_s": "Frames/s, batch 32",
    "single_frames_per_s": "Batch 1",
    "train_pairs_per_s": "Training pairs/s",
}
OTHERS = {"output_error": "Error of outputs", "gradient_error": "Of gradients", "training_mib": "MiB in training"}
RUNNERS = {
    "cpu": "neckline:fp32,neckline:int16,torch:fp32,torch:bf16,torch.compile:fp32,torch.compile:bf16,"
    "onnxruntime:fp32,onnxruntime:int8,openvino:fp32,openvino:bf16,openvino:int8",
    "cuda": ",".join(
        f"{name}:{precision}"
        for precision in ("fp32", "bf16")
        for name in ("neckline", "torch", "torch.graph", "torch.compile")
    ),
}
# Beyond this, a runner computes something else, and its speed means nothing.
MOST_OUTPUT_ERROR = {"fp32": 1e-4, "tf32": 5e-2, "bf16": 3e-1, "int16": 3e-1, "int8": 6e-1}

Figures = dict[str, float]
# By runner and measure.
Samples = dict[str, dict[str, list[float]]]


def usual_runners(device: str, avx2: bool) -> list[str]:
    """A processor without bfloat16 imitates it slowly. ONNX Runtime cannot be held to AVX2."""
    flags = Path("/proc/cpuinfo").read_text().split()
    lacking = ["bf16"] if device == "cpu" and (avx2 or "avx512_bf16" not in flags) else []
    lacking += ["onnxruntime"] if avx2 and {"avx512f", "avx_vnni"} & set(flags) else []
    return [runner for runner in RUNNERS[device].split(",") if not set(runner.split(":")) & set(lacking)]


def figures_of(command: list[str]) -> Figures:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    figures: Figures = json.loads(output)
    if "train_pairs_per_s" in figures and "cpu" in command:
        figures["training_mib"] = usage.ru_maxrss / 1024
    return figures


def answer_of(runner: str, peer: subprocess.Popen[str]) -> Figures:
    assert peer.stdout
    figures: Figures = json.loads(peer.stdout.readline() or sys.exit(f"failed: {runner}"))
    return figures


def print_tables(samples: Samples) -> None:
    def row(*cells: str) -> None:
        print("| " + " | ".join(cells) + " |")

    row("", *RATES.values(), *OTHERS.values())
    row(*["---"] * (1 + len(RATES) + len(OTHERS)))
    for runner, measures in samples.items():
        rates = (
            f"{statistics.median(v):.1f} ({min(v):.1f} to {max(v):.1f})" if v else ""
            for v in map(measures.get, RATES)
        )
        row(runner, *rates, *(f"{max(v):.4g}" if v else "" for v in map(measures.get, OTHERS)))
    print()
    ours = [runner for runner in samples if runner.startswith("neckline")]
    for key, words in RATES.items():
        medians = {
            runner: statistics.median(measures[key]) for runner, measures in samples.items() if key in measures
        }
        peers = sorted(medians.keys() - ours, key=medians.__getitem__, reverse=True)
        for runner in ours:
            ratios = (f"{medians[runner] / medians[peer]:.2f} x {peer}" for peer in peers)
            print(f"{words}, {runner}: {', '.join(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/neckline")
    parser.add_argument("--device", default="cpu", choices=RUNNERS)
    parser.add_argument("--runners", help=f"ours first; unless given, those that can run of {RUNNERS}")
    parser.add_argument("--avx2", action="store_true", help="hold us, PyTorch and OpenVINO to AVX2")
    parser.add_argument("--width", type=int, default=64, help="the paper's, or 16 for the shipped model")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    runners = options.runners.split(",") if options.runners else usual_runners(options.device, options.avx2)
    os.environ.update(AVX2 if options.avx2 else {})
    keys = ("device", "width", "threads", "rounds")
    common = [word for key in keys for word in (f"--{key}", str(vars(options)[key]))]
    samples: Samples = defaultdict(lambda: defaultdict(list))

    def note(runner: str, figures: Figures) -> None:
        if not figures.get("output_error", 0) <= MOST_OUTPUT_ERROR[runner.split(":")[1]]:
            raise SystemExit(f"{runner} differs from float64 by {figures['output_error']:.2g}")
        for key, value in figures.items():
            samples[runner][key].append(value)

    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        case = str(Path(folder) / "case.safetensors")
        # `torch.compile` can crash on what it has cached for another instruction set.
        os.environ["TORCHINDUCTOR_CACHE_DIR"] = f"{folder}/compiled"
        test = ("--widths", "70", "--repeats", "1", "--mesh", "1.5", "--seed", "38")
        subprocess.run([options.program, "simulate", "-q", "-o", f"{folder}/test", *test], check=True)
        bench = [options.program, "bench", "--json", "--frames", f"{folder}/test/S070-1.nkseq"]
        bench += ["--instructions", "avx2" if options.avx2 else "best"]
        jobs: list[tuple[str, list[str] | subprocess.Popen[str]]] = []
        for runner in runners:
            name, precision = runner.split(":")
            flags = [*common, "--precision", precision]
            peer = [sys.executable, str(Path(__file__).with_name("peer.py")), name, case, *flags]
            if name == "neckline":
                about = figures_of([*bench, *flags, "--only", "inference", "--save", case])
                note(runner, figures_of(peer))
                jobs += [(runner, [*bench, *flags, "--only", only]) for only in ("inference", "training")]
                continue
            for only in ("inference", "training") if name.startswith("torch") else ("inference",):
                process = subprocess.Popen(
                    [*peer, "--only", only],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    env=os.environ | KEEP_MEMORY,
                )
                note(runner, answer_of(runner, running.enter_context(process)))
                jobs.append((runner, process))
        for runner, job in jobs * options.turns:
            time.sleep(0.3)  # The last one's threads spin for a while.
            if isinstance(job, list):
                note(runner, figures_of(job))
            else:
                print(file=job.stdin, flush=True)
                note(runner, answer_of(runner, job))
    print(f"{about['processor']}, {about['device']}, width {options.width}, {options.threads} threads")
    print(f"Median (range) of {options.turns} turns\n")
    print_tables(samples)


if __name__ == "__main__":
    main()
