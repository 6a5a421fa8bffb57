import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { GroundSamples, MotionSamples, SurfaceSamples, World } from '../../src/index.ts';
import { assertNear, lake, onLand, onRiver, openBrook, root, seeded, tarnError } from './worlds.ts';

const world = await openBrook();
const random = seeded(1);
const points = Array.from({ length: 300 }, () => ({
    x: 1280 * random(),
    y: 12 + 8 * random(),
    z: 116 + 24 * random(),
}));
const packed = new Float64Array(points.flatMap(({ x, y, z }) => [x, y, z]));
const vector = () => ({ x: 0, y: 0, z: 0 });
const refused = (message: RegExp) => tarnError('argument', message);

test('a world says what its scene said', () => {
    assert.deepEqual(world.info.terrainSizeM, { x: 1280, z: 256 });
    assert.deepEqual([world.info.wind.speedMps, world.info.wind.fromDeg], [6, 250]);
    const bodies = world.bodies.map(({ name, kind, water }) => [name, kind, world.waters[water]!.name]);
    assert.deepEqual(bodies, [
        ['tarn', 'lake', 'alpine'],
        ['brook', 'river', 'river'],
    ]);
    assertNear(world.bodies[0]!.areaM2, 120 * 120, 300); // a cell along the shore
});

test('a released file gives its falls, props and models', async () => {
    // tests/world/worlds.hpp has what was written into it.
    const old = await World.open(join(root, 'tests/world/version-1.tarn'));
    assert.deepEqual(old.info.map, {
        crs: 'projected',
        easting: 500000,
        northing: 4000000,
        metresPerUnit: 0.3048,
    });
    assert.deepEqual(old.falls, [
        {
            lip: { x: 64, y: 12.5, z: 32 },
            heading: { x: 1, y: 0 },
            widthM: 12,
            dropM: 2,
            speedMps: 1.5,
            body: 1,
            dischargeM3s: Math.fround((12 * 1.5 ** 3) / 9.81), // critical flow, as the file states none
        },
    ]);
    assert.deepEqual(old.props[0], {
        kind: 'model',
        position: { x: 40, y: 13, z: 24 },
        sizeM: 1.5,
        yawDeg: 30,
        model: 0,
        variant: 7,
    });
    assert.deepEqual(old.models, [
        {
            name: 'marker',
            positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 0, 1]),
            normals: new Float32Array([0, 1, 0, 0, 1, 0, 0, 1, 0]),
            uvs: new Float32Array([0, 0, 0, 0, 0.5, 1]),
            colors: new Float32Array([1, 1, 1, 1, 1, 1, 0, 0.25, 1]),
            texture: { pixels: new Uint8Array([1, 2, 3, 4, 5, 6, 7, 8]), width: 2, height: 1 },
        },
    ]);
});

test('the lake is level, the land is dry, and the river carries its discharge', () => {
    const still = world.sampleStillWater(lake.centre);
    assert.deepEqual(
        [still.status, still.body, still.pool, still.surfaceM],
        ['wet', 0, undefined, lake.levelM],
    );
    assertNear(still.shoreM, 60, 1);
    const dry = world.sampleSurface(0, onLand);
    assert.deepEqual([dry.status, dry.wet, dry.body], ['dry', false, undefined]);

    const stepM = 0.1;
    const across = Array.from({ length: 200 }, (_, at) => ({ x: onRiver.x, z: 118 + at * stepM }));
    const discharge = world
        .sampleStillWater(across)
        .reduce((sum, { depthM, flowMps }) => sum + depthM * flowMps.x * stepM, 0);
    assertNear(discharge, 6, 0.3); // cells of 1 m on a width of 10
});

test('the surface rises as fast as its motion says, and has the normal of its heights', () => {
    const { x, z } = lake.centre;
    const height = (timeS: number, east = 0) => world.sampleSurface(timeS, { x: x + east, z }).surfaceM;
    const { surface, velocityMps, submerged } = world.sampleMotion(5, lake.centre);
    const slope = (height(5, 0.002) - height(5, -0.002)) / 0.004;
    assertNear(-surface.normal.x / surface.normal.y, slope, 0.005);
    const along = (velocityMps.x * surface.normal.x + velocityMps.z * surface.normal.z) / -surface.normal.y;
    assertNear(velocityMps.y, (height(5.002) - height(4.998)) / 0.004 + along, 0.005);
    assert.notEqual(height(5), height(5.3));
    assert.deepEqual(
        [submerged, world.sampleMotion(5, { x, y: lake.levelM - 1, z }).submerged],
        [false, true],
    );
});

