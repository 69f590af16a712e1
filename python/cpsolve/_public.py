"""The names that the package exports."""

from ._core import VERSION as __version__
from ._model import Model
from ._notebook import load_ipython_extension
from ._reports import Explanation, Grade, Hint, Hints, Picture, Puzzle
from ._results import Result, Solution, Solutions, Uniqueness
from .errors import Error, ModelError, ModelWarning, NoSolution, Stopped

__all__ = [
    "Error",
    "Explanation",
    "Grade",
    "Hint",
    "Hints",
    "Model",
    "ModelError",
    "ModelWarning",
    "NoSolution",
    "Picture",
    "Puzzle",
    "Result",
    "Solution",
    "Solutions",
    "Stopped",
    "Uniqueness",
    "__version__",
    "load_ipython_extension",
]
