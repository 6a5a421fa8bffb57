// What a host tells the renderer. include/tarn/view.hpp and ripples.hpp are the same in C++.
import type { Mat4, Vec2, Vec3 } from '../native/vectors.ts';

export interface RendererOptions {
    /** Of `Frame.targetColor`. Colour is linear, so it is usually 'rgba16float'. */
    colorFormat: GPUTextureFormat;
    /** Each of these is given exactly when frames have that target. */
    depthFormat?: GPUTextureFormat;
    motionFormat?: GPUTextureFormat;
    reactiveFormat?: GPUTextureFormat;
    /** Of all the targets: 1, the default, or 4. What Tarn samples has one sample either way. */
    sampleCount?: number;
    /** The ripples come back this many frames after they are asked for, or not at all: 1 to 8, by default 4. */
    readbackFrames?: number;
    /** The square in which ripples are simulated: by default 256 cells of 0.25 m, in steps of 1/60 s. */
    ripples?: { side?: number; cellM?: number; stepS?: number };
    hostLight?: HostLight;
    /** By default `console.warn`. */
    warn?: (message: string) => void;
}

/** The host's own shadow and fog, in place of `Sun.shadowDepth` and `Frame.fog`. */
export interface HostLight {
    /**
     * WGSL that defines either or both of these, for a position minus the camera's. Start other names with `host_`.
     * - `fn tarn_host_sunlit(position: vec3f) -> f32`: the share of the sun that reaches it.
     * - `fn tarn_host_fog(position: vec3f) -> vec4f`: the fog's colour, not exposed, and its share.
     */
    wgsl: string;
    /** Of its bindings, which are in `@group(2)` and visible to compute and fragment shaders. */
    layout?: GPUBindGroupLayout;
}

/** docs/performance.md says what each leaves out. */
export type Quality = 'low' | 'medium' | 'high' | 'reference';

export interface ViewOptions {
    width: number;
    height: number;
    /** By default 'medium'. */
    quality?: Quality;
    /** For `View.passTimes`. The device needs the feature 'timestamp-query'. */
    timestamps?: boolean;
    /** For `View.veil`. */
    veil?: boolean;
    /** For a view that is drawn frame after frame: reflected rays look first where they ended before. */
    reuseLastFrame?: boolean;
}

export interface Camera {
    position: Vec3;
    /** From world space to the camera's. Only its rotation is read. */
    view: Mat4;
    /** Perspective or orthographic, with clip y up and z from 0 to 1: standard or reversed, with or without a far plane. */
    projection: Mat4;
    /** How far the jitter in `projection` moves the picture, right and down. */
    jitterPixels?: Vec2;
    orthographicLooksDownPlusZ?: boolean;
}

/** Here and below, a Vec3 of light has red, green and blue, in the units of the scene's colour. */
export interface Sun {
    /** Towards it. */
    direction: Vec3;
    /** On a surface that faces it. */
    irradiance: Vec3;
    /** A point is lit where its z is at most the stored depth. */
    shadowDepth?: GPUTexture;
    /** From a position minus the camera's to (u, v, z). */
    shadowFromCamera?: Mat4;
}

/** What a level mirror shows: the scene on the camera's side of it, without water or the sun's disc. Any size serves. */
export interface PlanarReflection {
    /** Linear, and exposed as `sceneColor` is. */
    color: GPUTexture;
    /** 0 or 1 in the sky. */
    depth: GPUTexture;
    /** The mirror's world height. */
    levelM: number;
    /** From a position minus the real camera's to homogeneous (u, v, depth), with w > 0 in view. */
    imageFromCamera: Mat4;
}

/** Its share rises evenly from `startM` to `endM` from the camera. */
export interface Fog {
    color: Vec3;
    startM: number;
    endM: number;
    /** What the share rises to; by default 1. */
    opacity?: number;
    /** A second ramp, by the greater of the level distance and the height. The thicker of the two counts. */
    renderDistanceStartM?: number;
    renderDistanceEndM?: number;
}

