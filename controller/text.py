"""These helpers put names, counts and numbers into words, for messages and for files."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable

MAX_QUOTED = 40


def printable(text: str) -> str:
    """Escape control characters, so that nobody's text can drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def printable_lines(text: str) -> str:
    """Escape every control character but the breaks between lines."""
    return "\n".join(map(printable, text.split("\n")))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def decimal(value: float, places: int) -> str:
    """Round to one or more places, and write no exponent, trailing zero or negative zero."""
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")


def without_password(text: str) -> str:
    """Hide what may be a camera's password: all of a URL but its scheme, and what precedes an @."""
    text = re.sub(r"(?is)(https?|rtsps?|rtmp|tcp|udp):/.*", r"\1://...", text)
    before, _, after = text.rpartition("@")
    return f"...@{after}" if before else text


def shortened(text: str) -> str:
    text = without_password(text)
    return text if len(text) <= MAX_QUOTED else text[: MAX_QUOTED - 3] + "..."


def quoted(text: str) -> str:
    return f"'{shortened(text)}'"


def either(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} or {last}" if most else last


def nearest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the name of which `typed` is most likely a misspelling, if any is close."""
    folded = {name.casefold(): name for name in names}
    plain = unicodedata.normalize("NFKC", shortened(typed)).casefold()
    from difflib import get_close_matches  # Only a mistake needs it.

    matches = get_close_matches(plain, folded, 1, cutoff)
    return folded[matches[0]] if matches else None


def as_argument(text: str) -> str:
    """Quote text, if need be, for the shell that the user most likely has."""
    if sys.platform == "win32":
        return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'
    return shlex.quote(text)
