"""Measures the images of two cameras with pyvale (pip install pyvale). Neckline reads the tables that it writes."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from pyvale import calib, dic

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "images", type=Path, help="holds the folders left and right; the first pair shows the flat sheet"
)
parser.add_argument("calibration", type=Path, help="as pyvale.calib.savetxt writes it")
parser.add_argument("output", type=Path, help="a new folder")
parser.add_argument("--region", type=int, nargs=4, required=True, metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"))
parser.add_argument("--subset", type=int, default=21, help="in pixels; about the thickness of the sheet")
parser.add_argument("--step", type=int, default=14, help="in pixels; about 0.55 mm")
parser.add_argument(
    "--drift", type=int, default=14, help="how many pixels the middle of the region moves up or down"
)
options = parser.parse_args()
images = [sorted((options.images / side).glob("*.tif*")) for side in ("left", "right")]
options.output.mkdir(parents=True)


def measured(left: int, top: int, right: int, bottom: int, start: list[int]) -> bool:
    region = np.zeros(Image.open(images[0][0]).size[::-1], bool)
    region[max(top, 0) : bottom, max(left, 0) : right] = True
    try:
        dic.calculate_3d(
            [files[0] for files in images],
            images,
            region,
            calib.loadtxt(options.calibration),
            start,
            options.subset,
            options.step,
            max_displacement=64,
            epi_search_distance=280,
            epi_distance_threshold=options.drift,
            # A neck stretches the paint too far to compare it with the first image.
            incremental_update="IMAGE",
            incremental_update_value=5,
            output_basepath=options.output,
            print_level=0,
        )
    except RuntimeError:
        return False
    return True


# pyvale stops if it loses its starting point in any image. So each point is first tried on a small patch.
left, top, right, bottom = options.region
for rows in (0, 1, -1, 2, -2, 3, -3, 4, -4):
    for share in (0.3, 0.25, 0.35, 0.2, 0.7):
        x, y = int(left + share * (right - left)), (top + bottom) // 2 + rows * options.step
        if measured(x - 70, y - 70, x + 70, y + 70, [x, y]) and measured(left, top, right, bottom, [x, y]):
            raise SystemExit
for unfinished in options.output.iterdir():
    unfinished.unlink()
raise SystemExit("pyvale lost every starting point; check the paint, the light and the calibration")
