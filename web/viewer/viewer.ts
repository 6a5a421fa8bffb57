// Shows one place: it keeps the view, and draws a frame whenever one is needed and the GPU has room for it.
import { type WaterType, waterTypes } from 'tarn-water';
import { Water } from 'tarn-water/three';
import type { Quality } from 'tarn-water/webgpu';
import { EventDispatcher, MathUtils, PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three/webgpu';
import type { View } from './address.ts';
import type { Display } from './display.ts';
import type { Place } from './files/place.ts';
import { hourOf, type SceneCamera } from './files/scene.ts';

import { Pilot, type Stand } from './navigation/pilot.ts';
import { Gates } from './play/gates.ts';
import { Toys } from './play/toys.ts';
import { Landscape } from './scenery/landscape.ts';
import { Mirror } from './scenery/mirror.ts';
import { Scenery } from './scenery/scenery.ts';

const longestStepS = 0.1;
const defaultFovDeg = 60; // as a scene's camera has
const startS = 10;
const windEaseS = 1;
/** Of the slider, for a sea that is baked for more. */
const widestTideM = 8;
/** For building scenery: between the frames of a moving picture, and while nothing is drawn. */
const buildMs = { drawing: 4, waiting: 40 };
const sceneryDetail: Record<Quality, number> = { low: 0.75, medium: 1, high: 1.15, reference: 1.3 };

interface Events {
    /** The view or the place has changed. */
    view: object;
    /** A frame has been sent to the GPU. */
    frame: object;
    failure: { error: unknown };
}

export class Viewer extends EventDispatcher<Events> {
    readonly display: Display;
    readonly camera = new PerspectiveCamera(defaultFovDeg, 1, 0.05, 200_000);
    readonly pilot: Pilot;
    readonly toys = new Toys();
    readonly gates = new Gates();
    place: Place | undefined;
    /** From the first place that has water. */
    water: Water | undefined;

    readonly #scenery = new Scenery();
    readonly #mirror = new Mirror();
    readonly #awaitingFrame: ((finished: Promise<void>) => void)[] = [];
    #makingWater: Promise<Water> | undefined;
    #view: View = {};
    #bakedWaters: WaterType[] = [];
    #needsFrame = false;
    #settling = false;
    #lastTickMs = performance.now();
    #lastFrameMs = performance.now();

    constructor(display: Display) {
        super();
        this.display = display;
        this.pilot = new Pilot(this.camera, display.renderer.domElement);
        this.#scenery.add(this.toys, this.gates);
        addEventListener('resize', () => this.requestFrame());
        display.onDefaultQuality = () => this.change({});
        void display.renderer.setAnimationLoop(() => this.#tick());
    }

    /** What the user has chosen. */
    get view(): View {
        if (!this.place) return this.#view;
        const { eye, at } = this.pilot.stand;
        return { ...this.#view, ...this.place.address, eye: eye.toArray(), at: at.toArray() };
    }

    get sea() {
        return this.place?.world?.bodies.find(({ kind }) => kind === 'ocean');
    }

    /** The same, with what the place has where the user has chosen nothing. */
    get settings() {
        const baked = this.place?.world?.info.wind;
        const {
            wind = baked?.speedMps ?? 4,
            from = baked?.fromDeg ?? 270,
            swell = this.place?.world?.info.swells[0]?.heightM ?? 0,
            hour = hourOf(this.place?.scene ?? {}),
        } = this.#view;
        const {
            quality = this.display.defaultQuality,
            controls = 'orbit',
            fov = defaultFovDeg,
            water,
            time,
        } = this.#view;
        const { lowestTideM = 0, highestTideM = 0 } = this.sea ?? {};
        const tides = [Math.max(lowestTideM, -widestTideM), Math.min(highestTideM, widestTideM)] as const;
        const tide = Math.min(Math.max(this.#view.tide ?? 0, lowestTideM), highestTideM);
        return {
            wind,
            from,
            swell,
            tide,
            tides,
            hour,
            quality,
            controls,
            fov,
            water,
            paused: time !== undefined,
        };
    }

    /** Takes over the place's world, and disposes of the one before. */
    async show(place: Place, view: View): Promise<void> {
        const { world } = place;
        const land = new Landscape(place.map, world, place.generated);
        if (world && !this.water) {
            this.water = await (this.#makingWater ??= Water.create(this.display.renderer, world, {
                timestamps: true,
                streamRadiusM: 0,
            }));
            if (world.live.report().cells === 0) this.water.timeS = startS;
            this.#scenery.add(this.water);
        }
        this.toys.putAway();
        if (this.water) {
            this.water.visible = world !== undefined;
            if (world) this.water.world = world;
            this.water.groundHeight = (x, z) => land.naturalHeight(x, z);
        }
        this.#scenery.settle(land, place.scene?.lamp ?? []);
        this.place?.world?.dispose();
        this.place = place;
        this.pilot.land = land;
        this.#bakedWaters = world?.waters ?? [];
        this.#settling = true;
        this.setView(view);
    }

    /** Replaces the whole view. Without a camera of its own it has the scene's first. */
    setView({ eye, at, scene: _scene, file: _file, ...rest }: View): void {
        this.#view = {};
        this.change(
            {
                controls: undefined,
                wind: undefined,
                swell: undefined,
                tide: undefined,
                water: undefined,
                ...rest,
            },
            0,
        );
        if (eye && at) this.pilot.jump({ eye: new Vector3(...eye), at: new Vector3(...at) });
        else this.goTo(this.place?.scene?.camera?.[0], rest.fov);
    }

    change(changes: View, easeS = this.settings.paused ? 0 : windEaseS): void {
        Object.assign(this.#view, changes);
        const { wind, from, swell, tide, water, controls } = this.settings;
        const world = this.place?.world;
        if (this.water && world && changes.time !== undefined) this.water.timeS = changes.time;
        if ('controls' in changes) this.pilot.flying = controls === 'fly';
        if ('wind' in changes || 'from' in changes) {
            // The scene's stated sea lasts until the user chooses a wind.
            const stated = this.#view.wind === undefined ? world?.info.wind : undefined;
            world?.changeWindSea(
                wind,
                { heightM: stated?.heightM ?? 0, periodS: stated?.periodS ?? 0, fromDeg: from },
                easeS,
            );
            this.#scenery.setWind(wind, from);
        }
        if (world && this.sea && 'swell' in changes) {
            const { periodS, fromDeg } = world.info.swells[0] ?? {
                periodS: 12,
                fromDeg: world.info.wind.fromDeg,
            };
            const shortestS = 3 * Math.sqrt(swell); // or it would break
            world.changeSwell(0, { heightM: swell, periodS: Math.max(periodS, shortestS), fromDeg }, easeS);
        }
        if (world && this.sea && 'tide' in changes) {
            world.changeLevel(world.bodies.indexOf(this.sea), this.sea.lowestLevelM + tide, easeS);
        }
        if ('water' in changes && world) {
            const type = waterTypes().find(({ name }) => name === water);
            if (!type) delete this.#view.water;
            this.#bakedWaters.forEach((baked, index) =>
                world.changeWater(index, { ...(type ?? baked), name: baked.name }, easeS),
            );
        }
        this.requestFrame();
        this.dispatchEvent({ type: 'view' });
    }

    /** Without a camera, it looks over the whole terrain from the south. */
    goTo(camera: SceneCamera | undefined, fov = camera?.fov_deg): void {
        const stand = camera
            ? { eye: new Vector3(...camera.position), at: new Vector3(...camera.look_at) }
            : this.#overview();
        if (stand) this.pilot.jump(this.pilot.withPivot(stand));
        this.change({ fov });
    }

    pause(paused: boolean): void {
        this.change({ time: paused ? (this.water?.timeS ?? startS) : undefined });
    }

    /** Pauses, a little later. */
    step(): void {
        if (this.place?.world) this.water?.update(longestStepS);
        this.#view.time = this.water?.timeS ?? startS;
        this.change({});
    }

    /** The water or the ground at a point of the page. */
    pick(clientX: number, clientY: number): Vector3 | undefined {
        return this.pilot.land?.hit(this.casterAt(clientX, clientY).ray, this.camera.far);
    }

    casterAt(clientX: number, clientY: number): Raycaster {
        const caster = new Raycaster();
        this.camera.updateMatrixWorld();
        caster.setFromCamera(
            new Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
            this.camera,
        );
        return caster;
    }

    requestFrame(): void {
        this.#needsFrame = true;
        this.display.renderer.domElement.ariaBusy = 'true';
    }

    /** Settles when the GPU has finished the next frame. `onSent` is called when that frame is on its way. */
    async nextFrame(onSent: () => void): Promise<void> {
        this.requestFrame();
        await new Promise<void>((resolve) => {
            this.#awaitingFrame.push((finished) => {
                onSent();
                resolve(finished);
            });
        });
    }

    stop(): void {
        void this.display.renderer.setAnimationLoop(null);
    }

    #overview(): Stand | undefined {
        const { land } = this.pilot;
        if (!land) return undefined;
        const [x, z] = [land.map.originM.x + land.sizeM.x / 2, land.map.originM.z + land.sizeM.z / 2];
        const at = new Vector3(x, land.at(x, z).heightM, z);
        const spanM = Math.max(land.sizeM.x, land.sizeM.z);
        return { at, eye: new Vector3(x, land.relief.highestM + 0.65 * spanM, z + 0.7 * spanM) };
    }

    #tick(): void {
        const nowMs = performance.now();
        const moved = this.place !== undefined && this.pilot.update((nowMs - this.#lastTickMs) / 1000);
        this.#lastTickMs = nowMs;
        if (!this.place) return;
        if (moved) this.change({});

        const { display } = this;
        const { quality, paused } = this.settings;
        // A small picture cannot show small things.
        const rows = MathUtils.clamp(display.sizeFor(quality).height / 900, 0.1, 1);
        const waits = this.#settling || display.isSlow;
        const { changed, complete } = this.#scenery.refine(
            this.camera.position,
            sceneryDetail[quality] * Math.sqrt(rows),
            waits ? buildMs.waiting : buildMs.drawing,
        );
        if (changed) this.requestFrame();
        if (complete) this.#settling = false;

        const wanted = this.#needsFrame || (!paused && this.place.world !== undefined);
        if (wanted && display.hasRoom && (complete || !waits)) {
            this.#needsFrame = false;
            const finished = display
                .submit(() => this.#draw(nowMs))
                .catch((error: unknown) => this.dispatchEvent({ type: 'failure', error }));
            for (const tell of this.#awaitingFrame.splice(0)) tell(finished);
        }
        display.renderer.domElement.ariaBusy = String(wanted || !complete || !display.isIdle);
    }

    #draw(nowMs: number): void {
        const { camera, water } = this;
        const { renderer } = this.display;
        const { quality, hour, fov, paused } = this.settings;
        const { width, height } = this.display.sizeFor(quality);
        if (renderer.domElement.width !== width || renderer.domElement.height !== height)
            renderer.setSize(width, height, false);
        camera.aspect = innerWidth / innerHeight;
        // An upright phone keeps some of the picture's width.
        camera.fov = Math.min(fov / Math.min(camera.aspect, 1) ** 0.5, Math.max(fov, 100));
        camera.updateProjectionMatrix();

        const world = this.place?.world;
        if (this.#scenery.setHour(hour)) this.#mirror.forget();
        if (water && world) {
            water.quality = quality;
            water.update(paused ? 0 : Math.min((nowMs - this.#lastFrameMs) / 1000, longestStepS));
        }
        const gatesMoved = this.gates.follow(world);
        this.#scenery.follow(camera, Math.min(width, height), water?.timeS ?? 0);
        if (water && world) this.#mirror.update(renderer, this.#scenery, water, camera, this.toys, paused);
        if (gatesMoved || this.toys.children.length > 0) this.#scenery.moveShadows();
        renderer.render(this.#scenery, camera);
        this.#lastFrameMs = nowMs;
        this.dispatchEvent({ type: 'frame' });
    }
}
