// The ground's look, from its slope, its height and the water near it. Albedos are linear.

struct Material {
    vec3 albedo;
    vec3 tilt;       // the gradient of its bumps
    float occlusion; // 1 in the open
};

Material blend(Material under, Material over, float share) {
    return Material(mix(under.albedo, over.albedo, share), mix(under.tilt, over.tilt, share),
                    mix(under.occlusion, over.occlusion, share));
}

// Noise at each scale, as value and gradient, faded out where the samples are too far apart for it.
struct Mottle {
    vec3 m400, m130, m40, m13, m4, m1, cm30, cm8;
};

vec3 octave(inout vec2 point, inout mat2 turn, float wavelength_m, float footprint_m) {
    point = octave_turn * point;
    turn = octave_turn * turn;
    vec3 value = noise(point / wavelength_m) * resolved(wavelength_m, footprint_m);
    return vec3(value.x, value.yz * turn);
}

Mottle mottle_at(vec2 point, float footprint_m) {
    mat2 turn = mat2(1.0);
    Mottle mottle;
    mottle.m400 = octave(point, turn, 400.0, footprint_m);
    mottle.m130 = octave(point, turn, 130.0, footprint_m);
    mottle.m40 = octave(point, turn, 40.0, footprint_m);
    mottle.m13 = octave(point, turn, 13.0, footprint_m);
    mottle.m4 = octave(point, turn, 4.0, footprint_m);
    mottle.m1 = octave(point, turn, 1.1, footprint_m);
    mottle.cm30 = octave(point, turn, 0.3, footprint_m);
    mottle.cm8 = octave(point, turn, 0.08, footprint_m);
    return mottle;
}

vec3 level(vec2 gradient) {
    return vec3(gradient.x, 0.0, gradient.y);
}

vec3 meadow_albedo(Mottle m, float dryness) {
    dryness += 0.2 * m.m400.x + 0.25 * m.m130.x + 0.25 * m.m40.x + 0.22 * m.m13.x + 0.18 * m.m4.x +
               0.14 * m.m1.x + 0.1 * m.cm30.x;
    vec3 albedo = mix(vec3(0.048, 0.076, 0.022), vec3(0.098, 0.116, 0.036), smoothstep(-0.45, 0.35, dryness));
    return mix(albedo, vec3(0.175, 0.15, 0.075), smoothstep(0.2, 1.1, dryness));
}

Material meadow(vec2 point, Mottle m, float dryness, float footprint_m) {
    float close = resolved(0.025, footprint_m);
    vec3 grain = noise(point / 0.02 + 1.5 * m.cm8.yz);
    vec3 albedo = meadow_albedo(m, dryness);
    float shrubs =
        smoothstep(0.5, 0.7, 0.45 * m.m130.y * m.m40.x + 0.45 * m.m13.x + 0.45 * m.m4.x + 0.25 * m.m1.x);
    albedo = mix(albedo, vec3(0.035, 0.055, 0.02), 0.7 * shrubs);
    float tufts = 0.14 * m.m1.x + 0.24 * m.cm30.x + 0.34 * m.cm8.x;
    vec2 tilt = 0.04 * m.m40.yz + 0.05 * m.m13.yz + 0.05 * m.m4.yz + 0.07 * m.m1.yz + 0.12 * m.cm30.yz +
                0.15 * m.cm8.yz;
    // Close up, where blades are drawn, the ground is the thatch between them.
    albedo = mix(albedo, vec3(0.075, 0.07, 0.035) * (1.0 + 0.9 * grain.x), 0.55 * close);
    return Material(albedo * (1.0 + tufts), level(tilt), 1.0 + 0.4 * tufts);
}

