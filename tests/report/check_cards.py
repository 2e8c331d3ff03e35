"""Reads the LS-DYNA cards back with Ansys's own parser: check_cards.py PROGRAM"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from ansys.dyna.core import Deck

RESULT = Path(__file__).parents[1] / "stored/result-1.json"


def main():
    measured = np.array([[p["minor"], p["major"]] for p in json.loads(RESULT.read_text())["curves"]["line_fit"]])
    for flags, expected in (([], 100 * np.expm1(measured)), (["--format", "ls-dyna-037"], measured)):
        with tempfile.TemporaryDirectory() as scratch:
            card = Path(scratch, "flc.k")
            options = ["--method", "line_fit", "--fractures", "omit", "--id", "12345678", *flags]
            subprocess.run([sys.argv[1], "export", RESULT, "-o", card, *options], check=True)
            text = card.read_text()
        assert max(map(len, text.splitlines())) <= 80
        deck = Deck()
        deck.loads(text)
        (curve,) = deck.keywords
        assert (curve.keyword, curve.subkeyword, curve.lcid) == ("DEFINE", "CURVE", 12345678)
        assert (curve.sfa, curve.sfo, curve.offa, curve.offo) == (1, 1, 0, 0)
        assert curve.lcint == 10000
        minor, major = curve.curves[["a1", "o1"]].to_numpy().T
        np.testing.assert_allclose(
            np.interp(expected[:, 0], minor, major), expected[:, 1], atol=1e-3, equal_nan=False
        )


if __name__ == "__main__":
    main()
