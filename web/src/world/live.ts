import * as api from '../generated/api.ts';
import { bytesAt, heap, type Scratch, withScratch, wordAt } from '../native/memory.ts';
import type { Vec3, Xz } from '../native/vectors.ts';
import { finite, instance, options, vec3, whole, xz } from './checks.ts';
import { written } from './handle.ts';
import { arrayAt } from './info.ts';
import type { GateDesc, GroundChange, LiveDesc, ObstacleDesc, SpringDesc } from './live-descs.ts';
import { writeBytes, writeGate, writeGroundChange, writeLive, writeObstacle } from './live-descs.ts';
import type { LoadOptions } from './sources.ts';

const stepsASecond = 30;

/** As it stands, for the host to draw. */
export interface Gate {
    id: number;
    points: Xz[];
    crestM: number;
    /** The lowest ground under it. */
    footM: number;
    /** From 0 to 1. */
    open: number;
    topM: number;
}

export interface LiveReport {
    /** From the time 0. */
    step: number;
    timeS: number;
    volumeM3: number;
    cells: number;
    wetCells: number;
    /** The rest are dry or have settled. */
    steppedCells: number;
    /** In memory. */
    bytes: number;
}

/** What has happened at a place since it became live. */
export interface FloodSample {
    isLive: boolean;
    greatestDepthM: number;
    /** When it was first 1 cm deep: Infinity if it has not been. */
    arrivalS: number;
}

/** @internal What a World lends its live water. */
export interface LiveHost {
    world(): number;
    snapshot(): number;
    change(call: (world: number) => void): void;
    load(loading: LoadOptions, call: (world: number) => void): Promise<void>;
    waterIndex(water: number | string): number;
    bodyIndex(body: number | string, field: string): number;
}

/**
 * A world's floods, dams and gates, which `World.advance` steps. Regions, gates, obstacles and springs each have
 * ids from 1, the scene's first. Each change acts from the next step.
 */
export class LiveWater {
    readonly #host: LiveHost;

    /** @internal */
    constructor(host: LiveHost) {
        this.#host = host;
    }

    get gates(): Gate[] {
        const snapshot = this.#host.snapshot();
        const length = written((count) => api.snapshotGateCount(snapshot, count));
        return withScratch((scratch) => {
            const out = scratch.empty(api.Gate);
            return Array.from({ length }, (_, index) => {
                api.snapshotGate(snapshot, index, out);
                const { points, pointCount, ...rest } = api.Gate.read(heap(), out);
                return { ...rest, points: arrayAt(api.Xz, points, pointCount) };
            });
        });
    }

    /** Changes whenever `changeGround` has changed the heights that `sampleGround` gives. */
    get groundRevision(): number {
        return written((revision) => api.snapshotGroundRevision(this.#host.snapshot(), revision));
    }

    /** The region starts as baked, once the tiles under it have come. */
    async addRegion(desc: LiveDesc, loading: LoadOptions = {}): Promise<number> {
        let id = 0;
        await this.#host.load(loading, (world) => {
            id = written((region, scratch) => {
                const given = writeLive(scratch, desc, (water) => this.#host.waterIndex(water));
                api.worldAddLive(world, given, 0, region);
            });
        });
        return id;
    }

    async removeRegion(region: number, loading: LoadOptions = {}): Promise<void> {
        await this.#host.load(loading, (world) => api.worldRemoveLive(world, whole(region, 'region'), 0));
    }

    addGate(desc: GateDesc): number {
        return this.#add((world, scratch, id) => api.worldAddGate(world, writeGate(scratch, desc), id));
    }

    /** `open` is from 0 to 1. It takes the place of an opening that was due. */
    moveGate(gate: number, open: number, overS = 0): void {
        this.#change((world) =>
            api.worldMoveGate(world, whole(gate, 'gate'), finite(open, 'open'), finite(overS, 'overS')),
        );
    }

    removeGate(gate: number): void {
        this.#change((world) => api.worldRemoveGate(world, whole(gate, 'gate')));
    }

