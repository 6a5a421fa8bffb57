import { finite, options } from './checks.ts';

/** Waves as they are in deep water. */
export interface Swell {
    /** Significant. */
    heightM: number;
    periodS: number;
    /** A compass bearing: 270 comes from the west. */
    fromDeg: number;
}

/** @internal */
export function nativeSwell(swell: Swell, field: string): Swell {
    const { heightM, periodS, fromDeg } = options(swell, field, ['heightM', 'periodS', 'fromDeg']);
    return {
        heightM: finite(heightM, `${field}.heightM`),
        periodS: finite(periodS, `${field}.periodS`),
        fromDeg: finite(fromDeg, `${field}.fromDeg`),
    };
}
