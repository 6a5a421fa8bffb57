// The package against the native program and library, bit for bit.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { bake, load, waterTypes, type Scene, sceneToml, type Terrain, World } from '../../src/index.ts';
import type { Answers } from '../../src/world/answers.ts';
import { NativeTarn, type QueryName } from './native.ts';
import { root, seeded, terrainOf } from './worlds.ts';

const native = new NativeTarn();
after(() => native.close());
const count = 4000;

function assertSameAnswers(name: string, world: World): void {
    const random = seeded(7);
    const patches = world.carvedPatches();
    const place = (): number[] => {
        const { origin, spacingM, columns } = patches[Math.floor(random() * patches.length)]!;
        const [x, z] = [origin.x, origin.z].map((first) => first + random() * spacingM * (columns - 1)) as [
            number,
            number,
        ];
        return [x, world.sampleStillWater({ x, z }).levelM + 1 - 2 * random(), z];
    };
    const places = Array.from({ length: count }, place);
    const points = new Float64Array(places.flat());
    const xzs = points.filter((_, at) => at % 3 !== 1);
    const rays = new Float64Array(
        places.slice(0, 300).flatMap(([x, y, z]) => [x!, y! + 5, z!, random() - 0.5, -1, random() - 0.5, 50]),
    );
    const wet = world.sampleStillWater(points);
    assert.ok(places.filter((_, at) => wet.wet(at)).length > count / 50);

    const compare = (
        query: QueryName,
        timeS: number,
        questions: Float64Array,
        answers: Answers<unknown>,
    ): void => {
        const all = () => Array.from({ length: answers.length }, (_, at) => answers.at(at));
        const ours = all();
        const theirs = native.ask(name, query, timeS, questions).answers;
        assert.equal(theirs.length, answers.bytes.length);
        answers.bytes.set(theirs); // read as objects, since the structs' padding may differ
        all().forEach((answer, at) => assert.deepEqual(ours[at], answer));
    };
    compare('still', 0, points, wet);
    compare('ground', 0, xzs, world.sampleGround(xzs));
    for (const timeS of [12.5, 86_400.123]) {
        compare('surface', timeS, points, world.sampleSurface(timeS, points));
        compare('motion', timeS, points, world.sampleMotion(timeS, points));
        compare('rays', timeS, rays, world.castRays(timeS, rays));
    }
}

async function assertSame(
    name: string,
    text: string,
    terrain?: Terrain & { heights: Float32Array },
): Promise<void> {
    let terrainText = '';
    if (terrain) {
        writeFileSync(join(native.folder, `${name}.r32`), terrain.heights);
        terrainText = `[terrain]\nfile = "${name}.r32"\nsize = [${terrain.columns}, ${terrain.rows}]\ncell_m = ${terrain.cellM}\n`;
    }
    const { bytes } = await bake(text, { terrain });
    assert.ok(
        Buffer.from(bytes).equals(native.bake(name, text + terrainText)),
        `the bytes of ${name} differ`,
    );
    const world = await World.open(bytes);
    await world.loadAll();
    assertSameAnswers(name, world);
    world.dispose();
}

test('a hydraulic river round boulders, into the sea', async () => {
    const terrain = terrainOf(
        96,
        48,
        2,
        (x, z) =>
            2 - x / 60 - Math.max(x - 120, 0) / 15 + Math.abs(z - 48) / 25 + 0.2 * Math.sin(x / 7 + z / 5),
    );
    const scene: Scene = {
        wind: { speed_mps: 9, from_deg: 100 },
        ocean: { level_m: 0 },
        river: [
            {
                points: [
                    [10, 48],
                    [50, 40],
                    [90, 54],
                    [135, 48],
                ],
                width_m: [6, 8, 7, 10],
                flow: 'hydraulic',
            },
        ],
        dressing: { built_in: true },
        prop: [{ kind: 'boulder', position: [50, 40], size_m: 2 }],
    };
    await assertSame('estuary', sceneToml(scene), terrain);
});

test('scenes drawn at random, with every built-in water', async () => {
    await load();
    const waters = waterTypes().map(({ name }) => name);
    for (let seed = 1; seed <= Number(process.env.TARN_SEEDS ?? 2); seed++) {
        const random = seeded(7919 * seed);
        const within = (low: number, high: number): number => low + (high - low) * random();
        const [fall, stepM, lumpM] = [within(0.005, 0.04), within(0, 6), within(0, 1)];
        const heightAt = (x: number, z: number) =>
            fall * (220 - x) + (x < 90 ? stepM : 0) + lumpM * Math.sin(x / 9) * Math.cos(z / 7);
        const line = (z: number, ...xs: number[]) => xs.map((x) => [x, z + within(-8, 8)]);
        const main = line(50, 10, 60, 110, 160, 240);
        const pond = (at: number) =>
            [
                [0, 0],
                [12, within(-2, 2)],
                [within(10, 14), 14],
                [0, 12],
            ].map(([x, z]) => [8 + 17 * at + x!, 125 + z!]);
        const scene: Scene = {
            wind: { speed_mps: within(0, 15), from_deg: within(0, 360) },
            ocean: {},
            lake: waters.map((water, at) => ({ shore: pond(at), water })),
            river: [
                {
                    points: main,
                    width_m: within(4, 12),
                    discharge_m3s: within(1, 20),
                    flow: seed % 4 ? 'guided' : 'hydraulic',
                },
                { points: [...line(95, 20, 80), main[3]!], width_m: within(3, 6) },
            ],
            dressing: { built_in: true, seed },
        };
        await assertSame(`random${seed}`, sceneToml(scene), terrainOf(128, 80, 2, heightAt));
    }
});

