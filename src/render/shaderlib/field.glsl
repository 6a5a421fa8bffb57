// The baked world at a place, through the page table and the atlas. It mirrors `sample_field`.
#ifndef TARN_RENDER_FIELD_GLSL
#define TARN_RENDER_FIELD_GLSL

#include "render/shaderlib/camera.glsl"
#include "render/shaderlib/world_shared.glsl"

// For each place in the grid its sector. Then for each sector the slots of its 64 tiles and its overview,
// and the same again for its pools. -1 where there is none.
uniform texture2D pages;
uniform texture2D atlas_level; // level; shore as a half float, over the body
uniform texture2D atlas_water; // depth; white water, or below 0 soaked ground; flow x; flow z
// Fetch, river share, water, river's water. Where rising water is barred, the water is -1 less its number.
// A painted world has a second layer: wave gain, foam, cut edge. One with rapids has a last, with those four
// bytes of Texel.
uniform texture2DArray atlas_kind;
// For each body: its rise, the level that it is backed up to, its first node and ShelterGrid::beach_m; then
// its lattice's first cell, its step, which is negative in a lake, and its size. Then the nodes.
uniform texture2D bodies;

const int tile_shift = 6; // from cells to tiles
const int sector_shift = 9;
const int tile_cells = 1 << tile_shift; // along a side
const int sector_cells = 1 << sector_shift;
const int sector_tiles = sector_cells / tile_cells;

// The drawn still surface strays from the field's level by this share of a texel, and of its distance.
const float level_leeway_texels = 0.25;
const float level_leeway_per_m = 0.002;

struct Field {
    float level; // relative
    vec2 level_slope;
    float depth_m;
    float shore_m;
    vec2 flow;
    float fetch_m;
    float river_share;
    vec2 waters; // the types that river_share blends
    float texel_m;
    vec2 offshore; // the gradient of shore_m
    float white_water;
    float soaked; // of ground that live water has left, from 0 to 1
    float wave_gain;
    float painted_foam; // as Texel::painted_foam
    bool at_cut_edge;
    int body;         // frame.body_count for none, and where neither tide nor swash may come
    ivec2 atlas_cell; // -1 where there is no tile
    vec2 in_cell;
    float rise_m; // over its baked level
};

vec4 body_texel(int index) {
    return load(bodies, ivec2(index & (body_row - 1), index >> findMSB(body_row)));
}

// As LevelChange::apply, for the four corners of a cell. Gives their rises.
vec4 move_level(vec4 levels, vec4 depths, ivec4 owners, vec4 waters, inout vec4 shores) {
    const float usual_bank = 4.0;
    const float noise_m = 0.004;
    const float sunken_m = 0.01;
    const float far_from_shore_m = 1000.0;
    vec4 rises;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 change = body_texel(body_texels * owners[corner]).xy;
        float shore_m = shores[corner], depth_m = depths[corner];
        rises[corner] = max(change.x, change.y - levels[corner]);
        bool moves =
            rises[corner] != 0.0 && (shore_m > 0.0 || (depth_m <= sunken_m && waters[corner] >= 0.0));
        float run = (abs(shore_m) + usual_bank * noise_m) / (abs(depth_m) + noise_m);
        shores[corner] =
            moves ? clamp((depth_m + rises[corner]) * run, -far_from_shore_m, far_from_shore_m) : shore_m;
    }
    return rises;
}

int page_entry(int index) {
    return int(load(pages, ivec2(index & (page_row - 1), index >> findMSB(page_row))).x);
}

bool over_terrain(vec2 place, float margin_m) {
    return all(greaterThan(place, frame.terrain_bounds.xy - margin_m)) &&
           all(lessThan(place, frame.terrain_bounds.zw + margin_m));
}

// Of gathered texels: the gradient, and the rise over the first of them.
vec3 between_corners(vec4 corners, vec2 t) {
    vec4 rises = corners - corners.w;
    return vec3(mix(rises.z, rises.y - rises.x, t.y), mix(rises.x, rises.y - rises.z, t.x),
                mix(rises.z * t.x, mix(rises.x, rises.y, t.x), t.y));
}

// Live tiles number their bodies after all the baked ones.
bool is_live_body(int body) {
    int first = frame.live_sea_body - frame.sea_body;
    return first > 0 && body >= first;
}

