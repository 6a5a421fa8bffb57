import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bake, Floater, Readback, Solid, type Vec3, waterType, waterTypes, World } from '../../src/index.ts';
import { assertNear, lake, onLand, onRiver, openBrook, tarnError } from './worlds.ts';

const refused = (message: RegExp) => tarnError('argument', message);
const wrong = (value: unknown) => value as never;
const inLake = (y: number): Vec3 => ({ ...lake.centre, y });
const square = [
    { x: 290, z: 10 },
    { x: 310, z: 10 },
    { x: 310, z: 30 },
    { x: 290, z: 30 },
];
const unit = { x: 1, y: 1, z: 1 };
const gravity = 9.81;

async function calmBrook(): Promise<World> {
    const world = await openBrook();
    // The river's too, as its plume reaches the lake's middle.
    for (const { name } of world.waters) world.changeLook(name, 'amplitude', 0);
    return world;
}

test('a pool is added, moved, changed and removed', async () => {
    const world = await openBrook();
    const water = world.addWater('muddy');
    const pool = world.addPool({
        outline: square,
        levelM: 30,
        depthM: 2,
        flowMps: { x: 0.5, y: 0.25 },
        water: 'muddy',
    });
    const found = world.sampleStillWater(onLand);
    assert.deepEqual(
        [found.pool, found.body, found.water, found.levelM, found.depthM],
        [pool, undefined, water, 30, 2],
    );
    assert.deepEqual(found.flowMps, { x: 0.5, y: 0, z: 0.25 });
    assert.equal(world.sampleStillWater({ ...onLand, y: 20 }).wet, false);

    world.movePool(pool, { x: 0, y: 1.5, z: 0 });
    assert.equal(world.sampleStillWater(onLand).levelM, 31.5);
    world.changePool(pool, {
        triangles: [
            { x: 280, y: 40, z: 0 },
            { x: 360, y: 32, z: 0 },
            { x: 280, y: 40, z: 80 },
        ],
    });
    assertNear(world.sampleStillWater(onLand).levelM, 38, 1e-9);
    world.removePool(pool);
    assert.equal(world.sampleStillWater(onLand).wet, false);
    assert.throws(() => world.removePool(pool), refused(/pool/));
});

test('a level eases to its goal from the time last given', async () => {
    const world = await openBrook();
    world.advance(100);
    world.changeLevel('tarn', lake.levelM - 1, 10);
    for (const [timeS, fallM] of [
        [100, 0],
        [105, 0.5],
        [110, 1],
    ] as const) {
        world.advance(timeS);
        assertNear(world.sampleStillWater(lake.centre).levelM, lake.levelM - fallM, 1e-5);
    }
});

test('more wind makes higher waves, and a calm none', async () => {
    const world = await openBrook();
    const roughness = () =>
        Math.hypot(
            ...Array.from(
                { length: 100 },
                (_, at) => world.sampleSurface(at * 0.37, lake.centre).surfaceM - lake.levelM,
            ),
        );
    const before = roughness();
    world.changeWind(18, 250);
    assert.ok(roughness() > before);
    world.changeWind(0, 250);
    assert.equal(roughness(), 0);
});

test('a sea has its swell, its stated waves and its tide', async () => {
    const { bytes } = await bake(
        '[terrain]\ngenerate = "meadow"\n[bake]\ncell_m = 16\n[ocean]\ndepth_m = 300\ntide_m = 1\n' +
            '[wind]\nspeed_mps = 0\n[[swell]]\nheight_m = 2\nperiod_s = 9',
    );
    const world = await World.open(bytes);
    const heightM = () =>
        (4 / Math.sqrt(2000)) *
        Math.hypot(
            ...Array.from(
                { length: 2000 },
                (_, at) => world.sampleSurface(at * 0.37, { x: -9000 - at, z: 7 * at }).surfaceM,
            ),
        );
    assert.deepEqual(world.info.swells, [{ heightM: 2, periodS: 9, fromDeg: 270 }]);
    assertNear(heightM(), 2, 0.2);
    world.changeSwell(0, { heightM: 0, periodS: 9, fromDeg: 0 });
    world.changeWindSea(8, { heightM: 1, periodS: 5, fromDeg: 90 });
    assertNear(heightM(), 1, 0.1);
    assert.throws(() => world.changeSwell(0, { heightM: 9, periodS: 2, fromDeg: 0 }), refused(/would break/));
    assert.throws(() => world.changeLevel('ocean', 1.5), refused(/tide_m/));
    world.dispose();
});

