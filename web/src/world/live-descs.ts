// What live water is told, and how that crosses to the C API.
import { checkedTerrain } from '../bake/terrain.ts';
import type { Terrain } from '../bake/types.ts';
import * as api from '../generated/api.ts';
import { bytesAt, type Scratch } from '../native/memory.ts';
import type { Xz } from '../native/vectors.ts';
import { finite, list, mustBe, optional, options, xz } from './checks.ts';

const edges = ['downhill', 'wall', 'open'] as const;

/** What a flood does where it reaches the outline and there is no water outside. */
export type LiveEdge = (typeof edges)[number];

export interface LiveDesc {
    /** Three or more corners, joined by straight lines. */
    outline: readonly Xz[];
    /** By default 0.03. */
    manningN?: number;
    /** By default it leaves where the ground falls away. */
    edge?: LiveEdge;
    rainMmph?: number;
    /** For ground that was dry: one of `World.waters`, by index or name. By default that of the largest body there. */
    water?: number | string;
    /** The world holds the ground only near water and in the scene's live regions. This gives the rest. */
    ground?: Terrain;
}

/** A thin wall. It opens by sinking into the ground. */
export interface GateDesc {
    /** Two or more, joined by straight lines. */
    points: readonly Xz[];
    crestM: number;
    /** By default never. */
    opensS?: number;
    /** How long that takes. */
    openingS?: number;
}

/** Something solid that stands on the ground. */
export interface ObstacleDesc {
    outline: readonly Xz[];
    topM: number;
}

export interface SpringDesc {
    at: Xz;
    /** A drain if negative. */
    dischargeM3s: number;
}

export interface GroundChange {
    outline: readonly Xz[];
    /** Negative digs. */
    byM?: number;
    /** A height, in place of `byM`. */
    toM?: number;
    /** Outside the outline. */
    fadeM?: number;
}

/** @internal Each of these gives an address. */
export function writeCorners(scratch: Scratch, corners: readonly Xz[], field: string): number {
    return scratch.array(api.Xz, list(corners, field, xz));
}

/** @internal */
export function writeBytes(scratch: Scratch, { buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = scratch.bytes(byteLength);
    bytesAt(address, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
    return address;
}

/** @internal */
export function writeLive(
    scratch: Scratch,
    desc: LiveDesc,
    waterIndex: (water: number | string) => number,
): number {
    options(desc, 'desc', ['outline', 'manningN', 'edge', 'rainMmph', 'water', 'ground']);
    const ground = optional(desc.ground, 'ground', checkedTerrain);
    const members = {
        outline: writeCorners(scratch, desc.outline, 'outline'),
        cornerCount: desc.outline.length,
        manningN: optional(desc.manningN, 'manningN', finite),
        rainMmph: optional(desc.rainMmph, 'rainMmph', finite),
        edge: optional(desc.edge, 'edge', (edge) =>
            edges.includes(edge) ? edges.indexOf(edge) : mustBe('edge', edge, edges.join(', or ')),
        ),
        water: optional(desc.water, 'water', waterIndex),
        ...(ground && {
            heightsM: writeBytes(scratch, ground.heights),
            columns: ground.columns,
            rows: ground.rows,
            cellM: { x: ground.cellM, z: ground.cellZM },
            originM: ground.originM,
        }),
    };
    return scratch.struct(api.LiveDesc, members, api.initLiveDesc);
}

/** @internal */
export function writeGate(scratch: Scratch, desc: GateDesc): number {
    options(desc, 'desc', ['points', 'crestM', 'opensS', 'openingS']);
    const members = {
        points: writeCorners(scratch, desc.points, 'points'),
        pointCount: desc.points.length,
        crestM: finite(desc.crestM, 'crestM'),
        opensS: optional(desc.opensS, 'opensS', finite),
        openingS: optional(desc.openingS, 'openingS', finite),
    };
    return scratch.struct(api.GateDesc, members, api.initGateDesc);
}

/** @internal The arguments that stand for it. */
export function writeObstacle(
    scratch: Scratch,
    desc: ObstacleDesc,
): [outline: number, count: number, topM: number] {
    options(desc, 'desc', ['outline', 'topM']);
    return [writeCorners(scratch, desc.outline, 'outline'), desc.outline.length, finite(desc.topM, 'topM')];
}

/** @internal */
export function writeGroundChange(scratch: Scratch, change: GroundChange): number {
    options(change, 'change', ['outline', 'byM', 'toM', 'fadeM']);
    const members = {
        outline: writeCorners(scratch, change.outline, 'outline'),
        cornerCount: change.outline.length,
        byM: optional(change.byM, 'byM', finite),
        toM: optional(change.toM, 'toM', finite),
        fadeM: optional(change.fadeM, 'fadeM', finite),
    };
    return scratch.struct(api.GroundChange, members, api.initGroundChange);
}