// Creased noise, stretched down the face as frost and water carve it. `relief` is from about -1 to 1.
Material rock(vec3 point, Mottle m, float footprint_m, out float relief) {
    const mat3 turn = mat3(0.78, 0.16, 0.6, -0.2, 0.98, 0.0, -0.59, -0.12, 0.8);
    mat3 lattice_from_world = mat3(1.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 1.0);
    vec3 tilt = vec3(0.0);
    float weight = 0.5;
    float cracks = 0.0;
    relief = 0.0;
    for (float wavelength_m = 110.0; wavelength_m > max(1.6 * footprint_m, 0.15); wavelength_m *= 0.38) {
        lattice_from_world = turn * lattice_from_world;
        vec4 value = noise(lattice_from_world * point / wavelength_m + 0.25 * tilt);
        float shown = resolved(0.6 * wavelength_m, footprint_m);
        relief += shown * weight * (2.0 * abs(value.x) - 0.75);
        shown *= mix(0.45, 1.0, smoothstep(3.0, 12.0, wavelength_m));
        cracks += shown * fade(0.0, 0.12, abs(value.x)) - 0.14 * shown;
        tilt += shown * 0.36 * clamp(12.0 * value.x, -1.0, 1.0) * (value.yzw * lattice_from_world);
        weight *= 0.85;
    }
    // Joints split the face into slabs, each with a tilt and a shade of its own. Most are closed.
    float shade = 0.0;
    lattice_from_world = mat3(0.9, 0.16, 0.35, -0.2, 0.42, 0.1, -0.35, -0.2, 0.93);
    for (float slab_m = 5.2; slab_m > max(2.0 * footprint_m, 0.15); slab_m *= 0.33) {
        vec3 place = lattice_from_world * point / slab_m;
        vec4 bend = noise(0.7 * place + 3.1);
        place += 0.3 * bend.yzw + 0.3 * relief;
        place.y += 3.0 * random4(ivec2(floor(place.xz))).x; // cross joints do not line up
        vec4 random = random4(ivec2(floor(place.xz)) + 131 * int(floor(place.y))) - 0.5;
        vec3 inside = 0.5 - abs(fract(place) - 0.5);
        float shown = resolved(0.5 * slab_m, footprint_m) * smoothstep(-0.9, 0.1, bend.x) *
                      min(0.35 + 0.4 * slab_m, 1.0);
        cracks += 2.2 * shown * max(bend.x + 0.2, 0.0) *
                  fade(0.0, 0.02 + footprint_m / slab_m, min(inside.x, min(inside.y, inside.z)));
        shade += 0.22 * shown * random.w;
        tilt += 0.8 * shown * random.xyz;
        lattice_from_world = mat3(0.8, 0.3, -0.5, -0.38, 0.92, -0.04, 0.46, 0.22, 0.86) * lattice_from_world;
    }
    // Beds dip gently and wander.
    float bed_m = point.y + 0.18 * point.x + 0.08 * point.z + 22.0 * m.m400.x + 7.0 * m.m130.x + 5.0 * relief;
    vec3 thick = noise(vec2(bed_m / 17.0, 0.5 * m.m130.x)) * resolved(17.0, footprint_m);
    vec3 thin = noise(vec2(bed_m / 2.6, m.m40.x)) * resolved(2.6, footprint_m);
    tilt.y += 0.13 * thick.y + 0.12 * thin.y;
    vec3 albedo = mix(vec3(0.105, 0.11, 0.115), vec3(0.19, 0.172, 0.145),
                      smoothstep(-0.7, 0.8, 0.4 * thick.x + 0.6 * m.m400.x + 0.3 * relief));
    albedo *= exp(shade + 0.1 * thin.x + 0.3 * relief - 0.28 * cracks + 0.15 * m.m130.x + 0.12 * m.cm8.x);
    return Material(albedo, tilt, clamp(0.9 + 0.4 * relief, 0.3, 1.0));
}

Material scree(Mottle m) {
    float rubble =
        0.1 * m.m40.x + 0.08 * m.m13.x + 0.12 * m.m4.x + 0.2 * m.m1.x + 0.25 * m.cm30.x + 0.2 * m.cm8.x;
    return Material(vec3(0.2, 0.193, 0.178) * (1.0 + rubble),
                    level(0.05 * m.m4.yz + 0.15 * m.m1.yz + 0.25 * m.cm30.yz + 0.2 * m.cm8.yz), 1.0);
}

vec3 stone_albedo(float lightness, float hue) {
    return mix(vec3(0.175, 0.18, 0.18), vec3(0.22, 0.175, 0.12), hue * hue) *
           (0.55 + 1.05 * lightness * lightness);
}

