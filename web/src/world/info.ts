// What a world holds as it was baked, copied out of the module's memory.
import * as api from '../generated/api.ts';
import { bytesAt, heap, readText, type Struct, withScratch } from '../native/memory.ts';
import type { Vec2, Vec3, Xz } from '../native/vectors.ts';
import type { Swell } from './swell.ts';

export interface WorldInfo {
    readonly formatVersion: number;
    readonly fileBytes: number;
    readonly cellM: number;
    /** The north-west corner. */
    readonly terrainOriginM: Xz;
    readonly terrainSizeM: Xz;
    /** Where x = 0 and z = 0 lie on the map. `crs` is WKT, or empty. */
    readonly map: { crs: string; easting: number; northing: number; metresPerUnit: number };
    /** As baked. The bearing is the one that it blows from. A height or a period that is not stated is 0. */
    readonly wind: { speedMps: number; fromDeg: number; fetchM: number; heightM: number; periodS: number };
    readonly swells: readonly Swell[];
    readonly tileCount: number;
}

export type BodyKind = 'lake' | 'river' | 'ocean' | 'surface';

export interface Body {
    readonly name: string;
    readonly kind: BodyKind;
    /** An index into `World.waters`. */
    readonly water: number;
    readonly lowestLevelM: number;
    readonly highestLevelM: number;
    /** Wet, over the terrain. */
    readonly areaM2: number;
    /** How far `World.changeLevel` may take a lake or the sea from its baked level. */
    readonly lowestTideM: number;
    readonly highestTideM: number;
}

/** Where a river leaves a lip and drops freely into a pool. */
export interface Fall {
    /** The middle of the surface at the brink. */
    readonly lip: Vec3;
    /** Downstream, as x and z, of length 1. */
    readonly heading: Vec2;
    readonly widthM: number;
    readonly dropM: number;
    readonly speedMps: number;
    /** An index into `World.bodies`. */
    readonly body: number;
    readonly dischargeM3s: number;
}

export type PropKind = 'boulder' | 'log' | 'reeds' | 'tree' | 'model';

export interface Prop {
    readonly kind: PropKind;
    /** On the ground; a boulder's middle. */
    readonly position: Vec3;
    /** A boulder's diameter, a log's length, the height of reeds or a tree, and a model's scale. */
    readonly sizeM: number;
    /** From +x towards +z. */
    readonly yawDeg: number;
    /** For that kind, an index into `World.models`. */
    readonly model: number;
    /** Picks among shapes and shades. */
    readonly variant: number;
}

/** An artist's mesh, y up, with three vertices for each triangle. */
export interface Model {
    readonly name: string;
    readonly positions: Float32Array;
    readonly normals: Float32Array;
    readonly uvs: Float32Array;
    /** Linear red, green and blue. */
    readonly colors: Float32Array;
    /** sRGB and alpha, by rows. */
    readonly texture: { pixels: Uint8Array; width: number; height: number } | undefined;
}

const bodyKinds: Record<number, BodyKind> = {
    [api.BODY_LAKE]: 'lake',
    [api.BODY_RIVER]: 'river',
    [api.BODY_OCEAN]: 'ocean',
    [api.BODY_SURFACE]: 'surface',
};

const propKinds: Record<number, PropKind> = {
    [api.PROP_BOULDER]: 'boulder',
    [api.PROP_LOG]: 'log',
    [api.PROP_REEDS]: 'reeds',
    [api.PROP_TREE]: 'tree',
    [api.PROP_MODEL]: 'model',
};

type Readable<T> = Struct<never> & { read(memory: DataView, at: number): T };

/** @internal The struct that a call fills. */
export function filled<T>(type: Readable<T>, call: (out: number) => void): T {
    return withScratch((scratch) => {
        const out = scratch.empty(type);
        call(out);
        return type.read(heap(), out);
    });
}

/** @internal */
export function arrayAt<T>(type: Readable<T>, address: number, length: number): T[] {
    const memory = heap();
    return Array.from({ length }, (_, index) => type.read(memory, address + index * type.size));
}

/** @internal */
export function nativeInfo(world: number): api.WorldInfo {
    return filled(api.WorldInfo, (out) => api.worldInfo(world, out));
}

/** @internal */
export function readInfo(world: number, fileBytes: number): WorldInfo {
    const from = nativeInfo(world);
    const {
        formatVersion,
        cellM,
        terrainOriginM,
        terrainSizeM,
        tileCount,
        easting,
        northing,
        metresPerUnit,
    } = from;
    const map = { crs: readText(from.crs), easting, northing, metresPerUnit };
    const wind = {
        speedMps: from.windSpeedMps,
        fromDeg: from.windFromDeg,
        fetchM: from.windFetchM,
        heightM: from.windHeightM,
        periodS: from.windPeriodS,
    };
    const swells = arrayAt(api.Swell, from.swells, from.swellCount);
    return { formatVersion, fileBytes, cellM, terrainOriginM, terrainSizeM, map, wind, swells, tileCount };
}

/** @internal */
export function readBodies(world: number): Body[] {
    return Array.from({ length: nativeInfo(world).bodyCount }, (_, index) => {
        const body = filled(api.Body, (out) => api.worldBody(world, index, out));
        return { ...body, name: readText(body.name), kind: bodyKinds[body.kind]! };
    });
}

/** @internal */
export function readFalls(world: number): Fall[] {
    const { falls, fallCount, fallDischargesM3s } = nativeInfo(world);
    const discharges = new Float32Array(heap().buffer, fallDischargesM3s, fallCount);
    return arrayAt(api.Fall, falls, fallCount).map((fall, at) => ({
        ...fall,
        dischargeM3s: discharges[at]!,
    }));
}

/** @internal */
export function readProps(world: number): Prop[] {
    const { props, propCount } = nativeInfo(world);
    return arrayAt(api.Prop, props, propCount).map((prop) => ({ ...prop, kind: propKinds[prop.kind]! }));
}

function attribute({ vertices, vertexCount }: api.Model, offset: number, width: number): Float32Array {
    const stride = api.ModelVertex.size / Float32Array.BYTES_PER_ELEMENT;
    const all = new Float32Array(heap().buffer, vertices, vertexCount * stride);
    const first = offset / Float32Array.BYTES_PER_ELEMENT;
    return new Float32Array(vertexCount * width).map(
        (_, at) => all[Math.floor(at / width) * stride + first + (at % width)]!,
    );
}

/** @internal */
export function readModels(world: number): Model[] {
    const { position, normal, uv, color } = api.ModelVertex.offsets;
    return Array.from({ length: nativeInfo(world).modelCount }, (_, index) => {
        const model = filled(api.Model, (out) => api.worldModel(world, index, out));
        const { textureWidth: width, textureHeight: height } = model;
        const pixels = bytesAt(model.texture, 4 * width * height).slice();
        return {
            name: readText(model.name),
            positions: attribute(model, position, 3),
            normals: attribute(model, normal, 3),
            uvs: attribute(model, uv, 2),
            colors: attribute(model, color, 3),
            texture: pixels.length > 0 ? { pixels, width, height } : undefined,
        };
    });
}
