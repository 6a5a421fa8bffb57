// The inverse of the wave function and its derivatives, in the same subset of GLSL. It follows surf.glsl.
// With TARN_OWN_WAVE_LOOP, the includer supplies `sum_layer` too.

// The step, in metres or seconds, over which whatever is cheap to work out again is differenced.
const float nudge = 1.0f / 256.0f;

// The sea at a place, and one nudge to the east and to the south of it.
struct Seas {
    SeaState here;
    SeaState east;
    SeaState south;
    real uneven; // 0 where the waves' heights change too slowly from place to place to tilt the surface
};

real share_changed(real from, real east, real south) {
    return (abs(east - from) + abs(south - from)) / max(from, 1e-6f);
}

WavePlace place_between(WavePlace from, WavePlace to, real share) {
    from.depth_m = from.depth_m + share * (to.depth_m - from.depth_m);
    from.fetch_m = from.fetch_m + share * (to.fetch_m - from.fetch_m);
    from.flow_x = from.flow_x + share * (to.flow_x - from.flow_x);
    from.flow_z = from.flow_z + share * (to.flow_z - from.flow_z);
    from.shore_m = from.shore_m + share * (to.shore_m - from.shore_m);
    from.swell_m = from.swell_m + share * (to.swell_m - from.swell_m);
    from.crossing_m = from.crossing_m + share * (to.crossing_m - from.crossing_m);
    from.amplitude = from.amplitude + share * (to.amplitude - from.amplitude);
    from.scale = from.scale + share * (to.scale - from.scale);
    return from;
}

// A change of 5% in a peak length is about half a percent of the waves' own slope.
real unevenness(SeaState sea, real share_a_nudge) {
    const float even_change = 0.05f;
    const float uneven_change = 0.1f;
    return smooth_ramp(even_change, uneven_change,
                       share_a_nudge * (1.0f / nudge) * (1.0f / sea.inverse_peak_length + 1.0f));
}

Seas seas_around(WavePlace place, WavePlace place_east, WavePlace place_south) {
    SeaState here = sea_state(place);
    const float held_share = 0.2f;
    const float free_share = 0.3f;
    const float lingering_m = 0.1f; // at a steepness of 1
    // No wave is higher than about a fifth of the significant height, so past that the depth holds none back.
    real shallow =
        1.0f - smooth_ramp(held_share, free_share,
                           here.highest_m / max(here.height_m + lingering_m * here.steepness, 1e-6f));
    // Open water is the common case, and its neighbours would add nothing.
    real sheltering = unevenness(here, share_changed(place.fetch_m, place_east.fetch_m, place_south.fetch_m));
    real blending = abs(place_east.amplitude - place.amplitude) +
                    abs(place_south.amplitude - place.amplitude) + abs(place_east.scale - place.scale) +
                    abs(place_south.scale - place.scale);
    real varied =
        min(1e9f * (here.flowing + here.surf_m + here.crossing_m + shallow + sheltering + blending), 1.0f);
    if (!any_above_zero(varied)) {
        return Seas(here, here, here, 0.0f);
    }
    SeaState east = sea_state(place_between(place, place_east, varied));
    SeaState south = sea_state(place_between(place, place_south, varied));
    real change =
        share_changed(here.steepness, east.steepness, south.steepness) +
        share_changed(here.inverse_peak_length, east.inverse_peak_length, south.inverse_peak_length) +
        shallow * share_changed(here.highest_m, east.highest_m, south.highest_m);
    return Seas(here, east, south, unevenness(here, change));
}

// The gradient of a wave's amplitude, which is `height` here.
Planar height_gradient(Wave wave, Seas seas, real height) {
    real per_m = seas.uneven * (1.0f / nudge);
    return Planar((wave_height(wave, seas.east) - height) * per_m,
                  (wave_height(wave, seas.south) - height) * per_m);
}

