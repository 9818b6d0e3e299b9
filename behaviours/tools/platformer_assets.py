#!/usr/bin/env python3
"""Makes the platformer's models and sounds, in assets/platformer/. It needs only Python."""

import json
import math
import struct
import wave
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent.parent / "assets" / "platformer"
Point = tuple[float, ...]
# A clip gives some bones a turn about X, Y and Z and a lift, for a share of its length.
Pose = dict[str, Point]


@dataclass
class Mesh:
    """Triangles with a colour and a bone for each corner. Without normals, glTF shades them flat."""

    points: list[Point] = field(default_factory=list)
    colors: list[Point] = field(default_factory=list)
    bones: list[int] = field(default_factory=list)
    corners: list[int] = field(default_factory=list)

    def lathe(self, color: int, outline: list[Point], at: Point = (0, 0, 0), sides: int = 8, bone: int = 0) -> None:
        """Spins an outline of radii and heights, from bottom to top, about Y."""
        first = len(self.points)
        for radius, height in outline:
            for side in range(sides):
                angle = math.tau * (side + 0.5) / sides
                self.points.append((at[0] + radius * math.sin(angle), at[1] + height, at[2] + radius * math.cos(angle)))
                self.colors.append(tuple(((color >> shift & 255) / 255) ** 2.2 for shift in (16, 8, 0)))
                self.bones.append(bone)
        for ring in range(len(outline) - 1):
            for side in range(sides):
                a, b = (first + ring * sides + it % sides for it in (side, side + 1))
                self.corners += [a, b, b + sides] * (outline[ring][0] > 0)
                self.corners += [a, b + sides, a + sides] * (outline[ring + 1][0] > 0)

    def egg(self, color: int, at: Point, radius: float, half_height: float, bone: int = 0) -> None:
        angles = [math.pi * ring / 6 for ring in range(7)]
        outline = [(round(radius * math.sin(it), 6), -half_height * math.cos(it)) for it in angles]
        self.lathe(color, outline, at, 10, bone)


