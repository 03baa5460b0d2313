"""Prints how many faults a soak met in 100 moves, and how many bytes it kept in the next 60."""

import gc
import sys
from functools import cache

from tests.play.cuts import soak
from tests.support import quick_arm, rig_with

_CACHE = type(cache(int))


def bytes_in_use():
    """The size of all that the collector can reach. Tracing allocations would be much slower."""
    # How full a cache of limited size is depends on when the last fault came, and is no leak.
    for each in gc.get_objects():
        if type(each) is _CACHE and each.cache_parameters()["maxsize"]:
            each.cache_clear()
    gc.collect()
    sizes, found = {}, gc.get_objects()
    while found:
        new = {id(each): each for each in found if id(each) not in sizes}
        sizes |= {key: sys.getsizeof(each) for key, each in new.items()}
        found = gc.get_referents(*new.values())
    return sum(sizes.values())


if __name__ == "__main__":
    games = soak(rig_with(quick_arm()), 160, seed=1)
    faults = next(faults for moves, faults in games if moves > 100)
    before = bytes_in_use()
    # The last game is not run out, since the end of the soak would free whatever it had kept.
    next(moves for moves, _ in games if moves >= 160)
    print(faults, bytes_in_use() - before)
