// In the page: each function sets up a scene and measures it. draw.test.ts judges the numbers.
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import { SkyMesh } from 'three/addons/objects/SkyMesh.js';
import { mrt, normalView, output, pass, reflector, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { waterType } from '../../src/index.ts';
import { Water } from '../../src/three/index.ts';
import { levelM, middle } from './pond.ts';
import {
    distance,
    height,
    openWorld,
    type Picture,
    type Rgb,
    setStage,
    type Stage,
    width,
    worstDifference,
} from './stage.ts';

export { setWorld } from './stage.ts';

type Parameters = ConstructorParameters<typeof THREE.WebGPURenderer>[0];
const { x: midX, z: midZ } = middle;
const centre = [width / 2, height / 2] as const;

function pipelineOf({ renderer }: Stage, node: THREE.Node) {
    const pipeline = Object.assign(new THREE.RenderPipeline(renderer, node), { outputColorTransform: false });
    return () => pipeline.render();
}

function muddy({ world }: Stage): void {
    // The creek's too, as its plume reaches far into the pond.
    for (const { water } of world.bodies) world.changeWater(water, waterType('muddy'));
}

function slab(material: THREE.Material, size: Rgb, place: Rgb) {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry(...size), material);
    mesh.position.set(...place);
    return mesh;
}

async function without(stage: Stage, object: THREE.Object3D, render?: () => void): Promise<Picture> {
    object.visible = false;
    const picture = await stage.picture(render);
    object.visible = true;
    return picture;
}

/** Which pixels the water changes, and how far the depth that a pass gives is from the queried surface. */
export async function coverage(parameters: Parameters, kind: 'perspective' | 'orthographic' | 'parented') {
    await using stage = await setStage(parameters);
    if (kind === 'orthographic') {
        stage.camera = new THREE.OrthographicCamera(-60, 60, 40, -40, 1, 200);
        stage.look([midX - 10, 70, midZ + 40], [midX, levelM, midZ]);
    } else if (kind === 'parented') {
        const rig = new THREE.Group().translateX(40).rotateY(1).rotateZ(0.3);
        stage.scene.add(rig.attach(stage.camera));
    }
    const [wet, dry] = [await stage.picture(), await without(stage, stage.water)];
    const { near, far } = stage.camera as THREE.PerspectiveCamera;
    const scenePass = pass(stage.scene, stage.camera);
    // three.js's own reading of its depth, but for logarithmic depth, which a pass does not read.
    const aheadM = parameters?.logarithmicDepthBuffer
        ? scenePass
              .getTextureNode('depth')
              .r.mul(Math.log2(far / near))
              .exp2()
              .mul(near)
        : scenePass.getViewZNode().negate();
    // Antialiased depth cannot be sampled.
    const depths = parameters?.antialias
        ? undefined
        : await stage.picture(pipelineOf(stage, vec4(aheadM, 0, 0, 1)));
    const places = stage.survey();
    const changed = ({ x, y }: { x: number; y: number }) => distance(wet(x, y), dry(x, y)) > 0;
    const [pond, land] = [places.filter(({ inPond }) => inPond), places.filter(({ onLand }) => onLand)];
    return {
        pond: pond.length,
        pondChanged: pond.filter(changed).length,
        land: land.length,
        landChanged: land.filter(changed).length,
        worstDepthM: depths ? Math.max(...pond.map((at) => Math.abs(depths(at.x, at.y)[0] - at.aheadM))) : 0,
    };
}

/** The share of the fog in each pixel of the pond, from white fog against black. */
export async function fogShares(fog: { near: number; far: number } | { density: number }) {
    await using stage = await setStage();
    // The bed and the mirrored banks would bring the fog of their own, greater distances.
    muddy(stage);
    stage.terrain.material.fog = false;
    stage.scene.fog =
        'density' in fog ? new THREE.FogExp2(0, fog.density) : new THREE.Fog(0, fog.near, fog.far);
    const black = await stage.picture();
    stage.scene.fog.color.set(0xffffff);
    const white = await stage.picture();
    const pond = stage.survey().filter(({ inPond }) => inPond);
    return pond.map(({ x, y, aheadM }) => ({ aheadM, share: white(x, y)[1] - black(x, y)[1] }));
}

