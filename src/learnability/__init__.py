"""Replicate and extend studies of artificial-language learning.

The names in `__all__` are the public interface (docs/api.md). Everything else may change.
"""

from typing import TYPE_CHECKING, Any

from learnability.errors import InputError

if TYPE_CHECKING:
    from learnability.api import fit_verbs, train_network

__all__ = ["InputError", "fit_verbs", "train_network"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import the libraries only when they are needed: jobs and `--help` start sooner."""
    if name not in __all__:
        raise AttributeError(f"module 'learnability' has no attribute '{name}'")
    from learnability import api

    return getattr(api, name)
