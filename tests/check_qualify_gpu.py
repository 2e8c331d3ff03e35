"""Runs bench/qualify_gpu.sh on stand-ins for the program, its tests and the sanitizer."""

import os
import subprocess
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "bench/qualify_gpu.sh"


def verdicts(steps, engine_tests="true", sanitizer='shift 2; exec "$@"', program="true", seconds=60):
    with tempfile.TemporaryDirectory() as name:
        build = Path(name)
        (build / "tests").mkdir()
        stand_ins = {
            "neckline": program,
            "tests/engine_tests": engine_tests,
            "tests/nn_tests": "echo all well",
            "compute-sanitizer": sanitizer,
        }
        for file, body in stand_ins.items():
            (build / file).write_text(f"#!/bin/sh\n{body}\n")
            (build / file).chmod(0o755)
        settings = {
            "NECKLINE_BUILD": name,
            "NECKLINE_STEP_SECONDS": str(seconds),
            "PATH": f"{name}:{os.environ['PATH']}",
        }
        done = subprocess.run([SCRIPT, *steps], env=os.environ | settings, capture_output=True)
        assert all((build / f"results/{step}.log").exists() for step in steps)
        found = [
            line.split(": ", 1)[1].split(" (")[0]
            for line in (build / "results/summary.txt").read_text().splitlines()
        ]
        assert (done.returncode == 0) == (set(found) == {"passed"})
        return found


UNSUPPORTED = "echo '========= Error: Device not supported'"
INVALID = "echo '========= Invalid __global__ read of size 4'"
assert verdicts(["ops", "sanitize-ops"]) == ["passed", "passed"]
assert verdicts(["ops", "layers"], engine_tests="false") == ["FAILED", "passed"]
assert verdicts(["ops"], program="false") == ["FAILED"]
assert verdicts(["ops"], engine_tests="sleep 60", seconds=1) == ["FAILED: out of time"]
assert verdicts(["sanitize-ops"], sanitizer="false") == ["FAILED"]
assert verdicts(["sanitize-ops"], sanitizer=f"{INVALID}; false") == ["FAILED"]
assert verdicts(["sanitize-ops"], sanitizer=f"{UNSUPPORTED}; {INVALID}; false") == ["FAILED"]
assert verdicts(["sanitize-ops"], sanitizer=f"{UNSUPPORTED}; false") == ["NOT CHECKED"]