/** Muddy water's brightness with a roof above it, over that without: where its shadow should be, and opposite. */
export async function shadow(parameters: Parameters, cascaded: boolean) {
    await using stage = await setStage(parameters);
    muddy(stage);
    stage.renderer.shadowMap.enabled = true;
    stage.ambient.intensity = 0.1;
    const toSun = new THREE.Vector3(1, 2, 0.5);
    const sun = cascaded ? new SunLight(0xffffff, 3) : new THREE.DirectionalLight(0xffffff, 3);
    sun.castShadow = true;
    sun.shadow.mapSize.set(128, 128);
    sun.position.copy(toSun);
    if (sun instanceof THREE.DirectionalLight) {
        sun.target.position.set(midX, levelM, midZ);
        sun.position.multiplyScalar(40).add(sun.target.position);
        Object.assign(sun.shadow.camera, { left: -50, right: 50, top: 50, bottom: -50 });
        stage.scene.add(sun.target);
    } else {
        stage.renderer.library.addLight(SunLightNode, SunLight);
        sun.shadow.camera.far = 130;
    }
    const roof = slab(new THREE.MeshBasicMaterial(), [14, 1, 14], [midX + 10, levelM + 40, midZ + 20]);
    roof.castShadow = true;
    stage.scene.add(sun, roof, new THREE.DirectionalLight(0xffffff, 0.01));
    const [shaded, open] = [await stage.picture(), await without(stage, roof)];
    const ratio = (x: number, z: number) => {
        const pixel = stage.pixelOf(x, levelM, z);
        return shaded(...pixel)[0] / open(...pixel)[0];
    };
    return { under: ratio(midX + 10 - 20, midZ + 20 - 10), beside: ratio(midX + 10, midZ - 10) };
}

/** Red, green, blue and yellow in its four quarters. */
function compassTexture() {
    const quarters = [
        [1, 0, 0, 1],
        [0, 1, 0, 1],
        [0, 0, 1, 1],
        [1, 1, 0, 1],
    ];
    const texels = Uint8Array.from(
        { length: 128 * 64 * 4 },
        (_, at) => 255 * quarters[(at >> 7) & 3]![at & 3]!,
    );
    const mapping = THREE.EquirectangularReflectionMapping;
    return Object.assign(new THREE.DataTexture(texels, 128, 64), { mapping, needsUpdate: true });
}

/** Towards four points of the compass: the sky as three.js draws it, and the black water under it. */
export async function mirrored(kind: 'background' | 'turned' | 'cube' | 'environment' | 'dome' | 'sky mesh') {
    await using stage = await setStage();
    const { scene, renderer } = stage;
    stage.ambient.intensity = 0;
    stage.terrain.visible = false;
    const compass = compassTexture();
    scene.background =
        kind === 'cube'
            ? new THREE.CubeRenderTarget(32).fromEquirectangularTexture(renderer, compass).texture
            : compass;
    if (kind === 'turned') scene.backgroundRotation.y = Math.PI / 2;
    if (kind === 'dome') {
        const material = new THREE.MeshBasicMaterial({ map: compass.clone(), side: THREE.BackSide });
        material.map!.mapping = THREE.UVMapping;
        stage.water.sky = new THREE.Mesh(new THREE.SphereGeometry(400), material)
            .translateX(midX)
            .translateZ(midZ);
        scene.add(stage.water.sky).background = null;
    } else if (kind === 'sky mesh') {
        const sky = new SkyMesh();
        sky.scale.setScalar(10_000);
        sky.cloudCoverage.value = 0;
        sky.sunPosition.value.set(1, 0.05, 0.6);
        scene.add(sky).background = null;
    }
    const found = [];
    for (const [east, south] of [
        [1, 1],
        [1, -1],
        [-1, -1],
        [-1, 1],
    ] as const) {
        // The water is seen at 7 degrees, without the sky that it mirrors or with it.
        const see = async (fov: number, pitchDeg: number, row: number) => {
            Object.assign(stage.camera as THREE.PerspectiveCamera, { fov }).updateProjectionMatrix();
            const rise = Math.SQRT2 * Math.tan(THREE.MathUtils.degToRad(pitchDeg));
            stage.look([midX, levelM + 1, midZ], [midX + east, levelM + 1 + rise, midZ + south]);
            return (await stage.picture())(width / 2, row);
        };
        if (kind === 'environment') Object.assign(scene, { background: compass, environment: null });
        const sky = await see(4, 7, height / 2);
        if (kind === 'environment') Object.assign(scene, { background: null, environment: compass });
        found.push(
            { sky, water: await see(4, -7, height / 2) },
            { sky, water: await see(50, 0, height / 2 + 8) },
        );
    }
    return found;
}

