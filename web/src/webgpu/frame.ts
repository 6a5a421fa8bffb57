// A Frame as the planner takes it.
import * as api from '../generated/api.ts';
import { TarnError } from '../native/error.ts';
import { heap, type Scratch } from '../native/memory.ts';
import type { Mat4, Vec3 } from '../native/vectors.ts';
import { refuse } from './checks.ts';
import type { Resources } from './resources.ts';
import type { Camera, Fog, Frame, LocalLight } from './types.ts';

const harmonicCount = 9;
const defaultLight = { rangeM: 40, direction: { x: 0, y: -1, z: 0 }, coneCosine: -1 };
const farthestBlock = 2 ** 31 - 1;

/** The planner's names for what it refuses, where a Frame's differ. */
const fieldNames = new Map([
    ['transforms.ModelViewMat', 'camera.view'],
    ['projection.ProjMat', 'camera.projection'],
    ['jitterPixels', 'camera.jitterPixels'],
]);

export function inFrameTerms(error: unknown): unknown {
    if (!(error instanceof TarnError)) return error;
    const field = fieldNames.get(error.field) ?? error.field.replace(/^facts\./, '');
    return new TarnError(error.kind, error.message.replace(error.field, field), field);
}

function matrix(field: string, m: Mat4): api.Mat4 {
    return m?.length === 16 ? { m } : refuse(field, "must be 16 numbers, such as a matrix's elements");
}

/** The uniform blocks give a position as its block, and that minus the position. */
function globalsOf({ position }: Camera, usual: api.Globals): api.Globals {
    const [x, y, z] = [Math.floor(position.x), Math.floor(position.y), Math.floor(position.z)];
    if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < farthestBlock)) {
        refuse('camera.position', 'must have finite x, y and z');
    }
    const CameraOffset = { x: x - position.x, y: y - position.y, z: z - position.z };
    return { ...usual, CameraBlockPos: [x, y, z], CameraOffset };
}

function fogOf(fog: Fog, usual: api.Fog): api.Fog {
    return {
        ...usual,
        FogColor: [fog.color.x, fog.color.y, fog.color.z, fog.opacity ?? 1],
        FogEnvironmentalStart: fog.startM,
        FogEnvironmentalEnd: fog.endM,
        FogRenderDistanceStart: fog.renderDistanceStartM ?? usual.FogRenderDistanceStart,
        FogRenderDistanceEnd: fog.renderDistanceEndM ?? usual.FogRenderDistanceEnd,
    };
}

const lightOf = (light: LocalLight): api.LocalLight => ({
    position: light.position,
    intensity: light.intensity,
    rangeM: light.rangeM ?? defaultLight.rangeM,
    direction: light.direction ?? defaultLight.direction,
    coneCosine: light.coneCosine ?? defaultLight.coneCosine,
});

const factsOf = (texture: GPUTexture | undefined): api.PlanImageFacts => ({
    format: 0,
    usage: 0,
    width: texture?.width ?? 0,
    height: texture?.height ?? 0,
});

function harmonicsAt(scratch: Scratch, harmonics: readonly Vec3[] | undefined): number {
    if (harmonics && harmonics.length !== harmonicCount)
        refuse('ambientHarmonics', `must have ${harmonicCount}`);
    return harmonics ? scratch.array(api.Vec3, harmonics) : 0;
}

let defaults: api.PlanFrame | undefined;

/** Returns its address. */
export function writeFrame(scratch: Scratch, frame: Frame, resources: Resources): number {
    const address = scratch.struct(api.PlanFrame, {}, api.initPlanFrame);
    const usual = (defaults ??= api.PlanFrame.read(heap(), address));
    const { camera, sun, lights = [], surroundingsPosition, planarReflection: planar } = frame;
    const whole: Partial<api.PlanFrame> = {
        globals: globalsOf(camera, usual.globals),
        projection: { ProjMat: matrix('camera.projection', camera.projection) },
        transforms: { ...usual.transforms, ModelViewMat: matrix('camera.view', camera.view) },
        jitterPixels: camera.jitterPixels,
        orthographicLooksDownPlusZ: camera.orthographicLooksDownPlusZ,
        fog: frame.fog && fogOf(frame.fog, usual.fog),
        sun: sun && {
            direction: sun.direction,
            irradiance: sun.irradiance,
            shadowDepth: resources.host(sun.shadowDepth),
            shadowFromCamera: matrix(
                'sun.shadowFromCamera',
                sun.shadowFromCamera ?? usual.sun.shadowFromCamera.m,
            ),
        },
        surroundingsPosition: surroundingsPosition ? scratch.array(api.DVec3, [surroundingsPosition]) : 0,
        planarReflection: planar && {
            color: resources.host(planar.color),
            depth: resources.host(planar.depth),
            levelM: planar.levelM,
            imageFromCamera: matrix('planarReflection.imageFromCamera', planar.imageFromCamera),
        },
        skyIrradiance: frame.skyIrradiance,
        preExposure: frame.preExposure,
        lights: scratch.array(api.LocalLight, lights.map(lightOf)),
        lightCount: lights.length,
        ambientHarmonics: harmonicsAt(scratch, frame.ambientHarmonics),
        facts: {
            sceneColor: factsOf(frame.sceneColor),
            sceneDepth: factsOf(frame.sceneDepth),
            targetColor: factsOf(frame.targetColor),
            targetDepth: factsOf(frame.targetDepth),
            targetMotion: factsOf(frame.targetMotion),
            targetReactive: factsOf(frame.targetReactive),
        },
        debugView: frame.debugView ? scratch.text(frame.debugView) : 0,
    };
    for (const key of handleKeys) whole[key] = resources.host(frame[key]);
    for (const key of numberKeys) whole[key] = frame[key];
    for (const key of switchKeys) whole[key] = frame[key];
    api.PlanFrame.write(heap(), address, whole);
    return address;
}

const handleKeys = [
    'surroundings',
    'ambientImage',
    'sceneColor',
    'sceneDepth',
    'targetColor',
    'targetDepth',
    'targetMotion',
    'targetReactive',
    'surfacePositions',
    'foamTexture',
    'algaeTexture',
    'hostBindings',
] as const;
const numberKeys = ['rain', 'renderWidth', 'renderHeight'] as const;
const switchKeys = [
    'resetHistory',
    'screenReflections',
    'reflectionFilter',
    'culling',
    'waterVolume',
    'wetBanks',
] as const;