// Rounded stones, one to a cell and each inside its own, over what lies between them.
Material stones(Material under, vec2 point, float cell_m, float share, float footprint_m) {
    vec2 place = point / cell_m;
    place.x += 0.5 * floor(place.y);
    vec4 random = random4(ivec2(floor(place)));
    float radius = mix(0.3, 0.5, random.z);
    vec2 off = (fract(place) - 0.5 - (2.0 * random.xy - 1.0) * (0.5 - radius)) / radius;
    vec2 axis = normalize(random.yx - 0.501);
    off += axis * (dot(off, axis) * 0.6 * random.x);
    float rim = length(off);
    float shown = resolved(0.6 * cell_m, footprint_m) * step(random.w, share);
    vec3 albedo = stone_albedo(fract(17.0 * random.x + 5.0 * random.y), fract(11.0 * random.z));
    under.albedo *= 1.0 - 0.45 * shown * fade(0.9, 1.3, rim);
    Material stone = Material(albedo, level(-off * (0.4 + 0.9 * rim * rim)), 1.0 - 0.4 * rim * rim);
    return blend(under, stone, shown * clamp((1.0 - rim) * radius * cell_m / footprint_m + 0.5, 0.0, 1.0));
}

Material gravel(vec2 point, Mottle m, float footprint_m) {
    float coarse = 0.5 + 0.3 * m.m13.x + 0.3 * m.m4.x;
    Material bed = Material(
        vec3(0.165, 0.155, 0.125) * (1.0 + 0.16 * m.m1.x + 0.2 * m.cm30.x + 0.3 * m.cm8.x), vec3(0.0), 1.0);
    point += 0.05 * m.m1.yz + 0.018 * m.cm30.yz + 0.005 * m.cm8.yz; // no stone is a true ellipse
    float share = 0.05 + 0.3 * coarse;
    float cell_m = 0.036;
    for (int layer = 0; layer < 4; ++layer) {
        // Each layer lies on its own lattice, so its slopes are turned back to the world's axes.
        point = octave_turn * point;
        bed.tilt.xz = octave_turn * bed.tilt.xz;
        bed = stones(bed, point, cell_m, layer < 2 ? 0.85 : layer == 2 ? 0.9 * coarse : share, footprint_m);
        cell_m *= 2.1;
    }
    bed.tilt.xz = bed.tilt.xz * (octave_turn * octave_turn * octave_turn * octave_turn);
    bed.albedo *= 1.0 + 0.14 * m.m13.x + 0.14 * m.m4.x;
    return bed;
}

Material sand(vec2 point, Mottle m, float footprint_m) {
    float ripple =
        cos(dot(point, vec2(13.0, 8.0)) + 3.0 * m.m1.x + 8.0 * m.m4.x) * resolved(0.15, footprint_m);
    vec3 grit = noise(point * 55.0) * resolved(0.02, footprint_m);
    Material bed = Material(vec3(0.42, 0.355, 0.25) *
                                (1.0 + 0.08 * m.m40.x + 0.06 * m.m4.x + 0.05 * m.cm8.x + 0.13 * grit.x),
                            level(ripple * vec2(0.1, 0.06) + 0.03 * m.m1.yz + 0.03 * m.cm30.yz +
                                  0.04 * m.cm8.yz + 0.05 * grit.yz),
                            1.0);
    return stones(bed, octave_turn * point, 0.06, 0.05 * max(m.m4.x + 0.6 * m.m1.x, 0.0), footprint_m);
}

// `canopy` is 1 where the forest is too far for its trees to be drawn.
Material forest(Mottle m, float canopy) {
    vec3 floor_albedo =
        mix(vec3(0.05, 0.047, 0.026), vec3(0.036, 0.056, 0.02), 0.5 + 0.3 * m.m4.x + 0.2 * m.m1.x);
    vec3 crowns =
        vec3(0.026, 0.04, 0.018) * (1.0 + 0.2 * m.m130.x + 0.25 * m.m40.x + 0.5 * m.m13.x + 0.5 * m.m4.x);
    return Material(mix(floor_albedo * (1.0 + 0.3 * m.cm30.x + 0.3 * m.cm8.x), crowns, canopy),
                    level(0.25 * canopy * m.m13.yz + 0.1 * m.cm30.yz), mix(0.5, 0.9, canopy));
}

