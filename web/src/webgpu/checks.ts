// WebGPU reports a wrong texture late, and drops the host's whole frame for it. These refuse it first, by name.
import { TarnError } from '../native/error.ts';
import { checkHostLight } from './host-light.ts';
import type { Frame, RendererOptions } from './types.ts';
import { BufferUsage, TextureUsage } from './usage.ts';

const positionBytes = 16;
const cubeFaces = 6;

export function refuse(field: string, message: string): never {
    throw new TarnError('argument', `${field}: ${message}`, field);
}

/** The index of `value`, which is also its number in the C API. */
export function choose<T extends string>(field: string, choices: readonly T[], value: T): number {
    const index = choices.indexOf(value);
    return index >= 0 ? index : refuse(field, `is "${value}", and must be one of ${choices.join(', ')}`);
}

export function checkOptions(options: RendererOptions): void {
    if (typeof options.colorFormat !== 'string') refuse('colorFormat', 'is missing');
    if (options.depthFormat?.startsWith('depth') === false) refuse('depthFormat', 'is not a format of depth');
    if (![1, 4].includes(options.sampleCount ?? 1)) refuse('sampleCount', 'must be 1 or 4');
    if (options.hostLight) checkHostLight(options.hostLight);
}

function checkSampled(field: string, texture: GPUTexture | undefined): asserts texture {
    if (!(texture instanceof GPUTexture)) refuse(field, 'is not a GPUTexture');
    if (!(texture.usage & TextureUsage.textureBinding)) refuse(field, 'lacks the usage TEXTURE_BINDING');
    if (texture.sampleCount !== 1) refuse(field, 'is multisampled; resolve it first');
    if (texture.format.endsWith('int')) refuse(field, `is ${texture.format}, which holds integers`);
}

function checkFiltered(field: string, texture: GPUTexture | undefined, device: GPUDevice): void {
    checkSampled(field, texture);
    const { format } = texture;
    if (
        format.startsWith('depth') ||
        (format.endsWith('32float') && !device.features.has('float32-filterable'))
    ) {
        refuse(field, `is ${format}, which this device cannot filter; use rgba16float`);
    }
}

export function checkFrame(frame: Frame, device: GPUDevice, options: RendererOptions, pixels: number): void {
    const optional = (['ambientImage', 'foamTexture', 'algaeTexture'] as const).filter(
        (field) => frame[field],
    );
    for (const field of ['sceneColor', 'surroundings', ...optional] as const) {
        checkFiltered(field, frame[field], device);
    }
    if (frame.planarReflection) {
        checkFiltered('planarReflection.color', frame.planarReflection.color, device);
        checkSampled('planarReflection.depth', frame.planarReflection.depth);
    }
    if (
        frame.surroundings.depthOrArrayLayers !== cubeFaces ||
        frame.surroundings.width !== frame.surroundings.height
    ) {
        refuse('surroundings', 'must have six square layers');
    }
    checkSampled('sceneDepth', frame.sceneDepth);
    if (frame.sun?.shadowDepth) {
        checkSampled('sun.shadowDepth', frame.sun.shadowDepth);
        if (!frame.sun.shadowFromCamera)
            refuse('sun.shadowFromCamera', 'is missing, and the sun has a shadow map');
    }

    for (const [field, option] of [
        ['targetColor', 'colorFormat'],
        ['targetDepth', 'depthFormat'],
        ['targetMotion', 'motionFormat'],
        ['targetReactive', 'reactiveFormat'],
    ] as const) {
        const target = frame[field];
        const samples = options.sampleCount ?? 1;
        if (target?.format !== options[option]) {
            refuse(
                field,
                `is ${target?.format ?? 'missing'}, and the renderer's ${option} is ${options[option] ?? 'not given'}`,
            );
        }
        if (!target) continue;
        if (target === frame.sceneColor || target === frame.sceneDepth) {
            refuse(field, 'is also sampled as the scene; give a copy');
        }
        if (!(target.usage & TextureUsage.renderAttachment))
            refuse(field, 'lacks the usage RENDER_ATTACHMENT');
        if (target.sampleCount !== samples) {
            refuse(field, `has ${target.sampleCount} samples, and the renderer's sampleCount is ${samples}`);
        }
    }

    if (options.hostLight?.layout && !frame.hostBindings)
        refuse('hostBindings', 'is missing, and hostLight has a layout');
    const positions = frame.surfacePositions;
    if (
        positions &&
        !(positions.usage & BufferUsage.copyDestination && positions.size >= pixels * positionBytes)
    ) {
        refuse('surfacePositions', `needs the usage COPY_DST and ${pixels * positionBytes} bytes`);
    }
}