// All waves of one layer at full weight, with the further derivatives that the surface's own need.
struct LayerSum {
    WaveSum orbits;
    real x_by_z; // the part of orbits.x_z that is x's derivative by z; the rest is z's by x
    real y_xx;
    real y_xz;
    real y_zz;
    real y_xt;
    real y_zt;
    real grown_x; // the slope that comes of the waves' growing from place to place
    real grown_z;
};

LayerSum empty_layer() {
    return LayerSum(no_waves(), 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f);
}

LayerSum add_curvature(LayerSum sum, Wave wave, real height, real bending, Planar angle) {
    Planar gradient = phase_gradient(wave, bending);
    real rate = phase_rate(wave, bending);
    real along_x = gradient.x * (height * angle.x);
    real along_z = gradient.z * (height * angle.x);
    sum.x_by_z = sum.x_by_z - wave.heading_x * along_z;
    sum.y_xx = sum.y_xx - gradient.x * along_x;
    sum.y_xz = sum.y_xz - gradient.z * along_x;
    sum.y_zz = sum.y_zz - gradient.z * along_z;
    sum.y_xt = sum.y_xt + rate * along_x;
    sum.y_zt = sum.y_zt + rate * along_z;
    return sum;
}

LayerSum add_growth(LayerSum sum, Planar growth, Planar angle) {
    sum.grown_x = sum.grown_x + growth.x * angle.x;
    sum.grown_z = sum.grown_z + growth.z * angle.x;
    return sum;
}

#ifndef TARN_OWN_WAVE_LOOP
LayerSum sum_layer(Seas seas, real x, real z) {
    LayerSum sum = empty_layer();
    for (int index = 0; index < surface_wave_count; ++index) {
        Wave wave = table.waves[index];
        real height = wave_height(wave, seas.here);
        WavePhase phase = wave_phase(wave, seas.here.place.lead_s, x, z);
        Planar angle = turned(phase.turns);
        sum.orbits = add_orbit(sum.orbits, wave, height, phase.bending, angle);
        sum = add_curvature(sum, wave, height, phase.bending, angle);
        sum = add_growth(sum, height_gradient(wave, seas, height), angle);
    }
    return sum;
}
#endif

WaveSum add_weighted(WaveSum sum, WaveSum part, real weight) {
    return WaveSum(sum.x + weight * part.x, sum.y + weight * part.y, sum.z + weight * part.z,
                   sum.y_x + weight * part.y_x, sum.y_z + weight * part.y_z, sum.x_x + weight * part.x_x,
                   sum.x_z + weight * part.x_z, sum.z_z + weight * part.z_z, sum.x_t + weight * part.x_t,
                   sum.y_t + weight * part.y_t, sum.z_t + weight * part.z_t, 0.0f);
}

// The water that is above the place asked for: where it rests, and how that changes with place and time.
struct Origin {
    Planar offset;
    Planar by_x;
    Planar by_z;
    Planar by_t;
};

// Waves move water sideways too. Newton's method finds the offset to the water that ends up above the place,
// from the longest waves first. For waves of a few centimetres a last, linear step will do.
Origin origin_of(SeaState sea, real speed, real x, real z) {
    const float small_height_m = 0.06f;
    const float large_height_m = 0.08f;
    real large = smooth_ramp(small_height_m, large_height_m, sea.height_m);
    Planar offset = Planar(0.0f, 0.0f);
    WaveSum longest = no_waves();
    for (int eighths = 3; eighths <= 6; eighths += 3) {
        if (any_above_zero(large)) {
            longest = sum_waves(0, surface_wave_count * eighths / 8, sea, x + offset.x, z + offset.z);
            Planar gap = undo_stretch(longest, offset.x + longest.x, offset.z + longest.z);
            offset = Planar(offset.x - large * gap.x, offset.z - large * gap.z);
        }
    }
    real back = large * (large - 2.0f); // minus the share of the way that two such steps go
    Planar by_x = undo_stretch(longest, back * longest.x_x, back * longest.x_z);
    Planar by_z = undo_stretch(longest, back * longest.x_z, back * longest.z_z);
    Planar by_t = undo_stretch(longest, back * speed * longest.x_t, back * speed * longest.z_t);
    Planar carried = Planar(sea.flowing * sea.place.flow_x, sea.flowing * sea.place.flow_z);
    return Origin(offset, by_x, by_z,
                  Planar(by_t.x - by_x.x * carried.x - by_z.x * carried.z,
                         by_t.z - by_x.z * carried.x - by_z.z * carried.z));
}

