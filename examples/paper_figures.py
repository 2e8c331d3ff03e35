"""Draws the counterparts of Figures 1, 2 and 4 to 8 of Jaremenko et al. from any campaigns.

    python paper_figures.py -o figures                    # simulates three sheets first, which takes minutes
    python paper_figures.py dp800 aa6014 -o figures       # your own; the first is looked at closely

It needs the `neckline` package and matplotlib. Put what an export leaves open into its campaign.toml.
"""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import neckline
import numpy as np
from numpy.typing import NDArray

THINNING = 2
PHASES = {"homogeneous": "tab:green", "transition": "tab:orange", "necking": "tab:red"}


@dataclass
class Campaign:
    folder: Path
    model: str | None
    result: neckline.Result = field(init=False)

    def __post_init__(self) -> None:
        self.result = neckline.flc(self.folder, methods=["paper", "line_fit"], model=self.model)

    def necked(self) -> dict[str, list[str]]:
        """The names of the specimens whose onset `paper` has found, by geometry."""
        names: dict[str, list[str]] = {}
        for specimen in self.result.data["specimens"]:
            if specimen["methods"]["paper"]["status"] == "necked":
                names.setdefault(specimen["geometry"], []).append(specimen["name"])
        return names

    def frames(self, name: str) -> neckline.Frames:
        path = self.folder / name
        return neckline.frames(path if path.is_dir() else f"{path}.nkseq", model=self.model)

    def title(self) -> str:
        simulated = any(specimen.get("simulated") for specimen in self.result.data["specimens"])
        return self.folder.resolve().name + (", simulated" if simulated else "")


def grid_of(rows: int, columns: int, title: str, height: float = 2.0, width: float = 2.0) -> tuple[Any, Any]:
    size = (width * columns, height * rows + 0.4)
    figure, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False)
    figure.suptitle(title)
    return figure, axes


def show(axes: Any, image: NDArray[Any], title: str = "", label: str = "", colours: str = "gray") -> None:
    axes.imshow(image, cmap=colours, vmin=0, vmax=1, interpolation="nearest")
    axes.set(title=title, ylabel=label, xticks=[], yticks=[])


