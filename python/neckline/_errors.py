class Error(Exception):
    """Neckline could not do what was asked. The message says why."""


class UsageError(Error, ValueError):
    """A setting is unknown, out of range or contradicts another."""


class InputError(Error, ValueError):
    """The data is malformed, ambiguous or past a stated limit."""


class SpecimenWarning(UserWarning):
    """The curve lacks a specimen that could not be evaluated."""
