"""Photographs of a simulated test, as two cameras above the punch would take them.

The sheet is painted with speckles. The hard images add three faults of real tests: the paint cracks as it
stretches, a lamp is mirrored in the dome, and the dome rises out of focus.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from scipy import interpolate, ndimage

Array = NDArray[np.float64]

WIDTH_PX, HEIGHT_PX, MM_PER_PX = 1024, 768, 0.04
DISTANCE_MM, HALF_ANGLE = 500.0, np.radians(10)
FOCAL_PX = DISTANCE_MM / MM_PER_PX
# The sheet is drawn this far around the neck. Its motion is traced at every eighth pixel, and interpolated between.
REACH_MM, TRACED_PX = 12.0, 8
TEXEL_MM, SPECKLE_MM = 0.02, 0.06
DARK, METAL, NOISE, LENS_BLUR_PX = 10, 170, 1.2, 0.6
CRACK_HALF_LENGTH_MM, CRACK_HALF_WIDTH_MM = 5.0, 0.4

# Cracks in the paint begin between these major strains, lie about 1 mm apart, and take half the further strain.
PAINT_CRACKS_FROM, PAINT_CRACKS_APART_MM, PAINT_CRACK_SHARE = (0.15, 0.4), 1.0, 0.5
# The direction to the lamp, the lamp's width as a tilt of the surface, and the grey levels that it adds.
LAMP, GLARE_TILT, GLARE = np.array([0.0, 0.25, 1.0]), np.radians(2), 150
# The lenses are focused at a quarter of the final height. The blur grows with the distance from there.
FOCUS_SHARE, BLUR_PX_PER_MM = 0.25, 0.06


def turn_about_y(angle: float) -> Array:
    sine, cosine = np.sin(angle), np.cos(angle)
    return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@dataclass
class Surface:
    """A noise-free recording around its neck. Undeformed places count from the neck."""

    x: Array
    y: Array
    positions: Array  # [stage, row, column, axis]; the last stage repeats the one before, and is drawn cracked

    @staticmethod
    def read(file: Path) -> "Surface":
        with safe_open(file, "numpy") as tensors:
            neck = [float(tensors.metadata()[f"simulation.neck_{axis}_mm"]) for axis in "xy"]
            flat, moved = tensors.get_tensor("reference")[:, :2] - neck, tensors.get_tensor("position")
        near = (abs(flat) < REACH_MM).all(1)
        (x, column), (y, row) = (np.unique(values.round(2), return_inverse=True) for values in flat[near].T)
        positions = np.full((len(moved), len(y), len(x), 3), np.nan)
        positions[:, row, column] = moved[:, near]
        positions[-1] = positions[-2]
        whole = np.isfinite(positions[0, ..., 0]).all(1)
        return Surface(x, y[whole], positions[:, whole])


class Camera:
    """`side` is -1 for the left camera and 1 for the right one. Both aim at the neck, most of the way up."""

    def __init__(self, surface: Surface, side: int) -> None:
        at_neck = surface.positions[:, np.argmin(abs(surface.y)), np.argmin(abs(surface.x))]
        self.aim = at_neck[0] + 0.6 * (at_neck[-1] - at_neck[0])
        self.axes = turn_about_y(side * HALF_ANGLE) @ np.diag([1.0, -1, -1])

    def pixels(self, places: Array) -> Array:
        """Column and row."""
        seen = (places - self.aim) @ self.axes.T
        return FOCAL_PX * seen[..., :2] / (seen[..., 2:] + DISTANCE_MM) + [WIDTH_PX / 2, HEIGHT_PX / 2]


def at_nodes(image: Array, nodes: Array, order: int = 1) -> Array:
    return ndimage.map_coordinates(image, nodes, order=order, mode="nearest")


def nodes_seen(pixels: Array) -> Array:
    """The fractional row and column of the node at each traced pixel, by Newton's method. `pixels` is by node."""
    wanted = np.mgrid[: HEIGHT_PX + 1 : TRACED_PX, : WIDTH_PX + 1 : TRACED_PX].astype(float)
    rim = 6  # Nodes. The sheet is continued smoothly, so that its outline does not bend the splines.
    maps = [np.pad(pixels[..., axis], rim, "reflect", reflect_type="odd") for axis in (1, 0)]
    slopes = [slope for image in maps for slope in np.gradient(image)]
    nodes = np.zeros_like(wanted) + np.reshape(maps[0].shape, (2, 1, 1)) / 2
    for order in (1, 1, 1, 1, 1, 3, 3):
        down, right = wanted - [at_nodes(image, nodes, order) for image in maps]
        a, b, c, d = (at_nodes(slope, nodes) for slope in slopes)
        nodes += np.array([d * down - b * right, a * right - c * down]) / (a * d - b * c)
        nodes = np.clip(nodes, 0, np.reshape(maps[0].shape, (2, 1, 1)) - 1)
    return nodes - rim


