"""The default limit against the true onset, through a DIC program that is not ours.

Twelve simulated tests are photographed (speckle.py), and pyvale measures them (examples/stereo_dic.py).
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from pyvale import calib
from speckle import DISTANCE_MM, FOCAL_PX, HALF_ANGLE, HEIGHT_PX, WIDTH_PX, Camera, Studio, Surface, turn_about_y

MEASURE = Path(__file__).resolve().parents[2] / "examples/stereo_dic.py"
LEAST_LIMITS, MOST_ABOVE, MOST_MEAN_DISTANCE = 10, 0.03, 0.01
EXACT_SURFACE = "--repeats 1 --mesh 1 --noise 0 --facet 1 --dropout 0 --spacing 0.4 --early-step 1.5 --stages 50"
STAGES_PER_MM, MEASURED_MM = 10, 10


@dataclass
class Test:
    sheet: str
    width_mm: int
    subset_px: int
    hard: bool


# Each sheet is seen with both subsets, and in both kinds of image.
TESTS = [
    Test("DP800", 30, 21, False),
    Test("DP800", 70, 31, True),
    Test("DP800", 105, 21, True),
    Test("AA6014", 30, 21, True),
    Test("AA6014", 70, 21, False),
    Test("AA6014", 120, 31, False),
    Test("DX54D-0.75", 30, 31, False),
    Test("DX54D-0.75", 100, 21, False),
    Test("DX54D-0.75", 120, 31, True),
    Test("DX54D-2.00", 70, 31, False),
    Test("DX54D-2.00", 100, 31, True),
    Test("DX54D-2.00", 115, 21, True),
]


def write_calibration(file: Path) -> None:
    lens = calib.CamIntrinsics(FOCAL_PX, FOCAL_PX, 0, WIDTH_PX / 2, HEIGHT_PX / 2, np.zeros(5))
    to_aim = np.array([0, 0, DISTANCE_MM])
    shift, angles = to_aim - turn_about_y(2 * HALF_ANGLE) @ to_aim, np.array([0, np.degrees(2 * HALF_ANGLE), 0])
    calib.savetxt(calib.Calib(lens, lens, shift, angles), file)


def measure(surface: Surface, test: Test, seed: int, folder: Path) -> None:
    """Leaves pyvale's tables in `folder`/tables, and the left camera's last picture of the whole sheet."""
    studio, cameras = Studio(surface, test.hard, seed), {"left": Camera(surface, -1), "right": Camera(surface, 1)}
    flat = cameras["left"].pixels(surface.positions[0]).astype(int)
    inside = flat[abs(surface.y) < MEASURED_MM][1:-1, abs(surface.x) < MEASURED_MM]
    with tempfile.TemporaryDirectory() as name:
        images = Path(name)
        for side, camera in cameras.items():
            (images / side).mkdir()
            for stage in range(len(surface.positions)):
                Image.fromarray(studio.photograph(stage, camera)).save(images / side / f"{side}_{stage:04d}.tiff")
        Image.open(sorted((images / "left").iterdir())[-2]).save(folder / "speckles.png")
        write_calibration(images / "calibration.csv")
        command = [sys.executable, MEASURE, images, images / "calibration.csv", images / "tables"]
        command += ["--region", *inside.min((0, 1)), *inside.max((0, 1)), "--subset", test.subset_px]
        rows = cameras["left"].pixels(surface.positions[:, len(surface.y) // 2, len(surface.x) // 4])[:, 1]
        command += ["--drift", max(int(abs(rows - rows[0]).max()) + 4, 14)]
        subprocess.run(list(map(str, command)), check=False)
        shutil.move(images / "tables", folder / "tables")


def limit_and_truth(program: str, folder: Path) -> tuple[float, float]:
    with (folder / "surface/truth.csv").open() as lines:
        truth = next(csv.DictReader(line for line in lines if not line.startswith("#")))
    shutil.copy(folder / "surface/campaign.toml", folder)
    shutil.rmtree(folder / "out", ignore_errors=True)
    subprocess.run(
        [program, "onset", folder / "tables", "-o", folder / "out", "--methods", "network", "-q"], check=False
    )
    result = folder / "out/result.json"
    if not result.exists():
        return np.nan, float(truth["major"])
    specimen = json.loads(result.read_text())["specimens"][0]
    # The last strain of a crack without a neck enters a curve too.
    answer = specimen.get("fracture") or specimen["methods"]["network"]
    return answer.get("major", np.nan), float(truth["major"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folder", type=Path, help="keeps the measurements, which are not made again")
    parser.add_argument("--seed", type=int, default=3450)
    options = parser.parse_args()
    errors = []
    print("| Sheet | Width, mm | Subset, px | Images | True limit | `network` | Error |")
    for seed, test in enumerate(TESTS, options.seed):
        folder = options.folder / f"{test.sheet}-{test.width_mm}-{seed}"
        if not (folder / "tables").exists():
            shutil.rmtree(folder, ignore_errors=True)
            command = [options.program, "simulate", "-o", folder / "surface", "-q", *EXACT_SURFACE.split()]
            command += ["--sheet", test.sheet, "--widths", test.width_mm, "--seed", seed]
            subprocess.run(
                list(map(str, [*command, "--punch-speed", 1, "--frame-rate", STAGES_PER_MM])), check=True
            )
            measure(Surface.read(next((folder / "surface").glob("*.nkseq"))), test, seed, folder)
        limit, truth = limit_and_truth(options.program, folder)
        errors.append(limit - truth)
        cells = [test.sheet, test.width_mm, test.subset_px, "hard" if test.hard else "clean"]
        print("|", " | ".join(map(str, cells)), f"| {truth:.3f} | {limit:.3f} | {errors[-1]:+.3f} |", flush=True)
    found = np.array(errors)[np.isfinite(errors)]
    distance, highest = abs(found).mean(), found.max(initial=-np.inf)
    print(f"{len(found)} of {len(TESTS)} have a limit; mean distance {distance:.4f}, at most {highest:+.3f}")
    return 0 if len(found) >= LEAST_LIMITS and highest <= MOST_ABOVE and distance <= MOST_MEAN_DISTANCE else 1


if __name__ == "__main__":
    sys.exit(main())
