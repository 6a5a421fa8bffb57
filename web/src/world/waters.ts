import * as api from '../generated/api.ts';
import { heap, readText, type Scratch, withScratch } from '../native/memory.ts';
import { native } from '../native/module.ts';
import type { Vec3 } from '../native/vectors.ts';
import { finite, optional, options, text, vec3 } from './checks.ts';
import { filled } from './info.ts';

/** How a water's surface looks. All but `algae` multiply what wind and current make, and are 1 by default. */
export interface WaterLook {
    /** Wave height; 0 is flat. */
    amplitude: number;
    /** Wave length. */
    scale: number;
    /** Wave speed. */
    speed: number;
    /** The ripples that only tilt the surface. */
    roughness: number;
    foam: number;
    /** The share of still water's margins that it covers. */
    algae: number;
}

/** What `World.changeLook` can change: those, the colours of foam and of glow, and the wind's drift. */
export type LookParameter = keyof WaterLook | `${'foam' | 'glow'}_${'red' | 'green' | 'blue'}` | 'drift';

/** What a water is made of. Each vector has red, green and blue. */
export interface WaterType {
    name: string;
    absorptionPerM: Vec3;
    scatteringPerM: Vec3;
    /** Of scattered light, the part sent backwards. */
    backscatterShare: number;
    look: WaterLook;
}

/** A water to add or to change to: the name of a built-in type, or its own numbers. */
export type WaterDesc =
    | string
    | (Omit<WaterType, 'backscatterShare' | 'look'> & {
          backscatterShare?: number;
          look?: Partial<WaterLook>;
      });

/** The names in a list that C ends with null. */
function namesOf(nameAt: (index: number) => number): string[] {
    const names: string[] = [];
    for (let name = nameAt(0); name !== 0; name = nameAt(names.length)) names.push(readText(name));
    return names;
}

function named(type: api.WaterType): WaterType {
    return { ...type, name: readText(type.name) };
}

/** A built-in type. Tarn must be loaded. */
export function waterType(name: string): WaterType {
    return withScratch((scratch) =>
        named(filled(api.WaterType, (out) => api.findWaterType(scratch.text(text(name, 'name')), out))),
    );
}

/** All the built-in types. Tarn must be loaded. */
export function waterTypes(): WaterType[] {
    return namesOf(native()._tarn_web_water_name!).map(waterType);
}

/** @internal */
export function readWater(snapshot: number, index: number): WaterType {
    return named(filled(api.WaterType, (out) => api.snapshotWater(snapshot, index, out)));
}

/** @internal */
export function checkLookParameter(name: LookParameter): void {
    options({ [name]: 0 }, 'look', namesOf(api.lookName));
}

function lookEntries(look: Partial<WaterLook>): [string, number][] {
    options(look, 'look', ['amplitude', 'scale', 'speed', 'roughness', 'foam', 'algae']);
    const given = Object.entries<number | undefined>(look).filter(([, value]) => value !== undefined);
    return given.map(([name, value]) => [name, finite(value, `look.${name}`)]);
}

/** @internal The address of a TarnWaterType. */
export function writeWater(scratch: Scratch, desc: WaterDesc): number {
    const type = typeof desc === 'string' ? waterType(desc) : desc;
    options(type, 'type', ['name', 'absorptionPerM', 'scatteringPerM', 'backscatterShare', 'look']);
    const members = {
        name: scratch.text(text(type.name, 'name')),
        absorptionPerM: vec3(type.absorptionPerM, 'absorptionPerM'),
        scatteringPerM: vec3(type.scatteringPerM, 'scatteringPerM'),
        backscatterShare: optional(type.backscatterShare, 'backscatterShare', finite),
    };
    const given = Object.fromEntries(lookEntries(type.look ?? {}));
    const address = scratch.struct(api.WaterType, members, api.initWaterType);
    api.WaterType.write(heap(), address, { look: { ...api.WaterType.read(heap(), address).look, ...given } });
    return address;
}
