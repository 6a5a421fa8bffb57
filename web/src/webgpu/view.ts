import * as api from '../generated/api.ts';
import { heap, readText, withScratch, wordAt } from '../native/memory.ts';
import { choose, refuse } from './checks.ts';
import type { Resources } from './resources.ts';
import { Timer } from './timer.ts';
import type { PassTime, Quality, ViewOptions } from './types.ts';

/** In the C API's order. */
export const qualities: readonly Quality[] = ['low', 'medium', 'high', 'reference'];
const pointerBytes = 4;

/** @internal */
export interface ViewOwner {
    device: GPUDevice;
    planner: number;
    resources: Resources;
    views: Set<View>;
}

function checkSize(width: number, height: number): void {
    for (const [field, pixels] of Object.entries({ width, height })) {
        if (pixels !== pixels >>> 0) refuse(field, `is ${pixels}, and must be a whole number of pixels`);
    }
}

/** The images and the history of one camera. `Renderer.createView` makes it. */
export class View {
    readonly quality: Quality;
    /** @internal */
    readonly timer: Timer | undefined;
    readonly #owner: ViewOwner;
    #address: number;
    #info: api.PlanViewInfo;

    /** @internal */
    constructor(
        owner: ViewOwner,
        { width, height, quality = 'medium', timestamps, veil, reuseLastFrame }: ViewOptions,
    ) {
        checkSize(width, height);
        if (timestamps && !owner.device.features.has('timestamp-query')) {
            refuse('timestamps', 'needs a device with the feature timestamp-query');
        }
        this.#owner = owner;
        this.quality = quality;
        this.#address = withScratch((scratch) => {
            const desc = {
                width,
                height,
                veil,
                reuseLastFrame,
                quality: choose('quality', qualities, quality),
            };
            const made = scratch.word();
            api.planViewCreate(owner.planner, scratch.struct(api.ViewDesc, desc, api.initPlanViewDesc), made);
            return wordAt(made);
        });
        const { passes, passCount } = (this.#info = this.#readInfo());
        const names = Array.from({ length: passCount }, (_, pass) =>
            readText(wordAt(passes + pass * pointerBytes)),
        );
        this.timer = timestamps ? new Timer(owner.device, names) : undefined;
        owner.views.add(this);
    }

    get width(): number {
        return this.#info.width;
    }

    get height(): number {
        return this.#info.height;
    }

    /** Of the newest frame whose times have come back. Empty until then, and without `timestamps`. */
    get passTimes(): readonly PassTime[] {
        return this.timer?.times ?? [];
    }

    /** With `veil`: what the water does along each pixel's ray, for `veilWgsl`. `resize` makes another. */
    get veil(): GPUTexture | undefined {
        const resource = this.#address && this.#info.veil;
        return resource ? (this.#owner.resources.object({ resource, host: 0 }) as GPUTexture) : undefined;
    }

    /** @internal */
    get address(): number {
        return this.#address || refuse('view', 'has been disposed');
    }

    /** Keeps its pipelines and its history. */
    resize(width: number, height: number): void {
        checkSize(width, height);
        if (width === this.width && height === this.height) return;
        api.planViewResize(this.#owner.planner, this.address, width, height);
        this.#info = this.#readInfo();
    }

    dispose(): void {
        if (!this.#owner.views.delete(this)) return;
        api.planViewDestroy(this.#address);
        this.#address = 0;
        if (this.timer) this.#owner.resources.retire(this.timer);
    }

    #readInfo(): api.PlanViewInfo {
        return withScratch((scratch) => {
            const info = scratch.empty(api.PlanViewInfo);
            api.planViewInfo(this.#address, info);
            return api.PlanViewInfo.read(heap(), info);
        });
    }
}
