"""A constraint solver for puzzles.

>>> import cpsolve
>>> model = cpsolve.Model("param n; var x[n] in 1..n; all_different(x)")
>>> model.count(n=4)
24
"""

# The names are loaded when the first is used, so that the command starts in under half the time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._public import *
else:

    def __getattr__(name: str) -> object:
        if name != "_core" and name != "_public":
            from . import _public

            globals().update({it: getattr(_public, it) for it in [*_public.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module 'cpsolve' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
