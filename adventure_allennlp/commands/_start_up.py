"""Savings for commands that only parse text. They are process-wide, so the library makes none."""

import atexit
import gc
import sys
from importlib.util import find_spec


def start_quickly(*, hide_torch: bool) -> None:
    # Imports and word tables make a million lasting objects, which are not worth many visits.
    gc.set_threshold(50_000, 1, 1)
    atexit.register(gc.freeze)
    if hide_torch and "torch" not in sys.modules and find_spec("torch"):
        # spaCy's thinc imports torch wherever it finds it, though the parser does not use it.
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import thinc.compat  # noqa: F401
        finally:
            del sys.modules["torch"]
