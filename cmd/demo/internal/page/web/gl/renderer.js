/** @import {Vec, Mover, Solid} from "../types.js" */
/** @import {Scene, Shapes} from "./scene.js" */
import { axes, clamp, direction, dot, matrix, scale, sub } from "../math.js";
import * as geometry from "./geometry.js";
import { Mesh, Program, texture } from "./gl.js";
import * as shaders from "./shaders.js";

const sunYaw = 0.62, sunPitch = 0.72;
const near = 0.04, far = 400;
/** The tangent of half the vertical field of view. */
const lens = Math.tan((70 / 2) * (Math.PI / 180));
const shadowUnit = 0, groundUnit = 1;

/** @type {(frame: Pick<Mover, "position" | "axes">) => Float32Array} */
const placing = ({ position, axes: [x, y, z] }) => new Float32Array([...x, 0, ...y, 0, ...z, 0, ...position, 1]);
const unmoved = placing({ position: [0, 0, 0], axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]] });

export class Renderer {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl) throw new Error("This page needs WebGL2, which this browser does not offer.");
    this.canvas = canvas;
    this.gl = gl;
    this.programs = {
      level: new Program(gl, shaders.levelVertex, shaders.levelFragment),
      levelDepth: new Program(gl, shaders.levelVertex, shaders.depthFragment),
      shape: new Program(gl, shaders.shapeVertex, shaders.shapeFragment),
      shapeDepth: new Program(gl, shaders.shapeVertex, shaders.depthFragment),
      ghost: new Program(gl, shaders.shapeVertex, shaders.ghostFragment),
      light: new Program(gl, shaders.lightVertex, shaders.lightFragment),
      sky: new Program(gl, shaders.skyVertex, shaders.skyFragment),
    };
    this.level = new Mesh(gl, 5);
    /** @type {Mesh[]} one for each of a scene's movers */
    this.movers = [];
    this.skyline = new Mesh(gl, 5).load(geometry.level(geometry.skyline()));
    this.capsule = new Mesh(gl, 2, 4).load(geometry.capsule(16, 4));
    this.roughCapsule = new Mesh(gl, 2, 4).load(geometry.capsule(6, 2));
    this.bar = new Mesh(gl, 2, 4).load(geometry.bar());
    this.light = new Mesh(gl, 3);

    texture(gl, groundUnit);
    this.shadows = { texture: texture(gl, shadowUnit), target: gl.createFramebuffer(), size: 0 };
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);

    const sun = axes({ eye: [0, 0, 0], yaw: sunYaw + Math.PI, pitch: -sunPitch });
    this.constants = {
      sun: direction(sunYaw, sunPitch), shadows: shadowUnit, ground: groundUnit, groundArea: [0, 0, 1, 1],
      toSun: matrix([[scale(sun.right, 1 / 29), 0], [scale(sun.up, 1 / 23), 0], [scale(sun.forward, 1 / 40), 0], [[0, 0, 0], 1]]),
    };
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Solid[]} solids */
  setLevel(solids) {
    const { gl } = this, ground = geometry.bakeGround(solids);
    this.level.load(geometry.level(solids));
    this.constants.groundArea = ground.area;
    gl.activeTexture(gl.TEXTURE0 + groundUnit);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, ground.width, ground.height, 0, gl.RGBA, gl.UNSIGNED_BYTE, ground.pixels);
    gl.activeTexture(gl.TEXTURE0 + shadowUnit);
  }

  /**
   * Returns where a point is on the canvas, in shares of its size, or nothing if it is behind.
   * @param {Scene} scene
   * @param {Vec} point
   */
  project({ camera, axes: { forward, right, up } }, point) {
    const to = sub(point, camera.eye), depth = dot(to, forward) * lens * 2;
    if (depth <= near) return undefined;
    return [0.5 + (dot(to, right) / depth) * (this.canvas.height / this.canvas.width), 0.5 - dot(to, up) / depth];
  }

  /** @param {Scene} scene */
  draw(scene) {
    this.#fit();
    scene.movers.forEach((mover, i) => (this.movers[i] ??= new Mesh(this.gl, 5)).load(geometry.level([mover])));
    this.#drawShadows(scene);
    const { gl, canvas, programs } = this, { eye } = scene.camera, { forward, right, up } = scene.axes;
    const across = (lens * canvas.width) / canvas.height, stretch = (far + near) / (far - near);
    /** @type {(axis: Vec, times: number, offset?: number) => [Vec, number]} */
    const row = (axis, times, offset = 0) => [scale(axis, times), offset - dot(axis, eye) * times];
    const uniforms = {
      ...this.constants, eye, lift: 0, forward, right: scale(right, across), up: scale(up, lens),
      toScreen: matrix([row(right, 1 / across), row(up, 1 / lens), row(forward, stretch, -near * (stretch + 1)), row(forward, 1)]),
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.clear(gl.DEPTH_BUFFER_BIT);

    programs.shape.use({ ...uniforms, lift: 0.9 });
    this.#drawShapes(scene.shadowless);
    programs.shape.use(uniforms);
    this.#drawShapes(scene.solid);
    this.#drawLevel(scene, programs.level, uniforms);
    this.skyline.draw();
    programs.sky.use(uniforms);
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    gl.enable(gl.BLEND);
    gl.disable(gl.CULL_FACE);
    gl.depthMask(false);
    programs.light.use(uniforms);
    this.light.load({ vertices: scene.light }).draw();
    gl.depthMask(true);
    gl.enable(gl.CULL_FACE);

    // Depth first, so that a ghost shows its nearest skin and not its overlapping parts.
    programs.ghost.use(uniforms);
    for (const shapes of [scene.ghosts, scene.xray].filter(({ capsules }) => capsules.length > 0)) {
      if (shapes === scene.xray) gl.clear(gl.DEPTH_BUFFER_BIT);
      for (const colour of [false, true]) {
        gl.colorMask(colour, colour, colour, colour);
        this.#drawShapes(shapes);
      }
    }
    gl.disable(gl.BLEND);
  }

  /** @type {(shapes: Shapes, capsule?: Mesh) => void} */
  #drawShapes(shapes, capsule = this.capsule) {
    capsule.drawEach(shapes.capsules);
    this.bar.drawEach(shapes.bars);
  }

  /** @param {Scene} scene */
  #drawShadows(scene) {
    const { gl, shadows, programs } = this, uniforms = { toScreen: this.constants.toSun };
    gl.bindFramebuffer(gl.FRAMEBUFFER, shadows.target);
    gl.viewport(0, 0, shadows.size, shadows.size);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.CULL_FACE);
    programs.shapeDepth.use(uniforms);
    this.#drawShapes(scene.solid, this.roughCapsule);
    this.#drawShapes(scene.unseen, this.roughCapsule);
    this.#drawLevel(scene, programs.levelDepth, uniforms);
  }

  /**
   * Leaves the program ready for more that stands still.
   * @type {(scene: Scene, program: Program, uniforms: Parameters<Program["use"]>[0]) => void}
   */
  #drawLevel(scene, program, uniforms) {
    scene.movers.forEach((mover, i) => {
      program.use({ ...uniforms, place: placing(mover) });
      this.movers[i].draw();
    });
    program.use({ ...uniforms, place: unmoved });
    this.level.draw();
  }

  /** Sizes the canvas to the window, and the shadow map to the canvas. */
  #fit() {
    const { gl, canvas, shadows } = this, density = Math.min(devicePixelRatio, 1.5);
    const width = Math.max(Math.round(innerWidth * density), 1), height = Math.max(Math.round(innerHeight * density), 1);
    if (canvas.width === width && canvas.height === height && shadows.size > 0) return;
    canvas.width = width;
    canvas.height = height;
    shadows.size = clamp(2 * width, 512, 3072);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT24, shadows.size, shadows.size, 0, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, shadows.target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadows.texture, 0);
  }
}
