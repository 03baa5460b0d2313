"""Says where and when a disc comes to rest, once it has been dropped down its peg."""

from math import sqrt

from controller.rig import Rig
from controller.rig.layout import play_of

_GRAVITY = 9810.0
_RESTITUTION = 2 / 3  # the share of its speed that a hard disc keeps in a bounce
_ROCKING = 0.3  # seconds for which it may still rock, after its last bounce


def scatter_of(rig: Rig) -> float:
    """Return how far off its peg's axis a disc may lie: all of its play, if discs are dropped."""
    return max(0.0, play_of(rig)) if rig.gripper.drop else 0.0


def landing_seconds(fall: float) -> float:
    """Return the time from letting go until a disc that falls this far lies still."""
    if not fall:
        return 0.0
    return sqrt(2 * fall / _GRAVITY) * (1 + _RESTITUTION) / (1 - _RESTITUTION) + _ROCKING