/** Muddy water under each kind of light that gives level ground an irradiance of 2, and under none. */
export async function ambients() {
    await using stage = await setStage();
    const { scene, water } = stage;
    muddy(stage);
    scene.background = compassTexture();
    const red = async () => (await stage.picture())(...centre)[0];
    const ambient = await red();
    scene.remove(stage.ambient);
    const none = await red();

    const hemisphereLight = new THREE.HemisphereLight(0xffffff, 0x000000, 2);
    scene.add(hemisphereLight);
    const hemisphere = await red();
    scene.remove(hemisphereLight);

    // An even radiance L gives pi L.
    const white = compassTexture();
    white.image.data!.fill(255);
    Object.assign(scene, { environment: white, environmentIntensity: 2 / Math.PI });
    await water.prepare(scene, stage.camera);
    const environment = await red();
    scene.environment = null;

    const spotLight = new THREE.SpotLight(0xffffff, 2 * 10 ** 2, 0, 0.6);
    spotLight.position.set(midX, levelM + 10, midZ);
    spotLight.target.position.set(midX, levelM, midZ);
    scene.add(spotLight, spotLight.target);
    const spot = await red();
    spotLight.target.position.x += 100;
    const spotAway = await red();
    scene
        .remove(spotLight)
        .add(new THREE.PointLight(0xffffff, 2 * 10 ** 2).translateOnAxis(spotLight.position, 1));
    return { none, ambient, hemisphere, environment, spot, spotAway, point: await red() };
}

/** A half-transparent white sheet at several heights over the surface, and an opaque one for comparison. */
export async function transparency(parameters: Parameters, withPass: boolean) {
    await using stage = await setStage(parameters);
    stage.look([midX, levelM + 20, midZ + 2], [midX, levelM, midZ]);
    const glass = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.5 });
    const sheet = slab(glass, [10, 0.01, 10], [midX, 0, midZ]);
    stage.scene.add(sheet);
    const scenePass = pass(stage.scene, stage.camera).setMRT(mrt({ output, normal: normalView }));
    const render = withPass
        ? pipelineOf(stage, scenePass.getTextureNode().add(scenePass.getTextureNode('normal').mul(0)))
        : undefined;
    const seen = async (heightM: number, material = glass) => {
        Object.assign(sheet, { material }).position.y = levelM + heightM;
        return (await stage.picture(render))(...centre);
    };
    const water = (await without(stage, sheet, render))(...centre);
    const opaque = new THREE.MeshBasicMaterial();
    const premultiplied = Object.assign(glass.clone(), { premultipliedAlpha: true });
    const result = {
        water,
        above: await seen(1),
        under: await seen(-2),
        opaqueUnder: await seen(-2, opaque),
        premultipliedUnder: await seen(-2, premultiplied),
        additiveUnder: await seen(-2, Object.assign(glass.clone(), { blending: THREE.AdditiveBlending })),
        blackUnder: await seen(-2, Object.assign(glass.clone(), { color: new THREE.Color(0) })),
    };
    stage.water.visible = false;
    const dry = (await without(stage, sheet, render))(...centre);
    return { ...result, dry, withoutWater: await seen(-2) };
}

/** How many pixels on the outline of a bright post in the pond are partly covered, with and without water. */
export async function edges() {
    await using stage = await setStage({ antialias: true });
    stage.look([midX, levelM + 20, midZ + 2], [midX, levelM, midZ]);
    const post = slab(
        new THREE.MeshBasicMaterial({ color: new THREE.Color(16, 0, 0) }),
        [8, 0.1, 8],
        [midX, levelM + 3, midZ],
    );
    stage.scene.add(post.rotateY(0.3));
    const [wet, dry] = [await stage.picture(), await without(stage, stage.water)];
    const partly = { dry: 0, alike: 0 };
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            if (dry(x, y)[0] < 2 || dry(x, y)[0] > 14) continue;
            partly.dry++;
            partly.alike += Number(Math.abs(wet(x, y)[0] - dry(x, y)[0]) < 2);
        }
    }
    return partly;
}

/** The pond's middle in an upright mirror, and from the camera's own mirror image, among other transparent things. */
export async function inMirror() {
    await using stage = await setStage();
    const { scene, renderer, water } = stage;
    const mirrorZ = midZ - 20;
    const sampler = reflector();
    const mirror = new THREE.Mesh(
        new THREE.PlaneGeometry(200, 100),
        new THREE.MeshBasicNodeMaterial({ colorNode: sampler }),
    );
    mirror.add(sampler.target).position.set(midX, levelM, mirrorZ);
    const others = new THREE.Group()
        .translateOnAxis(new THREE.Vector3(midX + 12, levelM - 1, midZ - 15), 1)
        .add(
            new THREE.Sprite(),
            new THREE.Points(new THREE.BoxGeometry(), new THREE.PointsMaterial({ transparent: true })),
            slab(new THREE.MeshPhysicalMaterial({ transmission: 1 }), [1, 1, 1], [0, 0, 0]),
        );
    scene.add(mirror, others);
    stage.look([midX, levelM + 30, midZ], [midX, levelM, 2 * mirrorZ - midZ]);
    await renderer.compileAsync(scene, stage.camera);
    const [wet, dry] = [await stage.picture(), await without(stage, water)];
    stage.look([midX, levelM + 30, 2 * mirrorZ - midZ], [midX, levelM, midZ]);
    const direct = await without(stage, mirror);
    return { mirrored: wet(...centre), dry: dry(...centre), direct: direct(...centre) };
}