    addObstacle(desc: ObstacleDesc): number {
        return this.#add((world, scratch, id) =>
            api.worldAddObstacle(world, ...writeObstacle(scratch, desc), id),
        );
    }

    changeObstacle(obstacle: number, desc: ObstacleDesc): void {
        this.#change((world, scratch) =>
            api.worldChangeObstacle(world, whole(obstacle, 'obstacle'), ...writeObstacle(scratch, desc)),
        );
    }

    moveObstacle(obstacle: number, byM: Vec3): void {
        this.#change((world, scratch) =>
            api.worldMoveObstacle(
                world,
                whole(obstacle, 'obstacle'),
                scratch.struct(api.DVec3, vec3(byM, 'byM')),
            ),
        );
    }

    removeObstacle(obstacle: number): void {
        this.#change((world) => api.worldRemoveObstacle(world, whole(obstacle, 'obstacle')));
    }

    addSpring(desc: SpringDesc): number {
        const { at, dischargeM3s } = options(desc, 'desc', ['at', 'dischargeM3s']);
        return this.#add((world, scratch, id) =>
            api.worldAddSpring(
                world,
                scratch.struct(api.Xz, xz(at, 'at')),
                finite(dischargeM3s, 'dischargeM3s'),
                id,
            ),
        );
    }

    changeSpring(spring: number, dischargeM3s: number): void {
        this.#change((world) =>
            api.worldChangeSpring(world, whole(spring, 'spring'), finite(dischargeM3s, 'dischargeM3s')),
        );
    }

    removeSpring(spring: number): void {
        this.#change((world) => api.worldRemoveSpring(world, whole(spring, 'spring')));
    }

    changeGround(change: GroundChange): void {
        this.#change((world, scratch) => api.worldChangeGround(world, writeGroundChange(scratch, change)));
    }

    changeRain(region: number, rainMmph: number): void {
        this.#change((world) =>
            api.worldChangeRain(world, whole(region, 'region'), finite(rainMmph, 'rainMmph')),
        );
    }

    /** What a river, by index or name, brings into live water. */
    changeDischarge(river: number | string, dischargeM3s: number, overS = 0): void {
        const index = this.#host.bodyIndex(river, 'river');
        this.#change((world) =>
            api.worldChangeDischarge(
                world,
                index,
                finite(dischargeM3s, 'dischargeM3s'),
                finite(overS, 'overS'),
            ),
        );
    }

    /** All of it, with the world's time and the levels of its lakes and sea. */
    save(): Uint8Array<ArrayBuffer> {
        return withScratch((scratch) => {
            const [state, bytes, count] = [scratch.word(), scratch.word(), scratch.word()];
            api.worldSaveLive(this.#host.world(), state, bytes, count);
            try {
                return bytesAt(wordAt(bytes), wordAt(count)).slice();
            } finally {
                api.liveStateDestroy(wordAt(state));
            }
        });
    }

    /** Go on from `report().timeS`. */
    async load(state: Uint8Array | ArrayBuffer, loading: LoadOptions = {}): Promise<void> {
        const bytes =
            state instanceof ArrayBuffer ? new Uint8Array(state) : instance(state, 'state', Uint8Array);
        await this.#host.load(loading, (world) =>
            withScratch((scratch) => api.worldLoadLive(world, writeBytes(scratch, bytes), bytes.length, 0)),
        );
    }

    /** The same wherever the same was done up to the same step. 0n without live water. */
    checksum(): bigint {
        return withScratch((scratch) => {
            const out = scratch.bytes(BigUint64Array.BYTES_PER_ELEMENT);
            api.worldLiveChecksum(this.#host.world(), out);
            return heap().getBigUint64(out, true);
        });
    }

    report(): LiveReport {
        return withScratch((scratch) => {
            const out = scratch.empty(api.LiveReport);
            api.worldLiveReport(this.#host.world(), out);
            const report = api.LiveReport.read(heap(), out);
            return { ...report, timeS: report.step / stepsASecond };
        });
    }

    /** Of the nearest live cell. */
    sampleFlood(point: Xz): FloodSample {
        return withScratch((scratch) => {
            const out = scratch.empty(api.FloodSample);
            api.worldSampleFlood(this.#host.world(), scratch.struct(api.Xz, xz(point, 'point')), 1, out);
            return api.FloodSample.read(heap(), out);
        });
    }

    #change(call: (world: number, scratch: Scratch) => void): void {
        withScratch((scratch) => this.#host.change((world) => call(world, scratch)));
    }

    #add(call: (world: number, scratch: Scratch, id: number) => void): number {
        return written((id, scratch) => this.#host.change((world) => call(world, scratch, id)));
    }
}
