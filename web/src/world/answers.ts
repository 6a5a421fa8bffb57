// What queries answer: as objects, and as batches that hold the C structs and make no object for a point.
import * as api from '../generated/api.ts';
import type { Vec2, Vec3 } from '../native/vectors.ts';
import { mustBe, whole } from './checks.ts';

/**
 * 'wet' and 'dry' are final. The others come from the overview, which is eight times coarser, while the tile
 * is not loaded: 'not-loaded' is dry by it, and may miss narrow water.
 */
export type SampleStatus = 'dry' | 'wet' | 'wet-from-overview' | 'not-loaded';

/** Its numbers mean nothing unless it is `wet`. */
export interface SurfaceSample {
    status: SampleStatus;
    wet: boolean;
    /** An index into `World.waters`. */
    water: number;
    /** An index into `World.bodies`; none in a pool or on land. */
    body: number | undefined;
    /** As `World.addPool` returned it. */
    pool: number | undefined;
    /** The height of still water. */
    levelM: number;
    /** The height with waves. */
    surfaceM: number;
    /** The still level minus the bed. */
    depthM: number;
    /** To the nearest shore, up to 1,000. */
    shoreM: number;
    /** The current, which is horizontal. */
    flowMps: Vec3;
    normal: Vec3;
}

export interface MotionSample {
    surface: SurfaceSample;
    /** Current and waves, at the point's depth; the surface's for a point above it. */
    velocityMps: Vec3;
    /** Between bed and surface, and in no hull. */
    submerged: boolean;
}

export interface RayHit {
    hit: boolean;
    distanceM: number;
    position: Vec3;
    water: SurfaceSample;
}

export type BedMaterial = 'none' | 'rock' | 'gravel' | 'sand' | 'silt';

/** The ground as the bake left it. Draw terrain at mix(your height, heightM, weight). */
export interface GroundSample {
    heightM: number;
    /** 1 in and beside carved water, falling to 0 where the terrain is untouched. */
    weight: number;
    /** Of the nearest water; meaningless where `shoreM` is -1,000. */
    levelM: number;
    /** Positive in water, negative on land. */
    shoreM: number;
    bed: BedMaterial;
}

/** The still water at one place, as a wave shader's TarnWaveSite. All of it is 0 on land that no wave reaches. */
export interface WaveSite {
    levelM: number;
    depthM: number;
    slope: Vec2;
    flowMps: Vec2;
    offshore: Vec2;
    shoreM: number;
    fetchM: number;
    amplitude: number;
    scale: number;
    speed: number;
    swellM: number;
    crossingM: number;
    delayS: number;
}

const statuses: Record<number, SampleStatus> = {
    [api.DRY]: 'dry',
    [api.WET]: 'wet',
    [api.WET_FROM_OVERVIEW]: 'wet-from-overview',
    [api.NOT_LOADED]: 'not-loaded',
};

const beds: Record<number, BedMaterial> = {
    [api.BED_NONE]: 'none',
    [api.BED_ROCK]: 'rock',
    [api.BED_GRAVEL]: 'gravel',
    [api.BED_SAND]: 'sand',
    [api.BED_SILT]: 'silt',
};

const isWet = (status: number): boolean => status === api.WET || status === api.WET_FROM_OVERVIEW;
const bodyOf = (status: number, body: number): number | undefined =>
    isWet(status) && body !== api.NO_BODY ? body : undefined;

function surfaceOf(from: api.SurfaceSample): SurfaceSample {
    const { status, water, body, pool, levelM, surfaceM, depthM, shoreM, flowMps, normal } = from;
    return {
        status: statuses[status]!,
        wet: isWet(status),
        water,
        body: bodyOf(status, body),
        pool: pool || undefined,
        levelM,
        surfaceM,
        depthM,
        shoreM,
        flowMps,
        normal,
    };
}

/** @internal One kind of answer, as C lays it out. */
export interface Layout<Answer> {
    readonly size: number;
    read(memory: DataView, at: number): Answer;
}

/** @internal */
export const surfaceLayout: Layout<SurfaceSample> = {
    size: api.SurfaceSample.size,
    read: (memory, at) => surfaceOf(api.SurfaceSample.read(memory, at)),
};

/** @internal */
export const motionLayout: Layout<MotionSample> = {
    size: api.MotionSample.size,
    read(memory, at) {
        const { surface, velocityMps, submerged } = api.MotionSample.read(memory, at);
        return { surface: surfaceOf(surface), velocityMps, submerged };
    },
};

/** @internal */
export const hitLayout: Layout<RayHit> = {
    size: api.RayHit.size,
    read(memory, at) {
        const { hit, distanceM, position, water } = api.RayHit.read(memory, at);
        return { hit, distanceM, position, water: surfaceOf(water) };
    },
};

/** @internal */
export const groundLayout: Layout<GroundSample> = {
    size: api.GroundSample.size,
    read(memory, at) {
        const { heightM, weight, levelM, shoreM, bed } = api.GroundSample.read(memory, at);
        return { heightM, weight, levelM, shoreM, bed: beds[bed]! };
    },
};

/** @internal */
export const siteLayout: Layout<WaveSite> = api.WaveSite;

/** Room for a query's answers, to be used again and again. It is plain memory, with nothing to dispose. */
export abstract class Answers<Answer> {
    readonly capacity: number;
    /** The answers as the C API's structs, one after another. */
    readonly bytes: Uint8Array<ArrayBuffer>;
    /** @internal */
    readonly layout: Layout<Answer>;
    /** @internal */
    filled = 0;
    protected readonly memory: DataView;

