/** @typedef {Record<string, number | number[] | Float32Array>} Uniforms */

/** A pair of shaders. */
export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertex
   * @param {string} fragment
   */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    let log = "";
    for (const [type, source] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(log + gl.getProgramInfoLog(this.program));
    this.uniforms = Array.from({ length: gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, i));
      return { name, type, location: gl.getUniformLocation(this.program, name) };
    });
  }

  /** @param {Uniforms} values those that it does not declare are ignored */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const { name, type, location } of this.uniforms) {
      const value = values[name];
      if (typeof value === "number") {
        if (type === gl.FLOAT) gl.uniform1f(location, value);
        else gl.uniform1i(location, value);
      } else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
      else gl.uniform3fv(location, value);
    }
  }
}

/** Triangles whose attributes are all vec4, drawn once or once for each instance. */
export class Mesh {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} perVertex attributes
   * @param {number} perInstance attributes, which follow them
   */
  constructor(gl, perVertex, perInstance = 0) {
    this.gl = gl;
    this.array = gl.createVertexArray();
    gl.bindVertexArray(this.array);
    this.vertices = this.#attributes(0, perVertex, 0);
    this.instances = this.#attributes(perVertex, perInstance, 1);
    this.indices = 0;
  }

  /** @type {(first: number, width: number, divisor: number) => {buffer: WebGLBuffer, width: number, count: number}} */
  #attributes(first, width, divisor) {
    const { gl } = this, buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (let i = 0; i < width; i++) {
      gl.enableVertexAttribArray(first + i);
      gl.vertexAttribPointer(first + i, 4, gl.FLOAT, false, 16 * width, 16 * i);
      gl.vertexAttribDivisor(first + i, divisor);
    }
    return { buffer, width, count: 0 };
  }

  /** @type {(to: Mesh["vertices"], data: number[]) => void} */
  #upload(to, data) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, to.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(data), gl.DYNAMIC_DRAW);
    to.count = data.length / 4 / to.width;
  }

  /** @param {{vertices: number[], indices?: number[]}} geometry an instanced mesh has indices */
  load({ vertices, indices }) {
    const { gl } = this;
    this.#upload(this.vertices, vertices);
    if (indices) {
      gl.bindVertexArray(this.array);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
      this.indices = indices.length;
    }
    return this;
  }

  draw() {
    this.gl.bindVertexArray(this.array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, this.vertices.count);
  }

  /** @param {number[]} instances */
  drawEach(instances) {
    if (instances.length === 0) return;
    const { gl } = this;
    this.#upload(this.instances, instances);
    gl.bindVertexArray(this.array);
    gl.drawElementsInstanced(gl.TRIANGLES, this.indices, gl.UNSIGNED_SHORT, 0, this.instances.count);
  }
}

/**
 * Makes a filtered texture, bound to a unit for good.
 * @type {(gl: WebGL2RenderingContext, unit: number) => WebGLTexture}
 */
export function texture(gl, unit) {
  const made = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, made);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  return made;
}
