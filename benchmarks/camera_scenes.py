"""Makes seeded scenes for the camera's benchmark, and ray-traces them with POV-Ray.

It shares no code with the reader. The set that is drawn differs a little from its rig, as a real
one does, and the lens, the light and the sensor are unknown to the reader.
"""

import colorsys
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import yaml

CONFIG = Path(__file__).parent.parent / "config"
WIDTH, HEIGHT, BORDER = 640, 480, 1.1  # More is drawn than is kept, for the lens to pull in.
HEADER = """#version 3.7;
global_settings {assumed_gamma 1}
#default {finish {ambient 0.15 diffuse 0.8}}
#include concat(str(frame_number, 0, 0), ".inc")
"""
LOOKS = "coloured", "single", "wood"
# Of every twenty frames. `fewer` is clear too, with the largest discs off the board.
KINDS = ["clear"] * 9 + ["fewer"] * 2 + ["hand", "hand", "missing", "fallen", "swapped", "swapped"]
KINDS += ["stuck", "stuck", "carried"]


def _toy(diameters, thickness, spacing):
    pegs = {name: {"x": 40 + n * spacing, "y": 85, "z": 0} for n, name in enumerate("ABC")}
    discs = {"diameters": diameters, "thickness": thickness, "hole": 9}
    return {"pegs": pegs, "board": {"peg_height": 85, "peg_diameter": 7}, "discs": discs}


SETS = {
    "eight": _toy([26, 33, 40, 47, 54, 61, 68, 75], 8, 85),
    "uneven": _toy([30, 40, 50, 60, 70], [7, 8, 10, 11, 13], 85),
    **dict.fromkeys(["cnc-3018", "ender3-magnet", "dobot-magician", "ender3-fork"]),
    **dict.fromkeys(["eezybotarm-mk2", "so101", "braccio", "kit-6dof", "mearm"]),
}


@dataclass
class Frame:
    kind: str
    position: str | None  # the only right reading, if there is one
    seed: tuple
    solids: str
    spare: bool = False  # The largest disc is out of play, and should be off the board.
    tool: tuple | None = None  # the ends of the line that it is said to be on, and its opening
    offsets: dict | None = None  # of each peg's top disc, in the rig's x and y


def vector(values):
    return "<" + ",".join(f"{value:.5f}" for value in values) + ">"


def turned(axis, degrees):
    return cv2.Rodrigues(np.radians(degrees) * np.array(axis, float))[0]