def moments(series: dict[str, Any]) -> list[int]:
    """Five frames: early, late in the homogeneous phase, in transition, at the onset, and the last."""
    onset = int(np.flatnonzero(series["necking"] < 0.5)[-1]) + 1
    leaving = int(np.flatnonzero(series["homogeneous"][:onset] >= 0.5).max(initial=0))
    last = len(series["stage"]) - 1
    return [leaving // 5, max(leaving - 3, 0), (leaving + onset) // 2, min(onset + 1, last), last]


def over_time(frames: neckline.Frames) -> tuple[NDArray[Any], NDArray[Any], int]:
    """Difference and probability [frame, pixel] on a line across the neck, and the neck's pixel on that line."""
    last = frames.smoothed_probability[-1]
    row, column = (int(index) for index in np.unravel_index(last.argmax(), last.shape))
    thinning = frames.image[..., THINNING]
    if last[row].sum() < last[:, column].sum():
        return thinning[:, row], frames.probability[:, row], column
    return thinning[:, :, column], frames.probability[:, :, column], row


def figure_1(campaign: Campaign, name: str, frames: neckline.Frames) -> Any:
    series = campaign.result.series(name, "paper")
    figure = plt.figure(figsize=(10, 7), layout="constrained")
    figure.suptitle(f"Cluster memberships and Grad-CAM: {name} ({campaign.title()})")
    places = figure.add_gridspec(3, 5)
    top = figure.add_subplot(places[0, :])
    for phase, colour in PHASES.items():
        top.plot(series["stage"], series[phase], color=colour, label=phase)
        top.plot(series["stage"], series[f"own_{phase}"], ".", color=colour, markersize=3, alpha=0.5)
    top.set(xlabel="stage", ylabel="membership\n(points: each image by itself)")
    phase_of = np.array(list(PHASES))[np.argmax([series[phase] for phase in PHASES], axis=0)]
    top.legend(loc="center left")
    for column, frame in enumerate(moments(series)):
        top.axvline(frames.stage[frame], color="gray", linestyle=":")
        labels = ("", "") if column else ("difference of thinning", "Grad-CAM")
        show(
            figure.add_subplot(places[1, column]),
            frames.image[frame, ..., THINNING],
            f"stage {frames.stage[frame]}\n{phase_of[frame]}",
            labels[0],
        )
        show(figure.add_subplot(places[2, column]), frames.grad_cam[frame], "", labels[1], "inferno")
    return figure


def figure_2(campaign: Campaign, repeats: dict[str, neckline.Frames]) -> Any:
    figure, axes = grid_of(2, len(repeats), f"Automatic masks ({campaign.title()})", width=2.4)
    for column, (name, frames) in enumerate(repeats.items()):
        show(axes[0, column], frames.image[-1, ..., THINNING], name, "" if column else "last difference")
        show(axes[1, column], frames.mask[-1], "", "" if column else "mask")
    return figure


def figure_4(campaign: Campaign) -> Any:
    names = [repeats[0] for repeats in campaign.necked().values()]
    figure, axes = grid_of(3, len(names), f"Masks and predictions ({campaign.title()})", width=2.2)
    for column, name in enumerate(names):
        frames = campaign.frames(name)
        mask, predicted = frames.mask[-1], frames.probability[-1] > 0.5
        dice = 2 * (mask & predicted).sum() / (mask.sum() + predicted.sum())
        show(axes[0, column], frames.image[-1, ..., THINNING], name, "" if column else "last difference")
        show(axes[1, column], mask, "", "" if column else "mask")
        show(axes[2, column], frames.probability[-1], f"Dice {dice:.2f}", "" if column else "prediction")
    return figure


def figure_5(campaign: Campaign, repeats: dict[str, neckline.Frames]) -> Any:
    figure, axes = grid_of(3, len(repeats), f"A line across the neck, over time ({campaign.title()})", width=3.4)
    for column, (name, frames) in enumerate(repeats.items()):
        difference, probability, pixel = over_time(frames)
        for row, (image, label) in enumerate(((difference, "difference"), (probability, "probability"))):
            extent = (frames.stage[0] - 0.5, frames.stage[-1] + 0.5, image.shape[1], 0)
            axes[row, column].imshow(image.T, cmap="gray", vmin=0, vmax=1, aspect="auto", extent=extent)
            axes[row, column].set(title="" if row else name, ylabel="" if column else label, yticks=[])
            axes[2, column].plot(frames.stage, image[:, pixel], label=label)
        axes[2, column].set(xlabel="stage", ylabel="" if column else "in the neck", xlim=extent[:2])
    axes[2, 0].legend(loc="lower left")
    return figure


def figure_6(campaign: Campaign, name: str, frames: neckline.Frames) -> Any:
    series = campaign.result.series(name, "paper")
    _, _, _, onset, last = moments(series)
    picked = np.clip([onset - 8, onset - 3, onset, (onset + last) // 2, last], 0, last)
    late = slice(max(onset - 25, 0), None)
    figure = plt.figure(figsize=(10, 7), layout="constrained")
    figure.suptitle(f"The growth of the neck: {name} ({campaign.title()})")
    upper, lower = figure.subfigures(2, height_ratios=(2, 3))
    left, right = upper.subplots(1, 2)
    difference, _, pixel = over_time(frames)
    left.plot(frames.stage[late], difference[late, pixel], ".-")
    left.set(xlabel="stage", ylabel="scaled difference in the neck")
    for key, label in (("pixel_probability", "pixel probability"), ("necking", "necking membership")):
        right.plot(series["stage"][late], series[key][late], ".-", label=label)
    right.set(xlabel="stage")
    right.legend(loc="lower right")
    axes = lower.subplots(2, len(picked))
    for column, frame in enumerate(picked):
        show(
            axes[0, column],
            frames.image[frame, ..., THINNING],
            f"stage {frames.stage[frame]}",
            "" if column else "difference",
        )
        show(axes[1, column], frames.smoothed_probability[frame], "", "" if column else "smoothed probability")
    return figure


def figure_7(campaign: Campaign, names: list[str]) -> Any:
    figure, ((diagram, space),) = grid_of(1, 2, f"The probabilistic curve ({campaign.title()})", 3.8, 5)
    for percent in (95, 75, 50, 25, 5):
        diagram.plot(*campaign.result.curve(f"quantile_{percent / 100:.2f}").T, ".-", label=f"{percent} %")
    diagram.set(xlabel="minor strain", ylabel="major strain")
    diagram.locator_params(axis="x", nbins=5)
    diagram.legend(title="necking membership")
    series = [campaign.result.series(name, "paper") for name in names]
    joined = {key: np.concatenate([one[key] for one in series]) for key in ("pc1", "pc2", *PHASES)}
    nearest = np.argmax([joined[phase] for phase in PHASES], axis=0)
    for number, (phase, colour) in enumerate(PHASES.items()):
        space.scatter(joined["pc1"][nearest == number], joined["pc2"][nearest == number], 10, colour, label=phase)
    space.set(xlabel="first principal component", ylabel="second", title=", ".join(names))
    space.legend()
    return figure


def figure_8(campaigns: list[Campaign]) -> Any:
    figure, (axes,) = grid_of(1, len(campaigns), "The 50 % curve beside the line fit", 3.4, 4)
    for diagram, campaign in zip(axes, campaigns, strict=True):
        for method, style in (("paper", "o-"), ("line_fit", "s--")):
            diagram.plot(*campaign.result.curve(method).T, style, label=method)
        diagram.set(title=campaign.title(), xlabel="minor strain", ylabel="major strain", ylim=(0, None))
        diagram.legend()
    return figure


def simulated(sheet: str, output: Path) -> Path:
    folder = output / sheet
    return folder if folder.exists() else neckline.simulate(folder, sheet=sheet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("campaigns", nargs="*", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for figure-N.png")
    parser.add_argument("--geometry", help="whose specimens are looked at closely; else the first that necks")
    parser.add_argument("--model", help="a model of your own for `paper`")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    folders = options.campaigns or [simulated(sheet, options.output) for sheet in ("DP800", "AA6014", "DX54D-2.00")]
    campaigns = [Campaign(folder, options.model) for folder in folders]

    first, necked = campaigns[0], campaigns[0].necked()
    names = necked.get(options.geometry or next(iter(necked), ""))
    if not names:
        sys.exit(f"{first.folder}: `paper` finds necks only in these geometries: {', '.join(necked) or 'none'}")
    repeats = {name: first.frames(name) for name in names[:3]}
    figures = {
        1: figure_1(first, names[0], repeats[names[0]]),
        2: figure_2(first, repeats),
        4: figure_4(first),
        5: figure_5(first, repeats),
        6: figure_6(first, names[0], repeats[names[0]]),
        7: figure_7(first, names),
        8: figure_8(campaigns),
    }
    for number, figure in figures.items():
        figure.savefig(options.output / f"figure-{number}.png", dpi=80)


if __name__ == "__main__":
    try:
        main()
    except (neckline.Error, OSError) as error:
        sys.exit(str(error))
