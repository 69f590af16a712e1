"""These test the package that is installed, and not the sources beside them."""

from pathlib import Path

import pytest

import cpsolve

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example():
    return lambda name: cpsolve.Model(EXAMPLES / f"{name}.cp")


@pytest.fixture
def data():
    return EXAMPLES / "data"


@pytest.fixture
def endless():
    """A ruler too long to prove optimal, and with too many ways to count."""
    return """
        var mark[24] in 0..6000
        strictly_increasing(mark)
        all_different(b - a for [a, b] in pairs(mark))
    """
