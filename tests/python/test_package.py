"""The installed package, as a user meets it: python -m unittest discover tests/python"""

import _thread
import importlib.util
import json
import locale
import math
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import threading
import time
import unittest
from pathlib import Path

import neckline
import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
COMMAND = shutil.which("neckline", path=sysconfig.get_path("scripts"))
DOGBONE = {"mm_per_px": 0.055, "thickness": 1.2}
STRIP = {"thickness": 1.2, "punch_speed": 1}


def strip(stages=81, strain_a_stage=0.004, minor_share=0.0):
    """Stretches evenly until stage 60, and from then on only in a band at x = 3 mm."""
    y, x = np.mgrid[-7.5:7.6:0.5, -15:15.1:0.5]
    stage = np.arange(stages)[:, None, None]
    late = np.maximum(stage - 60, 0)
    even = strain_a_stage * (stage - late)
    band = np.expm1(0.004 * late + 0.0005 * late**2) * 1.152 * np.vectorize(math.erf)((x - 3) / 1.3)
    u, v = np.exp(even) * (x + band) - x, np.expm1(minor_share * even) * y
    return {"x [mm]": x, "y [mm]": y, "u [mm]": u, "v [mm]": v, "time [s]": 0.1 * np.arange(stages)}


def save(columns, folder):
    folder.mkdir(parents=True)
    for heading, values in columns.items():
        np.save(folder / f"{heading}.npy", values)


def without(specimen, *keys):
    return {key: value for key, value in specimen.items() if key not in keys}


