"""Holds docs/scene.schema.json to the loader. Arguments: topple-server, and save_scene."""

import copy
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

SERVER, SAVE_SCENE = sys.argv[1:3]
ROOT = Path(__file__).resolve().parents[4]
EVERY_KEY = ROOT / "tests/server/scene/format1_every_key.json"
MACHINES = ROOT / "tests/server/scene/format1_machines.json"
SHAPES = ROOT / "tests/server/scene/format1_shapes.json"
RUIN = ROOT / "tests/server/scene/format1_ruin.json"
MASONRY = ROOT / "tests/server/scene/format1_masonry.json"
TUNING = ROOT / "tests/server/scene/format1_tuning.json"
EXPLOSIVES = ROOT / "tests/server/scene/format1_explosives.json"
GROUPS = ROOT / "tests/server/scene/format1_groups.json"
KINDS = ("shape", "build", "type")  # the keys that decide which others an object has
SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_bytes())
VALIDATOR = Draft7Validator(SCHEMA)
BALL = {"shape": "sphere", "radius": 1}
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]


def faults(scene):
    return [error.message for error in VALIDATOR.iter_errors(scene)]


def refusal(scene):
    run = subprocess.run([SERVER, "check", "/dev/stdin"], input=json.dumps(scene), text=True,
                         capture_output=True, check=False)
    return run.stderr if run.returncode == 2 else None


def objects_in(value, path=()):
    """Each object within a value, with the keys and indexes that lead to it."""
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, (dict, list)):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from objects_in(inner, path + (step,))


def with_keys(scene, path, keys):
    scene = place = copy.deepcopy(scene)
    for step in path:
        place = place[step]
    place.update(keys)
    return scene


def loader_keys(scene, path):
    """The loader lists them when it meets a key that resembles none."""
    listed = refusal(with_keys(scene, path, {"zzzzzzzz": 0})).split("; use ")[1]
    return set(re.split(", | or ", listed.strip()))


def schema_keys(scene, path, candidates):
    """Each key gets its own name as its value, by which an error about it is known."""
    marked = {key: f"<{key}>" for key in candidates}
    place = scene
    for step in path:
        place = place[step]
    trial = with_keys(scene, path, {**marked, **{key: place[key] for key in KINDS if key in place}})
    known = set(candidates)
    for error in VALIDATOR.iter_errors(trial):
        if error.schema is False:
            known.discard(error.instance.strip("<>"))
        elif error.validator == "additionalProperties":
            known &= set(error.schema["properties"])
    return known