export interface LocalLight {
    position: Vec3;
    /** Irradiance at 1 m. */
    intensity: Vec3;
    /** It has faded to nothing here; by default 40. */
    rangeM?: number;
    /** Of a spot light: its axis, and the cosine of the angle from that to its edge. */
    direction?: Vec3;
    coneCosine?: number;
}

/** One view's frame. Tarn samples a texture as TEXTURE_BINDING, and draws into a target as RENDER_ATTACHMENT. */
export interface Frame {
    camera: Camera;
    /** The opaque frame, linear, and its depth: in a depth format, or in the red of a float one. */
    sceneColor: GPUTexture;
    sceneDepth: GPUTexture;
    /** Other textures that hold the same on entry. Pixels that water does not change are left alone. */
    targetColor: GPUTexture;
    targetDepth?: GPUTexture;
    /** Gets the pixels from each pixel of water to where it was in the view's frame before. */
    targetMotion?: GPUTexture;
    /** Gets the share that foam, falls and spray cover. */
    targetReactive?: GPUTexture;

    /** Six layers: a cube map of what surrounds the water, without the sun's disc. Mip levels serve rough water. */
    surroundings: GPUTexture;
    /** Where that was taken, if it shows the land and the water's bed. Without this it is a sky. */
    surroundingsPosition?: Vec3;
    /** For water near its level. */
    planarReflection?: PlanarReflection;
    sun?: Sun;
    /** On level ground, without the sun. */
    skyIrradiance?: Vec3;
    /** In its place: nine coefficients of radiance, in the order 1, y, z, x, xy, yz, 3zz - 1, xz, xx - yy. */
    ambientHarmonics?: readonly Vec3[];
    /** `skyIrradiance` for each pixel, at any size. */
    ambientImage?: GPUTexture;
    /** Up to 256. */
    lights?: readonly LocalLight[];
    fog?: Fog;
    /** The factor that is in `sceneColor` and `targetColor`, and not in the light or the fog. */
    preExposure?: number;
    /** For `HostLight.layout`. */
    hostBindings?: GPUBindGroup;

    /** In place of Tarn's own; each repeats, and has mip levels. */
    foamTexture?: GPUTexture;
    algaeTexture?: GPUTexture;
    /** COPY_DST. Gets four floats a pixel: the surface's position minus the camera's, and the depth, 0 or less if dry. */
    surfacePositions?: GPUBuffer;

    /** From 0 to 1. */
    rain?: number;
    /** After a cut: this frame has no motion. */
    resetHistory?: boolean;
    /** For dynamic resolution: the pixels that are drawn, from the top left. */
    renderWidth?: number;
    renderHeight?: number;
    /** Each of these is on by default. */
    screenReflections?: boolean;
    reflectionFilter?: boolean;
    culling?: boolean;
    waterVolume?: boolean;
    wetBanks?: boolean;
    /** One of `debugViews()`, drawn over the whole target. */
    debugView?: string;
}

export interface Splash {
    position: Vec3;
    /** When it began; by default now. */
    timeS?: number;
    radiusM: number;
    /** Of what fell in. */
    speedMps: number;
}

export interface Wake {
    position: Vec3;
    /** These two are along world x and z. Without a heading it points the way that it moves. */
    velocityMps: Vec2;
    heading?: Vec2;
    lengthM: number;
    beamM: number;
    draughtM: number;
}

export interface Stirring {
    /** Ripples are simulated in a square around it. */
    centre: Vec3;
    /** Give each once. */
    splashes?: readonly Splash[];
    /** Give them in every frame; up to 32. */
    wakes?: readonly Wake[];
    /** What `Renderer.readback` is to get; by default nothing. */
    readBack?: 'nothing' | 'ripples' | 'ripples-and-waves';
}

export interface PassTime {
    name: string;
    milliseconds: number;
}
