export namespace toUnity {
    let point: (v: Vec3) => Vec3;
    let rotation: (q: Quat) => Quat;
    let yaw: (yaw: number) => number;
}
export namespace toUnreal {
    let point_1: (v: Vec3) => Vec3;
    export { point_1 as point };
    export let direction: (v: Vec3) => Vec3;
    export let scale: (v: Vec3) => Vec3;
    let rotation_1: (q: Quat) => Quat;
    export { rotation_1 as rotation };
    let yaw_1: (yaw: number) => number;
    export { yaw_1 as yaw };
}
export type Vec3 = import("./layout.js").Vec3;
export type Quat = import("./layout.js").Quat;