// TARN_SCENES may list others. Generating the valley takes long.
for (const name of (process.env.TARN_SCENES ?? 'coast falls').split(' ')) {
    test(`scenes/${name}.toml`, () =>
        assertSame(name, readFileSync(join(root, `scenes/${name}.toml`), 'utf8')));
}

test('the Scene type has the keys of a scene file, but for those that go with a file', () => {
    type Keys<Table> = Record<
        keyof (NonNullable<Table> extends readonly (infer Row)[] ? Row : NonNullable<Table>),
        1
    >;
    const look = {
        amplitude: 1,
        scale: 1,
        speed: 1,
        roughness: 1,
        foam: 1,
        algae: 1,
        foam_color: 1,
        glow_color: 1,
        drift: 1,
    } as const;
    const typed: { [Name in keyof Omit<Scene, 'version' | 'environment'>]-?: Keys<Scene[Name]> } = {
        terrain: { generate: 1, seed: 1, origin_m: 1 },
        bake: { cell_m: 1 },
        live: { outline: 1, manning_n: 1, edge: 1, rain_mmph: 1, water: 1 },
        gate: { points: 1, crest_m: 1, opens_s: 1, opening_s: 1 },
        spring: { at: 1, discharge_m3s: 1 },
        wind: { speed_mps: 1, from_deg: 1, fetch_m: 1, height_m: 1, period_s: 1 },
        swell: { height_m: 1, period_s: 1, from_deg: 1 },
        water: {
            ...look,
            name: 1,
            like: 1,
            color: 1,
            color_depth_m: 1,
            visibility_m: 1,
            absorption_per_m: 1,
            scattering_per_m: 1,
            turbidity: 1,
            backscatter_share: 1,
        },
        ocean: { ...look, level_m: 1, depth_m: 1, water: 1, at: 1, tide_m: 1 },
        lake: {
            ...look,
            name: 1,
            shore: 1,
            islands: 1,
            level_m: 1,
            depth_m: 1,
            carve: 1,
            bank_m: 1,
            tide_m: 1,
            smooth: 1,
            water: 1,
        },
        river: {
            ...look,
            name: 1,
            points: 1,
            width_m: 1,
            depth_m: 1,
            discharge_m3s: 1,
            level_m: 1,
            speed_mps: 1,
            section: 1,
            smooth: 1,
            falls: 1,
            flow: 1,
            manning_n: 1,
            outflow_level_m: 1,
            blend_m: 1,
            carve: 1,
            water: 1,
        },
        fall: { at: 1, drop_m: 1 },
        paint: {
            outline: 1,
            points: 1,
            width_m: 1,
            fade_m: 1,
            flow_mps: 1,
            speed_mps: 1,
            foam: 1,
            waves: 1,
            water: 1,
            dry: 1,
        },
        dressing: { built_in: 1, seed: 1 },
        scatter: { kind: 1, per_hectare: 1, size_m: 1, shore_m: 1, speed_mps: 1 },
        prop: { kind: 1, position: 1, size_m: 1, yaw_deg: 1 },
        lamp: { position: 1, color: 1, candela: 1, range_m: 1, direction: 1, cone_deg: 1 },
        camera: { name: 1, position: 1, look_at: 1, fov_deg: 1 },
    };
    interface Schema {
        properties?: Record<string, Schema>;
        items?: Schema;
        dependencies?: Record<string, string[]>;
    }
    const tables = (JSON.parse(native.run('schema')) as Schema).properties!;
    const others = ['version', 'environment', 'surface', 'images'];
    assert.deepEqual([...Object.keys(typed), ...others].toSorted(), Object.keys(tables).toSorted());
    for (const [name, keys] of Object.entries(typed)) {
        const { properties, dependencies } = tables[name]!.items ?? tables[name]!;
        const fileless = Object.keys(properties!).filter(
            (key) => key !== 'file' && !dependencies?.[key]?.includes('file'),
        );
        assert.deepEqual(Object.keys(keys).toSorted(), fileless.toSorted());
    }
});
