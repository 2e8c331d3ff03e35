"""Forming limit curves from DIC exports. Strains are true, lengths are mm, and stages count from 0."""

from neckline._arrays import Fields, Frames, fields, frames
from neckline._errors import Error, InputError, SpecimenWarning, UsageError
from neckline._files import model_file
from neckline._library import Grid, version
from neckline._live import Follower, State
from neckline._request import Columns, Progress, Setting, Specimen
from neckline._result import Result, flc, onset

__all__ = [
    "Columns",
    "Error",
    "Fields",
    "Follower",
    "Frames",
    "Grid",
    "InputError",
    "Progress",
    "Result",
    "Setting",
    "Specimen",
    "SpecimenWarning",
    "State",
    "UsageError",
    "fields",
    "flc",
    "frames",
    "model_file",
    "onset",
    "version",
]
