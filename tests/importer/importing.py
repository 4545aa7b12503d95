"""Runs topple-import in a folder of its own, and reads what it wrote."""

import itertools
import json
import math
import os
import pathlib
import subprocess
import tempfile
import unittest

from models import rotate


def weights_of(simplex):
    """Of its points, at the nearest of their span to the origin; they are not normalised."""
    if len(simplex) == 1:
        return [1]
    rests = [simplex[:i] + simplex[i + 1:] for i in range(len(simplex))]
    return [sum(w * (dot(p, rest[0]) - dot(p, point)) for w, p in zip(weights_of(rest), rest))
            for point, rest in zip(simplex, rests)]


def distance_to_hull(points, point):
    """By Gilbert, Johnson and Keerthi's method."""
    points = [[p - q for p, q in zip(each, point)] for each in points]
    distance, nearest, simplex = math.hypot(*points[0]), points[0], [points[0]]
    while len(simplex) < 4:
        simplex.append(min(points, key=lambda each: dot(each, nearest)))
        found = []
        for size in range(1, len(simplex) + 1):
            for face in map(list, itertools.combinations(simplex, size)):
                weights = weights_of(face)
                if min(weights) > 1e-18:
                    at = [dot(weights, axis) / sum(weights) for axis in zip(*face)]
                    found.append((math.hypot(*at), at, face))
        if min(found)[0] > distance - 1e-9:
            break
        distance, nearest, simplex = min(found)
    return distance


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


class ImportCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, content):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def call(self, program, *arguments, status=0):
        done = subprocess.run([os.path.join(os.environ["TOPPLE_BIN"], program), *arguments],
                              cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def imported(self, content, *flags, name="model.glb"):
        """Returns the bodies, and keeps the scene and what was printed."""
        self.write(name, content)
        done = self.call("topple-import", name, "-o", "scene.json", "--force", *flags)
        self.printed, self.warnings = done.stdout, done.stderr
        self.checked = self.call("topple-server", "check", "scene.json").stdout
        self.scene = json.loads((self.folder / "scene.json").read_bytes())
        return self.scene["bodies"]

    def refused(self, content, words, *flags, name="model.glb"):
        self.write(name, content)
        done = self.call("topple-import", name, "-o", "refused.json", *flags, status=2)
        self.assertRegex(done.stderr, f"\\Atopple-import: .*{words}.*\n\\Z")
        self.assertFalse(done.stdout or (self.folder / "refused.json").exists())

    def simulated(self, ticks, *more_bodies):
        """Returns the last states."""
        scene = {**self.scene, "bodies": self.scene["bodies"] + list(more_bodies)}
        self.write("more.json", json.dumps(scene))
        self.call("topple-server", "sim", "more.json", f"--ticks={ticks}", "--threads=1",
                  "--trace=trace", f"--every={ticks}")
        return json.loads((self.folder / "trace").read_text().splitlines()[-1])["bodies"]

    def shape(self, body):
        return self.scene.get("shapes", {}).get(body["shape"], body)

    def kind(self, body):
        return self.shape(body)["shape"]

    def hulls(self, body):
        """The points of each part, in the world."""
        def points(shape):
            if shape["shape"] == "box":
                return itertools.product(*((-edge / 2, edge / 2) for edge in shape["size"]))
            return shape.get("points") or shape["vertices"]
        return [[[a + b for a, b in zip(rotate(body["orientation"], point), body["position"])]
                 for point in points(self.shape(part))]
                for part in self.shape(body).get("parts", [body])]

    def distance(self, body, point):
        return min(distance_to_hull(points, point) for points in self.hulls(body))

    def assert_near(self, value, expected, tolerance=1e-4):
        self.assertLessEqual(math.dist(value, expected), tolerance, f"{value} is not {expected}")

    def assert_corners(self, body, surface):
        """The body's vertices are those of the surface."""
        own, wanted = sum(self.hulls(body), []), [point for each in surface for point in each]
        for some, others in ((own, wanted), (wanted, own)):
            for point in some:
                self.assert_near(point, min(others, key=lambda other: math.dist(point, other)))
