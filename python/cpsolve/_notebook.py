"""The `%%cpsolve` magic of IPython and Jupyter."""

import re
from typing import Any

from ._model import Model

_METHODS = "solve|solutions|count|unique|candidates|explain|hints|grade|generate|draw"


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext cpsolve` calls this."""

    def cpsolve(line: str, cell: str) -> Any:
        """Runs the cell as a model. The line may name a method of `Model`, and has its arguments in Python:

        %%cpsolve count n=8, time_limit=10
        """
        method = re.match(rf"\s*({_METHODS})(?=\s+[^\s=,]|\s*$)", line)
        call = getattr(Model(cell), method[1] if method else "solve")
        arguments = line[method.end() :] if method else line
        return eval(f"_cpsolve({arguments}\n)", {**shell.user_ns, "_cpsolve": call})

    # The braces of a dict must not be expanded as IPython's `{name}`.
    from IPython.core.magic import no_var_expand

    shell.register_magic_function(no_var_expand(cpsolve), "cell")
