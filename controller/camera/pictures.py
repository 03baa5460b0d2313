"""A picture is an array of rows of blue, green and red bytes, as OpenCV gives it."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from controller.errors import BadInput

Picture = NDArray[Any]
Array = NDArray[Any]

MAX_FILE_BYTES = 64 * 2**20

_UNCHANGED = 12  # grey levels, by which two pictures of one scene differ nowhere once blurred


def is_unchanged(picture: Picture, earlier: Picture) -> bool:
    """Return whether two pictures differ by no more than their noise."""
    if picture.shape != earlier.shape:
        return False
    return bool(cv2.blur(cv2.absdiff(picture, earlier), (5, 5)).max() < _UNCHANGED)


def size_of(picture: Picture) -> tuple[int, int]:
    """Return the width and height."""
    return picture.shape[1], picture.shape[0]


def decode(data: bytes) -> Picture | None:
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:  # It is empty, or claims to be enormous.
        return None


def load_picture(name: str) -> Picture:
    # Python opens the file, because OpenCV can't open every name on Windows.
    path = Path(name)
    try:
        if not path.is_file():
            raise BadInput(f"{name}: there is no such picture file. Check the path.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{name}: this is over 64 MB. Give one JPEG or PNG picture.")
        picture = decode(path.read_bytes())
    except OSError as error:
        raise BadInput(f"{name}: this can't be read ({error.strerror}).") from None
    if picture is None:
        raise BadInput(f"{name}: this is not a picture, or is damaged. Give a JPEG or PNG file.")
    return picture