export async function habits() {
    await using stage = await setStage();
    const { renderer, water, camera } = stage;
    const [wet, dry] = [await stage.picture(), await without(stage, water)];
    water.layers.set(3);
    const otherLayer = worstDifference(await stage.picture(), dry);
    camera.layers.enable(3);
    const sameLayer = worstDifference(await stage.picture(), wet);
    const inPass = worstDifference(await stage.picture(pipelineOf(stage, pass(stage.scene, camera))), wet);

    const bundle = new THREE.BundleGroup().add(stage.terrain);
    stage.scene.add(bundle);
    const bundled = worstDifference(await stage.picture(), wet);
    stage.scene.remove(bundle).add(stage.terrain);

    renderer.toneMapping = THREE.ReinhardToneMapping;
    renderer.toneMappingExposure = 2;
    const whole = await stage.shown();
    renderer.setPixelRatio(2);
    renderer.setSize(width / 2, height / 2);
    const dense = worstDifference(await stage.shown(), whole);
    renderer.setPixelRatio(1);
    renderer.setSize(width + 20, height + 10);
    await stage.shown();
    renderer.setViewport(20, 10, width, height);
    const inset = await stage.shown();
    const inViewport = worstDifference((x, y) => inset(x + 20, y + 10), whole);

    renderer.setSize(width, height);
    renderer.toneMapping = THREE.NoToneMapping;
    renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    const straight = (await stage.shown())(...centre);
    water.dispose();
    const disposed = worstDifference(await stage.picture(), dry);
    const linear = wet(...centre);
    return {
        otherLayer,
        sameLayer,
        inPass,
        bundled,
        dense,
        inViewport,
        disposed,
        linear,
        mapped: whole(...centre),
        straight,
    };
}

/** The floor of an open boat that lies below the surface, and the foam of a splash. */
export async function boats() {
    await using stage = await setStage();
    const { water } = stage;
    stage.look([midX, levelM + 8, midZ + 1], [midX, levelM, midZ]);
    const material = new THREE.MeshBasicMaterial({ color: new THREE.Color(1, 0, 0), side: THREE.BackSide });
    const boat = slab(material, [4, 1, 3], [midX, levelM, midZ]);
    stage.scene.add(boat);
    const solid = new THREE.BoxGeometry(4.1, 1.1, 3.1);
    const body = water.float(boat, { solid, dry: true });
    water.update(1 / 60);
    const dryFloor = (await stage.picture())(...centre);
    body.dispose();
    const floodedFloor = (await stage.picture())(...centre);

    boat.visible = false;
    const calm = await stage.picture();
    water.splash({ x: midX, y: 0, z: midZ }, { radiusM: 0.6, speedMps: 8 });
    await stage.picture();
    water.update(0.2);
    const splashed = await stage.picture();
    water.timeS += 20;
    const later = await stage.picture();
    return {
        dryFloor,
        floodedFloor,
        splash: worstDifference(splashed, calm),
        later: worstDifference(later, calm),
    };
}

/** By the page's clock: how far time and a dropped crate have gone in three frames, each drawn twice. */
export async function byItself() {
    await using stage = await setStage();
    const crate = slab(new THREE.MeshBasicMaterial(), [1, 1, 1], [midX, levelM + 5, midZ]);
    stage.scene.add(crate);
    stage.water.float(crate);
    stage.water.autoUpdate = true;
    await stage.picture();
    const startS = stage.water.timeS;
    for (let frame = 0; frame < 3; frame++) {
        await new Promise((resolve) => setTimeout(resolve, 120));
        await stage.picture();
        stage.renderer.render(stage.scene, stage.camera);
    }
    return { passedS: stage.water.timeS - startS, fallenM: levelM + 5 - crate.matrixWorld.elements[13] };
}

export async function refusals() {
    const world = await openWorld();
    const renderer = new THREE.WebGPURenderer({ forceWebGL: true });
    const messages = [
        await Water.create(renderer, world).catch(String),
        await Water.create(renderer, world, { quality: 'best' as 'low' }).catch(String),
        await Water.create(world as never, world).catch(String),
    ];
    world.dispose();
    await renderer.dispose();
    return messages;
}