class Package(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_gives_the_programs_result_from_files_and_from_arrays(self):
        with tarfile.open(SOURCE / "examples/dogbone.tar.xz") as archive:
            archive.extractall(self.folder, filter="data")
        dogbone, out = self.folder / "dogbone", self.folder / "out"
        flags = ["--mm-per-px", "0.055", "--thickness", "1.2", "-q", "-o", out]
        subprocess.run([COMMAND, "onset", dogbone, *flags], check=True)
        result = neckline.onset(dogbone, **DOGBONE)
        self.assertEqual(result.specimen()["methods"]["network"]["status"], "necked")
        self.assertEqual(result.data, json.loads((out / "result.json").read_text()))

        tables = np.array([np.genfromtxt(dogbone / f"stage_{i}.csv", delimiter=",")[1:] for i in range(86)])
        columns = dict(zip(["id", "x [px]", "y [px]", "u [px]", "v [px]"], np.moveaxis(tables, 2, 0), strict=True))
        of_the_files = ("name", "geometry", "input_format", "sha256")
        self.assertEqual(
            without(neckline.onset(columns, **DOGBONE).specimen(), *of_the_files),
            without(result.specimen(), *of_the_files),
        )

    def test_a_campaign_in_memory_is_the_same_as_on_disk(self):
        tests = {"S050-1": strip(minor_share=-0.2), "S050-2": strip(80, 0.0041, -0.2), "S100-1": strip()}
        for name, columns in tests.items():
            save(columns, self.folder / "tests" / name)
        settings = {"methods": ["line_fit", "rate_ratio"], **STRIP}
        stored = neckline.flc(self.folder / "tests", output=self.folder / "out", **settings)
        result = neckline.flc(tests, **settings)
        self.assertEqual(result.data["curves"], stored.data["curves"])
        np.testing.assert_allclose(result.curve(), [[-0.049, 0.243], [0, 0.24]], atol=0.02)
        self.assertEqual(stored.csv, (self.folder / "out/flc.csv").read_text())
        self.assertEqual(stored._repr_svg_(), (self.folder / "out/flc.svg").read_text())
        self.assertRegex(repr(result), r"S050 +2 +0\.24")
        self.assertRaisesRegex(KeyError, "S100-1", result.specimen)

    def test_a_specimen_that_fails_is_a_warning(self):
        with self.assertWarnsRegex(neckline.SpecimenWarning, "S050-2.*at least 8"):
            result = neckline.flc({"S050-1": strip(), "S050-2": strip(5)}, methods="line_fit", **STRIP)
        self.assertEqual(len(result.curve()), 1)

    def test_fields_are_true_strains_on_the_undeformed_grid(self):
        columns = strip(minor_share=-0.2)
        columns["u [mm]"] = np.ma.masked_where(
            np.broadcast_to(columns["x [mm]"] + columns["y [mm]"] > 16, (81, 31, 61)), columns["u [mm]"]
        )
        fields = neckline.fields(columns)
        self.assertEqual((fields.major.dtype, fields.major.shape), (np.float32, (81, 31, 61)))
        self.assertAlmostEqual(fields.major[50, 15, 30], 0.2, places=4)
        self.assertAlmostEqual(fields.thinning[50, 15, 30], 0.16, places=4)
        self.assertTrue(np.isnan(fields.major[:, -1, -1]).all())
        self.assertAlmostEqual(fields.time[50], 5)
        neck = fields.grid.origin + np.nanargmax(fields.major[-1, 15]) * fields.grid.step_x
        self.assertAlmostEqual(neck[0], 3, places=1)
        np.testing.assert_allclose(fields.position[50, 15, 40], [5 * np.exp(0.2), 0, 0], atol=1e-3)
        self.assertIsNone(fields.travel)
        self.assertAlmostEqual(neckline.fields(columns, punch_speed=2).travel[50], 10)

    def test_frames_are_what_the_papers_answer_rests_on(self):
        frames, series = (
            neckline.frames(strip(), **STRIP),
            neckline.onset(strip(), methods="paper", **STRIP).series(),
        )
        np.testing.assert_array_equal(frames.stage, series["stage"])
        self.assertEqual(frames.image.shape, (len(frames.stage), 72, 72, 3))
        np.testing.assert_allclose(np.linalg.norm(frames.embedding, axis=1), 1, rtol=1e-5)
        np.testing.assert_allclose(series["homogeneous"] + series["transition"] + series["necking"], 1, atol=1e-4)
        self.assertGreater(series["necking"][-1], 0.9)
        self.assertEqual(frames.probability[-1].sum(axis=0).argmax(), 36)
        self.assertEqual(frames.mask[-1].sum(axis=0).argmax(), 36)
        self.assertAlmostEqual(
            frames.smoothed_probability[-2, 36, 36], frames.probability[-3:, 35:38, 35:38].mean(), 5
        )
        self.assertEqual(frames.label[~np.isnan(frames.label)].tolist(), [0] * (len(frames.stage) // 4) + [1] * 3)
        self.assertEqual((frames.label[0], frames.label[-1]), (0, 1))
        clusters = neckline.cluster(frames.embedding, travel=frames.travel)
        np.testing.assert_allclose(clusters.memberships[:, 2], series["necking"], atol=2e-3)
        np.testing.assert_allclose(clusters.own_memberships[:, 2], series["own_necking"], atol=2e-3)
        self.assertEqual(frames.grad_cam.shape, frames.probability.shape)
        self.assertGreater(frames.grad_cam.max(), 0.5)
        self.assertEqual(neckline.frames(strip(), "network", **STRIP).image.shape[1:], (24, 24, 3))

    def test_the_follower_signals_the_neck(self):
        columns = strip(72)
        x, y = columns["x [mm]"] + columns["u [mm]"], columns["y [mm]"] + columns["v [mm]"]
        positions = np.stack([x, y, 0 * x], axis=-1)
        follower = neckline.Follower(positions[0], 1.2)
        states = [follower.push(stage) for stage in positions[1:]]
        self.assertEqual((states[40].phase, states[40].neck_stage), ("tracking", None))
        self.assertEqual(states[-1].phase, "necked")
        self.assertAlmostEqual(states[-1].neck_stage, 64, delta=4)
        self.assertGreater(follower.probability()[15, 36], 0.5)
        self.assertRaisesRegex(neckline.UsageError, "not 10", follower.push, np.zeros((10, 3)))

    def test_faults_are_ordinary_exceptions(self):
        self.assertRaises(FileNotFoundError, neckline.flc, self.folder / "absent")
        for error, words, columns, settings in (
            (neckline.UsageError, "thicknes", {}, {"thicknes": 1}),
            (neckline.UsageError, "must lie between", {}, {"thickness": -1}),
            (neckline.UsageError, "no value", {}, {"strain": ""}),
            (neckline.UsageError, "null", {}, {"strain": "true\0"}),
            (neckline.InputError, "thickness is not known", {}, {}),
            (neckline.InputError, "does not fit", {"v [mm]": np.zeros((81, 61, 31))}, STRIP),
            (neckline.InputError, "no known heading", {"colour": np.zeros((31, 61))}, STRIP),
            (neckline.InputError, "out of order", {"time [s]": np.zeros(81)}, STRIP),
            (neckline.InputError, "each of 1891 points", {"v [mm]": np.zeros(81)}, STRIP),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, words):
                neckline.onset(strip() | columns, **settings)
        self.assertRaisesRegex(ValueError, "without slashes", neckline.flc, {"../S050-1": strip()}, **STRIP)

    def test_settings_keep_their_decimal_point_in_a_german_locale(self):
        self.addCleanup(locale.setlocale, locale.LC_NUMERIC, locale.setlocale(locale.LC_NUMERIC))
        wanted = neckline.onset(strip(), methods="line_fit", **STRIP)
        try:
            locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
        except locale.Error:
            self.skipTest("that locale is not installed")
        result = neckline.onset(strip(), methods="line_fit", **STRIP)
        self.assertEqual((result.data, result.svg), (wanted.data, wanted.svg))

    def test_ctrl_c_stops_it_while_other_threads_run(self):
        many, shares = {f"S050-{repeat}": strip() for repeat in range(1, 4)}, []
        many |= {f"S100-{repeat}": many["S050-1"] for repeat in range(1, 200)}

        def interrupt():
            while not any(shares):
                time.sleep(0.01)
            _thread.interrupt_main()

        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            neckline.flc(many, progress=shares.append, output=self.folder / "out", **STRIP)
        self.assertLess(max(shares), 1)
        self.assertFalse((self.folder / "out").exists())

    def test_the_script_draws_every_figure(self):
        for name, columns in {"S050-1": strip(minor_share=-0.2), "S100-1": strip()}.items():
            save(columns, self.folder / "tests" / name)
        (self.folder / "tests/campaign.toml").write_text("thickness = 1.2\npunch_speed = 1")
        script = SOURCE / "examples/paper_figures.py"
        subprocess.run([sys.executable, script, "tests", "-o", "figures"], cwd=self.folder, check=True)
        drawn = {file.stem for file in (self.folder / "figures").iterdir() if file.stat().st_size > 5000}
        self.assertEqual(drawn, {f"figure-{number}" for number in (1, 2, 4, 5, 6, 7, 8)})

    @unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
    def test_pytorch_gives_the_same_answers(self):
        import torch
        from neckline.torch import load

        for method in ("paper", "network"):
            frames = neckline.frames(strip(), method, **STRIP)
            with torch.no_grad():
                embedding, probability = load(method)(torch.from_numpy(frames.image).permute(0, 3, 1, 2))
            np.testing.assert_allclose(embedding, frames.embedding, atol=1e-4, equal_nan=False)
            on_the_sheet = frames.probability > 0
            self.assertGreater(frames.probability.max(), 0.5)
            np.testing.assert_allclose(
                probability.numpy()[on_the_sheet], frames.probability[on_the_sheet], atol=1e-3
            )
