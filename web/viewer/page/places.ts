// Choosing what to show: by the address, from the list of scenes, or by giving files.
import { readAddress, type View } from '../address.ts';
import { builtInScenes, firstScene, openBuiltIn } from '../files/built-in.ts';
import { openDropped } from '../files/dropped.ts';
import type { Job, Place } from '../files/place.ts';
import { Sketch } from '../play/sketch.ts';
import type { Viewer } from '../viewer.ts';
import { element, onClick, save } from './elements.ts';
import { runJob, say } from './messages.ts';
import { askScale } from './scale-dialog.ts';

const mostNotes = 4;
const capitalised = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);

export class Places {
    readonly sketch: Sketch;
    readonly #viewer: Viewer;
    readonly #scenes = element('scene', HTMLSelectElement);
    readonly #cameras = element('camera', HTMLSelectElement);
    /** A view of the user's own file, from the address, until they give that file again. */
    #awaited: View = {};

    constructor(viewer: Viewer) {
        this.#viewer = viewer;
        this.sketch = new Sketch(viewer, (place, job) => this.#show(place, viewer.view, job));
        addEventListener('hashchange', () => void this.followAddress());

        this.#scenes.addEventListener('change', () => {
            const name = this.#scenes.value;
            this.#scenes.blur();
            void this.#open(
                (job) => openBuiltIn(name, job),
                () => this.#habits,
            );
        });
        this.#cameras.addEventListener('change', () => {
            viewer.goTo(viewer.place?.scene?.camera?.[Number(this.#cameras.value)]);
            this.#cameras.selectedIndex = 0;
            this.#cameras.blur();
        });
        onClick(
            'save-world',
            () => viewer.place?.worldFile && save(viewer.place.worldFile, `${viewer.place.name}.tarn`),
        );
        this.#listenForFiles();
        this.#list();
    }

    async followAddress(): Promise<void> {
        const { view, ignored } = readAddress(location.hash);
        const { scene = firstScene, file } = view;
        const shown = this.#viewer.view;
        if (file === undefined ? scene === shown.scene : file === shown.file) {
            this.#viewer.setView(view);
        } else if (file === undefined) {
            if (
                !(await this.#open(
                    (job) => openBuiltIn(scene, job),
                    () => view,
                ))
            )
                return;
        } else {
            this.#awaited = view;
            say(
                `This view is of ${file}, which stays on your computer. Drop it here again, or choose a scene.`,
            );
        }
        if (ignored.length > 0) say(`The viewer cannot use this part of the address: ${ignored.join(', ')}`);
    }

    /** What stays the same from one place to the next. */
    get #habits(): View {
        const { quality, controls, time } = this.#viewer.place ? this.#viewer.view : this.#awaited;
        return { quality, controls, time };
    }

    #listenForFiles(): void {
        const openFiles = (files: File[]) => {
            if (files.length === 0) return;
            const viewOf = ({ address }: Place) =>
                'file' in address && address.file === this.#awaited.file ? this.#awaited : this.#habits;
            void this.#open((job) => openDropped(files, askScale, job), viewOf);
        };
        const picker = element('files', HTMLInputElement);
        onClick('open', () => picker.click());
        picker.addEventListener('change', () => {
            openFiles([...(picker.files ?? [])]);
            picker.value = '';
        });
        addEventListener('dragover', (event) => {
            event.preventDefault();
            document.body.classList.add('dragging');
        });
        addEventListener('dragleave', () => document.body.classList.remove('dragging'));
        addEventListener('drop', (event) => {
            event.preventDefault();
            document.body.classList.remove('dragging');
            openFiles([...(event.dataTransfer?.files ?? [])]);
        });
    }

    /** If it fails, the place before stays. */
    async #open(load: (job: Job) => Promise<Place>, viewOf: (place: Place) => View): Promise<boolean> {
        const mayLeave =
            !this.sketch.hasUnsavedWork ||
            confirm('Leave the rivers, lakes and gates that you have not saved?');
        const opened =
            mayLeave &&
            (await runJob(async (job) => {
                const place = await load(job);
                await this.#show(place, viewOf(place), job);
                this.#awaited = {};
                this.sketch.forget();
            }));
        this.#list();
        return opened;
    }

    async #show(place: Place, view: View, job: Job): Promise<void> {
        const viewer = this.#viewer;
        job.report('Planting the land');
        try {
            job.signal.throwIfAborted();
            await viewer.show(place, view);
        } catch (error) {
            if (viewer.place !== place) place.world?.dispose();
            throw error;
        }
        this.#list();
        const more = place.notes.length - mostNotes;
        say(
            ...place.notes.slice(0, mostNotes),
            ...(more > 0 ? [`There are ${more} more notes, which tarn bake prints.`] : []),
        );
        await viewer.nextFrame(() => job.report('Preparing the shaders'));
    }

    #list(): void {
        const { place } = this.#viewer;
        const { scene, file } = this.#viewer.view;
        const own =
            scene === undefined
                ? [Object.assign(new Option(file ?? 'Scene', '', true, true), { disabled: true })]
                : [];
        this.#scenes.replaceChildren(
            ...own,
            ...builtInScenes.map((name) => new Option(capitalised(name), name, false, name === scene)),
        );
        const cameras = (place?.scene?.camera ?? []).map(
            ({ name }, index) =>
                new Option(
                    capitalised(typeof name === 'string' ? name : `camera ${index + 1}`),
                    String(index),
                ),
        );
        this.#cameras.replaceChildren(
            Object.assign(new Option('Go to', ''), { hidden: true }),
            ...cameras,
            new Option('Whole terrain', '-1'),
        );
        this.#cameras.selectedIndex = 0;
        element('save-scene', HTMLButtonElement).disabled = !place?.editable;
        element('save-world', HTMLButtonElement).disabled = !place?.worldFile;
        document.title = place ? `${file ?? capitalised(place.name)} · Tarn` : 'Tarn';
    }
}
