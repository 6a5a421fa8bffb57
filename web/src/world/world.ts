import * as api from '../generated/api.ts';
import { errorOf, TarnError } from '../native/error.ts';
import { heap, withScratch } from '../native/memory.ts';
import { load } from '../native/module.ts';
import type { Vec3, Xz } from '../native/vectors.ts';
import {
    finite,
    indexIn,
    instance,
    list,
    mostWord,
    number,
    optional,
    options,
    vec3,
    whole,
    xz,
} from './checks.ts';
import { type Hull, nativePose, Solid } from './floating.ts';
import { nativeSwell, type Swell } from './swell.ts';
import { disposed, Handle, ownHandle, written } from './handle.ts';
import { arrayAt, nativeInfo, readBodies, readFalls, readInfo, readModels, readProps } from './info.ts';
import type { Body, Fall, Model, Prop, WorldInfo } from './info.ts';
import { LiveWater } from './live.ts';
import { openWorld } from './opening.ts';
import { Parts } from './parts.ts';
import { type PoolDesc, writePool } from './pools.ts';
import { Queries } from './queries.ts';
import { checkLoadOptions, type LoadOptions, openSource, type WorldSource } from './sources.ts';
import {
    checkLookParameter,
    type LookParameter,
    readWater,
    type WaterDesc,
    type WaterType,
    writeWater,
} from './waters.ts';

/** A place around which tiles should be in memory: a player, a camera, a boat. */
export interface Interest {
    centre: Xz;
    /** By default 256. */
    radiusM?: number;
}

export interface StreamDesc {
    interests: readonly Interest[];
    /** For tiles, of which the nearest come first. By default 64 MiB. */
    budgetBytes?: number;
    /** Tiles to unpack in this call, which bounds how long it takes. By default 16. */
    mostLoads?: number;
}

/** Counts of tiles. */
export interface StreamReport {
    loaded: number;
    evicted: number;
    /** On their way, or left for the next call by `mostLoads`. */
    pending: number;
    /** Wanted, with no room. */
    overBudget: number;
    /** Wanted, and waiting for another try after a failure. `unavailableTiles` says why. */
    unavailable: number;
}

export interface UnavailableTile {
    lowest: Xz;
    highest: Xz;
    error: TarnError;
}

export interface WorldMemory {
    tileBytes: number;
    /** The index, the overview and the meshes. */
    residentBytes: number;
    /** Of the file itself: all of it, or the parts that came last. */
    fileBytes: number;
}

const defaultRadiusM = 256;

function interestOf(interest: Interest, field: string): api.Interest {
    const { centre, radiusM = defaultRadiusM } = options(interest, field, ['centre', 'radiusM']);
    return { centre: xz(centre, `${field}.centre`), radiusM: number(radiusM, `${field}.radiusM`) };
}

/** Infinity sets no limit. */
function limitOf(value: number, field: string): number {
    return whole(Math.floor(Math.min(number(value, field), mostWord)), field);
}

/** A baked world. Queries and the renderer see each change at once, and a call that fails changes nothing. */
export class World extends Queries {
    /** These are as baked, whatever has changed since. */
    readonly info: WorldInfo;
    readonly bodies: readonly Body[];
    readonly falls: readonly Fall[];

    readonly live: LiveWater;

    readonly #parts: Parts;
    readonly #world: Handle;
    readonly #snapshot: Handle;
    #props: readonly Prop[] | undefined;
    #models: readonly Model[] | undefined;
    #lastLoad: Promise<unknown> = Promise.resolve();

    private constructor(parts: Parts, world: Handle) {
        super();
        this.#parts = parts;
        this.#world = ownHandle(world, 'World', 'open');
        const snapshot = written((out) => api.snapshotCreate(world.address, out));
        this.#snapshot = new Handle('World', snapshot, api.snapshotDestroy);
        this.info = readInfo(world.address, parts.source.size);
        this.bodies = readBodies(world.address);
        this.falls = readFalls(world.address);
        this.live = new LiveWater({
            world: () => world.address,
            snapshot: () => this.snapshotAddress,
            change: (call) => this.#change(call),
            load: (loading, call) => this.#load(loading, call),
            waterIndex: (water) => this.#waterIndex(water),
            bodyIndex: (body, field) => indexIn(this.bodies, body, field),
        });
    }

    /**
     * Reads the index, the overview and the meshes, and no tile but those under live water: follow it with `loadAll`, `loadAround` or
     * `stream`. A server that has no range requests sends the whole file now.
     */
    static async open(source: WorldSource, loading: LoadOptions = {}): Promise<World> {
        const [opened] = await Promise.all([openSource(source, checkLoadOptions(loading)), load()]);
        const parts = new Parts(opened);
        return parts.waiting(() => new World(parts, openWorld(parts)), loading);
    }

