package main

import (
	"cmp"
	"fmt"
	"strings"
)

func (d *description) csharp() string {
	const summary = "/// <summary>%s</summary>"
	var t text
	t.line(banner+`#nullable enable
using System.Numerics;
using System.Runtime.InteropServices;

namespace Afterblow
{
    internal static class Layout
    {
        internal const uint Version = %s;
        internal const int FrameSize = %d;
    }`, d.version, d.record("Frame").size)
	for _, e := range d.enums {
		t.line("\n    "+summary+"\n    public enum %s : uint\n    {", e.doc, e.name)
		for _, v := range e.values {
			t.doc("        "+summary, v.doc)
			t.line("        %s,", v.name)
		}
		t.line("    }")
	}
	native := map[string]string{"uint32": "uint", "int32": "int", "float32": "float", "float64": "double", "Vec3": "Vector3", "Quat": "Quaternion"}
	for _, r := range d.structs {
		if native[r.name] != "" {
			continue
		}
		access := "public readonly"
		if r.name == "Input" || r.name == "ThirdPerson" {
			access = "public"
		}
		modifiers := access
		if r.name == "Frame" {
			modifiers += " partial" // Fields.cs gives it a constructor
		}
		t.line("\n    "+summary+"\n    [StructLayout(LayoutKind.Sequential)]\n    %s struct %s\n    {", r.doc, modifiers, csharpName(r.name))
		for _, f := range r.fields {
			typ, name := cmp.Or(native[f.typ], csharpName(f.typ)), strings.NewReplacer("ID", "Id", "RTT", "Rtt").Replace(f.name)
			if t.doc("        "+summary, f.doc); f.list {
				typ = "Items<" + typ + ">"
			}
			if f.array > 0 { // the standard has no inline arrays that are safe
				names := make([]string, f.array)
				for i := range names {
					names[i] = fmt.Sprint("Axis", i)
				}
				name = strings.Join(names, ", ")
			}
			t.line("        %s %s %s;", access, typ, name)
		}
		t.line("    }")
	}
	t.line("}")
	return t.String()
}

// csharpName keeps clear of the names that Unity and Godot have taken, and of members' own.
func csharpName(typ string) string {
	return cmp.Or(map[string]string{
		"Input": "FrameInput", "Mesh": "MeshData", "Joint": "RigJoint", "Pose": "JointPose", "Event": "GameEvent",
		"Entity": "EntityData", "Component": "ComponentData", "Value": "NamedValue", "Text": "FrameText", "Camera": "CameraData",
	}[typ], typ)
}
