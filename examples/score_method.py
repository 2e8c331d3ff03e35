"""Scores a method of your own against the true onset of virtual tests, beside the built-in methods.

    neckline simulate -o tests --sheet DP800
    python score_method.py tests

Replace `my_method` with yours. Keep some seeds of `simulate` apart, and score on them only once.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import neckline
import numpy as np


def my_method(fields: neckline.Fields) -> float:
    """The major limit strain, or NaN without a neck.

    This one takes the point that is thinnest at the end. Its onset is where it thins at four times the rate that it
    had 3 mm of travel before the end, and never slows down again.
    """
    if fields.travel is None:
        return np.nan
    thinning = fields.thinning
    row, column = np.unravel_index(np.nanargmax(thinning[-1]), thinning[-1].shape)
    travel = np.arange(-3.5, 0.01, 0.1) + fields.travel[-1]
    rate = np.gradient(np.interp(travel, fields.travel, thinning[:, row, column]), travel)
    onset = np.flatnonzero(rate <= 4 * rate[:10].mean()).max(initial=0) + 1
    if onset == len(travel):
        return np.nan
    return float(np.interp(travel[onset], fields.travel, fields.major[:, row, column]))


def score(campaign: Path, method: Callable[[neckline.Fields], float]) -> str:
    # An onset very close to the crack counts neither for nor against a method.
    specimens = [
        specimen
        for specimen in neckline.flc(campaign).data["specimens"]
        if specimen.get("simulated_truth", {}).get("scored")
    ]
    if not specimens:
        sys.exit(f"{campaign}: no specimen has a true onset. Give a folder from `neckline simulate`")
    limits = {method.__name__: [method(neckline.fields(campaign / f"{one['name']}.nkseq")) for one in specimens]}
    for name in specimens[0]["methods"]:
        answers = [specimen["methods"][name] for specimen in specimens]
        limits[name] = [answer["major"] if answer["status"] == "necked" else np.nan for answer in answers]

    truth = np.array([specimen["simulated_truth"]["major"] for specimen in specimens])
    necked = np.array([specimen["simulated_truth"]["status"] == "necked" for specimen in specimens])
    lines = [f"Simulated: {necked.sum()} necks, and {(~necked).sum()} specimens without one"]
    lines.append(f"{'method':<20}{'found':>8}{'false':>8}{'bias':>8}{'distance':>10}")
    for name, values in limits.items():
        found = np.isfinite(values)
        errors = (values - truth)[found & necked]
        accuracy = f"{errors.mean():>+8.3f}{np.abs(errors).mean():>10.3f}" if errors.size else ""
        lines.append(f"{name:<20}{errors.size:>8}{(found & ~necked).sum():>8}{accuracy}")
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(score(Path(sys.argv[1]), my_method))
    except (neckline.Error, OSError) as error:
        sys.exit(str(error))