// A direction in place and time, and the derivatives along it.
struct Way {
    real x; // of the place asked for; one of these three is 1, and the others 0
    real z;
    real t;
    real clock;    // of the waves, which a look can hurry
    Planar offset; // as Origin's
    real sum_x;    // as WaveSum's, before `undo_warp`
    real sum_y;
    real sum_z;
    real sum_y_x;
    real sum_y_z;
};

Way way_along(real x, real z, real t, real speed, Planar offset) {
    return Way(x, z, t, t * speed, offset, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f);
}

// `next` is the sea one nudge along the way, and `ageing` the gradient of the layer's age.
Way follow_layer(Way way, SeaState sea, SeaState next, Warp warp, int layer, WaveLayer carried, Planar ageing,
                 LayerSum part) {
    real x = way.x + way.offset.x;
    real z = way.z + way.offset.z;
    real weight_rate = 0.0f;
    if (any_above_zero(sea.flowing)) {
        real age_rate = layer > 0 ? ageing.x * x + ageing.z * z + way.t * (1.0f / flow_cycle_s) : 0.0f * x;
        real drift_per_nudge = carried.drift_s * (1.0f / nudge);
        x = x - (next.place.flow_x - sea.place.flow_x) * drift_per_nudge -
            sea.place.flow_x * flow_cycle_s * age_rate;
        z = z - (next.place.flow_z - sea.place.flow_z) * drift_per_nudge -
            sea.place.flow_z * flow_cycle_s * age_rate;
        // A layer without weight adds nothing, whether or not it was summed for the sake of another point.
        real counts = min(1e6f * min(carried.weight, sea.flowing), 1.0f);
        weight_rate = (layer_weight(next.flowing, carried.age + nudge * age_rate, layer) - carried.weight) *
                      (counts * (1.0f / nudge));
    }
    real u = carried.weight * (warp.x_x * x + warp.x_z * z);
    real v = carried.weight * (warp.z_x * x + warp.z_z * z);
    real t = carried.weight * way.clock;
    WaveSum sum = part.orbits;
    way.sum_x = way.sum_x + weight_rate * sum.x + sum.x_x * u + part.x_by_z * v + sum.x_t * t;
    way.sum_z = way.sum_z + weight_rate * sum.z + (sum.x_z - part.x_by_z) * u + sum.z_z * v + sum.z_t * t;
    way.sum_y = way.sum_y + weight_rate * sum.y + sum.y_x * u + sum.y_z * v + sum.y_t * t +
                carried.weight * (part.grown_x * way.x + part.grown_z * way.z);
    way.sum_y_x = way.sum_y_x + weight_rate * sum.y_x + part.y_xx * u + part.y_xz * v + part.y_xt * t;
    way.sum_y_z = way.sum_y_z + weight_rate * sum.y_z + part.y_xz * u + part.y_zz * v + part.y_zt * t;
    return way;
}

// What the height above a place was made of.
struct Solved {
    WaveSum sum;  // with the last, linear step, and without surf
    Planar miss;  // that step, in the warped plane
    Planar slope; // along which it was taken
    Train surf;
    Train crossing;
    real height_m;
};