Material ground_material(vec3 point, Surface surface, Mottle m, Material crag, float relief,
                         float footprint_m, float canopy) {
    float slope = length(surface.normal.xz) / max(surface.normal.y, 0.05);
    float hollow = 2.0 * surface.cover.z - 1.0;
    float inland_m = -surface.water.x;
    float over_water_m = surface.water.y;
    float sea = smoothstep(0.6, 1.0, surface.cover.w);
    float ragged = 0.4 * m.m40.x + 0.35 * m.m13.x + 0.3 * m.m4.x + 0.2 * m.m1.x + 0.12 * m.cm30.x;
    float alpine =
        smoothstep(-150.0, 350.0, point.y - scenery.tree_line_m + 90.0 * m.m400.x + 50.0 * m.m130.x);

    float dryness = 0.1 + 0.7 * alpine + 0.2 * slope - 0.3 * hollow -
                    0.25 * fade(0.0, known_inland_m, inland_m) + 0.3 * sea;
    Material ground = meadow(point.xz, m, dryness, footprint_m);
    ground = blend(ground, forest(m, canopy), smoothstep(0.15, 0.7, surface.cover.x + 0.15 * ragged));

    float barren = smoothstep(-260.0, 40.0, point.y - scenery.snow_line_m + 100.0 * m.m400.x);
    float loose = 0.7 * alpine + 0.8 * barren + 0.55 * smoothstep(0.35, 0.8, slope) +
                  0.3 * hollow * min(2.0 * slope, 1.0) - surface.cover.x;
    ground = blend(ground, scree(m), smoothstep(0.8, 1.05, loose + 0.25 * ragged));

    // As Waterside::up_bank.
    float bank_m = 0.3 * pow(8.0, surface.cover.w) * exp(0.5 * ragged);
    float width_m = min(1.6 * pow(36.0, surface.cover.w) * exp(0.6 * ragged),
                        widest_beach_m * (1.0 + 0.2 * tanh(2.5 * ragged)));
    float beach = max(fade(0.9, 1.1, max(over_water_m / bank_m, inland_m / width_m) + 0.2 * m.cm8.x),
                      step(inland_m, 0.0));
    Material bed = gravel(point.xz, m, footprint_m);
    // Rock, gravel, sand and silt, as baked, or else by depth and slope. Noise hides the bake's cells.
    vec4 named = smoothstep(0.25, 0.75, surface.bed + 0.3 * m.m1.x + 0.2 * m.cm30.x + 0.1 * m.cm8.x) *
                 step(0.01, surface.bed);
    float unnamed = max(1.0 - dot(surface.bed, vec4(1.0)), 0.0);
    float silt = max(named.w, unnamed * smoothstep(1.5, 6.0, -over_water_m + 1.5 * ragged));
    bed = blend(bed, Material(vec3(0.2, 0.185, 0.135) * (1.0 + 0.25 * ragged), vec3(0.0), 1.0),
                silt * smoothstep(-0.9, 0.7, ragged));
    Material fine = sand(point.xz, m, footprint_m);
    fine.albedo *= mix(vec3(0.52, 0.56, 0.6), vec3(1.0), sea);
    bed = blend(bed, fine,
                max(named.z * mix(0.75, 1.0, sea), unnamed * sea * fade(0.16, 0.32, slope + 0.08 * ragged)));
    bed = blend(bed, crag, named.x);
    bed.albedo *= 1.0 - 0.5 * sea * smoothstep(1.0, 12.0, -over_water_m); // weed and mud
    ground = blend(ground, bed, beach);

    float steepness = slope + 0.3 * alpine - 0.2 * hollow + 0.45 * relief + 0.2 * ragged -
                      0.3 * surface.cover.x + sea * min(1.6 * slope, 0.65) * fade(5.0, 30.0, over_water_m);
    ground = blend(ground, crag, smoothstep(1.02, 1.14, steepness + 0.3 * barren));

    // Snow lasts in hollows and on slopes that face north.
    float snow_m = point.y - scenery.snow_line_m + 130.0 * hollow - 120.0 * surface.normal.z +
                   60.0 * m.m130.x + 45.0 * ragged;
    float snow = smoothstep(0.0, 14.0, snow_m - 260.0 * max(slope + 0.9 * relief - 0.7, 0.0)) * (1.0 - beach);
    ground =
        blend(ground, Material(vec3(0.72, 0.74, 0.77), level(0.04 * m.m13.yz + 0.03 * m.m4.yz), 1.0), snow);

    return ground;
}

