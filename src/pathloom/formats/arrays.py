"""Named arrays in NumPy's npz format, which here never holds a pickle."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from pathloom.core.errors import InputError


def array_bytes(arrays: Mapping[str, np.ndarray]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return dict(archive)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: is damaged ({error}). Make it again.") from None
