// Rivers, lakes and gates that the user clicks onto the terrain. Each is added to the place's scene, which is baked again.
import { stringify } from 'smol-toml';
import type { Vector3 } from 'three/webgpu';
import { baked, type Job, type Place } from '../files/place.ts';
import type { Point, SceneFile } from '../files/scene.ts';
import { element, onClick, save } from '../page/elements.ts';
import { runJob, say } from '../page/messages.ts';
import type { Viewer } from '../viewer.ts';
import { withGate } from './gates.ts';

export type BodyKind = 'river' | 'lake' | 'gate';

const fewestPoints = { river: 2, lake: 3, gate: 2 };
const riverSpeedMps = 0.8;

/** With a mean depth of two thirds of the deepest, a river of any size flows at about a walking pace. */
function withBody(
    scene: SceneFile,
    kind: 'river' | 'lake',
    clicks: Vector3[],
    widthM: number,
    depthM: number,
): SceneFile {
    const tenths = (value: number) => Math.round(10 * value) / 10;
    const points = clicks.map(({ x, z }): Point => [tenths(x), tenths(z)]);
    if (kind === 'lake')
        return { ...scene, lake: [...(scene.lake ?? []), { shore: points, depth_m: depthM }] };
    if (clicks[0]!.y < clicks.at(-1)!.y) points.reverse();
    const river = {
        points,
        width_m: widthM,
        depth_m: depthM,
        discharge_m3s: tenths((2 / 3) * widthM * depthM * riverSpeedMps),
    };
    return { ...scene, river: [...(scene.river ?? []), river] };
}

export class Sketch {
    readonly #viewer: Viewer;
    readonly #show: (place: Place, job: Job) => Promise<void>;
    #kind: BodyKind | undefined;
    #clicks: Vector3[] = [];
    /** The scene before each body that was added. */
    #history: SceneFile[] = [];
    #saved: SceneFile | undefined;

    /** `show` puts a place in the viewer, with the view as it is. */
    constructor(viewer: Viewer, show: (place: Place, job: Job) => Promise<void>) {
        this.#viewer = viewer;
        this.#show = show;
        viewer.addEventListener('frame', () => this.#draw());
        onClick('finish', () => this.finish());
        onClick('undo', () => this.undo());
        onClick('save-scene', () => this.#saveScene());
        addEventListener('beforeunload', (event) => {
            if (this.hasUnsavedWork) event.preventDefault();
        });
    }

    get hasUnsavedWork(): boolean {
        return this.#history.length > 0 && this.#viewer.place?.scene !== this.#saved;
    }

    /** The tool in hand, if it is one of these. */
    set kind(kind: BodyKind | undefined) {
        this.#kind = kind;
        element('sketch').hidden = kind === undefined;
        for (const other of ['river', 'lake']) element(`${other}-sizes`).hidden = kind !== other;
        this.dropClicks();
    }

    /** For another place. */
    forget(): void {
        this.#history = [];
        this.dropClicks();
    }

    add(point: Vector3): void {
        if (this.#viewer.pilot.land?.outsideM(point.x, point.z) === 0) this.#clicks.push(point);
        else say('That is off the terrain.');
        if (this.#kind === 'gate') this.#clicks = this.#clicks.slice(-fewestPoints.gate);
        this.#draw();
    }

    dropClicks(): void {
        this.#clicks = [];
        this.#draw();
    }

    /** If the bake refuses it, the clicks stay. */
    async finish(): Promise<void> {
        const kind = this.#kind;
        const scene = this.#viewer.place?.scene;
        if (!kind || !scene || this.#clicks.length < fewestPoints[kind]) return;
        if (kind === 'gate') {
            const ends = this.#clicks as [Vector3, Vector3];
            const middle = ends[0].clone().lerp(ends[1], 0.5);
            const middleM = this.#viewer.pilot.land!.at(middle.x, middle.z).heightM;
            const cellM = this.#viewer.place?.world?.info.cellM ?? 1;
            await this.#bake(withGate(scene, ends, middleM, cellM), [...this.#history, scene]);
            return;
        }
        const [width, depth] = [
            element('river-width', HTMLInputElement),
            element(`${kind}-depth`, HTMLInputElement),
        ];
        if ((kind === 'river' && !width.reportValidity()) || !depth.reportValidity()) return;
        await this.#bake(withBody(scene, kind, this.#clicks, width.valueAsNumber, depth.valueAsNumber), [
            ...this.#history,
            scene,
        ]);
    }

    /** Takes back the last click, or else the last body. */
    async undo(): Promise<void> {
        const before = this.#history.at(-1);
        if (this.#clicks.pop()) this.#draw();
        else if (before) await this.#bake(before, this.#history.slice(0, -1));
    }

    async #bake(scene: SceneFile, history: SceneFile[]): Promise<void> {
        await runJob(async (job) => {
            const place = await baked(this.#viewer.place!, scene, job);
            try {
                await this.#show(place, job);
            } finally {
                if (this.#viewer.place === place) {
                    this.#history = history;
                    this.dropClicks();
                }
            }
        });
    }

    #saveScene(): void {
        const { place } = this.#viewer;
        if (!place?.scene) return;
        save(new Blob([stringify(place.scene)], { type: 'application/toml' }), `${place.name}.toml`);
        this.#saved = place.scene;
    }

    #draw(): void {
        const { camera } = this.#viewer;
        const seen = this.#clicks
            .filter((click) => click.clone().applyMatrix4(camera.matrixWorldInverse).z < 0)
            .map((click) => click.clone().project(camera))
            .map(({ x, y }) => `${((1 + x) * innerWidth) / 2} ${((1 - y) * innerHeight) / 2}`);
        element('draft-line').setAttribute(
            'd',
            seen.length > 0 ? `M${seen.join('L')}${this.#kind === 'lake' ? 'Z' : ''}` : '',
        );
        element('draft-points').setAttribute('d', seen.map((point) => `M${point}h0`).join(''));
        element('finish', HTMLButtonElement).disabled =
            !this.#kind || this.#clicks.length < fewestPoints[this.#kind];
        element('undo', HTMLButtonElement).disabled = this.#clicks.length + this.#history.length === 0;
    }
}