test('a ray meets the surface where a sample finds it, within its reach', () => {
    const ray = { origin: { x: 1070, y: 44, z: 128 }, direction: { x: 1, y: -1, z: 0 } };
    const { hit, position, distanceM, water } = world.castRays(2, ray);
    assert.ok(hit && water.wet);
    assertNear(distanceM, 30 * Math.SQRT2, 0.3); // the waves' height
    assertNear(position.y, world.sampleSurface(2, position).surfaceM, 0.01);
    const hits = world.castRays(
        2,
        new Float64Array([1070, 44, 128, 1, -1, 0, 100, 1070, 44, 128, 1, -1, 0, 40]),
    );
    assert.deepEqual([hits.hit(0), hits.hit(1), hits.body(0)], [true, false, 0]);
    assert.deepEqual([hits.position(0, vector()), hits.distanceM(0)], [position, distanceM]);
});

test('one point, an array and a batch give the same answers', () => {
    const single = points.map((point) => world.sampleMotion(7, point));
    assert.ok(single.some(({ submerged }) => submerged) && single.some(({ surface }) => !surface.wet));
    assert.deepEqual(world.sampleMotion(7, points), single);
    const out = new MotionSamples(500);
    assert.equal(world.sampleMotion(7, packed, out), out);
    assert.equal(out.length, points.length);
    single.forEach((sample, at) => {
        assert.deepEqual(out.at(at), sample);
        const surface = {
            status: out.status(at),
            wet: out.wet(at),
            water: out.water(at),
            body: out.body(at),
            pool: out.pool(at),
            levelM: out.levelM(at),
            surfaceM: out.surfaceM(at),
            depthM: out.depthM(at),
            shoreM: out.shoreM(at),
            flowMps: out.flowMps(at, vector()),
            normal: out.normal(at, vector()),
        };
        assert.deepEqual(
            { surface, velocityMps: out.velocityMps(at, vector()), submerged: out.submerged(at) },
            sample,
        );
    });
    assert.deepEqual(
        world.sampleSurface(7, new Float32Array([1100, 0, 128])).at(0),
        world.sampleSurface(7, lake.centre),
    );
    assert.deepEqual(
        [world.sampleSurface(0, []), world.sampleSurface(0, new Float64Array()).length],
        [[], 0],
    );
});

test('a batch that makes the memory grow is answered whole', () => {
    const count = 600_000;
    const many = new Float64Array(3 * count).map((_, at) => [lake.centre.x, 0, lake.centre.z][at % 3]!);
    assert.equal(world.sampleStillWater(many).levelM(count - 1), lake.levelM);
});

test('the ground is the bed under water, and a patch is its samples', () => {
    const { levelM, depthM } = world.sampleStillWater(onRiver);
    const bed = world.sampleGround(onRiver);
    assertNear(bed.heightM, levelM - depthM, 1e-4);
    assert.deepEqual([bed.weight, world.sampleGround(onLand).weight], [1, 0]);
    assert.notEqual(bed.bed, 'none');

    const patch = { origin: { x: 290, z: 100 }, spacingM: 2.5, columns: 5, rows: 20 };
    const places = Array.from({ length: 100 }, (_, at) => ({
        x: 290 + 2.5 * (at % 5),
        z: 100 + 2.5 * Math.floor(at / 5),
    }));
    const samples = world.sampleGround(places, new GroundSamples(100));
    const arrays = { heightsM: new Float32Array(100), weights: new Float32Array(100) };
    const grid = world.sampleGroundPatch(patch, arrays);
    assert.ok(grid.carved && grid.complete && grid.heightsM === arrays.heightsM);
    assert.deepEqual(world.sampleGroundPatch(patch), grid);
    places.forEach((place, at) => {
        const each = {
            heightM: grid.heightsM[at],
            weight: grid.weights[at],
            levelM: samples.levelM(at),
            shoreM: samples.shoreM(at),
            bed: samples.bed(at),
        };
        assert.deepEqual(each, world.sampleGround(place));
        assert.deepEqual([samples.heightM(at), samples.weight(at)], [each.heightM, each.weight]);
    });
});

