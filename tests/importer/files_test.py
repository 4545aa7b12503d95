"""The formats as programs write them, damaged files, and what may be read and written."""

import base64
import json
import os
import random
import subprocess
import unittest

from importing import ImportCase
from models import binary_stl, box, glb, gltf, moved, obj, pack, text_stl


def with_buffer(uri):
    document, _ = gltf([box()])
    document["buffers"][0]["uri"] = uri
    return json.dumps(document)


BUFFER = gltf([box()])[1]


class Files(ImportCase):
    def test_a_gltf_has_its_buffer_within_or_beside_it(self):
        self.write("in here/é 1.bin", BUFFER)
        embedded = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
        for uri in ("%C3%A9%201.bin", "é 1.bin", embedded):
            body, = self.imported("\ufeff" + with_buffer(uri), name="in here/Model.GLTF")
            self.assertEqual(body["size"], [1, 1, 1])

    def test_what_makes_no_body_cannot_fail_a_gltf(self):
        document, data = gltf([box()], [{"mesh": 0, "skin": 7}, {"camera": 3}])
        document["animations"] = [{"channels": [{"sampler": 9, "target": {"path": "pointer"}}]}]
        document["asset"]["generator"] = 5
        self.assertEqual(len(self.imported(pack(document, data))), 1)

    def test_a_gltf_that_would_be_misread_is_refused(self):
        document, data = gltf([box()])
        self.refused(pack({**document, "extensionsUsed": ["KHR_mesh_quantization"]}, data), "KHR_")
        self.refused(pack({**document, "asset": {"version": "1.0"}}, data), "not glTF 2.0")
        self.refused(glb([box()], [{"children": [1, 1]}, {"mesh": 0}]), "two parents")
        self.refused(glb([moved(box(), [float("nan"), 0, 0])]), "not finite")
        self.refused(glb([box()], [{}]), "no object with faces")
        document["meshes"][0]["primitives"][0]["indices"] = 1
        document["accessors"] += [
            {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 6}]
        document["bufferViews"] += [{"buffer": 0, "byteOffset": len(data), "byteLength": 6}]
        document["buffers"][0]["byteLength"] += 8
        self.refused(pack(document, data + bytes([0, 1, 2, 3, 4, 99, 0, 0])), "missing vertex")

    def test_an_obj_has_one_body_for_each_object(self):
        self.write("my colours.mtl", "newmtl red\nKd 1 0.2 0\nnewmtl blue\nKd 0 0 1\n")
        first, second = box(), moved(box(), [3, 0, 0])
        text = (f"mtllib my colours.mtl\no Big door\ng a\nusemtl blue\n{obj(first[:2])}"
                f"g b\nusemtl red\n{obj(first[2:])}o Big door\nusemtl blue\n{obj(second)}")
        for variant, red in ((text, "#ff3300"), ("\ufeff" + text.replace("\n", "\r\n"), "#ff3300"),
                             (text.strip(), "#ff3300"), ("# Blender 4.0\n" + text, "#ff7c00")):
            bodies = self.imported(variant, name="doors.obj")
            self.assertEqual([(body["name"], body["shape"], body["colour"]) for body in bodies],
                             [("Big door", "box", red), ("Big door (2)", "box", "#0000ff")])
        bodies = self.imported(f"g left\n{obj(first)}g right\n{obj(second)}", name="doors.obj")
        self.assertEqual([body["name"] for body in bodies], ["left", "right"])

    def test_an_stl_has_z_up_and_may_be_in_millimetres(self):
        for content, flags, height in (
                (text_stl(box(1, 2, 3)), [], 3),
                (binary_stl(box(1, 2, 3), b"solid") + b"\n", [], 3),
                (binary_stl(box(20, 40, 60)), [], 0.06), (text_stl(box(20, 40, 60)), [], 0.06),
                (binary_stl(box(20, 40, 60)), ["--scale=0.1", "--up=y"], 4),
                (binary_stl(box(20, 40, 60), b"Exported from Blender"), [], 60)):
            body, = self.imported(content, *flags, name="part.stl")
            self.assertEqual((body["name"], body["shape"]), ("part", "box"))
            self.assert_near(body["position"], [0, height / 2, 0])
            self.assertEqual("millimetres" in self.printed, height == 0.06)

    def test_a_file_that_is_cut_short_is_refused(self):
        self.write("model.bin", BUFFER[:100])
        self.refused(with_buffer("model.bin"), "model.bin is cut short", name="model.gltf")
        for name, content in (("a.glb", glb([box()])), ("a.gltf", with_buffer("model.bin")),
                              ("a.stl", binary_stl(box())), ("a.stl", text_stl(box())),
                              ("a.obj", obj(box()))):
            self.refused(content[:0], "is empty", name=name)
            for end in (9, len(content) // 2 + 5, -5):
                self.refused(content[:end], "cut short", name=name)

    def test_a_damaged_obj_is_refused(self):
        self.refused("v 0 0 0\nv 1 0\n" + obj(box()), "line 2: a vertex has 2", name="a.obj")
        self.refused(obj(box()) + "f 1 2 99\n", "out of range", name="a.obj")
        self.refused(obj(box()).encode("utf-16"), "UTF-8", name="a.obj")

    def test_random_damage_ends_in_a_scene_or_an_error(self):
        chance = random.Random(1)
        for name, whole in 20 * [("a.glb", glb([box()])), ("a.obj", obj(box()).encode()),
                                 ("a.stl", binary_stl(box()))]:
            content = bytearray(whole)
            for _ in range(2):
                content[chance.randrange(len(content))] = chance.choice(b"0123456789-e \x7f")
            self.write(name, content)
            done = subprocess.run(
                [os.environ["TOPPLE_BIN"] + "/topple-import", name, "-o", "a.json", "--force"],
                cwd=self.folder, capture_output=True)
            self.assertIn(done.returncode, (0, 2), done.stderr)

    def test_a_crash_of_the_reader_is_an_error(self):
        nodes = [{"children": [i + 1]} for i in range(100000)] + [{"mesh": 0}]
        self.refused(glb([box()], nodes), "its reader crashed")

    def test_no_other_format_is_read(self):
        off = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
        self.refused(off, r"only \.glb, \.gltf, \.obj and \.stl", name="model.off")
        for ending in ("glb", "gltf", "obj", "stl"):
            self.refused(off, "export", name="model." + ending)

    def test_only_buffers_and_materials_in_its_folder_are_read(self):
        self.write("outside.bin", BUFFER)
        self.write("in/notes.txt", BUFFER)
        (self.folder / "in/link.bin").symlink_to("../outside.bin")
        os.mkfifo(self.folder / "in/pipe.bin")
        for uri, words in (("../outside.bin", "outside the"), ("%2e%2e/outside.bin", "outside the"),
                           (str(self.folder / "outside.bin"), "outside the"),
                           ("link.bin", "outside the"), ("notes.txt", "not a .bin"),
                           ("pipe.bin", "not an ordinary"), ("gone.bin", "No such file")):
            self.refused(with_buffer(uri), words, name="in/model.gltf")
        self.write("red.mtl", "newmtl red\nKd 1 0 0\n")
        body, = self.imported("mtllib ../red.mtl\nusemtl red\n" + obj(box()), name="in/model.obj")
        self.assertNotIn("colour", body)
        self.assertIn("outside the model's folder", self.warnings)

    def test_a_file_is_replaced_only_by_force_and_by_a_whole_scene(self):
        self.write("good.glb", glb([box()]))
        self.write("bad.glb", "glTF")
        self.write("mine.json", "mine")
        for arguments, words in ((["good.glb", "-o", "mine.json"], "--force"),
                                 (["bad.glb", "-o", "mine.json", "--force"], "cut short"),
                                 (["good.glb", "-o", "./good.glb", "--force"], "model itself")):
            self.assertIn(words, self.call("topple-import", *arguments, status=2).stderr)
        self.assertEqual((self.folder / "mine.json").read_text(), "mine")
        self.call("topple-import", "good.glb", "-o", "missing/scene.json", status=1)
        self.call("topple-import", "good.glb", "-o", "mine.json", "--force")
        self.call("topple-server", "check", "--strict", "mine.json")
        self.assertEqual(sorted(os.listdir(self.folder)), ["bad.glb", "good.glb", "mine.json"])


unittest.main()
