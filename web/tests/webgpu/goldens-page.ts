// In the page: draws a subject from the files that tests/golden/inputs_main.cpp wrote.
import { Solid, type Vec2, type Vec3, waterType, World, type Xz } from '../../src/index.ts';
import * as webgpu from '../../src/webgpu/index.ts';
import { cubeMap, depthTexture, filled, openDevice, pixelsOf, submit, texture } from './bare-host.ts';

interface Shot {
    timeS: number;
    frame: webgpu.Frame;
    colors: string;
    depths: string;
    sky: string;
    skySide: number;
    planar: { colors: string; depths: string; levelM: number; imageFromCamera: number[] } | null;
    shadow: string | null;
    glass: string | null;
}

export interface Subject {
    name: string;
    output: 'color' | 'glass' | 'motion' | 'reactive';
    view: webgpu.ViewOptions;
    ripples: webgpu.RendererOptions['ripples'];
    world: string;
    pools: { water: string; outline: Xz[]; levelM: number; flowMps: Vec2 }[];
    liveS: number;
    hullSizeM: Vec3 | null;
    stirs: { timeS: number; splashes: webgpu.Splash[]; wakes: webgpu.Wake[] }[];
    shots: Shot[];
}

const shadowSide = 128;
const origin = { x: 0, y: 0, z: 0 };
export const device = await openDevice();
let folder: string;
const read = async (name: string): Promise<ArrayBuffer> => (await fetch(folder + name)).arrayBuffer();

async function worldOf({ world: file, pools, liveS, hullSizeM }: Subject): Promise<World> {
    const world = await World.open(new Uint8Array(await read(file)));
    await world.loadAll();
    world.advance(liveS);
    for (const pool of pools) world.addPool({ ...pool, water: world.addWater(waterType(pool.water)) });
    if (hullSizeM) {
        world.setHulls([
            { solid: Solid.box(hullSizeM), pose: { position: origin, rotation: { ...origin, w: 1 } } },
        ]);
    }
    return world;
}

async function frameOf(shot: Shot, size: number[], moves: boolean): Promise<webgpu.Frame> {
    const [colors, depths] = [await read(shot.colors), await read(shot.depths)];
    const shadowDepth = shot.shadow
        ? depthTexture(device, [shadowSide, shadowSide], await read(shot.shadow))
        : undefined;
    const { planar } = shot;
    const planarReflection = planar
        ? {
              color: filled(device, 'rgba16float', size, await read(planar.colors)),
              depth: depthTexture(device, size, await read(planar.depths)),
              levelM: planar.levelM,
              imageFromCamera: planar.imageFromCamera,
          }
        : undefined;
    return {
        ...shot.frame,
        sun: { ...shot.frame.sun!, shadowDepth },
        surroundings: cubeMap(device, shot.skySide, await read(shot.sky)),
        planarReflection,
        sceneColor: filled(device, 'rgba16float', size, colors),
        targetColor: filled(device, 'rgba16float', size, colors),
        sceneDepth: depthTexture(device, size, depths),
        targetDepth: depthTexture(device, size, depths),
        targetMotion: moves ? texture(device, 'rg16float', size) : undefined,
        targetReactive: moves ? texture(device, 'r8unorm', size) : undefined,
    };
}

/** Three floats a pixel. */
export async function draw(subject: Subject, folderUrl: string): Promise<number[]> {
    folder = folderUrl;
    const moves = subject.shots.length > 1;
    const world = await worldOf(subject);
    const renderer = await webgpu.Renderer.create(device, {
        colorFormat: 'rgba16float',
        depthFormat: 'depth32float',
        ripples: subject.ripples,
        ...(moves && { motionFormat: 'rg16float', reactiveFormat: 'r8unorm' }),
    });
    for (const stir of subject.stirs) {
        submit(device, (encoder) => {
            renderer.update(encoder, world, stir.timeS);
            renderer.stir(encoder, { ...stir, centre: origin });
        });
    }
    const view = renderer.createView(subject.view);
    let frame!: webgpu.Frame;
    for (const shot of subject.shots) {
        frame = await frameOf(shot, [view.width, view.height], moves);
        submit(device, (encoder) => {
            renderer.update(encoder, world, shot.timeS);
            renderer.draw(encoder, view, frame);
        });
    }
    const shown = {
        color: () => pixelsOf(device, frame.targetColor),
        motion: () => pixelsOf(device, frame.targetMotion!),
        reactive: () =>
            pixelsOf(device, frame.targetReactive!, { value: 'textureLoad(image, pixel, 0).xxxx' }),
        glass: async () =>
            pixelsOf(device, view.veil!, {
                functions: webgpu.veilWgsl,
                given: await read(subject.shots[0]!.glass!),
                value: 'vec4f(tarn_veiled(textureLoad(image, pixel, 0), given[0].rgb, given[1].xyz), 1)',
            }),
    };
    const pixels = await shown[subject.output]();
    renderer.dispose();
    world.dispose();
    return Array.from(pixels).filter((_, channel) => channel % 4 !== 3);
}
