// Materials are shared, and never disposed of, since each new one may compile a shader.

import { Color, DoubleSide, type Material, MeshBasicMaterial, MeshLambertMaterial } from "three";

import { teams } from "./heroes";

const made = new Map<string, Material>();

function once(key: string, make: () => Material): Material {
  const material = made.get(key) ?? make();
  made.set(key, material);
  return material;
}

/** A lit surface. */
export const paint = (color: string) => once(`paint ${color}`, () => new MeshLambertMaterial({ color, emissive: color, emissiveIntensity: 0.12 }));

/** A light, which with an opacity under one can be seen through. */
export const glow = (color: string, opacity = 1) => once(`glow ${color} ${opacity}`, () => {
  return new MeshBasicMaterial({ color, opacity, transparent: opacity < 1, depthWrite: opacity === 1, side: DoubleSide, forceSinglePass: true });
});

export const steel = paint("#2b313c");

/** Returns a model's own material in a team's colour. */
export const dyed = (material: Material, team: number) => once(`${material.uuid} ${team}`, () => {
  const map = "map" in material ? (material as MeshLambertMaterial).map : null, colour = new Color(teams[team].colour);
  return new MeshLambertMaterial({ map, side: material.side, color: colour.clone().lerp(new Color("white"), 0.3), emissive: colour, emissiveIntensity: 0.2 });
});

/** Hitboxes are transparent so that they are drawn after all that is opaque, which would paint over them. */
export const wire = new MeshBasicMaterial({ color: "#00ff00", wireframe: true, depthTest: false, transparent: true, fog: false });