class SchemaTest(unittest.TestCase):
    def test_it_is_a_schema_that_describes_every_key(self):
        Draft7Validator.check_schema(SCHEMA)
        for _, part in objects_in(SCHEMA):
            if part.get("additionalProperties") is False:
                for key, rule in part["properties"].items():
                    if "$ref" in rule:
                        rule = SCHEMA["definitions"][rule["$ref"].split("/")[-1]]
                    self.assertIn("description", rule, key)

    def test_the_built_in_and_stored_scenes_pass(self):
        built_in = list(ROOT.glob("server/scene/built_in/*.json"))
        listed = subprocess.check_output([SERVER, "scenes"], text=True).splitlines()
        self.assertEqual({file.stem for file in built_in}, {line.split()[0] for line in listed})
        for file in built_in + list(ROOT.glob("tests/server/scene/format1*.json")):
            self.assertEqual(faults(json.loads(file.read_bytes())), [], file)

    def test_a_saved_scene_passes(self):
        saved = json.loads(subprocess.check_output([SAVE_SCENE, EVERY_KEY]))
        self.assertEqual(len(saved["bodies"]), 39)
        self.assertEqual(faults(saved), [])
        saved = json.loads(subprocess.check_output([SAVE_SCENE, MACHINES]))
        self.assertEqual(len(saved["joints"]), 7 + 4 + 10 + 8)
        self.assertEqual(faults(saved), [])
        saved = json.loads(subprocess.check_output([SAVE_SCENE, SHAPES]))
        self.assertEqual({shape["shape"] for shape in saved["shapes"].values()},
                         {"hull", "compound", "mesh"})
        self.assertEqual(faults(saved), [])
        saved = json.loads(subprocess.check_output([SAVE_SCENE, MASONRY]))
        self.assertEqual(saved["bodies"][0]["material"], "stone")
        self.assertEqual(faults(saved), [])

    def test_a_saved_scene_keeps_its_tuning(self):
        saved = json.loads(subprocess.check_output([SAVE_SCENE, TUNING]))
        self.assertEqual(saved["tuning"], json.loads(TUNING.read_bytes())["tuning"])

    def test_it_knows_exactly_the_keys_of_the_loader_and_the_stored_scenes_use_them(self):
        scenes = [json.loads(file.read_bytes()) for file in
                  (EVERY_KEY, MACHINES, TUNING, EXPLOSIVES, SHAPES, MASONRY, RUIN, GROUPS)]
        in_schema = {key for _, part in objects_in(SCHEMA) for key in part.get("properties", {})}
        in_loader, used = set(), set()
        for scene, path, place in ((each, *at) for each in scenes for at in objects_in(each)):
            if path in (("shapes",), ("groups",)):  # whose keys are the scene's own names
                continue
            keys = loader_keys(scene, path)
            self.assertEqual(schema_keys(scene, path, in_schema | keys), keys, path)
            in_loader |= keys
            used |= set(place)
        self.assertEqual(in_schema, in_loader)
        self.assertEqual(used, in_loader)

    def test_the_loader_knows_every_colour_that_it_lists(self):
        names = SCHEMA["definitions"]["colour"]["anyOf"][1]["enum"]
        self.assertEqual(len(set(names)), 148)
        self.assertIsNone(refusal({"bodies": [{**BALL, "colour": name} for name in names]}))

    def test_it_rejects_what_the_loader_rejects(self):
        for scene in [
            [],
            {"format": 2},
            {"gravty": [0, 0, 0]},
            {"gravity": [0, -9, 81, 0]},
            {"goal": 0},
            {"blast": True},
            {"blast": {"radius": 3, "impulse": 1, "pressure": 1}},
            {"bodies": [{**BALL, "explosive": {"radius": 3}}]},
            {"tuning": {"pistol": {"speed": 0}}},
            {"blast": {"radius": 3}},
            {"camera": {"position": [0, 0, 1], "look_at": [0, 0, 0], "orientation": [0, 0, 0, 1]}},
            {"bodies": [{"shape": "cube"}]},
            {"bodies": [{"shape": "box"}]},
            {"bodies": [{"shape": "cylinder", "radius": 1}]},
            {"bodies": [{"shape": "hull", "points": CORNERS}]},
            {"bodies": [{"shape": "mesh", "vertices": CORNERS, "triangles": [[0, 1, 2]]}]},
            {"bodies": [{"shape": "compound", "parts": []}]},
            {"bodies": [{"shape": "compound", "parts": [{"shape": "compound", "parts": [BALL]}]}]},
            {"shapes": {"box": BALL}},
            {"shapes": {"ball": BALL}, "bodies": [{"shape": "ball", "radius": 2}]},
            {"groups": {"a": {}}},
            {"groups": {"a": {"bodies": [{"shape": "box"}]}}},
            {"builders": [{"build": "group"}]},
            {"builders": [{"build": "arch"}]},
            {"builders": [{"build": "rocks", "size": [1, 1, 1], "body": BALL}]},
            {"builders": [{"build": "terrain", "size": [9, 1, 9], "flats": [{"radius": 1}]}]},
            {"bodies": [{**BALL, "mass": -1}]},
            {"bodies": [{**BALL, "mass": 1, "density": 1}]},
            {"bodies": [{**BALL, "material": "cheese"}]},
            {"bodies": [{**BALL, "mortar": -1}]},
            {"bodies": [BALL], "bonds": [[0]]},
            {"bodies": [BALL], "cracks": [[0, "sky"]]},
            {"builders": [{"build": "masonry", "height": 1}]},
            {"builders": [{"build": "shatter", "size": [1, 1, 1], "pieces": 0}]},
            {"bodies": [{**BALL, "radius": 101}]},
            {"bodies": [{**BALL, "colour": "rde"}]},
            {"bodies": [{**BALL, "colour": "red", "color": "red"}]},
            {"bodies": [{**BALL, "orientation": [0, 90, 0]}]},
            {"bodies": [{**BALL, "orientation": {"axis": [0, 1, 0]}}]},
            {"builders": [{"build": "wall", "columns": 1, "courses": 1, "body": BALL}]},
            {"builders": [{"build": "grid", "count": 3, "body": BALL}]},
            {"builders": [{"build": "row", "body": BALL}]},
            {"builders": [{"build": "chain", "from": [0, 0, 0], "to": [1, 0, 0]}]},
            {"builders": [{"build": "ragdoll", "body": BALL}]},
            {"bodies": [{**BALL, "locked_axes": ["w"]}]},
            {"bodies": [BALL], "joints": [{"type": "weld", "b": 0}]},
            {"bodies": [BALL], "joints": [{"type": "hinge", "b": 0, "anchor": [0, 0, 0]}]},
            {"bodies": [BALL], "joints": [{"type": "rope", "b": 0, "anchor": [0, 0, 0]}]},
            {"shots": [{"type": "bow"}]},
            {"shots": [{"type": "laser", "look_at": [0, 0, 1], "orientation": [0, 0, 0, 1]}]},
            {"shots": [{"type": "laser", "tick": 1.5}]},
            {"lesson": [{"caption": "a", "show": ["all"]}]},
        ]:
            self.assertTrue(faults(scene), scene)
            self.assertTrue(refusal(scene), scene)


unittest.main(argv=sys.argv[:1])