    /** @internal */
    get snapshotAddress(): number {
        return this.#snapshot.address;
    }

    get props(): readonly Prop[] {
        return (this.#props ??= readProps(this.#world.address));
    }

    get models(): readonly Model[] {
        return (this.#models ??= readModels(this.#world.address));
    }

    /** A copy of them as they are now. */
    get waters(): WaterType[] {
        const length = nativeInfo(this.#world.address).waterCount;
        return Array.from({ length }, (_, index) => readWater(this.snapshotAddress, index));
    }

    get memory(): WorldMemory {
        const { tileBytes, residentBytes } = nativeInfo(this.#world.address);
        return { tileBytes, residentBytes, fileBytes: this.#parts.cachedBytes };
    }

    get isDisposed(): boolean {
        return this.#world.isDisposed;
    }

    /** Frees its memory and stops its requests. */
    dispose(): void {
        this.#snapshot.dispose();
        this.#world.dispose();
    }

    /**
     * One step of streaming, for each frame. It drops the tiles that no interest wants, takes in those that have
     * come and sends for the rest, and never waits. A tile that fails is tried again 1, 2, 4 and at most 64 calls later.
     */
    stream(desc: StreamDesc): StreamReport {
        options(desc, 'desc', ['interests', 'budgetBytes', 'mostLoads']);
        const interests = list(desc.interests, 'interests', interestOf);
        return withScratch((scratch) => {
            const members = {
                interests: scratch.array(api.Interest, interests),
                interestCount: interests.length,
                budgetBytes: optional(desc.budgetBytes, 'budgetBytes', limitOf),
                mostLoads: optional(desc.mostLoads, 'mostLoads', limitOf),
            };
            const wanted = scratch.struct(api.StreamDesc, members, api.initStreamDesc);
            const report = scratch.empty(api.StreamReport);
            this.#parts.withoutWaiting(() => {
                this.#change((world) => api.worldStream(world, wanted, 0, report));
                return api.StreamReport.read(heap(), report).loaded;
            });
            return api.StreamReport.read(heap(), report);
        });
    }

    unavailableTiles(): UnavailableTile[] {
        const fill = (tiles: number, room: number): number =>
            written((count) => api.worldUnavailableTiles(this.#world.address, tiles, room, count));
        const count = fill(0, 0);
        return withScratch((scratch) => {
            const tiles = scratch.bytes(count * api.UnavailableTile.size);
            fill(tiles, count);
            return arrayAt(api.UnavailableTile, tiles, count).map(({ lowest, highest, error }) => {
                // The C++ knows only that the bytes were not there.
                const { lastFailure } = this.#parts;
                const neverCame =
                    lastFailure instanceof TarnError && / cannot be read at byte \d+$/.test(error.message);
                return {
                    lowest,
                    highest,
                    error: neverCame ? lastFailure : this.#parts.explained(errorOf(error)),
                };
            });
        });
    }

    /** Keeps exactly the tiles within `radiusM` of any of `centres`, with no budget. */
    async loadAround(centres: Xz | readonly Xz[], radiusM: number, loading: LoadOptions = {}): Promise<void> {
        const places = list([centres].flat(), 'centres', xz);
        number(radiusM, 'radiusM');
        await this.#load(loading, (world) =>
            withScratch((scratch) =>
                api.worldLoadAround(world, scratch.array(api.Xz, places), places.length, radiusM, 0),
            ),
        );
    }

    async loadAll(loading: LoadOptions = {}): Promise<void> {
        await this.#load(loading, (world) => api.worldLoadAll(world, 0));
    }

    /** Reads every tile, checks it, and keeps none. */
    async verify(loading: LoadOptions = {}): Promise<void> {
        await this.#load(loading, api.worldVerify, true);
    }

    /** Returns its id, which is never used for another. */
    addPool(desc: PoolDesc): number {
        return written((pool, scratch) => {
            const given = writePool(scratch, desc, (water) => this.#waterIndex(water));
            this.#change((world) => api.worldAddPool(world, given, pool));
        });
    }

    changePool(pool: number, desc: PoolDesc): void {
        withScratch((scratch) => {
            const given = writePool(scratch, desc, (water) => this.#waterIndex(water));
            this.#change((world) => api.worldChangePool(world, whole(pool, 'pool'), given));
        });
    }

    movePool(pool: number, byM: Vec3): void {
        withScratch((scratch) => {
            const by = scratch.struct(api.DVec3, vec3(byM, 'byM'));
            this.#change((world) => api.worldMovePool(world, whole(pool, 'pool'), by));
        });
    }

    removePool(pool: number): void {
        this.#change((world) => api.worldRemovePool(world, whole(pool, 'pool')));
    }

    /**
     * A water for pools. Returns its index in `waters`. One whose look has a larger scale than any before it
     * changes all waves at once, so add it before play starts.
     */
    addWater(type: WaterDesc): number {
        return withScratch((scratch) => {
            const given = writeWater(scratch, type);
            const water = scratch.word();
            this.#change((world) => api.worldAddWater(world, given, water));
            return heap().getUint16(water, true);
        });
    }

    /**
     * Of a lake or the sea, by index or name. This and the other changes start at the time last given to
     * `advance`, and ease to their end over `overS`.
     */
    changeLevel(body: number | string, levelM: number, overS = 0): void {
        const index = indexIn(this.bodies, body, 'body');
        this.#change((world) =>
            api.worldChangeLevel(world, index, finite(levelM, 'levelM'), finite(overS, 'overS')),
        );
    }

    /** One of `waters`, by index or name, becomes `type`, and takes its name. */
    changeWater(water: number | string, type: WaterDesc, overS = 0): void {
        const index = this.#waterIndex(water);
        withScratch((scratch) => {
            const given = writeWater(scratch, type);
            this.#change((world) => api.worldChangeWater(world, index, given, finite(overS, 'overS')));
        });
    }

    /** One parameter of a water's look. The others keep their goals. */
    changeLook(water: number | string, name: LookParameter, value: number, overS = 0): void {
        const index = this.#waterIndex(water);
        checkLookParameter(name);
        finite(value, 'value');
        withScratch((scratch) => {
            const given = scratch.text(name);
            this.#change((world) => api.worldChangeLook(world, index, given, value, finite(overS, 'overS')));
        });
    }

    /** `fromDeg` is a compass bearing: 270 blows from the west. */
    changeWind(speedMps: number, fromDeg: number, overS = 0): void {
        this.#change((world) =>
            api.worldChangeWind(
                world,
                finite(speedMps, 'speedMps'),
                finite(fromDeg, 'fromDeg'),
                finite(overS, 'overS'),
            ),
        );
    }

    /** As `changeWind`, with the open sea's waves stated. A height or a period of 0 is left to the wind. */
    changeWindSea(speedMps: number, sea: Swell, overS = 0): void {
        withScratch((scratch) => {
            const given = scratch.struct(api.Swell, nativeSwell(sea, 'sea'));
            this.#change((world) =>
                api.worldChangeWindSea(world, finite(speedMps, 'speedMps'), given, finite(overS, 'overS')),
            );
        });
    }

    /** `swell` is 0 or 1. A height of 0 ends it. */
    changeSwell(swell: number, waves: Swell, overS = 0): void {
        withScratch((scratch) => {
            const given = scratch.struct(api.Swell, nativeSwell(waves, 'waves'));
            this.#change((world) =>
                api.worldChangeSwell(world, whole(swell, 'swell', 0, 1), given, finite(overS, 'overS')),
            );
        });
    }

    /** Brings the changes under way to where they are at `timeS`, and steps live water up to there. */
    advance(timeS: number): void {
        this.#change((world) => api.worldAdvance(world, finite(timeS, 'timeS')));
    }

    /** Replaces the volumes that keep water out of boats. */
    setHulls(hulls: readonly Hull[]): void {
        const given = list(hulls, 'hulls', (hull, field) => ({
            solid: instance(options(hull, field, ['solid', 'pose']).solid, `${field}.solid`, Solid).address,
            pose: nativePose(hull.pose, `${field}.pose`),
        }));
        withScratch((scratch) =>
            this.#change((world) => api.worldSetHulls(world, scratch.array(api.Hull, given), given.length)),
        );
    }

    #waterIndex(water: number | string): number {
        const count = nativeInfo(this.#world.address).waterCount;
        const isIndex = typeof water === 'number' && Number.isInteger(water) && water >= 0 && water < count;
        return isIndex ? water : indexIn(this.waters, water, 'water');
    }

    #change(call: (world: number) => void): void {
        call(this.#world.address);
        api.snapshotRefresh(this.#snapshot.address, this.#world.address);
    }

    /** Loads take turns, so that the last one asked for has the last word. */
    async #load(loading: LoadOptions, call: (world: number) => void, needsAll = false): Promise<void> {
        const { signal } = checkLoadOptions(loading);
        if (this.isDisposed) throw disposed('World');
        const earlier = this.#lastLoad;
        const turn = untilAborted(earlier, signal).then(() =>
            this.#parts.waiting(() => this.#change(call), loading, needsAll),
        );
        this.#lastLoad = Promise.allSettled([earlier, turn]).then(() => {});
        await turn;
    }
}

function untilAborted(wait: Promise<unknown>, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve) => {
        const end = (): void => {
            signal?.removeEventListener('abort', end);
            resolve();
        };
        signal?.addEventListener('abort', end);
        void wait.then(end);
    });
}
