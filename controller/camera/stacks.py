"""`StackSearch` finds the stacks on one peg that best explain a picture's edges and colours.

It goes down from the top, since a disc hides those below it, and keeps only the best few stacks at
each height. So its cost grows with the square of the discs. It doesn't know the rules: a disc may
be on a smaller one, or appear twice, so that such a stack can outscore the legal ones.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from controller.camera.outlines import ON_EDGE, Samples, Seat, SetInView, paint
from controller.camera.pictures import Array

_KEPT = 8  # stacks at each height
_HOPELESS = 120  # less than the best stack's score
_MOST_OFFSETS = 600
_TRIED_OFFSETS = 90


class FoundDisc(NamedTuple):
    seat: Seat
    offset: Array  # from its peg's axis, in millimetres
    samples: Samples
    pixels: Array
    evidence: Array  # at each sample
    visible: Array  # the samples' weights, or 0 where they are hidden
    score: float


class Stack(NamedTuple):
    score: float  # about the pixels of edge that it explains, less those that it wrongly expects
    found: tuple[FoundDisc, ...]  # from the top down

    @property
    def discs(self) -> tuple[int, ...]:
        return tuple(disc.seat.disc for disc in self.found)


class _Place(NamedTuple):
    """A seat, with the map entries that its samples fall on at each offset."""

    seat: Seat
    below: int  # the level of its underside
    samples: Samples
    offsets: Array
    entries: Array
    costs: Array  # of finding nothing at each sample


def costs_of(samples: Samples) -> Array:
    return np.where(samples.in_front, 0.25, 0.12 * ON_EDGE).astype(np.float32)


class StackSearch:
    """It works out once where every disc could be seen, so that a picture needs only look-ups."""

    def __init__(self, seen: SetInView, peg: int, slack: float) -> None:
        self._seen, self._peg, self._area = seen, peg, seen.size[0] * seen.size[1]
        thicknesses = seen.shape.thicknesses
        # Heights count in whole levels, so that stacks of the same height meet.
        level = thicknesses[0] if np.ptp(thicknesses) == 0 else thicknesses.min() / 14
        steps = np.rint(thicknesses / level).astype(int).tolist()
        level = thicknesses.sum() / sum(steps)
        step = max(0.9, np.sqrt(len(seen.offsets(peg, slack, 1)) / _MOST_OFFSETS))
        offsets = seen.offsets(peg, slack, step)
        self._places: dict[int, list[_Place]] = defaultdict(list)
        legal = {0}
        for disc in reversed(range(len(steps))):
            for below in legal | {low + smaller for low in legal for smaller in steps[:disc][-2:]}:
                seat = Seat(disc, peg, below * level)
                samples = seen.samples(seat)
                entries = seen.flat(samples.moved(offsets)) + (samples.layers * self._area).astype(
                    np.int32
                )
                self._places[below + steps[disc]].append(
                    _Place(seat, below, samples, offsets, entries, costs_of(samples))
                )
            legal |= {low + steps[disc] for low in legal}
        self._pegs = {top: seen.peg_above(peg, top * level) for top in self._places}

    def stacks(self, maps: Array) -> list[Stack]:
        """Return the best stacks, best first, and always the empty one among them."""
        reached: dict[int, list[tuple[Stack, Array]]] = defaultdict(list)
        for top in sorted(self._places, reverse=True):
            bare = paint(self._seen.blank(), self._pegs[top], grow=1)
            above = sorted(reached.pop(top, []), key=lambda s: -s[0].score)
            above = [
                s for s in above[:_KEPT] if s[0].score > max(above[0][0].score - _HOPELESS, -10)
            ]
            above.append((Stack(0, ()), bare))
            covers = [
                paint(cover.copy(), stack.found[-1].pixels, grow=1) if stack.found else cover
                for stack, cover in above
            ]
            for place in self._places[top]:
                for (stack, _), cover, found in zip(
                    above, covers, self._best(place, maps, covers), strict=True
                ):
                    reached[place.below].append(
                        (Stack(stack.score + found.score, (*stack.found, found)), cover)
                    )
        stacks = [stack for stack, _ in reached[0]] + [Stack(0, ())]
        return sorted(stacks, key=lambda stack: -stack.score)

    def _best(self, place: _Place, maps: Array, covers: list[Array]) -> list[FoundDisc]:
        """Return the disc at its best offset under each cover."""
        seat, _, samples, offsets, entries, costs = place
        weights = samples.weights.astype(np.float32)
        evidence = maps.take(entries, mode="clip")
        if len(offsets) > _TRIED_OFFSETS:
            hopeful = np.argpartition(np.maximum(evidence, costs) @ -weights, _TRIED_OFFSETS)[
                :_TRIED_OFFSETS
            ]
            evidence, entries, offsets = evidence[hopeful], entries[hopeful], offsets[hopeful]
        gains, at = (
            (evidence - costs) * weights,
            entries - samples.layers.astype(np.intp) * self._area,
        )
        found = []
        for cover in covers:
            visible = cover.take(at, mode="clip") == 0
            scores = np.einsum("os,os->o", gains, visible)
            best = scores.argmax()
            pixels = (
                samples.pixels
                + offsets[best, 0] * samples.shifts[0]
                + offsets[best, 1] * samples.shifts[1]
            )
            found.append(
                FoundDisc(
                    seat,
                    offsets[best],
                    samples,
                    pixels,
                    evidence[best],
                    visible[best] * weights,
                    float(scores[best]),
                )
            )
        return found
