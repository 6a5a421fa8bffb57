import { finite, mustBe, optional, options, refuse, whole, xz } from '../world/checks.ts';
import type { Baked, Terrain } from './types.ts';

/** As `tarn bake` takes of a terrain file: a gigabyte of floats. */
const mostSamples = 16385 ** 2;

/** With a copy of its heights. */
export function checkedTerrain(terrain: Terrain, field: string): Baked['terrain'] {
    const { heights } = options(terrain, field, ['heights', 'columns', 'rows', 'cellM', 'cellZM', 'originM']);
    const columns = whole(terrain.columns, `${field}.columns`, 1, mostSamples);
    const rows = whole(terrain.rows, `${field}.rows`, 1, Math.floor(mostSamples / columns));
    const cellM = finite(terrain.cellM, `${field}.cellM`);
    const cellZM = optional(terrain.cellZM, `${field}.cellZM`, finite) ?? cellM;
    const originM = optional(terrain.originM, `${field}.originM`, xz) ?? { x: 0, z: 0 };
    if (typeof heights !== 'object' || typeof heights?.length !== 'number') {
        mustBe(`${field}.heights`, heights, 'an array of numbers');
    }
    if (heights.length !== columns * rows) {
        refuse(
            `${field}.heights`,
            `has ${heights.length} numbers, must have ${columns} x ${rows}, row after row`,
        );
    }
    const floats = new Float32Array(heights.length);
    for (let at = 0; at < floats.length; at++) {
        const height: unknown = heights[at];
        const isNumber = typeof height === 'number' || typeof height === 'bigint';
        floats[at] = isNumber ? Number(height) : mustBe(`${field}.heights[${at}]`, height, 'a number');
    }
    return { heights: floats, columns, rows, cellM, cellZM, originM };
}
