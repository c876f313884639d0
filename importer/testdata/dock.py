"""Builds a map as an artist would, and exports it as docs/levels.md says.

blender --background --factory-startup --python-exit-code 1 --python dock.py -- OUT.glb

Blender's Z is up, so its (x, y, z) is the game's (x, z, -y).
"""
import math
import sys

import bpy
import numpy

Triple = tuple[float, float, float]

# The exporter of Blender 3.4 uses a name that the NumPy beside it in Debian has dropped.
if "bool" not in vars(numpy):
    numpy.bool = bool


def box(name: str, at: Triple, size: Triple) -> bpy.types.Object:
    """Its scale is left unapplied."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=at)
    made = bpy.context.object
    made.name, made.scale = name, size
    return made


def empty(name: str, at: Triple) -> bpy.types.Object:
    bpy.ops.object.empty_add(type="CUBE", location=at)
    bpy.context.object.name = name
    return bpy.context.object


def parent(child: bpy.types.Object, to: bpy.types.Object) -> None:
    """As Ctrl-P does, which leaves the child where it is."""
    bpy.ops.object.select_all(action="DESELECT")
    child.select_set(True)
    bpy.context.view_layer.objects.active = to
    bpy.ops.object.parent_set()


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.light_add(type="SUN")
bpy.ops.object.camera_add()

# Ten planks make a pier from z = -2 to 38.
planks = box("Pier", (0, 0, -0.5), (20, 4, 1)).modifiers.new("Array", "ARRAY")
planks.count, planks.relative_offset_displace = 10, (0, -1, 0)
box("Wall", (9.5, -18, 2), (1, 40, 4)).modifiers.new("Mirror", "MIRROR").mirror_object = empty("Middle", (0, 0, 0))

hidden = box("Invisible wall", (0, -30.5, 2), (20, 1, 4))
hidden.hide_set(True)
hidden.hide_render = True

door = bpy.data.collections.new("Door")
leaf = box("body_door", (0, 0, 1.5), (2, 0.2, 3))
leaf["health"] = 40
bpy.context.collection.objects.unlink(leaf)
door.objects.link(leaf)
for x in (3, 6):
    bpy.ops.object.collection_instance_add(collection="Door", location=(x, -10, 0))

lift = box("body_lift", (-5, -20, 0.1), (4, 4, 0.2))
lift["speed"], lift["shape"] = 1.5, "box"
parent(box("body_crate", (-6, -21, 0.7), (1, 1, 1)), lift)

goal = empty("trigger_goal", (0, -25, 1))
goal.scale, goal["team"] = (2, 1, 1), 2

empty("Spawn", (0, 0, 0))
empty("Spawn", (0, -5, 0)).rotation_euler.z = -math.pi / 2
empty("Spawn", (3, -5, 0))
empty("Spawn", (-4.5, -19.5, 0.3))

bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_apply=True, export_extras=True, export_yup=True)