    /** @internal */
    constructor(layout: Layout<Answer>, capacity: number) {
        const mostBytes = 2 ** 30;
        this.capacity = whole(capacity, 'capacity', 0, Math.floor(mostBytes / layout.size));
        this.layout = layout;
        this.bytes = new Uint8Array(capacity * layout.size);
        this.memory = new DataView(this.bytes.buffer);
    }

    /** How many points the last query had. */
    get length(): number {
        return this.filled;
    }

    /** A whole answer, as a new object. */
    at(index: number): Answer {
        return this.layout.read(this.memory, this.start(index));
    }

    protected start(index: number): number {
        if (index >>> 0 !== index || index >= this.filled) mustBe('index', index, `below ${this.filled}`);
        return index * this.layout.size;
    }

    protected vec3<T extends Vec3>(at: number, target: T): T {
        target.x = this.memory.getFloat32(at + api.Vec3.offsets.x, true);
        target.y = this.memory.getFloat32(at + api.Vec3.offsets.y, true);
        target.z = this.memory.getFloat32(at + api.Vec3.offsets.z, true);
        return target;
    }
}

const inSurface = api.SurfaceSample.offsets;

/** Answers that each hold a `SurfaceSample`. A vector is written to `target`, which is returned. */
export abstract class WaterAnswers<Answer> extends Answers<Answer> {
    readonly #surfaceOffset: number;

    /** @internal */
    constructor(layout: Layout<Answer>, capacity: number, surfaceOffset: number) {
        super(layout, capacity);
        this.#surfaceOffset = surfaceOffset;
    }

    status(index: number): SampleStatus {
        return statuses[this.#status(index)]!;
    }

    wet(index: number): boolean {
        return isWet(this.#status(index));
    }

    water(index: number): number {
        return this.memory.getUint16(this.#surface(index) + inSurface.water, true);
    }

    body(index: number): number | undefined {
        return bodyOf(
            this.#status(index),
            this.memory.getUint16(this.#surface(index) + inSurface.body, true),
        );
    }

    pool(index: number): number | undefined {
        return this.memory.getUint32(this.#surface(index) + inSurface.pool, true) || undefined;
    }

    levelM(index: number): number {
        return this.memory.getFloat64(this.#surface(index) + inSurface.levelM, true);
    }

    surfaceM(index: number): number {
        return this.memory.getFloat64(this.#surface(index) + inSurface.surfaceM, true);
    }

    depthM(index: number): number {
        return this.memory.getFloat32(this.#surface(index) + inSurface.depthM, true);
    }

    shoreM(index: number): number {
        return this.memory.getFloat32(this.#surface(index) + inSurface.shoreM, true);
    }

    flowMps<T extends Vec3>(index: number, target: T): T {
        return this.vec3(this.#surface(index) + inSurface.flowMps, target);
    }

    normal<T extends Vec3>(index: number, target: T): T {
        return this.vec3(this.#surface(index) + inSurface.normal, target);
    }

    #surface(index: number): number {
        return this.start(index) + this.#surfaceOffset;
    }

    #status(index: number): number {
        return this.memory.getUint8(this.#surface(index) + inSurface.status);
    }
}

export class SurfaceSamples extends WaterAnswers<SurfaceSample> {
    constructor(capacity: number) {
        super(surfaceLayout, capacity, 0);
    }
}

export class MotionSamples extends WaterAnswers<MotionSample> {
    constructor(capacity: number) {
        super(motionLayout, capacity, api.MotionSample.offsets.surface);
    }

    velocityMps<T extends Vec3>(index: number, target: T): T {
        return this.vec3(this.start(index) + api.MotionSample.offsets.velocityMps, target);
    }

    submerged(index: number): boolean {
        return this.memory.getUint8(this.start(index) + api.MotionSample.offsets.submerged) !== 0;
    }
}

export class RayHits extends WaterAnswers<RayHit> {
    constructor(capacity: number) {
        super(hitLayout, capacity, api.RayHit.offsets.water);
    }

    hit(index: number): boolean {
        return this.memory.getUint8(this.start(index) + api.RayHit.offsets.hit) !== 0;
    }

    distanceM(index: number): number {
        return this.memory.getFloat64(this.start(index) + api.RayHit.offsets.distanceM, true);
    }

    position<T extends Vec3>(index: number, target: T): T {
        const at = this.start(index) + api.RayHit.offsets.position;
        target.x = this.memory.getFloat64(at + api.DVec3.offsets.x, true);
        target.y = this.memory.getFloat64(at + api.DVec3.offsets.y, true);
        target.z = this.memory.getFloat64(at + api.DVec3.offsets.z, true);
        return target;
    }
}

const inGround = api.GroundSample.offsets;

export class GroundSamples extends Answers<GroundSample> {
    constructor(capacity: number) {
        super(groundLayout, capacity);
    }

    heightM(index: number): number {
        return this.memory.getFloat32(this.start(index) + inGround.heightM, true);
    }

    weight(index: number): number {
        return this.memory.getFloat32(this.start(index) + inGround.weight, true);
    }

    levelM(index: number): number {
        return this.memory.getFloat32(this.start(index) + inGround.levelM, true);
    }

    shoreM(index: number): number {
        return this.memory.getFloat32(this.start(index) + inGround.shoreM, true);
    }

    bed(index: number): BedMaterial {
        return beds[this.memory.getUint8(this.start(index) + inGround.bed)]!;
    }
}

/** Its `bytes` are four float4s for each point, ready for a shader. */
export class WaveSites extends Answers<WaveSite> {
    constructor(capacity: number) {
        super(siteLayout, capacity);
    }
}
