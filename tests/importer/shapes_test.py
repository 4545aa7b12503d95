"""Each surface gets the shape that fits it, with its hollows and its true volume."""

import math
import unittest

from importing import ImportCase
from models import (arc, blocks, box, glb, inside_out, lathe, mapped, moved, quad, rotate, sheet,
                    torus, turn, volume)

TILT = turn([1, 2, 3], 40)
CUP = [(0, 0), (0.5, 0), (0.5, 1.2), (0.44, 1.2), (0.44, 0.1), (0, 0.1)]
TABLE = blocks((-1, -0.9, 0.9, 1), (0, 0.9, 1), (-0.6, -0.5, 0.5, 0.6),
               lambda i, j, k: j == 1 or 1 not in (i, k))
CHAIR = blocks((-0.3, -0.25, 0.25, 0.3), (0, 0.5, 0.55, 0.9, 1.1), (-0.3, -0.25, 0.25, 0.3),
               lambda i, j, k: (1 not in (i, k), True, i != 1 and k == 0, k == 0)[j])


def tilted(surface):
    return moved(mapped(surface, lambda point: rotate(TILT, point)), [1, 9, 2])


def arch():
    inner, outer = arc(1, 0, 180, 16), arc(1.4, 0, 180, 16)
    rings = [[(*a, -0.4), (*b, -0.4), (*b, 0.4), (*a, 0.4)] for a, b in zip(inner, outer)]
    sides = [triangle for a, b in zip(rings, rings[1:]) for i in range(4)
             for triangle in quad(a[i], b[i], b[i - 3], a[i - 3])]
    return sides + quad(*rings[0]) + quad(*rings[-1][::-1])