test('waters and looks change', async () => {
    const world = await openBrook();
    assert.deepEqual(
        waterTypes().find(({ name }) => name === 'pond'),
        waterType('pond'),
    );
    world.changeWater('alpine', 'pond');
    assert.deepEqual(world.waters[world.bodies[0]!.water], waterType('pond'));
    const ink = { name: 'ink', absorptionPerM: unit, scatteringPerM: unit, look: { foam: 2 } };
    const index = world.addWater(ink);
    world.changeLook(index, 'algae', 0.25);
    assert.deepEqual(world.waters[index]!.look, {
        amplitude: 1,
        scale: 1,
        speed: 1,
        roughness: 1,
        foam: 2,
        algae: 0.25,
    });
    assert.deepEqual(world.waters[index]!.absorptionPerM, unit);
});

test('a box is borne by the weight of the water that it displaces', async () => {
    const world = await calmBrook();
    const floater = Floater.create(Solid.box({ x: 2, y: 1, z: 3 }), { massKg: 1500 });
    const { forceN, submergedM3, centreOfBuoyancy, approximate } = floater.forces(world, 0, 0, {
        pose: { position: inLake(lake.levelM + 0.25) },
    });
    assertNear(submergedM3, 1.5, 1e-4);
    assertNear(forceN.y, 1500 * gravity, 1);
    assertNear(centreOfBuoyancy.y, lake.levelM - 0.125, 1e-4);
    assert.equal(approximate, false);

    // A quarter turn about z stands it on end.
    const rotation = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };
    assertNear(
        floater.forces(world, 0, 0, { pose: { position: inLake(lake.levelM + 0.25), rotation } }).submergedM3,
        0.75 * 3,
        1e-4,
    );
});

test('a dropped mesh settles at the draught of its density, though its solid is gone', async () => {
    const world = await calmBrook();
    const corners = new Float32Array(
        [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) => [
            bits & 1 ? 1 : -1,
            bits & 2 ? 0.25 : -0.25,
            bits & 4 ? 1 : -1,
        ]),
    );
    const faces = [
        [0, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ] as const;
    const solid = Solid.create(corners, new Uint16Array(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])));
    const [massKg, stepS] = [600, 1 / 60];
    const floater = Floater.create(solid, { massKg });
    solid.dispose();
    const position = inLake(lake.levelM + 1);
    const velocityMps = { x: 0, y: 0, z: 0 };
    for (let step = 0; step < 900; step++) {
        const { forceN } = floater.forces(world, step * stepS, stepS, { pose: { position }, velocityMps });
        velocityMps.y += (forceN.y / massKg - gravity) * stepS;
        position.y += velocityMps.y * stepS;
    }
    assertNear(position.y, lake.levelM + 0.25 - 0.15, 0.005); // 600 kg on 4 m²
});

test('a hull keeps the water out', async () => {
    const world = await openBrook();
    const position = inLake(lake.levelM - 1);
    world.setHulls([{ solid: Solid.box(unit), pose: { position } }]);
    assert.equal(world.sampleMotion(0, position).submerged, false);
    world.setHulls([]);
    assert.equal(world.sampleMotion(0, position).submerged, true);
});

test('an empty readback adds nothing, and has no age', async () => {
    const world = await openBrook();
    const readback = new Readback();
    const sample = world.sampleSurface(1, onRiver);
    const packed = new Float64Array([onRiver.x, Infinity, onRiver.z]);
    const batch = world.sampleSurface(1, packed);
    assert.deepEqual(
        [readback.addRipples(1, onRiver, sample), readback.addRipples(1, packed, batch)],
        [Infinity, Infinity],
    );
    assert.deepEqual([sample, batch.at(0)], world.sampleSurface(1, [onRiver, onRiver]));
    assert.equal(readback.info.side, 0);
    assert.throws(
        () => readback.addRipples(1, [onRiver, onRiver], batch),
        refused(/^samples: has 1 answers for 2 points/),
    );
    assert.throws(() => readback.texel(0, 0), refused(/the readback is empty/));
});