test('carved patches cover the water, and shores are near where they are', () => {
    const patches = world.carvedPatches();
    for (const { x, z } of points.filter((point) => world.sampleStillWater(point).wet)) {
        const within = (at: number, first: number, count: number, spacingM: number) =>
            at >= first && at <= first + (count - 1) * spacingM;
        assert.ok(
            patches.some(
                ({ origin, spacingM, columns, rows }) =>
                    within(x, origin.x, columns, spacingM) && within(z, origin.z, rows, spacingM),
            ),
        );
    }
    assert.equal(world.carvedPatches({ x: 300, z: 130 }, { x: 301, z: 131 }).length, 1);
    assert.deepEqual([world.nearShore(onRiver, onRiver), world.nearShore(onLand, onLand)], [true, false]);
});

test('a wave shader gets the still water and the moment', () => {
    const site = world.sampleWaveSites(0, lake.centre);
    assert.deepEqual(
        [site.levelM, site.depthM, site.amplitude],
        [lake.levelM, world.sampleStillWater(lake.centre).depthM, 1],
    );
    assert.equal(
        new Float32Array(world.sampleWaveSites(0, new Float64Array([1100, 0, 128])).bytes.buffer)[0],
        lake.levelM,
    );
    assert.notDeepEqual(world.waveConstants(0, onLand), world.waveConstants(1, onLand));
});

test('a wrong argument is refused by name', () => {
    const wrong = (value: unknown) => value as never;
    const patch = { origin: onLand, spacingM: 1, columns: 4, rows: 4 };
    const cases: [() => unknown, RegExp][] = [
        [() => world.sampleSurface(NaN, onLand), /^timeS: is NaN/],
        [() => world.sampleSurface(1e11, onLand), /within 1e10 s/],
        [() => world.sampleSurface(wrong(onLand), wrong(undefined)), /^timeS: is an Object/],
        [() => world.sampleSurface(0, wrong(undefined)), /^point: is missing/],
        [() => world.sampleSurface(0, wrong({ x: 1, y: 2 })), /^point.z: is missing/],
        [() => world.sampleSurface(0, wrong({ x: '1', z: 2 })), /^point.x: is "1"/],
        [() => world.sampleSurface(0, [onLand, { x: 0, y: NaN, z: 0 }]), /^points\[1\].y: is NaN/],
        [() => world.sampleSurface(0, wrong([1, 2, 3])), /^points\[0\]: is 1, must be \{ x, z \}/],
        [() => world.sampleSurface(0, new Float64Array([0, 0, 0, 0, 0, NaN])), /^points\[1\].z: is NaN/],
        [() => world.sampleSurface(0, new Float64Array(4)), /must have 3 for each: x, y, z/],
        [() => world.sampleSurface(0, wrong(new Int32Array(3))), /is an Int32Array, must be a Float64Array/],
        [() => world.sampleSurface(0, packed, new SurfaceSamples(2)), /^out: has room for 2 answers/],
        [
            () => world.sampleSurface(0, packed, wrong(new MotionSamples(500))),
            /^out: .* must be a SurfaceSamples/,
        ],
        [() => world.sampleSurface(0, packed).surfaceM(300), /^index: is 300/],
        [() => world.sampleSurface(0, packed).surfaceM(0.5), /^index: is 0.5/],
        [() => new SurfaceSamples(-1), /^capacity: is -1/],
        [() => world.castRays(0, wrong({ origin: vector() })), /^ray.direction: is missing/],
        [() => world.castRays(0, { origin: vector(), direction: vector() }), /^ray.direction: has no length/],
        [() => world.sampleGroundPatch({ ...patch, columns: -1 }), /^patch.columns: is -1/],
        [() => world.sampleGroundPatch({ ...patch, spacingM: 0 }), /^patch.spacingM: is 0/],
        [
            () =>
                world.sampleGroundPatch(patch, {
                    heightsM: new Float32Array(16),
                    weights: new Float32Array(3),
                }),
            /^out.weights: has room for 3/,
        ],
        [
            () => world.stream({ interests: [{ centre: { x: NaN, z: 0 } }] }),
            /^interests\[0\].centre.x: is NaN/,
        ],
        [
            () => world.stream({ interests: [wrong({ center: onLand })] }),
            /^center: is unknown; interests\[0\] has centre/,
        ],
        [() => world.stream({ interests: [], budgetBytes: -1 }), /^budgetBytes: is -1/],
    ];
    for (const [call, message] of cases) assert.throws(call, refused(message));
    assert.throws(
        () => world.sampleGroundPatch({ ...patch, columns: 65536, rows: 65536 }),
        tarnError('memory', /out of memory/),
    );
    assert.equal(world.sampleSurface(0, onRiver).status, 'wet');
});