// `grain` is noise of about 10 cm in three dimensions.
Material tree_material(Surface surface, vec4 grain) {
    float outer = surface.cover.z;
    vec3 green = mix(vec3(0.03, 0.052, 0.028), vec3(0.072, 0.088, 0.028), surface.cover.x * surface.cover.x);
    vec3 leaves = mix(vec3(0.028, 0.056, 0.018), vec3(0.072, 0.092, 0.026), surface.cover.x);
    green = mix(green, leaves, surface.water.y); // which is 1 on a broadleaf tree
    vec3 albedo = mix(green * (0.45 + 0.9 * outer), vec3(0.075, 0.055, 0.04), surface.cover.w);
    return Material(albedo * (1.0 + 0.4 * grain.x), 0.25 * grain.yzw, 0.6 + 0.4 * outer);
}

Material stone_material(Surface surface, Material crag, vec4 grain) {
    float over_water_m = surface.water.y;
    vec3 albedo =
        mix(crag.albedo, stone_albedo(surface.cover.x, surface.cover.w), 0.6) * (1.0 + 0.22 * grain.x);
    albedo *= mix(0.55, 1.0, smoothstep(0.04, 0.14, abs(over_water_m + 0.04 * grain.x))); // the tide mark
    float lichen = smoothstep(0.2, 0.6, over_water_m) * smoothstep(0.1, 0.5, 0.4 * grain.x + crag.tilt.x);
    albedo = mix(albedo, vec3(0.1, 0.11, 0.06), 0.55 * lichen);
    // The foot is darkened in the albedo as well, for a contact shadow too small for the shadow map.
    float clear = surface.cover.z;
    return Material(albedo * mix(0.5, 1.0, clear), 0.5 * crag.tilt + 0.1 * grain.yzw, mix(0.55, 1.0, clear));
}

Material grass_material(Surface surface, Mottle m) {
    float up = surface.cover.z;
    vec3 albedo = meadow_albedo(m, 1.3 * (surface.cover.x - 0.55) + 0.35 * up * up);
    return Material(albedo * (0.45 + 1.05 * up), vec3(0.0), 0.6 + 0.4 * up);
}

Material log_material(Surface surface, vec4 grain) {
    vec3 furrow = noise(vec2(40.0 * surface.cover.z, 0.6 * grain.x));
    vec3 bark = mix(vec3(0.075, 0.055, 0.04), vec3(0.22, 0.2, 0.17), surface.cover.x) *
                (1.0 + 0.4 * furrow.x + 0.25 * grain.x);
    return Material(mix(bark, vec3(0.24, 0.18, 0.11), surface.cover.w), 0.2 * grain.yzw, 1.0);
}

Material material_at(vec3 point, Surface surface, float footprint_m, float canopy) {
    vec4 grain = noise(point * 11.0) * resolved(0.1, footprint_m) +
                 0.8 * noise(point.zxy * 43.0) * resolved(0.03, footprint_m);
    if (surface.kind == kind_tree) {
        return tree_material(surface, grain);
    }
    if (surface.kind == kind_log) {
        return log_material(surface, grain);
    }
    if (surface.kind >= kind_post) {
        vec3 root = surface.kind == kind_post ? vec3(0.4, 0.42, 0.42) : surface.cover.xzw;
        return Material(root * root, vec3(0.0), 1.0);
    }
    Mottle m = mottle_at(point.xz, footprint_m);
    if (surface.kind == kind_grass || surface.kind == kind_reeds) {
        return grass_material(surface, m);
    }
    float relief;
    Material crag = rock(point, m, footprint_m, relief);
    if (surface.kind != kind_ground) {
        return stone_material(surface, crag, grain);
    }
    return ground_material(point, surface, m, crag, relief, footprint_m, canopy);
}
