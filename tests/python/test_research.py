"""What a researcher tries first, beyond one evaluation."""

import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import neckline
import numpy as np
from test_package import COMMAND, SOURCE, STRIP, save, strip, without

QUICK = {"methods": "rate_ratio", **STRIP}


def campaign():
    return {"S050-1": strip(minor_share=-0.2), "S050-2": strip(80, 0.0041, -0.2), "S100-1": strip()}


class Research(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_every_setting_has_one_effect_by_flag_file_and_keyword(self):
        table = (SOURCE / "io/settings_keys.h").read_text()
        values = {
            "thickness": 1.1,
            "punch_speed": 1.5,
            "mm_per_px": 0.5,
            "frame_rate": 5,
            "steel_n": 0.2,
            "png_scale": 0.001,
            "png_offset": 0.1,
            "lower_share": 0.8,
            "lower_confidence": 0.7,
            "tolerance": 0.05,
            "material": "DP 800",
            "strain": "positions",
            "shear": "tensor",
            "positions": "undeformed",
            "length_unit": "mm",
            "encoding": "utf-8",
            "displacements": "total",
            "height": "none",
            "rolling_direction": "90",
            "batch": "4711.10",
            "lubricant": 'oil "B"',
            "operator": "Jörg",
            "smooth": True,
            "mid_surface": True,
            "flat_sheet": True,
        }
        self.assertEqual(set(values), set(re.findall(r'"(\w+)", &Settings::', table)))
        tests, out = self.folder / "tests", self.folder / "out"
        for name, columns in campaign().items():
            save(columns, tests / name)

        def by_program(flags, stored):
            (tests / "campaign.toml").write_text(
                "".join(f"{key} = {json.dumps(value)}\n" for key, value in (STRIP | stored).items())
            )
            subprocess.run([COMMAND, "flc", tests, "--methods", "rate_ratio", "-qo", out, *flags], check=True)
            return effect(json.loads((out / "result.json").read_text()))

        def effect(data):
            certificate = (out / "certificate.html").read_text()
            return data | {"provenance": without(data["provenance"], "command")}, "flat" in certificate.lower()

        usual = by_program([], {})
        for key, value in values.items():
            with self.subTest(key):
                by_file = by_program([], {key: value})
                flag = "--" + key.replace("_", "-")
                self.assertEqual(by_program([flag] if value is True else [flag, str(value)], {}), by_file)
                self.assertEqual(
                    effect(neckline.flc(tests, methods="rate_ratio", output=out, **{key: value}).data), by_file
                )
                self.assertNotEqual(by_file, usual)

    def test_keywords_win_over_the_file(self):
        for name, columns in campaign().items():
            save(columns, self.folder / name)
        (self.folder / "campaign.toml").write_text(
            'smooth = true\nexclude = ["S050-2"]\n[specimens.S100-1]\ngeometry = "wide"'
        )
        own = {"S050-2": {"exclude": False}, "S100-1": {"last_stage": np.int64(78)}}
        result = neckline.flc(self.folder, smooth=False, specimens=own, **QUICK)
        self.assertRaisesRegex(neckline.UsageError, "no smooth curve", result.curve, kind="smooth")
        self.assertEqual(len(result.data["specimens"]), 3)
        self.assertEqual([result.specimen("S100-1")[key] for key in ("geometry", "last_valid_stage")], ["wide", 78])

    def test_messages_name_keywords(self):
        with self.assertRaisesRegex(neckline.UsageError, r"no setting mm_per_pix\. Did you mean mm_per_px\?"):
            neckline.onset(strip(), mm_per_pix=1)
        self.assertRaisesRegex(neckline.Error, "S7", neckline.flc, campaign(), exclude="S7", **QUICK)
        self.assertRaisesRegex(neckline.UsageError, "Did you mean stages", neckline.simulate, self.folder, stage=9)

    def test_the_certified_curve_has_the_fracture_limits_too(self):
        tests = campaign() | {"S245-1": strip(60, minor_share=0.8)}
        result = neckline.flc(tests, specimens={"S245-1": {"last_stage": 58}}, height="none", **QUICK)
        np.testing.assert_array_equal(result.curve(kind="certified")[:-1], result.curve())
        self.assertAlmostEqual(result.curve(kind="certified")[-1, 1], 0.232, places=2)
        self.assertRaisesRegex(neckline.UsageError, "no certified curve", result.curve, "iso", "certified")

    def test_a_saved_result_loads(self):
        result = neckline.flc(campaign(), output=self.folder, mid_surface=True, **QUICK)
        for path in (self.folder, str(self.folder / "result.json")):
            loaded = neckline.Result(path)
            self.assertEqual((loaded.data, loaded.svg, loaded.csv), (result.data, result.svg, result.csv))
        self.assertEqual(loaded.curve(kind="mid_surface").shape, (2, 2))
        self.assertEqual(neckline.Result(SOURCE / "tests/stored/result-1.json").curve().shape, (2, 2))
        self.assertRaisesRegex(neckline.InputError, "not a result", neckline.Result, self.folder / "flc.csv")
        self.assertRaises(FileNotFoundError, neckline.Result, self.folder / "absent.json")
        self.assertRaises(TypeError, neckline.Result, 7)

    def test_from_a_simulation_to_a_card_and_a_checked_part(self):
        tests = neckline.simulate(
            self.folder / "tests",
            tool="marciniak",
            sheet="DP800",
            widths=[30, 120],
            repeats=1,
            mesh=1.5,
            quiet=True,
        )
        table = subprocess.run(
            [sys.executable, SOURCE / "examples/score_method.py", tests], capture_output=True, text=True, check=True
        ).stdout
        for method in ("my_method", "network"):
            self.assertRegex(table, rf"\n{method} +[12] +0 +[-+]0\.\d+ +0\.\d+\n")
        arrays = {}
        for file in sorted(tests.glob("*.nkseq")):
            fields = neckline.fields(file)
            row, column = np.indices(fields.major.shape[1:]) * np.linalg.norm(fields.grid.step_x)
            arrays[file.stem] = {
                "x [mm]": column, "y [mm]": row, "major (true)": fields.major, "minor (true)": fields.minor,
                "time [s]": fields.time,
            }  # fmt: skip
        arrays["S120-2"] = arrays["S120-1"]
        settings = {"methods": ["rate_ratio", "paper"], "thickness": 1, "punch_speed": 1, "height": "none"}
        if importlib.util.find_spec("torch"):
            settings["model"] = self.trained_in_pytorch(tests / "S120-1.nkseq")
        result = neckline.flc(arrays, material="DP800", exclude={"S120-2": "a copy"}, **settings)
        self.assertEqual(result.data["excluded"], [{"name": "S120-2", "reason": "a copy"}])
        self.assertEqual(len(result.curve("paper")), 2)
        self.assertEqual(result.data["provenance"]["model.paper"], str(settings.get("model", "shipped")))

        self.assertRaisesRegex(
            neckline.Error, "(?s)cannot be used.*repeats", result.export, self.folder / "a.k", lower=True
        )
        card = result.export(self.folder / "dp800.k", accept_gaps=True).read_text()
        self.assertIn("DP800", card)
        self.assertIn("*DEFINE_CURVE", card)
        self.assertRaisesRegex(neckline.Error, "pdf", result.export, self.folder / "dp800.pdf", accept_gaps=True)

        minor, major = result.curve().mean(axis=0)
        part = {"major (true)": [0.5 * major, 1.5 * major], "minor (true)": [minor, minor]}
        checked = neckline.check(part, result, accept_gaps=True)
        self.assertEqual(checked.over.tolist(), [False, True])
        self.assertAlmostEqual(checked.margin[0] - checked.margin[1], major, places=4)

    def test_training_runs_from_python_and_resumes_after_ctrl_c(self):
        campaigns = [self.folder / material for material in ("soft", "hard")]
        for folder in campaigns:
            folder.mkdir()
            (folder / "campaign.toml").write_text(f'material = "{folder.name}"')
            for repeat in (1, 2):
                save(strip(81 - repeat), folder / f"S100-{repeat}")
        small = {"method": "paper", "width": 1, "pairs": 2, "views": 1, "quiet": True, **STRIP}
        folds = neckline.crossval(campaigns, self.folder / "folds", steps=2, **small)
        scores = json.loads((folds / "crossval.json").read_text())
        self.assertEqual([sheet["sheet"] for sheet in scores["sheets"]], ["hard", "soft"])

        model, checkpoint = self.folder / "mine.safetensors", self.folder / "mine.safetensors.checkpoint"
        call = f"import neckline; neckline.train({str(campaigns[0])!r}, {str(model)!r}, steps=1000, **{small!r})"
        with subprocess.Popen(
            [sys.executable, "-c", call], stderr=subprocess.PIPE, start_new_session=True
        ) as child:
            while not checkpoint.exists() and child.poll() is None:
                time.sleep(0.01)
            os.killpg(child.pid, signal.SIGINT)
            self.assertIn(b"KeyboardInterrupt", child.communicate()[1])
        self.assertFalse(model.exists())
        self.assertTrue(neckline.train(campaigns[0], model, steps=1000, **small).exists())
        self.assertFalse(checkpoint.exists())

    def trained_in_pytorch(self, specimen):
        import neckline.torch
        import torch

        torch.manual_seed(1)
        frames = neckline.frames(specimen)
        images = torch.from_numpy(frames.image).permute(0, 3, 1, 2)
        network = neckline.torch.load("paper").train()
        optimiser = torch.optim.Adam(network.parameters(), 1e-5)
        for _ in range(3):
            optimiser.zero_grad()
            masks = torch.from_numpy(frames.mask[-2:])
            network.pair_loss(images[[-2, -1, 0, -2]], torch.tensor([1.0, 0.0]), masks, pixel_share=0.99).backward()
            optimiser.step()
        file = neckline.torch.save(network, self.folder / "mine.safetensors", images[:3], images[-3:])
        with torch.no_grad():
            embedding = network.eval()(images)[0]
        np.testing.assert_allclose(
            neckline.frames(specimen, model=file).embedding, embedding, atol=1e-4, equal_nan=False
        )
        return file

    def test_clusters_follow_the_phases_of_any_embeddings(self):
        phases = np.repeat([0, 1, 2], [40, 15, 10])
        points = np.outer(phases, [3, -4, 0]) + np.random.default_rng(1).normal(0, 0.1, (65, 3))
        clusters = neckline.cluster(points, as_published=True)
        np.testing.assert_array_equal(clusters.memberships.argmax(axis=1), phases)
        self.assertEqual(clusters.components.shape, (65, 1))
        self.assertGreater(clusters.explained[0], 0.99)
        for wrong in (points[:5], points * np.nan, np.ones((20, 3)), points[0], np.ones((20, 0))):
            self.assertRaises(neckline.Error, neckline.cluster, wrong)
        self.assertRaisesRegex(neckline.InputError, "from 0 to 1", neckline.cluster, points, np.arange(65))

    def test_a_test_passes_through_its_phases_once(self):
        way = np.clip(np.linspace(-8, 4, 121), 0, 1)
        way[[30, 110]] = 1, 0
        points = np.outer(way, [3, -4, 0]) + np.random.default_rng(1).normal(0, 0.05, (121, 3))
        time = np.linspace(0, 1, 121)
        one, two = neckline.cluster(points), neckline.cluster(np.tile(points, (2, 1)), np.tile(time, 2))
        phases = one.memberships.argmax(axis=1)
        self.assertEqual(phases[np.r_[True, np.diff(phases) != 0]].tolist(), [0, 1, 2])
        self.assertEqual([phases[30], one.own_memberships[30].argmax()], [0, 2])
        np.testing.assert_allclose(two.memberships, np.tile(one.memberships, (2, 1)), atol=1e-3)
        self.assertRaisesRegex(neckline.InputError, "in order", neckline.cluster, points, time[::-1])
        self.assertRaisesRegex(neckline.InputError, "finite", neckline.cluster, points, travel=time * np.nan)
        self.assertRaises(neckline.UsageError, neckline.cluster, points, time, travel=time)

    def test_the_published_variant_takes_one_step_and_each_frame_by_itself(self):
        settings = {"as_published": True, **STRIP}
        result = neckline.onset(strip(), methods="paper", **settings)
        self.assertEqual(result.data["provenance"]["variant.paper"], "published")
        self.assertNotIn("own_necking", result.series())
        # The strip has no noise of its own.
        published, usual = neckline.frames(strip(), **settings), neckline.frames(strip(), **STRIP)
        background = np.s_[-1, 30:42, 15:25, 2]
        self.assertLess(10 * published.image[background].std(), usual.image[background].std())