test('a wrong change is refused by name, and changes nothing', async () => {
    const world = await openBrook();
    const state = () => [world.waters, world.sampleSurface(1, [lake.centre, onLand])];
    const before = state();
    const floater = Floater.create(Solid.box(unit), { massKg: 1 });
    const cases: [() => unknown, RegExp][] = [
        [() => world.changeLevel('sea', 1), /^body: is "sea", .* "tarn", "brook"/],
        [() => world.changeLevel(-1, 1), /^body: is -1/],
        [() => world.changeLevel('brook', 1), /lake/],
        [() => world.changeLevel(0, wrong(undefined)), /^levelM: is missing/],
        [() => world.changeWind(5, NaN), /^fromDeg: is NaN/],
        [() => world.changeWind(-5, 0), /^speedMps: is -5/],
        [() => world.changeWater(0, 'mudy'), /did you mean "?muddy/],
        [() => world.changeWater(65536, 'muddy'), /^water: is 65536/],
        [() => world.changeLook(0, wrong('fome'), 1), /fome/],
        [() => world.changeLook(0, 'foam', -1), /^value: is -1/],
        [() => world.addWater(wrong({ name: 'ink' })), /^absorptionPerM: is missing/],
        [() => world.advance(wrong('1')), /^timeS: is "1"/],
        [() => world.addPool(wrong({ outline: square })), /^levelM: is missing/],
        [() => world.addPool(wrong({ outline: square, level_m: 3 })), /^level_m: is unknown/],
        [() => world.addPool({ outline: square.slice(2), levelM: 3 }), /^outline: /],
        [() => world.setHulls([wrong({ solid: {}, pose: {} })]), /^hulls\[0\].solid: .* must be a Solid/],
        [() => Solid.create([0, 0, 0, 1, 0, 0, 0, 1, 0]), /^triangles: /],
        [() => Solid.create([0, 0, 0], [0, 0, 1]), /^indices\[2\]: is 1/],
        [() => Reflect.construct(Solid, [8]), /^a Solid is made by Solid.create/],
        [() => Reflect.construct(World, ['valley.tarn']), /^a World is made by World.open/],
        [() => Solid.box({ ...unit, y: NaN }), /^sizeM.y: is NaN/],
        [() => Floater.create(Solid.box(unit), wrong({ mass: 3 })), /^mass: is unknown/],
        [() => floater.forces(wrong({}), 0, 0, { pose: { position: unit } }), /^world: .* must be a World/],
        [
            () => floater.forces(world, 0, 0, { pose: { position: unit, rotation: wrong(unit) } }),
            /^pose.rotation.w: is missing/,
        ],
    ];
    for (const [call, message] of cases) assert.throws(call, refused(message));
    assert.deepEqual(state(), before);
});

test('what was disposed says so, and may be disposed again', async () => {
    const [world, living] = [await openBrook(), await openBrook()];
    const solid = Solid.box(unit);
    const [floater, livingFloater] = [
        Floater.create(solid, { massKg: 1 }),
        Floater.create(solid, { massKg: 1 }),
    ];
    const readback = new Readback();
    for (const each of [world, solid, floater, readback, world, solid, floater, readback]) each.dispose();
    const motion = { pose: { position: unit } };
    const calls = [
        () => world.sampleSurface(0, onLand),
        () => world.carvedPatches(),
        () => world.stream({ interests: [] }),
        () => world.changeWind(1, 0),
        () => world.waters,
        () => Floater.create(solid, { massKg: 1 }),
        () => living.setHulls([{ solid, ...motion }]),
        () => floater.forces(living, 0, 0, motion),
        () => livingFloater.forces(world, 0, 0, motion),
        () => readback.info,
    ];
    for (const call of calls) assert.throws(call, refused(/^this \w+ was disposed$/));
    await assert.rejects(world.loadAll(), refused(/^this World was disposed$/));
});