class Shapes(ImportCase):
    def body(self, surface, *flags):
        body, = self.imported(glb([surface]), "--density", "100", *flags)
        return body

    def assert_fits(self, surface, hollows, true_volume=None):
        """`hollows` has points, each with how far the shape must be from it."""
        body = self.body(surface)
        self.assertEqual((self.kind(body), self.warnings), ("compound", ""))
        for point, clearance in hollows:
            self.assertGreater(self.distance(body, point), clearance, point)
        for triangle in surface[::len(surface) // 6]:
            centre = [sum(axis) / 3 for axis in zip(*triangle)]
            self.assertLess(self.distance(body, centre), 0.001, centre)
        self.assertAlmostEqual(body["mass"] / 100 / (true_volume or volume(surface)), 1, delta=0.03)
        return body

    def test_a_box_is_known_with_its_turn_baked_in(self):
        body = self.body(tilted(blocks((0, 1, 2), (0, 0.5), (0, 0.1, 1), lambda *_: True)))
        self.assertEqual(body["shape"], "box")
        self.assert_corners(body, tilted(moved(box(2, 0.5, 1), [1, 0.25, 0.5])))
        body = self.body(box(3, 1, 2))
        self.assertEqual((body["size"], body["orientation"]), ([3, 1, 2], [0, 0, 0, 1]))

    def test_what_is_nearly_a_box_is_not_one(self):
        self.assertEqual(self.kind(self.body(mapped(box(), lambda p: [p[0] + p[1] / 9, *p[1:]]))),
                         "hull")
        tray = blocks(*[(0, 0.1, 0.9, 1)] * 3, lambda i, j, k: i != 1 or k != 1 or j == 0)
        self.assert_fits(tray, [((0.5, 0.6, 0.5), 0.39)])

    def test_cylinders_and_spheres_are_known(self):
        drum = [(0, -1), (0.5, -1), (0.5, 1), (0, 1)]
        body = self.body(tilted(lathe(drum)))
        self.assert_near([body["radius"], body["length"], *body["position"]], [0.5, 2, 1, 9, 2])
        self.assert_near(rotate(body["orientation"], [0, 1, 0]), rotate(TILT, [0, 1, 0]))
        body = self.body(tilted(lathe(arc(0.7, -90, 90, 16))))
        self.assertEqual(body["shape"], "sphere")
        self.assert_near([body["radius"], *body["position"]], [0.7, 1, 9, 2], 1e-3)
        egg = mapped(lathe(arc(1, -90, 90, 16)), lambda p: [p[0], 1.05 * p[1], p[2]])
        for other in (lathe(drum, 8), lathe([(0, 0), (0.5, 0), (0.48, 2), (0, 2)]), egg):
            self.assertEqual(self.kind(self.body(other)), "hull")

    def test_flat_things_and_terrain_are_static_meshes(self):
        wall = tilted(sheet(lambda x, z: 0))
        for surface in (wall, wall + inside_out(wall), sheet(lambda x, z: math.sin(x), 10, 8)):
            body = self.body(surface)
            self.assertEqual((self.kind(body), body["static"]), ("mesh", True))
            self.assertEqual(len(self.shape(body)["triangles"]), len(surface))
        card, = self.imported(glb([sheet(lambda x, z: 0)], [{"mesh": 0, "extras": {"static": 0}}]))
        self.assert_near(card["size"], [10, 0.01, 10])

    def test_what_the_physics_cannot_move_is_adapted(self):
        self.assert_near(self.body(box(1, 0.002, 2))["size"], [1, 0.01, 2])
        self.assertIn("too thin", self.warnings)
        self.assertEqual(self.kind(self.body(box(300, 1, 1))), "mesh")
        self.assertIn("made static", self.warnings)

    def test_a_mug_keeps_its_hollow_and_its_handle(self):
        handle = mapped(arch(), lambda p: [0.5 + p[1] / 3, 0.6 - p[0] / 3, p[2] / 6])
        self.assert_fits(lathe(CUP) + handle, [((0, 0.7, 0), 0.4), ((0.66, 0.6, 0), 0.12)])

    def test_a_ball_falls_to_the_bottom_of_a_mug(self):
        self.body(lathe(CUP))
        mug, ball = self.simulated(120, {"shape": "sphere", "radius": 0.35, "position": [0, 2, 0]})
        self.assert_near(ball["position"], [0, 0.45, 0], 0.04)
        self.assert_near(mug["orientation"], [0, 0, 0, 1], 0.01)

    def test_a_table_and_a_chair_are_cut_at_their_joints(self):
        body = self.assert_fits(TABLE, [((0, 0.45, 0), 0.44), ((0.95, 0.45, 0), 0.44)])
        self.assertLessEqual(len(self.hulls(body)), 8)
        self.assert_fits(CHAIR, [((0, 0.25, 0), 0.24), ((0, 0.8, 0.1), 0.24),
                                 ((0, 0.72, -0.27), 0.16)])
        hollow = tilted([[(0, 0.45, 0)]])[0][0]
        self.assert_fits(tilted(TABLE), [(hollow, 0.43)], volume(TABLE))

    def test_an_arch_and_a_torus_keep_their_openings(self):
        self.assert_fits(arch(), [((0, 0, 0), 0.95)])
        self.assert_fits(moved(torus(1, 0.25), [0, 1, 0]), [((0, 1, 0), 0.7)])

    def test_winding_does_not_matter(self):
        mixed = [triangle[::-1] if i % 3 else triangle for i, triangle in enumerate(TABLE)]
        for surface in (mixed, inside_out(TABLE)):
            self.assert_fits(surface, [((0, 0.45, 0), 0.44)], volume(TABLE))

    def test_an_open_surface_is_a_solid_unless_it_is_a_cup(self):
        soleless = [t for t in TABLE if any(point[1] > 0 for point in t)]
        self.assert_fits(soleless, [((0, 0.45, 0), 0.44)], volume(TABLE))
        body = self.body([t for t in box() if any(point[1] > 0 for point in t)])
        self.assertEqual((body["shape"], round(body["mass"])), ("box", 100))
        self.assertGreater(self.distance(self.body(lathe(CUP[:3])), (0, 0.7, 0)), 0.45)

    def test_edges_may_have_many_triangles(self):
        steps = blocks((0, 1, 2), (0, 1, 2), (0, 1), lambda i, j, k: i == j)
        self.assert_fits(steps, [((1.5, 0.5, 0.5), 0.49)], 2)
        self.assertAlmostEqual(self.body(box() + box())["mass"], 100, 2)
        self.assertEqual(self.body(box() + moved(box(), [1, 0, 0]))["size"], [2, 1, 1])

    def test_an_overlap_counts_once_and_a_cavity_not_at_all(self):
        self.assert_fits(moved(box() + moved(box(), [0.5, 0.5, 0.1]), [0, 1, 0]), [], 1.775)
        body = self.body(box(2, 2, 2) + inside_out(box()))
        self.assertEqual((body["shape"], round(body["mass"])), ("box", 700))

    def test_too_few_parts_give_a_hull_and_a_warning(self):
        body = self.body(TABLE + moved(box(), [0, 2, 0]), "--parts", "1")
        self.assertEqual(self.kind(body), "hull")
        self.assertAlmostEqual(body["mass"], 100 * (volume(TABLE) + 1), 2)
        self.assertIn("is concave, and its hull fills hollows", self.warnings)


unittest.main()
