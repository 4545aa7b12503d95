"""Small models, and their files. A surface is a list of triangles, each of three points."""

import itertools
import json
import math
import struct


def quad(a, b, c, d):
    return [(a, b, c), (a, c, d)]


def mapped(surface, change):
    return [tuple(tuple(change(point)) for point in triangle) for triangle in surface]


def moved(surface, by):
    return mapped(surface, lambda point: [p + b for p, b in zip(point, by)])


def inside_out(surface):
    return [triangle[::-1] for triangle in surface]


def turn(axis, degrees):
    factor = math.sin(math.radians(degrees) / 2) / math.hypot(*axis)
    return [a * factor for a in axis] + [math.cos(math.radians(degrees) / 2)]


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def rotate(q, v):
    twice = [2 * c for c in cross(q[:3], v)]
    return [a + q[3] * b + c for a, b, c in zip(v, twice, cross(q[:3], twice))]


def blocks(xs, ys, zs, is_full):
    """The outside of the cells (i, j, k) that are full, in a grid with those lines."""
    lines = (xs, ys, zs)
    cells = itertools.product(*(range(len(line) - 1) for line in lines))
    full = [cell for cell in cells if is_full(*cell)]
    surface = []
    for cell, axis, side in itertools.product(full, range(3), (0, 1)):
        def at(*steps):
            return tuple(cell[i] + steps[(i - axis) % 3] for i in range(3))
        if at(2 * side - 1, 0, 0) not in full:
            face = quad(*(at(side, u, v) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))))
            surface += face if side else inside_out(face)
    return mapped(surface, lambda corner: [line[i] for line, i in zip(lines, corner)])


def box(x=1, y=1, z=1):
    return blocks(*((-edge / 2, edge / 2) for edge in (x, y, z)), lambda *_: True)


def lathe(profile, sides=32):
    """Turns (radius, height) pairs, which rise on the outside, about Y."""
    def at(i, side):
        angle = 2 * math.pi * side / sides
        return profile[i][0] * math.cos(angle), profile[i][1], profile[i][0] * math.sin(angle)
    return [triangle for i in range(len(profile) - 1) for s in range(sides)
            for triangle in quad(at(i, s), at(i + 1, s), at(i + 1, s + 1), at(i, s + 1))]


def arc(radius, start, end, steps, centre=0):
    angles = (math.radians(start + (end - start) * i / steps) for i in range(steps + 1))
    return [(centre + radius * math.cos(a), radius * math.sin(a)) for a in angles]


def torus(major, minor):
    return lathe(arc(minor, 0, 360, 12, major))


def sheet(height, size=10, cells=1):
    def at(i, k):
        x, z = size * (i / cells - 0.5), size * (k / cells - 0.5)
        return x, height(x, z), z
    return [triangle for i in range(cells) for k in range(cells)
            for triangle in quad(at(i, k), at(i, k + 1), at(i + 1, k + 1), at(i + 1, k))]


def volume(surface):
    return sum(sum(p * n for p, n in zip(a, cross(b, c))) for a, b, c in surface) / 6


def gltf(meshes, nodes=({"mesh": 0},), colours=()):
    """Returns the document and its buffer. A mesh is a surface, or a dict of them by material."""
    children = {child for node in nodes for child in node.get("children", ())}
    document = {
        "asset": {"version": "2.0"}, "nodes": list(nodes),
        "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*c, 1]}} for c in colours],
        "meshes": [], "accessors": [], "bufferViews": []}
    data = b""
    for mesh in meshes:
        primitives = []
        for material, surface in mesh.items() if isinstance(mesh, dict) else [(None, mesh)]:
            index = len(document["accessors"])
            points = b"".join(struct.pack("<3f", *p) for triangle in surface for p in triangle)
            document["bufferViews"].append(
                {"buffer": 0, "byteOffset": len(data), "byteLength": len(points)})
            document["accessors"].append({"bufferView": index, "componentType": 5126,
                                          "type": "VEC3", "count": 3 * len(surface)})
            primitives.append({"attributes": {"POSITION": index},
                               **({} if material is None else {"material": material})})
            data += points
        document["meshes"].append({"primitives": primitives})
    document["buffers"] = [{"byteLength": len(data)}]
    return document, data


def pack(document, data):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
            + text + struct.pack("<I4s", len(data), b"BIN") + data)


def glb(*arguments, **named):
    return pack(*gltf(*arguments, **named))


def obj(surface):
    return "".join("v %.6f %.6f %.6f\n" * 3 % (*a, *b, *c) + "f -3 -2 -1\n" for a, b, c in surface)


def binary_stl(surface, header=b""):
    return struct.pack("<80sI", header, len(surface)) + b"".join(
        struct.pack("<12fH", 0, 0, 0, *a, *b, *c, 0) for a, b, c in surface)


def text_stl(surface):
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex %f %f %f\n" * 3 + "endloop\nendfacet\n"
    return "solid\n" + "".join(facet % (*a, *b, *c) for a, b, c in surface) + "endsolid\n"
