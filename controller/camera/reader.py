"""`BoardReader` says where the discs are in a picture, or why it can't see."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from controller.camera.edges import edge_maps
from controller.camera.foreign import foreign_pixels, is_hidden, is_plainly_empty, peg_by_patch
from controller.camera.judging import CannotSee, best_boards, judge
from controller.camera.learning import LEAST_LIKENESS, covered, learn, shrunk
from controller.camera.pictures import Array, Picture, size_of
from controller.camera.pose import CameraPose
from controller.camera.stacks import Stack, StackSearch
from controller.camera.stuck import lasting_edges, may_be_lifted, stuck_score
from controller.camera.taught import TaughtView, taught_views
from controller.camera.tool import ToolInView
from controller.errors import BadInput
from controller.geometry import Point
from controller.motion.steps import Line
from controller.puzzle import Position, format_position
from controller.puzzle.sighting import Sighting
from controller.rig import Rig

_STUCK = 0.3  # of the score of the same disc, seated


class BoardReader:
    """A reader learns from the taught views once, which takes seconds, and then keeps no state."""

    def __init__(self, rig: Rig, views: Sequence[TaughtView] | None = None) -> None:
        """The views are by default those kept beside the rig. Too few raise `BadInput`."""
        views = taught_views(rig) if views is None else views
        self._seen, self._aligner, self._appearance, slacks, doubtful = learn(rig, views)
        self._searches = [StackSearch(self._seen, peg, slack) for peg, slack in enumerate(slacks)]
        self._lasting = lasting_edges(self._appearance)
        self._tool = ToolInView(rig, self._seen)
        self.pose: CameraPose = replace(self._seen.pose, size=size_of(views[0].picture))
        for number, (position, picture) in enumerate(views):
            try:
                read = self._sighting(picture, ()).position
            except CannotSee:
                read = None
            if read != position and (read is not None or number in doubtful):
                text = format_position(position, tuple(rig.pegs))
                raise BadInput(
                    f"The view that was taught as {text} doesn't look like that position.\nPut the "
                    "discs there and teach it again. If that doesn't help, check the sizes in "
                    "`discs` and click the pegs again."
                )

    def read(self, picture: Picture, discs: int, path: Sequence[Line] = ()) -> Sighting:
        """Read a picture. `discs`, the number in play, can only turn a reading into a refusal.

        If the empty tool is somewhere on `path`, it may be among the pegs in the picture.
        """
        try:
            sighting = self._sighting(picture, path)
        except CannotSee as reason:
            return Sighting(None, str(reason))
        position = sighting.position or ()
        if discs == len(position):
            return sighting
        if discs < len(position):
            return Sighting(
                None, f"Disc {discs + 1} is on peg {position[discs]}, but should be off the board."
            )
        return Sighting(None, f"Disc {len(position) + 1} is not seated on any peg.")

    def peg_with_tool(
        self, picture: Picture, position: Position, peg: str, tip: Point, opening: float
    ) -> str | None:
        """Return the peg by which the tool is seen, if that is plain. It was sent to `peg`."""
        try:
            colours = self._appearance.balanced(self._window(picture))
        except CannotSee:
            return None
        names, stacks = self._seen.shape.names, covered(self._seen, position, 2)
        foreign = self._appearance.foreign(colours, self._seen.blank(), stacks)
        seen_at = self._tool.peg_seen_at(names.index(peg), tip, opening, foreign)
        return None if seen_at is None else names[seen_at]

    def _window(self, picture: Picture) -> Picture:
        if size_of(picture) != self.pose.size:
            sizes = [f"{width} x {height}" for width, height in (size_of(picture), self.pose.size)]
            raise CannotSee(f"The picture is {sizes[0]}, but the camera was taught at {sizes[1]}.")
        window, likeness = self._aligner.align(shrunk(picture, self._seen.pose.size))
        if likeness < LEAST_LIKENESS:
            raise CannotSee(
                "This isn't the taught view. The camera may be covered, moved or in the dark."
            )
        return window

    def _sighting(self, picture: Picture, path: Sequence[Line]) -> Sighting:
        seen, appearance, window = self._seen, self._appearance, self._window(picture)
        colours = appearance.balanced(window)
        maps = np.concatenate([edge_maps(window), appearance.colour_maps(colours)])
        options = [search.stacks(maps) for search in self._searches]
        boards = best_boards(options)
        board, names = boards[0][1], seen.shape.names
        tool = self._tool_pixels(colours, board, path)
        position = judge(options, boards, names)
        has_spares = len(position) < len(seen.shape.radii)
        for peg, (name, stack) in enumerate(zip(names, board, strict=True)):
            if not stack.found:
                if (
                    path
                    and has_spares
                    and not is_plainly_empty(seen, appearance, colours, tool, peg)
                ):
                    raise CannotSee(f"The tool may hide a disc on peg {name}.")
                continue
            if is_hidden(seen, tool, stack):
                raise CannotSee(f"The tool hides the discs on peg {name}.")
            if stuck_score(seen, maps, self._lasting, stack) > _STUCK * stack.found[0].score:
                raise CannotSee(f"A disc seems to be stuck on peg {name}, above its seat.")
            if self._tool.comes_by(path, peg) and may_be_lifted(seen, maps, stack):
                raise CannotSee(f"The top disc of peg {name} may still be in the tool.")
        discs = sorted((disc for stack in board for disc in stack.found), key=lambda d: d.seat)
        return Sighting(
            position, "", tuple((float(d.offset[0]), float(d.offset[1])) for d in discs)
        )

    def _tool_pixels(self, colours: Array, board: Sequence[Stack], path: Sequence[Line]) -> Array:
        """Mask what must be the tool, if it is among the pegs, and refuse anything else there."""
        seen, watched = self._seen, self._appearance.watched
        foreign, tool = foreign_pixels(seen, self._appearance, colours, board), seen.blank()
        peg = peg_by_patch(seen, foreign & watched)
        if peg is not None and path:
            tool = foreign & self._tool.region(path, foreign)
            peg = peg_by_patch(seen, (foreign - tool) & watched)
        if peg is not None:
            name = seen.shape.names[peg]
            raise CannotSee(f"Something is in the way, or a disc is out of place, near peg {name}.")
        # This drops specks, and takes in the tool's own edges.
        tool = cv2.morphologyEx(tool, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        return cv2.dilate(tool, np.ones((5, 5), np.uint8))