class Studio:
    def __init__(self, surface: Surface, hard: bool, seed: int) -> None:
        self.surface, self.hard, self.random = surface, hard, np.random.default_rng(seed)
        self.pitch = np.diff(surface.x).mean()
        self.paint = 125 + 95 * np.tanh(1.2 * self.pattern(SPECKLE_MM, SPECKLE_MM))
        # The paint cracks across the shaft, along the lines where a streaky pattern is zero.
        streaks = self.pattern(4 * PAINT_CRACKS_APART_MM / np.pi, PAINT_CRACKS_APART_MM / np.pi / np.sqrt(2))
        self.to_paint_crack_mm = ndimage.distance_transform_edt(np.diff(streaks > 0, prepend=False) == 0) * TEXEL_MM
        self.paint_limit = np.interp(self.pattern(0.5, 0.5), (-2, 2), PAINT_CRACKS_FROM)
        self.down, self.across = (
            interpolate.CubicSpline(traced := np.arange(0, size + 1, TRACED_PX), np.eye(len(traced)))(
                np.arange(size)
            )
            for size in (HEIGHT_PX, WIDTH_PX)
        )

    def pattern(self, along_y_mm: float, along_x_mm: float) -> Array:
        """Smooth noise on the undeformed sheet, with a standard deviation of 1."""
        noise = np.fft.fft2(self.random.normal(size=[int(2 * REACH_MM / TEXEL_MM)] * 2))
        smooth = np.fft.ifft2(ndimage.fourier_gaussian(noise, np.array([along_y_mm, along_x_mm]) / TEXEL_MM)).real
        return smooth / smooth.std()

    def at_pixels(self, traced: Array) -> Array:
        return self.down @ traced @ self.across.T

    def photograph(self, stage: int, camera: Camera) -> NDArray[np.uint8]:
        surface, positions = self.surface, self.surface.positions[stage]
        nodes = nodes_seen(camera.pixels(positions))
        y, x = (
            surface.y[0] + self.pitch * self.at_pixels(nodes[0]),
            surface.x[0] + self.pitch * self.at_pixels(nodes[1]),
        )
        texels = (np.array([y, x]) + REACH_MM) / TEXEL_MM
        grey, blur_px = at_nodes(self.paint, texels), LENS_BLUR_PX
        if self.hard:
            along_y, along_x = np.gradient(positions, self.pitch, axis=(0, 1))
            stretch = self.at_pixels(at_nodes(np.linalg.norm(along_x, axis=-1), nodes))
            beyond = np.maximum(1 - np.exp(at_nodes(self.paint_limit, texels, 0)) / stretch, 0)
            half_width_mm = PAINT_CRACK_SHARE * PAINT_CRACKS_APART_MM * beyond / 2
            bare = np.clip((half_width_mm - at_nodes(self.to_paint_crack_mm, texels)) / TEXEL_MM, 0, 1)
            grey += bare * (METAL - grey)
            tilt = np.linalg.norm(unit(np.cross(along_x, along_y)) - unit(unit(LAMP) - camera.axes[2]), axis=-1)
            grey += GLARE * self.at_pixels(at_nodes(np.exp(-0.5 * (tilt / GLARE_TILT) ** 2), nodes))
            off_focus_mm = positions[..., 2].mean() - FOCUS_SHARE * surface.positions[-1, ..., 2].mean()
            blur_px = np.hypot(blur_px, BLUR_PX_PER_MM * off_focus_mm)
        grey[(x < surface.x[0]) | (x > surface.x[-1]) | (y < surface.y[0]) | (y > surface.y[-1])] = DARK
        if stage == len(surface.positions) - 1:
            grey[np.hypot(x / CRACK_HALF_WIDTH_MM, y / CRACK_HALF_LENGTH_MM) < 1] = DARK
        grey = ndimage.gaussian_filter(np.minimum(grey, 255), blur_px) + self.random.normal(0, NOISE, grey.shape)
        return np.clip(grey, 0, 255).round().astype(np.uint8)