class Model:
    """A glTF file whose first node has the mesh."""

    def __init__(self, mesh: Mesh, glow: Point = (0, 0, 0)) -> None:
        self.data = b""
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}
        self.attributes = {"POSITION": self.add(mesh.points), "COLOR_0": self.add(mesh.colors)}
        indices = self.add([(it,) for it in mesh.corners], "H")
        self.json |= {
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": self.attributes, "indices": indices, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}, "emissiveFactor": glow}],
        }

    def add(self, rows: list[Point], code: str = "f") -> int:
        """Returns the accessor of these rows."""
        form = f"<{len(rows[0])}{code}"
        # Rounding gives the same bytes on every machine.
        packed = b"".join(struct.pack(form, *(round(it, 4) + 0 for it in row)) for row in rows)
        columns = list(zip(*struct.iter_unpack(form, packed)))
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.json["accessors"].append({
            "bufferView": len(self.json["accessors"]),
            "componentType": {"f": 5126, "H": 5123}[code],
            "count": len(rows),
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(columns)],
            "min": [min(it) for it in columns],
            "max": [max(it) for it in columns],
        })
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.json["accessors"]) - 1

    def rig(self, mesh: Mesh, bones: dict[str, Point]) -> None:
        """The others hang on the first bone. Each is given by where it is in the model."""
        root, *limbs = bones.values()
        places = [root] + [tuple(a - b for a, b in zip(limb, root)) for limb in limbs]
        self.json["nodes"] += [{"name": name, "translation": place} for name, place in zip(bones, places)]
        joints = list(range(1, len(bones) + 1))
        self.json["nodes"][0]["skin"] = 0
        self.json["nodes"][1] |= {"children": joints[1:]} if limbs else {}
        self.json["scenes"][0]["nodes"].append(1)
        unbind = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for x, y, z in bones.values()]
        self.json["skins"] = [{"joints": joints, "inverseBindMatrices": self.add(unbind)}]
        self.attributes["JOINTS_0"] = self.add([(it, 0, 0, 0) for it in mesh.bones], "H")
        self.attributes["WEIGHTS_0"] = self.add([(1, 0, 0, 0)] * len(mesh.bones))

    def clip(self, name: str, seconds: float, pose: Callable[[float], Pose]) -> None:
        shares = [key / 16 for key in range(17)]
        times, poses = self.add([(it * seconds,) for it in shares]), [pose(it) for it in shares]
        clip: dict[str, Any] = {"name": name, "channels": [], "samplers": []}
        for index, node in enumerate(self.json["nodes"]):
            if node.get("name") in poses[0]:
                (x, y, z), keys = node["translation"], [it[node["name"]] for it in poses]
                turns, lifts = [quaternion(*it[:3]) for it in keys], [(x, y + it[3], z) for it in keys]
                for path, values in ("rotation", turns), ("translation", lifts):
                    clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": index, "path": path}})
                    clip["samplers"].append({"input": times, "output": self.add(values)})
        self.json.setdefault("animations", []).append(clip)

    def save(self, name: str) -> None:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        (FOLDER / f"{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def quaternion(*turn: float) -> Point:
    """From a vector whose length is the angle."""
    angle = math.hypot(*turn)
    return (*(it * math.sin(angle / 2) / (angle or 1) for it in turn), math.cos(angle / 2))


def swing(share: float) -> float:
    return math.sin(math.tau * share)


def hero() -> None:
    """A small flame on legs. It faces -Z, and its origin is between its feet."""
    bones = {
        "body": (0, 0.45, 0),
        "flame": (0, 1.0, 0),
        "left arm": (-0.36, 0.72, 0),
        "right arm": (0.36, 0.72, 0),
        "left leg": (-0.16, 0.38, 0),
        "right leg": (0.16, 0.38, 0),
    }
    mesh = Mesh()
    mesh.egg(0xF2762E, (0, 0.7, 0), 0.38, 0.42)
    mesh.lathe(0xFFC53D, [(0, -0.05), (0.2, 0.05), (0.17, 0.22), (0, 0.5)], bones["flame"], bone=1)
    for side, arm, leg in (-1, 2, 4), (1, 3, 5):
        mesh.egg(0xFFFFFF, (0.14 * side, 0.82, -0.3), 0.09, 0.12)
        mesh.egg(0x20242C, (0.14 * side, 0.82, -0.365), 0.045, 0.06)
        mesh.egg(0xF2762E, (0.42 * side, 0.56, 0), 0.08, 0.2, arm)
        mesh.egg(0xC8531A, (0.16 * side, 0.24, 0), 0.08, 0.2, leg)
        mesh.egg(0x5A3220, (0.16 * side, 0.07, -0.05), 0.14, 0.07, leg)

    def pose(lift: float, lean: float, sway: float, stride: float, spread: float) -> Pose:
        turns = [(-lean, 0, 0, lift), (lean * 2, 0, sway, 0), (-stride, 0, -spread, 0), (stride, 0, spread, 0)]
        return dict(zip(bones, turns + [(stride, 0, 0, 0), (-stride, 0, 0, 0)]))

    model = Model(mesh, (0.06, 0.02, 0))
    model.rig(mesh, bones)
    model.clip("idle", 2, lambda t: pose(0.015 * swing(t), 0, 0.2 * swing(t), 0, 0.15 + 0.08 * swing(t)))
    model.clip("run", 0.5, lambda t: pose(0.08 * abs(swing(t)), 0.2, 0.15 * swing(t), swing(t), 0.25))
    model.clip("jump", 0.3, lambda t: pose(0, -0.1 * t, 0, 0.6 * t, 1.9 * t))
    model.clip("cheer", 1.5, lambda t: pose(0.5 * abs(swing(1.5 * t)), 0, 0.4 * swing(3 * t), 0, 2.4 + 0.3 * swing(3 * t)))
    model.save("hero")


def coin() -> None:
    mesh = Mesh()
    mesh.lathe(0xFFC21A, [(0, -0.03), (0.2, -0.03), (0.23, -0.06), (0.3, -0.05), (0.3, 0.05), (0.23, 0.06), (0.2, 0.03), (0, 0.03)], sides=12)
    mesh.points = [(x, -z, y) for x, y, z in mesh.points]
    model = Model(mesh, (0.35, 0.2, 0))
    model.rig(mesh, {"coin": (0, 0, 0)})
    model.clip("spin", 2, lambda t: {"coin": (0, math.tau * t, 0, 0.08 * swing(t))})
    model.save("coin")


def flag() -> None:
    mesh = Mesh()
    mesh.lathe(0xE63946, [(0, 0), (0.4, 0), (0, 1.2)], sides=4, bone=1)
    mesh.points = [(y, 2.3 - x, z / 10) for x, y, z in mesh.points]
    mesh.lathe(0xE8ECF2, [(0.2, 0), (0.05, 0.15), (0.05, 2.7)])
    mesh.egg(0xFFC21A, (0, 2.75, 0), 0.1, 0.1)
    model = Model(mesh)
    model.rig(mesh, {"pole": (0, 0, 0), "cloth": (0, 2.3, 0)})
    model.clip("wave", 1.6, lambda t: {"cloth": (0.15 * swing(2 * t), 0.35 * swing(t), 0, 0)})
    model.save("flag")


def scenery() -> None:
    """What one stands on has its origin at the height of its rim."""
    for name, top in ("island", [(0, 0)]), ("hill", [(2.4, 0), (0.9, 0.8), (0, 0.8)]):
        land = Mesh()
        land.lathe(0x9C7A5B, [(0, -3.4), (1.3, -2.5), (2.5, -1.1), (2.9, -0.35)], sides=9)
        land.lathe(0x6DBE5A, [(2.9, -0.35), (3.1, -0.3), (3.0, 0), *top], sides=9)
        Model(land).save(name)
    raft, tree, cloud = Mesh(), Mesh(), Mesh()
    raft.lathe(0x8A5A34, [(0, -0.45), (1.2, -0.3), (1.5, -0.05), (1.45, 0), (1.2, 0)], sides=6)
    raft.lathe(0xD9A566, [(1.2, 0), (0, 0)], sides=6)
    tree.lathe(0x7A5233, [(0.18, 0), (0.13, 0.8)], sides=6)
    for tier in range(3):
        tree.lathe(0x2F8F5B, [(0, 0), (0.8 - 0.18 * tier, 0), (0, 1.0)], (0, 0.6 + 0.5 * tier, 0), sides=7)
    for x, radius in (-1.2, 0.9), (0, 1.4), (1.4, 1.0):
        cloud.egg(0xFFFFFF, (x, 0, 0), radius, radius * 0.6)
    Model(raft).save("raft")
    Model(tree).save("tree")
    Model(cloud, (0.4, 0.42, 0.45)).save("cloud")


def tune(name: str, seconds: float, *voices: list[int]) -> None:
    """Each voice plays its notes, in semitones from A, evenly over the whole length."""
    rate = 11025

    def sample(notes: list[int], time: float) -> float:
        index, share = divmod(time / seconds * len(notes), 1)
        phase = 440 * 2 ** (notes[int(index)] / 12) * time
        return (swing(phase) + 0.25 * swing(2 * phase)) * min(share * 30, 1) * (1 - share) ** 1.5

    levels = (sum(sample(it, n / rate) for it in voices) / len(voices) for n in range(int(seconds * rate)))
    with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(it * 20000)) for it in levels))


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for make in hero, coin, flag, scenery:
        make()
    tune("jump", 0.15, [-5, -1, 2])
    tune("coin", 0.22, [14, 19])
    tune("win", 1.2, [3, 7, 10, 15, 10, 15], [-9, -2, 3])
    melody = [3, 7, 10, 7, 12, 10, 7, 5, 0, 3, 7, 3, 10, 7, 5, 3, -4, 0, 3, 0, 8, 7, 3, 0, -2, 2, 5, 10, 7, 5, 2, -2]
    tune("theme", 8, melody, [-21, -14, -24, -17, -16, -21, -14, -19])
