import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { bake, World, type Xz } from '../../src/index.ts';
import { NativeTarn } from './native.ts';
import { serve } from './server.ts';
import { terrainOf } from './worlds.ts';

const native = new NativeTarn();
after(() => native.close());

const box = (west: number, north: number, east: number, south: number): Xz[] => [
    { x: west, z: north },
    { x: east, z: north },
    { x: east, z: south },
    { x: west, z: south },
];
const pairs = (corners: Xz[]) => corners.map(({ x, z }) => [x, z]);

const terrain = terrainOf(400, 48, 1, (x, z) => 5 - x / 50 + Math.abs(z - 24) / 12 + 0.1 * Math.sin(x / 3));
const { bytes } = await bake(
    {
        river: [
            {
                name: 'beck',
                points: [
                    [0, 24],
                    [110, 24],
                ],
                width_m: 4,
                discharge_m3s: 2,
            },
        ],
        live: [{ outline: pairs(box(10, 0, 90, 48)), rain_mmph: 20 }],
        gate: [
            {
                points: [
                    [50, 0],
                    [50, 48],
                ],
                crest_m: 5.2,
                opens_s: 200,
                opening_s: 30,
            },
        ],
        spring: [{ at: [70, 10], discharge_m3s: 0.4 }],
    },
    { terrain },
);
const depthAt = (world: World, x: number, z: number) => world.sampleStillWater({ x, z }).depthM;

test('10,000 steps give the native bits, also after saving and loading half way', async () => {
    const endS = 10_000 / 30;
    writeFileSync(join(native.folder, 'live.tarn'), bytes);
    const expected = Buffer.from(
        native.ask('live', 'checksum', endS, new Float64Array()).answers,
    ).readBigUInt64LE();
    const [server, client] = await Promise.all([World.open(bytes), World.open(bytes)]);
    server.advance(endS / 2);
    await client.live.load(server.live.save());
    assert.equal(client.live.report().step, 5000);
    assert.notEqual(client.live.checksum(), expected);
    for (const world of [server, client]) {
        world.advance(endS);
        assert.equal(world.live.checksum(), expected);
        world.dispose();
    }
});

test('a gate dams a raised river until it is opened', async () => {
    const world = await World.open(bytes);
    const bakedM = depthAt(world, 45, 24);
    world.live.changeDischarge('beck', 5, 2);
    world.advance(60);
    const dammedM = depthAt(world, 45, 24);
    assert.ok(dammedM > bakedM + 0.7, `${dammedM} m`);
    world.live.moveGate(1, 1, 4);
    world.advance(61);
    const [gate] = world.live.gates;
    assert.deepEqual([gate!.open, gate!.points[1]], [0.25, { x: 50, z: 48 }]);
    world.advance(120);
    assert.ok(depthAt(world, 45, 24) < dammedM - 0.5);
    assert.ok(world.live.sampleFlood({ x: 45, z: 24 }).greatestDepthM >= dammedM - 1e-3);
    world.dispose();
});

test('a region is added far from water, dug, and filled', async () => {
    const world = await World.open(bytes);
    const { live } = world;
    const outline = box(300, 0, 340, 48);
    await assert.rejects(live.addRegion({ outline }), /ground: is needed/);
    await assert.rejects(live.addRegion({ outline, edge: 'sheer' as 'wall' }), /edge: is "sheer"/);
    const region = await live.addRegion({ outline, ground: terrain, edge: 'wall' });
    await live.removeRegion(1);
    const revision = live.groundRevision;
    live.changeGround({ outline: box(310, 10, 330, 38), toM: -5 });
    assert.notEqual(live.groundRevision, revision);
    const spring = live.addSpring({ at: { x: 320, z: 24 }, dischargeM3s: 10 });
    const block = live.addObstacle({ outline: box(312, 12, 315, 15), topM: 0 });
    live.moveObstacle(block, { x: 0, y: 0, z: 20 });
    world.advance(30);
    live.removeSpring(spring);
    assert.ok(Math.abs(live.report().volumeM3 - 300) < 0.03);
    assert.ok(depthAt(world, 313, 13) > 0.3);
    assert.equal(depthAt(world, 313, 33), 0);
    assert.throws(() => live.removeSpring(spring), /names no spring/);
    await assert.rejects(live.load(live.save().subarray(0, 99)), /is damaged/);
    await live.removeRegion(region);
    assert.equal(live.checksum(), 0n);
    world.dispose();
});

test('a world with live water opens from a server, and comes to the same', async (t) => {
    const { url } = await serve(t, bytes);
    const worlds = await Promise.all([World.open(bytes), World.open(url)]);
    for (const world of worlds) world.advance(5);
    assert.equal(worlds[1].live.checksum(), worlds[0].live.checksum());
    for (const world of worlds) world.dispose();
});