class Scene:
    """One set, with one look, under one camera."""

    def __init__(self, seed):
        self.seed, rng = seed, np.random.default_rng([seed, 0])
        self.name, self.look = list(SETS)[seed % len(SETS)], LOOKS[seed % len(LOOKS)]
        file = CONFIG / f"{'cnc-3018' if SETS[self.name] else self.name}.yaml"
        self.rig = yaml.safe_load(file.read_bytes()) | (SETS[self.name] or {})
        board, discs = self.rig["board"], self.rig["discs"]
        self.count = len(discs["diameters"])
        self.radii = np.array(discs["diameters"]) / 2 + rng.normal(0, 0.1, self.count)
        self.thick = np.array(discs["thickness"]) + rng.normal(0, 0.08, self.count)
        self.hole, self.peg = discs["hole"] / 2, board["peg_diameter"] / 2
        self.tall = board["peg_height"]
        feet = np.array([[peg["x"], peg["y"], 0.0] for peg in self.rig["pegs"].values()])
        along = feet[-1] - feet[0]
        turn = turned([0, 0, 1], np.degrees(np.arctan2(along[1], along[0])))
        # The camera faces the row from either side, and the rig's pegs are a millimetre out.
        self.turn = turn * np.array([side := rng.choice([-1, 1]), side, 1])
        self.middle = feet.mean(0) + np.array([0, 0, self.rig["pegs"]["A"]["z"]])
        self.feet = (feet - feet.mean(0)) @ self.turn + rng.normal(0, 0.7, (3, 3)) * (1, 1, 0)
        self.half = np.abs(self.feet).max(0) + self.radii[-1] + (12, 12 + self.radii[-1], 0)
        self.half[2] = 0
        self.bevel = rng.choice([0, 0.4, 0.8])
        self._choose_camera(rng)
        self._choose_surfaces(rng)
        self.noise, self.blur = rng.uniform(1, 4), rng.uniform(0.4, 0.9)
        self.quality, self.soft = int(rng.integers(70, 95)), rng.random() < 0.25
        ends = {"foot": self.feet, "top": self.feet + np.array([0, 0, self.tall])}
        clicks = {end: self.pixels(at) + rng.normal(0, 1.5, (3, 2)) for end, at in ends.items()}
        self.rig["camera"] = {
            "pegs": {
                name: {end: clicks[end][n].round().tolist() for end in ends}
                for n, name in enumerate("ABC")
            }
        }

    def _choose_camera(self, rng):
        self.elevation = rng.uniform(20, 65)
        self.focal = WIDTH / 2 / np.tan(np.radians(rng.uniform(50, 75)) / 2)
        self.distortion = rng.uniform(-0.15, 0.04)
        # Its columns point right, down and ahead.
        self.axes = (
            turned([0, 0, 1], rng.uniform(-25, 25))
            @ turned([1, 0, 0], -90 - self.elevation)
            @ turned([0, 0, 1], rng.uniform(-4, 4))
        )
        target = rng.normal(0, 5, 3) + np.array([0, 0, self.tall / 3])
        reach = self.radii[-1] + self.hole
        ring = [(reach * np.cos(a), reach * np.sin(a), 0) for a in np.arange(0, 6.2, 0.4)]
        corners = (self.feet[:, None] + np.array([*ring, (0, 0, self.tall + 10)])).reshape(-1, 3)
        fill, middle = rng.uniform(0.72, 0.9), np.array([WIDTH, HEIGHT]) / 2
        for distance in range(900, 100, -4):
            self.eye = target - distance * self.axes[:, 2]
            if np.abs(self.pixels(corners) / middle - 1).max() > fill:
                break

    def _choose_surfaces(self, rng):
        def wood(colour):
            dark = colour * rng.uniform(0.68, 0.88) * np.array([1, 0.95, 0.88])
            return (
                f"pigment {{wood turbulence 0.08 octaves 3 color_map {{[0.3 rgb {vector(colour)}] "
                f"[0.9 rgb {vector(dark)}] [1 rgb {vector(colour)}]}} "
                f"scale {rng.uniform(4, 9):.2f} rotate {vector(rng.normal((0, 90, 0), 6))} "
                f"translate {vector(rng.normal(0, 30, 3))}}}"
            )

        def paint(hue, saturation, value):
            return f"pigment {{rgb {vector(colorsys.hsv_to_rgb(hue % 1, saturation, value))}}}"

        timber, hue = np.array([0.75, 0.52, 0.28]) * rng.uniform(0.7, 1.1), rng.random()
        one = paint(hue, rng.uniform(0.3, 0.95), rng.uniform(0.35, 0.8))
        self.pigments = [
            {
                "coloured": paint(hue + n * 0.382, rng.uniform(0.7, 0.95), rng.uniform(0.4, 0.8)),
                "single": one,
                "wood": wood(timber * rng.uniform(0.92, 1.08)),
            }[self.look]
            for n in range(self.count)
        ]
        self.shine = rng.uniform(0, 0.35)
        plain = self.look != "wood" and rng.random() < 0.5
        board = paint(rng.random(), 0.1, rng.uniform(0.08, 0.8)) if plain else wood(timber)
        table = rng.uniform(0.1, 0.6) * rng.uniform(0.8, 1.2, 3)
        pattern = rng.choice(
            ["marble turbulence 0.6 octaves 2 scale 120", "bozo scale 40", "bozo scale 900"]
        )
        tip = self.peg - self.rig["board"].get("peg_taper", 0)
        self.fixed = (
            f"plane {{z, -10 pigment {{{pattern} color_map {{[0 rgb {vector(table)}] "
            f"[1 rgb {vector(table * 0.6)}]}}}}}}\n"
            f"box {{{vector(-self.half - (0, 0, 10))}, {vector(self.half)} {board}}}\n"
        )
        for foot in self.feet:
            shoulder, top = (vector(foot + np.array([0, 0, self.tall - n])) for n in (3, 0))
            self.fixed += (
                f"union {{cylinder {{{vector(foot)}, {shoulder}, {self.peg}}} "
                f"cone {{{shoulder}, {self.peg}, {top}, {tip}}} "
                f"{board if plain else wood(timber)}}}\n"
            )
        self.lamp = rng.uniform(0, 360), rng.uniform(35, 75)

    def on_machine(self, point):
        return point @ self.turn.T + self.middle

    def pixels(self, points):
        seen = (points - self.eye) @ self.axes
        flat = seen[:, :2] / seen[:, 2:]
        flat *= 1 + self.distortion * (flat**2).sum(1, keepdims=True)
        return flat * self.focal + ((WIDTH - 1) / 2, (HEIGHT - 1) / 2)

    def disc(self, disc, place, tilt=0.0, towards=0.0):
        radius, thick, bevel = self.radii[disc], self.thick[disc], self.bevel
        gap = self.rig["discs"].get("gap", 0)
        body = f"cylinder {{z*{gap + bevel}, z*{thick - bevel}, {radius}}}"
        if bevel:
            body += f"cone {{z*{gap}, {radius - bevel}, z*{gap + bevel}, {radius}}}"
            body += f"cone {{z*{thick - bevel}, {radius}, z*{thick}, {radius - bevel}}}"
        if gap:
            body += f"cylinder {{0, z*{gap}, {self.rig['discs']['hub'] / 2}}}"
        spin = place[0] * 977 % 360  # so that the grain lies any way round
        return (
            f"difference {{union {{{body}}} cylinder {{-z, z*99, {self.hole}}} "
            f"{self.pigments[disc]} finish {{specular {self.shine:.2f} roughness 0.03}} "
            f"translate -z*{thick / 2} "
            f"rotate z*{spin} rotate y*{tilt} rotate z*{towards} translate z*{thick / 2} "
            f"translate {vector(place)}}}\n"
        )

    def stacked(self, stacks, rng, stuck=None, offsets=None):
        """Draw each stack from the bottom up, with each disc anywhere within its play."""
        text, play = "", self.hole - self.peg
        for foot, stack in zip(self.feet, stacks, strict=True):
            height = 0.01
            for disc in stack:
                angle, out = rng.uniform(0, 2 * np.pi), play * min(1, 1.1 * rng.random() ** 0.5)
                tilt = 0
                if disc == stuck:
                    thick = self.thick[disc]
                    height += rng.uniform(thick, max(thick, self.tall - height - thick / 2))
                    # A snug disc can stick level. A loose one holds only by jamming at a slant.
                    if play > 1.5 or rng.random() < 0.5:
                        slants = np.radians(np.arange(60))
                        binds = (
                            2 * self.hole * np.cos(slants) - thick * np.sin(slants) < 2 * self.peg
                        )
                        tilt, out = int(np.argmax(binds)), 0
                place = foot + np.array([out * np.cos(angle), out * np.sin(angle), height])
                text += self.disc(disc, place, tilt, np.degrees(angle))
                height += self.thick[disc] + 0.01
                if offsets is not None and disc == stack[-1]:
                    offsets[disc] = (self.turn @ (place - foot))[:2]
        return text

    def taught(self):
        """Return a tower on the first peg, one on the last, and the discs spread out."""
        positions = "A" * self.count, "C" * self.count, ("CAB" * 3)[: self.count][::-1]
        return [
            Frame("taught", position, (self.seed, 1, n), self.stacked(stacks_of(position), rng))
            for n, position in enumerate(positions)
            for rng in [np.random.default_rng([self.seed, 3, n])]
        ]

    def frame(self, number):
        rng, kind = np.random.default_rng([self.seed, 4, number]), KINDS[number % len(KINDS)]
        count = rng.integers(1, self.count) if kind == "fewer" else self.count
        while True:
            position = "".join(rng.choice(list("ABC"), count, p=rng.dirichlet([2, 2, 2])))
            stacks = stacks_of(position)
            if kind != "swapped" or max(map(len, stacks)) > 1:
                break
        stack = stacks[rng.choice([n for n in range(3) if len(stacks[n]) > (kind == "swapped")])]
        more, stuck = "", None
        if kind == "swapped":
            n = rng.integers(len(stack) - 1)
            stack[n], stack[n + 1] = stack[n + 1], stack[n]
        elif kind == "missing":  # Without the largest, it would be a game of fewer discs.
            disc = rng.integers(count - 1)
            stacks["ABC".index(position[disc])].remove(disc)
        elif kind == "fallen":
            more = self._fallen(stack.pop(), rng)
        elif kind == "carried":
            more = self._carried(stack.pop(), rng)
        elif kind == "stuck":
            stuck = stack[-1]
        elif kind == "hand":
            more = self.hand(rng)
        right = position if kind in ("clear", "fewer", "hand") else None
        solids = self.stacked(stacks, rng, stuck, offsets := {}) + more
        return Frame(kind, right, (self.seed, 2, number), solids, offsets=offsets)

    def _fallen(self, disc, rng):
        """Lay the disc on the board between two pegs, as near the row as their stacks allow."""
        first = rng.integers(2)
        place, side = self.feet[first : first + 2].mean(0), rng.choice([-1, 1])
        while np.linalg.norm(self.feet - place, axis=1).min() < self.radii[disc] + self.radii[-1]:
            place[1] += side
        return self.disc(disc, place + np.array([0, 0, 0.01]))

    def _carried(self, disc, rng):
        place = self.feet[rng.integers(3)] + (rng.normal(0, 15), 0, self.tall + rng.uniform(2, 12))
        tool = place + np.array([0, 0, self.thick[disc]])
        rod = f"cylinder {{0, z*200, 9 translate {vector(tool)} pigment {{rgb 0.1}}}}\n"
        return self.disc(disc, place) + rod

    def hand(self, rng):
        """Reach for a peg, with the fingertips on the line from it to the camera."""
        peg = self.feet[rng.integers(3)] + (0, 0, rng.uniform(0, self.tall / 2))
        tips = peg + (self.eye - peg) * rng.uniform(0.2, 0.3) + rng.normal(0, 5, 3)
        parts = "sphere {0, 1 scale <48,42,14> translate x*105} cylinder {x*130, x*400, 26}"
        for n in range(4):
            end = vector((abs(n - 1.3) * 8 - 12, (n - 1.5) * rng.uniform(19, 25), 0))
            parts += f"sphere {{{end}, 8}} cylinder {{{end}, <90,{(n - 1.5) * 18},0>, 8}}"
        skin = np.array([0.8, 0.48, 0.34]) * rng.uniform(0.2, 1)
        return (
            f"union {{{parts} pigment {{rgb {vector(skin)}}} rotate y*{-rng.uniform(5, 40)} "
            f"rotate z*{rng.uniform(-200, 20)} translate {vector(tips)}}}\n"
        )

    def _lights(self, rng, changed):
        around, up = self.lamp
        strength, tint = 0.6, np.ones(3)
        if changed:  # Half the time, the main light comes from somewhere else altogether.
            around += rng.uniform(-180, 180) if rng.random() < 0.5 else rng.normal(0, 10)
            up, strength = np.clip(up + rng.normal(0, 10), 30, 85), rng.uniform(0.35, 0.8)
            tint = np.exp(rng.normal(0, 0.08) * np.array([1, 0, -1]))
        place = turned([0, 0, 1], around) @ turned([0, 1, 0], -up) @ (900, 0, 0)
        area = "area_light x*120, y*120, 2, 2 jitter" if self.soft else ""
        return (
            f"light_source {{{vector(place)} rgb {vector(tint * strength)} {area}}}\n"
            "light_source {<100,-200,1500> rgb 0.3}\n"
            "light_source {<-700,-900,500> rgb 0.15 shadowless}\n"
        )

    def render(self, frames):
        """Return each frame as the bytes of a JPEG. One run draws all, as POV-Ray starts slowly."""
        randoms = [np.random.default_rng(frame.seed) for frame in frames]
        with tempfile.TemporaryDirectory() as folder:
            for number, (frame, rng) in enumerate(zip(frames, randoms, strict=True), start=1):
                Path(folder, f"{number}.inc").write_text(self._description(frame, rng))
            Path(folder, "s.pov").write_text(HEADER)
            options = (
                f"+Is.pov +FP +W{WIDTH} +H{HEIGHT} +KFI1 +KFF{max(len(frames), 2)} +EF{len(frames)}"
            )
            options += " +A0.2 +R2 -J -D +MB3 File_Gamma=sRGB"
            subprocess.run(
                ["povray", *options.split()], cwd=folder, check=True, capture_output=True
            )
            drawn = [cv2.imread(str(path)) for path in sorted(Path(folder).glob("*.ppm"))]
        return list(map(self._photograph, frames, drawn, randoms))

    def _description(self, frame, rng):
        eye, axes, later = self.eye, self.axes, frame.kind != "taught"
        if later and rng.random() < 0.35:  # A knock moves the picture by about 8 px.
            eye, axes = eye + rng.normal(0, 1, 3), axes @ turned(rng.normal(0, 1, 3), 0.6)
        right, down, ahead = axes.T * np.array([[WIDTH], [HEIGHT], [self.focal / BORDER]]) / 500
        camera = f"location {vector(eye)} direction {vector(ahead)} "
        camera += f"right {vector(right)} up {vector(-down)}"
        return f"camera {{{camera}}}\n{self._lights(rng, later)}{self.fixed}{frame.solids}"

    def _photograph(self, frame, drawn, rng):
        """Add the lens's distortion, blur and dark corners, and the sensor's exposure and noise."""
        middle = np.array([WIDTH - 1, HEIGHT - 1], np.float32) / 2
        wanted = (np.dstack(np.meshgrid(range(WIDTH), range(HEIGHT))) - middle) / self.focal
        flat = wanted = wanted.astype(np.float32)
        for _ in range(5):
            spread = flat[..., :1] ** 2 + flat[..., 1:] ** 2
            flat = wanted / (1 + self.distortion * spread)
        where = (flat * self.focal / BORDER + middle).astype(np.float32)
        picture = cv2.remap(drawn, where, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        exposure = rng.uniform(0.95, 1.05) if frame.kind == "taught" else rng.uniform(0.7, 1.15)
        picture = cv2.GaussianBlur(picture * (1 - 0.2 * spread) * exposure, (0, 0), self.blur)
        picture += rng.standard_normal(picture.shape, np.float32) * self.noise
        quality = [cv2.IMWRITE_JPEG_QUALITY, self.quality]
        return cv2.imencode(".jpg", picture.clip(0, 255).round().astype(np.uint8), quality)[
            1
        ].tobytes()


def stacks_of(position):
    return [
        [disc for disc in reversed(range(len(position))) if position[disc] == peg] for peg in "ABC"
    ]