// The derivative of the height along a way. `next` is the sea one nudge along it.
real height_rate(Way way, SeaState sea, SeaState next, Solved solved) {
    real chop = sideways_share(sea);
    real rate = way.sum_y - solved.slope.x * (way.offset.x + chop * way.sum_x) -
                solved.slope.z * (way.offset.z + chop * way.sum_z) - solved.miss.x * way.sum_y_x -
                solved.miss.z * way.sum_y_z;
    Surf surf = no_surf();
    real x = nudge * (way.x + way.offset.x);
    real z = nudge * (way.z + way.offset.z);
    if (any_above_zero(sea.surf_m)) {
        next.surf_m = next.surf_m * min(1e9f * sea.surf_m, 1.0f); // whatever other points need
        surf = surf_of(next, train_after(solved.surf, x, z, nudge * way.clock), 0.0f);
    }
    if (any_above_zero(sea.crossing_m)) {
        next.crossing_m = next.crossing_m * min(1e9f * sea.crossing_m, 1.0f);
        surf = add_crossing(surf, next, train_after(solved.crossing, x, z, nudge * way.clock));
    }
    solved.sum.y = solved.sum.y + nudge * rate;
    return (meet_the_bed(solved.sum, surf, next).y - solved.height_m) * (1.0f / nudge);
}

// The waves straight above a place, without the slope of the still level and without the current.
struct WavesAbove {
    real height_m;
    Planar slope;
    real rise_mps;   // of the surface at that place, not of the water that passes it
    Planar velocity; // of the water, m/s
};

// `speed` is that of the water's look.
WavesAbove waves_above(Seas seas, real speed, real x, real z) {
    SeaState sea = seas.here;
    Origin origin = origin_of(sea, speed, x, z);
    x = x + origin.offset.x;
    z = z + origin.offset.z;
    Way east = way_along(1.0f, 0.0f, 0.0f, speed, origin.by_x);
    Way south = way_along(0.0f, 1.0f, 0.0f, speed, origin.by_z);
    Way later = way_along(0.0f, 0.0f, 1.0f, speed, origin.by_t);
    Warp warp = warp_at(x, z);
    Planar ageing = age_gradient(x, z);
    WaveSum sum = no_waves();
    int layers = any_above_zero(sea.flowing) ? 3 : 1;
    for (int layer = 0; layer < layers; ++layer) {
        WaveLayer carried = layer_at(sea, warp, x, z, layer);
        if (any_above_zero(carried.weight)) {
            LayerSum part = sum_layer(seas, carried.x, carried.z);
            sum = add_weighted(sum, part.orbits, carried.weight);
            east = follow_layer(east, sea, seas.east, warp, layer, carried, ageing, part);
            south = follow_layer(south, sea, seas.south, warp, layer, carried, ageing, part);
            later = follow_layer(later, sea, sea, warp, layer, carried, ageing, part);
        }
    }
    sum = undo_warp(sum, warp, sea);
    Planar miss = undo_stretch(sum, origin.offset.x + sum.x, origin.offset.z + sum.z);
    sum.y = sum.y - sum.y_x * miss.x - sum.y_z * miss.z;

    WavePlace at_rest = sea.place;
    at_rest.delay_s = at_rest.delay_s + at_rest.delay_x * origin.offset.x + at_rest.delay_z * origin.offset.z;
    TrainPhase idle = TrainPhase(0.0f, Planar(0.0f, 0.0f), 0.0f);
    Train leading = Train(idle, idle);
    Train crossing = Train(idle, idle);
    Surf surf = no_surf();
    if (any_above_zero(sea.surf_m)) {
        leading = train_at(surf_crests, 1.0f, at_rest, x, z);
        surf = surf_of(sea, leading, 0.0f);
    }
    if (any_above_zero(sea.crossing_m)) {
        crossing = train_at(crossing_crests, 0.0f, at_rest, x, z);
        surf = add_crossing(surf, sea, crossing);
    }
    WaveSum surface = meet_the_bed(sum, surf, sea);
    Solved solved =
        Solved(sum, Planar(warp.x_x * miss.x + warp.x_z * miss.z, warp.z_x * miss.x + warp.z_z * miss.z),
               undo_stretch(sum, sum.y_x, sum.y_z), leading, crossing, surface.y);
    return WavesAbove(
        surface.y,
        Planar(height_rate(east, sea, seas.east, solved), height_rate(south, sea, seas.south, solved)),
        height_rate(later, sea, sea, solved), Planar(speed * surface.x_t, speed * surface.z_t));
}
