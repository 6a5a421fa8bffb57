// tarn-water: worlds, their queries, floating and the bake. It needs no GPU, and works in browsers and in Node.
export { bake } from './bake/bake.ts';
export type {
    Scene,
    SceneLake,
    SceneLook,
    SceneOcean,
    ScenePaint,
    SceneRiver,
    SceneWater,
} from './bake/scene.ts';
export { sceneToml } from './bake/toml.ts';
export type {
    Baked,
    BakeNote,
    BakeOptions,
    BakeProgress,
    Earthwork,
    SceneCamera,
    SceneLamp,
    Terrain,
} from './bake/types.ts';
export { TarnError, type TarnErrorKind } from './native/error.ts';
export { load } from './native/module.ts';
export type { Mat4, Vec2, Vec3, Xz } from './native/vectors.ts';
export { GroundSamples, MotionSamples, RayHits, SurfaceSamples, WaveSites } from './world/answers.ts';
export type {
    BedMaterial,
    GroundSample,
    MotionSample,
    RayHit,
    SampleStatus,
    SurfaceSample,
    WaveSite,
} from './world/answers.ts';
export type { Packed, Point, Ray } from './world/batch.ts';
export { Floater, Solid } from './world/floating.ts';
export type { BodyMotion, FloaterDesc, Hull, Pose, Quaternion, WaterForces } from './world/floating.ts';
export type { Body, BodyKind, Fall, Model, Prop, PropKind, WorldInfo } from './world/info.ts';
export type {
    GateDesc,
    GroundChange,
    LiveDesc,
    LiveEdge,
    ObstacleDesc,
    SpringDesc,
} from './world/live-descs.ts';
export type { FloodSample, Gate, LiveReport, LiveWater } from './world/live.ts';
export type { PoolDesc } from './world/pools.ts';
export type { GroundPatch, PatchSamples } from './world/queries.ts';
export { Readback, type ReadbackInfo, type ReadbackTexel } from './world/readback.ts';
export type { LoadOptions, Progress, WorldSource } from './world/sources.ts';
export type { Swell } from './world/swell.ts';
export {
    type LookParameter,
    type WaterDesc,
    type WaterLook,
    type WaterType,
    waterType,
    waterTypes,
} from './world/waters.ts';
export { World } from './world/world.ts';
export type { Interest, StreamDesc, StreamReport, UnavailableTile, WorldMemory } from './world/world.ts';
