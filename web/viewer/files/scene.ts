// The parts of a scene file that are for a viewer: cameras, lamps and the hour. The bake reads the rest.
import { parse } from 'smol-toml';
import { CubicBezierCurve, Vector2, type Vector3Tuple } from 'three/webgpu';

export type Point = [x: number, z: number];

export interface SceneCamera {
    name?: string;
    position: Vector3Tuple;
    look_at: Vector3Tuple;
    fov_deg?: number;
}

export interface SceneLamp {
    position: Vector3Tuple;
    color?: Vector3Tuple;
    candela?: number;
    range_m?: number;
}

/** With the keys of docs/scenes.md. */
export type SceneFile = {
    version?: number;
    terrain?: {
        file?: string;
        generate?: string;
        unit?: string;
        cell_m?: number;
        height_range_m?: [number, number];
        origin_m?: Point;
    };
    dressing?: { built_in?: boolean };
    environment?: { day_time?: number };
    lake?: { name?: string; shore: Point[]; depth_m?: number; level_m?: number }[];
    river?: {
        name?: string;
        points: Point[];
        width_m?: number | number[];
        depth_m?: number | number[];
        discharge_m3s?: number;
    }[];
    live?: { outline: Point[] }[];
    gate?: { points: Point[]; crest_m: number }[];
    camera?: SceneCamera[];
    lamp?: SceneLamp[];
};

const isNumbers = (value: unknown, count: number) =>
    Array.isArray(value) && value.length === count && value.every(Number.isFinite);
const isPositive = (value: unknown) => typeof value === 'number' && value > 0 && value < Infinity;

/** It checks what the viewer needs before the bake has seen the scene. */
export function readScene(text: string): SceneFile {
    const scene = parse(text) as SceneFile;
    const {
        cell_m: cellM = 1,
        origin_m: originM = [0, 0],
        height_range_m: rangeM = [0, 1],
    } = scene.terrain ?? {};
    const { camera: cameras = [], lamp: lamps = [] } = scene;
    const rules: [holds: boolean, rule: string][] = [
        [isPositive(cellM), 'terrain.cell_m must be greater than 0'],
        [
            isNumbers(originM, 2) && isNumbers(rangeM, 2),
            'terrain.origin_m and height_range_m must each be two numbers',
        ],
        [
            Array.isArray(cameras) &&
                cameras.every(
                    ({ position, look_at: lookAt }) => isNumbers(position, 3) && isNumbers(lookAt, 3),
                ),
            'each [[camera]] needs a position and a look_at of three numbers',
        ],
        [
            Array.isArray(lamps) && lamps.every(({ position }) => isNumbers(position, 3)),
            'each [[lamp]] needs a position of three numbers',
        ],
    ];
    const broken = rules.find(([holds]) => !holds);
    if (broken) throw new Error(broken[1]);
    return scene;
}

const defaultDayTime = 8800;
const ticksPerDay = 24_000;
const noonTick = 6000;
// The scene's sun lingers around noon: x is the share of a day since then, and y the sun's turns.
const sunCurve = new CubicBezierCurve(
    new Vector2(0, 0),
    new Vector2(0.362, 0.241),
    new Vector2(0.638, 0.759),
    new Vector2(1, 1),
);

/** By a sundial. */
export function hourOf(scene: SceneFile): number {
    const days = ((scene.environment?.day_time ?? defaultDayTime) - noonTick) / ticksPerDay;
    const turns = sunCurve.getPoints(2000).find((point) => point.x >= days - Math.floor(days))?.y ?? 0;
    return Math.round(100 * ((12 + 24 * turns) % 24)) / 100;
}
