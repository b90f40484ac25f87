import os
from pathlib import Path

import pytest


def corpus(relative_path):
    """A file or folder of public data, which is not part of the repository."""
    root = os.environ.get("AGL_CORPORA")
    if not root:
        pytest.skip("set AGL_CORPORA to the folder of public corpora", allow_module_level=True)
    return Path(root) / relative_path
