"""Forming limit curves from DIC exports. Strains are true, lengths are mm, and stages count from 0."""

from neckline._arrays import Fields, Frames, fields, frames
from neckline._check import Check, check
from neckline._clusters import Clusters, cluster
from neckline._errors import Error, InputError, SpecimenWarning, UsageError
from neckline._files import model_file
from neckline._library import Grid, version
from neckline._live import Follower, State
from neckline._program import crossval, simulate, train
from neckline._request import Columns, Progress, Setting, Specimen
from neckline._result import Result, flc, onset

__all__ = [
    "Check",
    "Clusters",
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
    "check",
    "cluster",
    "crossval",
    "fields",
    "flc",
    "frames",
    "model_file",
    "onset",
    "simulate",
    "train",
    "version",
]
