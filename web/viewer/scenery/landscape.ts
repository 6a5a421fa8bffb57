// The ground as a function of place: the terrain's heights, with the beds that the bake carved.
import type { World } from 'tarn-water';
import { MathUtils, type Ray, Vector3 } from 'three/webgpu';
import type { Heightmap, Xz } from '../files/heightmap.ts';
import { noise } from './noise.ts';
import { Relief } from './relief.ts';

const { clamp, lerp, smoothstep } = MathUtils;

export interface Ground extends Xz {
    heightM: number;
    /** From the shore, positive in water. */
    shoreM: number;
    /** Over the nearest water. */
    overM: number;
    /** 0 for none, then rock, gravel, sand and silt. */
    bed: number;
    /** From 0 for a steep bank to 1 for the sea's beach. */
    beach: number;
}

const shoreReachM = 1000; // the world's distance to a shore that it does not know
const knownInlandM = 30;

function catmullRom(a: number, b: number, c: number, d: number, t: number): number {
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

/** In the stage's measure: under 1 the ground is a beach or a bar. */
export function upBank({ overM, shoreM, beach }: Ground): number {
    return Math.max(overM / (0.3 * 8 ** beach), -shoreM / Math.min(1.6 * 36 ** beach, 17.5));
}

/** That a scene can state. */
const widestTideM = 100;

export class Landscape {
    readonly map: Heightmap;
    readonly sizeM: Xz;
    /** How far land goes on past the terrain's edge, as its mirror image. Beside a sea it sinks instead. */
    readonly marginM: number;
    readonly relief: Relief;
    readonly treeLineM: number;
    readonly snowLineM: number;
    /** Without one, the ground is the terrain's. */
    readonly world: World | undefined;
    readonly #seaLevelM: number | undefined;
    /** How high over that a stated tide and the swash keep the ground bare. */
    readonly #washedM: number;

    constructor(map: Heightmap, world: World | undefined, mirrored: boolean) {
        this.map = map;
        this.world = world;
        this.sizeM = { x: map.columns * map.cellM.x, z: map.rows * map.cellM.z };
        const sea = world?.bodies.find((body) => body.kind === 'ocean');
        this.#seaLevelM = sea?.lowestLevelM;
        this.#washedM =
            (sea && sea.lowestTideM >= -widestTideM ? sea.highestTideM : 0) +
            1 +
            (world?.info.swells[0]?.heightM ?? 0) / 2;
        this.marginM = mirrored || this.#seaLevelM !== undefined ? 6000 : 0;
        this.relief = new Relief(
            map.originM,
            this.sizeM,
            (x, z) => this.naturalHeight(x, z),
            this.#seaLevelM === undefined && mirrored,
        );

        // A terrain's latitude is unknown, so both lines follow its relief. Lowlands reach neither.
        const { lowestM, highestM } = this.relief;
        const highestWaterM = (world?.bodies ?? []).reduce(
            (most, body) => Math.max(most, body.lowestLevelM),
            0,
        );
        this.treeLineM = Math.max(lowestM + Math.max(0.5 * (highestM - lowestM), 330), 1500);
        this.snowLineM = Math.max(
            lowestM + Math.max(0.68 * (highestM - lowestM), 560),
            1750,
            highestWaterM + 300,
        );
    }

    /** 0 over the terrain. */
    outsideM(x: number, z: number): number {
        const { originM } = this.map;
        const east = Math.max(originM.x - x, x - originM.x - this.sizeM.x, 0);
        const south = Math.max(originM.z - z, z - originM.z - this.sizeM.z, 0);
        return Math.sqrt(east * east + south * south);
    }

    /** Before carving. It passes through the samples with a continuous slope. */
    naturalHeight(x: number, z: number): number {
        const { heights, columns, rows, cellM, originM } = this.map;
        const fold =
            this.#seaLevelM === undefined
                ? MathUtils.pingpong
                : (value: number, most: number) => clamp(value, 0, most);
        const u = fold((x - originM.x) / cellM.x, columns) - 0.5;
        const v = fold((z - originM.z) / cellM.z, rows) - 0.5;
        const i = Math.floor(u);
        const j = Math.floor(v);
        const along = (row: number) => {
            const start = clamp(row, 0, rows - 1) * columns;
            const at = (column: number) => heights[start + clamp(column, 0, columns - 1)]!;
            return catmullRom(at(i - 1), at(i), at(i + 1), at(i + 2), u - i);
        };
        const heightM = catmullRom(along(j - 1), along(j), along(j + 1), along(j + 2), v - j);
        if (this.#seaLevelM === undefined) return heightM;
        return lerp(
            heightM,
            Math.min(heightM, this.#seaLevelM - 30),
            smoothstep(this.outsideM(x, z), 0, 200),
        );
    }

    slope(x: number, z: number): number {
        const runM = 2;
        const hereM = this.naturalHeight(x, z);
        return (
            Math.hypot(this.naturalHeight(x + runM, z) - hereM, this.naturalHeight(x, z + runM) - hereM) /
            runM
        );
    }

    sample(points: readonly Xz[]): Ground[] {
        const carving = this.world?.sampleGround(points);
        const tideM = this.world?.sampleStillWater({ x: -1e8, z: 0 }).levelM ?? 0;
        return points.map(({ x, z }, index) => {
            const {
                heightM: carvedM = 0,
                weight = 0,
                levelM = 0,
                shoreM = -shoreReachM,
                bed = 'none',
            } = carving?.[index] ?? {};
            let heightM = weight >= 1 ? carvedM : lerp(this.naturalHeight(x, z), carvedM, weight);
            const known = shoreM > -shoreReachM;
            const ground = {
                x,
                z,
                heightM,
                shoreM: Math.max(shoreM, -knownInlandM),
                overM: shoreReachM,
                bed: beds.indexOf(bed),
                beach: 0,
            };
            if (this.#seaLevelM !== undefined && (!known || Math.abs(levelM - tideM) < 0.05)) {
                // The sea's bed falls away, so that even clear water does not show where it ends.
                const outsideM = this.outsideM(x, z);
                ground.heightM = heightM -= 0.2 * Math.max(outsideM - 500, 0);
                ground.overM = heightM - this.#seaLevelM;
                ground.beach = 1;
                if (known && ground.overM > 0) {
                    ground.shoreM = Math.max((-17.5 * ground.overM) / this.#washedM, -knownInlandM);
                    ground.overM *= Math.min(2.4 / this.#washedM, 1);
                }
                if (outsideM > 0 && ground.overM < 0) ground.shoreM = shoreReachM;
            } else if (known) {
                ground.overM = heightM - levelM;
                ground.beach =
                    0.55 *
                    smoothstep(0.8 * noise(14, x / 70, z / 70) + 0.4 * noise(15, x / 21, z / 21), -0.5, 0.9);
            }
            return ground;
        });
    }

    at(x: number, z: number): Ground {
        return this.sample([{ x, z }])[0]!;
    }

    /** The share of the ground that trees cover. */
    forest({ x, z, heightM, shoreM, overM, beach }: Ground, slope: number): number {
        const aboveM = heightM - this.treeLineM;
        const room =
            smoothstep(-shoreM, 4, 14) *
            (1 - smoothstep(slope, 0.85, 1.3)) *
            (beach === 1 ? smoothstep(overM, 10, 28) : 1);
        if (room <= 0 || aboveM > 80) return 0;
        const [u, v] = [0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x];
        const patches =
            0.5 * noise(361, x / 520, z / 520) +
            0.36 * noise(362, u / 170, v / 170) +
            0.26 * noise(363, x / 50, z / 50);
        // Valley floors are grazed, and stands break up towards the tree line.
        const favour =
            patches + 0.5 * smoothstep(slope, 0.05, 0.35) - 0.12 - 1.5 * smoothstep(aboveM, -220, 120);
        return room * Math.max(smoothstep(favour, -0.08, 0.2), 0.035 * smoothstep(favour, -0.55, 0));
    }

    /** Where a ray first meets the ground or, from above, still water. */
    hit(ray: Ray, reachM: number): Vector3 | undefined {
        const point = new Vector3();
        const start = this.at(ray.origin.x, ray.origin.z);
        const submerged = start.shoreM > 0 && ray.origin.y < start.heightM - start.overM;
        const clearanceM = (alongM: number) => {
            ray.at(alongM, point);
            if (this.outsideM(point.x, point.z) > this.marginM) return Infinity;
            const { heightM, shoreM, overM } = this.at(point.x, point.z);
            return point.y - heightM + (shoreM > 0 && !submerged ? Math.min(overM, 0) : 0);
        };
        for (let nearM = 0, farM = 0.3; nearM < reachM; nearM = farM, farM = 1.02 * farM + 0.3) {
            if (clearanceM(farM) > 0) continue;
            while (farM - nearM > 0.01) {
                const middleM = (nearM + farM) / 2;
                [nearM, farM] = clearanceM(middleM) > 0 ? [middleM, farM] : [nearM, middleM];
            }
            return ray.at(farM, point);
        }
        return undefined;
    }
}

const beds = ['none', 'rock', 'gravel', 'sand', 'silt'];
