"""Objects become bodies: their names, transforms, colours, masses and places."""

import math
import unittest

from importing import ImportCase
from models import (box, glb, gltf, lathe, mapped, moved, obj, pack, rotate, sheet, turn, volume)

# It has no mirror image among its turns.
WEDGE = [tuple([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)][i] for i in face)
         for face in ((0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3))]


def row(*nodes):
    return [{"mesh": 0, "translation": [3 * i, 0.5, 0], **node} for i, node in enumerate(nodes)]


def placed(surface, node):
    def change(point):
        scaled = [p * s for p, s in zip(point, node["scale"])]
        return [p + t for p, t in zip(rotate(node["rotation"], scaled), node["translation"])]
    return mapped(surface, change)


class Objects(ImportCase):
    def test_names_are_kept_and_made_distinct(self):
        names = ["Tür", "箱", "Brick", "brick", "Brick (2)", "Brick", "7", "World", 'a"b\n', "",
                 "é" * 40, "é" * 41]
        bodies = self.imported(glb([box()], row(*({"name": name} for name in names))))
        self.assertEqual([body["name"] for body in bodies], [
            "Tür", "箱", "Brick", "brick (3)", "Brick (2)", "Brick (4)", "object 7", "object World",
            'a"b', "model", "é" * 32, "é" * 25 + " (2)"])
        self.assertIn("箱", self.printed)
        self.assertIn("12 bodies: 12 boxes", self.printed)

    def test_transforms_nest_with_shear_and_mirroring(self):
        for scale in ([2, 1, 0.5], [-2, 1, 0.5], [1, -1, 1], [1, 2, -1], [-1, -2, -1]):
            parent = {"translation": [1, 20, 3], "rotation": turn([1, 2, 3], 50), "scale": scale}
            child = {"translation": [0, 1, 2], "rotation": turn([3, 1, 0], 170), "scale": [1, 2, 1]}
            nodes = [{**parent, "children": [1]}, {**child, "mesh": 0}]
            body, = self.imported(glb([WEDGE], nodes), "--density", "100")
            self.assert_corners(body, placed(placed(WEDGE, child), parent))
            self.assertAlmostEqual(body["mass"], 200 * abs(math.prod(scale)), 2)

    def test_a_mirrored_mesh_still_faces_outwards(self):
        body, = self.imported(glb([WEDGE], row({"scale": [-1, 1, 1]})), "--static", "*")
        mesh = self.shape(body)
        surface = [[mesh["vertices"][i] for i in triangle] for triangle in mesh["triangles"]]
        self.assertAlmostEqual(volume(surface), 1)

    def test_instances_and_copies_share_a_shape(self):
        nodes = row({}, {"rotation": turn([0, 1, 0], 33)}, {"mesh": 1}, {"scale": [1, 2, 1]})
        self.imported(glb([WEDGE, WEDGE], nodes))
        self.assertEqual(len(self.scene["shapes"]), 2)
        self.imported("".join(f"o rock\n{obj(moved(WEDGE, [3.1 * i, 0, 0]))}" for i in range(3)),
                      name="rocks.obj")
        self.assertEqual((len(self.scene["bodies"]), len(self.scene["shapes"])), (3, 1))

    def test_the_largest_material_gives_the_colour(self):
        meshes = [{0: box()[:4], 1: box()[4:]}, box(), {2: box()}]
        document, data = gltf(meshes, row({}, {"mesh": 1}, {"mesh": 2}),
                              [(0, 0, 1), (1, 0.2158605, 0), (1, 1, 1)])
        document["materials"][2]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
        bodies = self.imported(pack(document, data))
        self.assertEqual([(body["shape"], body.get("colour")) for body in bodies],
                         [("box", "#ff8000"), ("box", None), ("box", None)])

    def test_flags_and_properties_mark_what_is_static(self):
        nodes = row({"extras": {"static": True}}, {"extras": {"Static": 1.0}},
                    {"extras": {"static": "no"}}, {"name": "Wall.001"}, {"name": "Keep"}, {},
                    {"extras": {"static": 0}})
        nodes += [{"name": "Town", "children": [4]}, {"extras": {"static": 1}, "children": [5, 6]}]
        bodies = self.imported(glb([box()], nodes), "--static", "wall*,Town")
        self.assertEqual([self.kind(body) for body in bodies],
                         ["mesh", "mesh", "box", "mesh", "mesh", "mesh", "box"])
        self.refused(glb([box()], nodes), 'named "Kepe"; did you mean Keep', "--static", "Kepe")
        self.refused(glb([box()], row({"name": "A", "extras": {"static": "often"}})), '"A" has')

    def test_mass_is_density_times_volume_within_the_limits(self):
        nodes = row({}, {"extras": {"density": 50}}, {"scale": [0.01] * 3},
                    {"scale": [20] * 3, "translation": [50, 10, 0]})
        bodies = self.imported(glb([box(0.5, 0.5, 0.5)], nodes), "--density=600", "--scale=2")
        self.assert_near([body["mass"] for body in bodies], [600, 50, 0.001, 1e6], 1e-3)
        self.assertRegex(self.warnings, "least, 0.001 kg\n.*most, 1000000 kg")

    def test_an_object_that_is_scaled_to_nothing_is_left_out(self):
        nodes = row({}, {"scale": [0, 0, 0], "name": "Dot"}, {"scale": [900, 1e-9, 1e-5]})
        self.assertEqual(len(self.imported(glb([box()], nodes))), 1)
        self.assertIn('"Dot" has no size', self.warnings)

    def test_the_up_axis_becomes_y(self):
        for axis, height in (("x", 1), ("y", 2), ("Z", 3)):
            body, = self.imported(glb([WEDGE]), "--up", axis)
            self.assertAlmostEqual(max(point[1] for point in self.hulls(body)[0]), height, 4)
        self.refused(glb([WEDGE]), '--up: "w"', "--up", "w")

    def test_a_model_below_the_ground_is_raised_whole(self):
        model = glb([box(2, 2, 2)], [{"mesh": 0}, {"mesh": 0, "translation": [0, 2, 0]}])
        self.assertEqual([body["position"][1] for body in self.imported(model)], [1, 3])
        self.assertIn("raised by 1 m", self.printed)
        self.assertIn("no warnings", self.checked)
        self.assertEqual(self.imported(model, "--no-ground")[0]["position"], [0, 0, 0])
        self.assertIs(self.scene["ground"], False)

    def test_scenery_stays_buried_only_beside_what_stands_on_the_ground(self):
        for x, height in ((5, 0.5), (0, 1.5)):
            nodes = row({}, {"translation": [x, -0.5, 0], "extras": {"static": 1}})
            self.assertEqual(self.imported(glb([box()], nodes))[0]["position"][1], height)

    def test_a_model_far_away_comes_to_the_middle(self):
        body, = self.imported(glb([box()], row({"translation": [5e4, 700, -9e3]})))
        self.assert_near(body["position"], [0, 0.5, 0])
        self.refused(glb([box(5000, 1, 1)]), "smaller --scale")

    def test_an_obj_in_the_coordinates_of_a_map_keeps_its_detail(self):
        def cubes(x, z):
            return "".join(f"o cube\n{obj(moved(box(0.2, 0.2, 0.2), [x, 0.1, z + 0.3 * i]))}"
                           for i in range(2))
        bodies = self.imported(cubes(5e5, -4e6), name="map.obj")
        for body, z in zip(bodies, (-0.15, 0.15)):
            self.assert_near(body["size"] + body["position"], [0.2] * 3 + [0, 0.1, z], 2e-4)
        self.assertIn("moved by (-500000, 0, 4e+06) m", self.printed)
        self.assertEqual(self.warnings, "")
        bodies = self.imported(cubes(5000, 0), "--scale=0.1", name="near.obj")
        self.assert_near(bodies[0]["position"], [500, 0.01, 0])

    def test_detail_that_is_lost_far_away_is_warned_of(self):
        self.imported(glb([box(0.2, 0.2, 0.2)], row({"translation": [0, 0, 4e6], "name": "A"})))
        self.assertIn('"A" is 4000000 m from the origin, where rounding', self.warnings)

    def test_thickening_is_named_for_each_and_welds_nothing(self):
        card = box(0.3, 0.004, 0.2)
        self.imported(glb([card], row(*({"translation": [0, 0.004 * i, 0]} for i in range(5)))))
        self.assertNotIn("joints", self.scene)
        self.assertEqual(self.warnings.count("is too thin"), 5)
        self.imported(glb([card], row({}, {"translation": [0, 0.5, 0],
                                           "rotation": turn([1, 0, 0], 90)})))
        self.assertEqual(len(self.scene["joints"]), 1)

    def test_parts_that_are_deep_in_each_other_stay_together(self):
        model = glb([box()], row({}, {"translation": [0.5, 0.5, 0]}, {"translation": [5, 0.5, 0]},
                                 {"translation": [5.98, 0.5, 0], "name": "Near"}))
        bodies = self.imported(model)
        self.assertEqual([(j["type"], j["a"], j["b"]) for j in self.scene["joints"]],
                         [("weld", 0, 1)])
        self.assertRegex(self.warnings, '\\A.*"Near" overlap by 0.02 m.*\n\\Z')
        for body, state in zip(bodies, self.simulated(60)):
            self.assert_near(state["position"], body["position"], 0.03)
        self.imported(model, "--loose")
        self.assertNotIn("joints", self.scene)

    def test_the_camera_sees_all_but_the_floor(self):
        cone = lathe([(0, 0), (2, 0), (0, 9)])
        nodes = [{"mesh": 0, "translation": [x, 0, -30]} for x in (40, 60)] + [{"mesh": 1}]
        bodies = self.imported(glb([cone, sheet(lambda x, z: 0, 500)], nodes))
        camera = self.scene["camera"]
        back = [-q for q in camera["orientation"][:3]] + camera["orientation"][3:]
        for point in self.hulls(bodies[0])[0] + self.hulls(bodies[1])[0]:
            x, y, z = rotate(back, [p - c for p, c in zip(point, camera["position"])])
            self.assertLess(math.hypot(x, y), -z * math.tan(math.radians(30)))
            self.assertLess(-z, 50)


unittest.main()
