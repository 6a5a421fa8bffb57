// A scene file as an object, with the same keys. docs/scenes.md gives each one's meaning, range and default.
// Those that name a file are left out, since the bake here reads none.
import type { WaterLook } from '../world/waters.ts';

/** [x, z], [x, y, z] or [red, green, blue]. Their lengths are checked by the bake. */
type Numbers = readonly number[];
type Points = readonly Numbers[];
/** One for the whole river, or one for each point. */
type PerPoint = number | Numbers;
/** One number, or [lowest, highest]. */
type Interval = number | Numbers;
type BuiltInProp = 'boulder' | 'log' | 'reeds' | 'tree';

export interface SceneLook extends Partial<WaterLook> {
    foam_color?: Numbers;
    glow_color?: Numbers;
    drift?: number;
}

export interface SceneWater extends SceneLook {
    name: string;
    like?: string;
    color?: Numbers;
    color_depth_m?: number;
    visibility_m?: number;
    absorption_per_m?: Numbers;
    scattering_per_m?: Numbers;
    turbidity?: number;
    backscatter_share?: number;
}

export interface SceneOcean extends SceneLook {
    level_m?: number;
    depth_m?: number;
    water?: string;
    /** Places that are sea. By default, the hollows that reach the terrain's edge are. */
    at?: Points;
    tide_m?: Interval;
}

export interface SceneLake extends SceneLook {
    name?: string;
    shore: Points;
    islands?: readonly Points[];
    level_m?: number;
    depth_m?: number;
    carve?: boolean;
    bank_m?: number;
    tide_m?: Interval;
    smooth?: boolean;
    water?: string;
}

export interface SceneRiver extends SceneLook {
    name?: string;
    /** Upstream first. */
    points: Points;
    width_m?: PerPoint;
    depth_m?: PerPoint;
    /** NaN leaves a point's to the bake. */
    level_m?: PerPoint;
    discharge_m3s?: number;
    speed_mps?: number;
    section?: 'natural' | 'box' | 'vee';
    smooth?: boolean;
    falls?: boolean;
    flow?: 'guided' | 'hydraulic';
    manning_n?: number;
    outflow_level_m?: number;
    blend_m?: number;
    carve?: boolean;
    water?: string;
}

export interface ScenePaint {
    outline?: Points;
    /** A stroke, in place of `outline`. */
    points?: Points;
    width_m?: number;
    fade_m?: number;
    flow_mps?: Numbers;
    speed_mps?: number;
    foam?: number;
    waves?: number;
    water?: string;
    dry?: boolean;
}

export interface Scene {
    version?: number;
    /** A built-in landform, in place of heights. */
    terrain?: { generate: string; seed?: number | bigint; origin_m?: Numbers };
    bake?: { cell_m?: number };
    wind?: { speed_mps?: number; from_deg?: number; fetch_m?: number; height_m?: number; period_s?: number };
    swell?: readonly { height_m: number; period_s?: number; from_deg?: number }[];
    water?: readonly SceneWater[];
    ocean?: SceneOcean;
    lake?: readonly SceneLake[];
    river?: readonly SceneRiver[];
    fall?: readonly { at: Numbers; drop_m: number }[];
    paint?: readonly ScenePaint[];
    live?: readonly {
        outline: Points;
        manning_n?: number;
        edge?: 'downhill' | 'wall' | 'open';
        rain_mmph?: number;
        water?: string;
    }[];
    gate?: readonly { points: Points; crest_m: number; opens_s?: number; opening_s?: number }[];
    spring?: readonly { at: Numbers; discharge_m3s: number }[];
    dressing?: { built_in?: boolean; seed?: number | bigint };
    scatter?: readonly {
        kind: BuiltInProp;
        per_hectare: number;
        size_m?: Interval;
        shore_m?: Interval;
        speed_mps?: Interval;
    }[];
    prop?: readonly { kind: BuiltInProp; position: Numbers; size_m?: number; yaw_deg?: number }[];
    lamp?: readonly {
        position: Numbers;
        color?: Numbers;
        candela?: number;
        range_m?: number;
        direction?: Numbers;
        cone_deg?: number;
    }[];
    camera?: readonly { name?: string; position: Numbers; look_at: Numbers; fov_deg?: number }[];
    environment?: Record<string, unknown>;
}