Field field_in_layer(vec2 place, int layer) {
    const float far_from_shore_m = 1000.0;
    const float last_texel = float(tile_cells) - 1e-3; // keeps a gather within its tile
    const float least_fetch_m = 0.01;
    vec2 cells = frame.camera_in_cell + clamp(place / frame.cell_m, -1e9, 1e9);
    ivec2 cell = frame.camera_cell + ivec2(floor(cells));
    ivec2 in_grid = (cell >> sector_shift) - frame.sector_grid.xy;
    bool on_grid = all(greaterThanEqual(in_grid, ivec2(0))) && all(lessThan(in_grid, frame.sector_grid.zw));
    int sector = on_grid ? page_entry(in_grid.y * frame.sector_grid.z + in_grid.x) : -1;
    int page = frame.sector_grid.z * frame.sector_grid.w + (2 * max(sector, 0) + layer) * sector_pages;
    int overview = sector < 0 ? -1 : page_entry(page + sector_pages - 1);
    if (overview < 0) {
        float shore_m = layer == 0 && frame.has_sea != 0 && !over_terrain(place, 0.0) ? far_from_shore_m
                                                                                      : -far_from_shore_m;
        return Field(frame.open_sea.x, vec2(0.0), frame.open_sea.y, shore_m, vec2(0.0), frame.open_sea.z, 0.0,
                     frame.open_sea.ww, 1.0, vec2(0.0), 0.0, 0.0, 1.0, 0.0, false,
                     shore_m > 0.0 ? frame.sea_body : frame.body_count, ivec2(-1), vec2(0.0), 0.0);
    }
    ivec2 tile = (cell >> tile_shift) & (sector_tiles - 1);
    int slot = page_entry(page + tile.y * sector_tiles + tile.x);
    vec2 texels = slot < 0 ? (vec2(cell & (sector_cells - 1)) + fract(cells)) / float(sector_tiles)
                           : vec2(cell & (tile_cells - 1)) + fract(cells);
    texels = min(texels, last_texel);

    Field field;
    field.texel_m = slot < 0 ? float(sector_tiles) * frame.cell_m : frame.cell_m;
    slot = slot < 0 ? overview : slot;
    int row = int((float(slot) + 0.5) / float(frame.atlas_columns)); // few devices divide integers
    vec2 corner = vec2(slot - row * frame.atlas_columns, row) * float(atlas_tile_side);
    vec2 scale = 1.0 / vec2(textureSize(atlas_level, 0));
    vec2 uv = (corner + texels + 0.5) * scale;
    // Devices need not filter 32-bit floats, and a level needs all 32 bits.
    vec2 middle = (corner + floor(texels) + 1.0) * scale;
    vec4 levels = textureGather(nearest(atlas_level), middle, 0);
    uvec4 words = floatBitsToUint(textureGather(nearest(atlas_level), middle, 1));
    vec4 shores = vec4(unpackHalf2x16(words.x).y, unpackHalf2x16(words.y).y, unpackHalf2x16(words.z).y,
                       unpackHalf2x16(words.w).y);
    ivec4 owners = min(ivec4(words & 0xFFFFu), frame.body_count);
    vec4 rises = vec4(0.0);
#ifndef FIELD_AS_BAKED // which spares a texture
    if (has(with_levels) && frame.has_levels != 0 && layer == 0) {
        rises = move_level(levels, textureGather(nearest(atlas_water), middle, 0), owners,
                           textureGather(sampler2DArray(atlas_kind, nearest_sampler), vec3(middle, 0.0), 2),
                           shores);
        levels += rises;
    }
#endif
    float wettest = max(max(shores.x, shores.y), max(shores.z, shores.w));
    field.body = wettest == shores.w   ? owners.w
                 : wettest == shores.z ? owners.z
                 : wettest == shores.x ? owners.x
                                       : owners.y;
    vec3 level = between_corners(levels, fract(texels));
    vec3 shore = between_corners(shores, fract(texels));
    field.level = relative_height(levels.w) + level.z;
    field.level_slope = level.xy / field.texel_m;
    field.shore_m = shores.w + shore.z;
    field.offshore = shore.xy / field.texel_m;
    vec4 water = textureLod(filtered(atlas_water), uv, 0.0);
    vec4 kind = textureLod(sampler2DArray(atlas_kind, linear_sampler), vec3(uv, 0.0), 0.0);
    vec4 paint = has(with_paint) && frame.has_paint != 0
                     ? textureLod(sampler2DArray(atlas_kind, linear_sampler), vec3(uv, 1.0), 0.0)
                     : vec4(1.0, 0.0, 0.0, 0.0);
    field.atlas_cell = ivec2(corner + floor(texels));
    field.in_cell = fract(texels);
    field.rise_m = rises.w + between_corners(rises, fract(texels)).z;
    field.depth_m = water.x + field.rise_m;
    field.white_water = max(water.y, 0.0);
    field.soaked = max(-water.y, 0.0);
    field.flow = water.zw;
    field.fetch_m = max(kind.x * atlas_fetch_unit_m, least_fetch_m);
    field.river_share = kind.y;
    field.waters = load(atlas_kind, ivec3(corner + texels + 0.5, 0)).zw;
    bool barred = field.waters.x < 0.0;
    field.waters.x = barred ? -1.0 - field.waters.x : field.waters.x;
    field.body = (barred && field.shore_m <= 0.0) || layer != 0 ? frame.body_count : field.body;
    field.wave_gain = paint.x;
    field.painted_foam = paint.y;
    field.at_cut_edge = paint.z > 0.1;
    return field;
}

// Where a pool lies over or under other water, the one whose level is nearer.
Field field_at(vec3 position) {
    int layer = 0;
    if (has(with_pools) && frame.has_pools != 0) { // only levels and shores are kept, which spares registers
        Field baked = field_in_layer(position.xz, 0), pool = field_in_layer(position.xz, 1);
        layer = int(pool.shore_m > 0.0 &&
                    (baked.shore_m < 0.0 || abs(pool.level - position.y) <= abs(baked.level - position.y)));
    }
    return field_in_layer(position.xz, layer);
}

#endif
