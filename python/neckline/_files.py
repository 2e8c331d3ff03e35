"""What the wheel holds beside the Python files."""

import os
import sys
from pathlib import Path

NATIVE = Path(__file__).resolve().parent / "native"
PROGRAM = NATIVE / ("neckline.exe" if sys.platform == "win32" else "neckline")
LIBRARY = NATIVE / ("neckline.dll" if sys.platform == "win32" else "libneckline.so")

FilePath = str | os.PathLike[str]


def model_file(model: FilePath) -> Path:
    """The file of a shipped model, "network" or "paper". Any other name is used as a path."""
    return NATIVE / "weights" / f"{model}.safetensors" if model in ("network", "paper") else Path(model)
