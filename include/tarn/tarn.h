// Tarn's C API. It mirrors the C++ headers, which give each call's meaning, units and limits.
//
// - A call that can fail returns a TarnStatus, and fills `error` on failure unless that is null.
// - A struct that starts with `struct_size` can grow at its end. Every other struct keeps its layout.
// - First fill a growing struct that Tarn reads with its tarn_init_ function. In one that Tarn writes, set
//   `struct_size` to its sizeof.
// - Each handle has a destroy function, which accepts null. Text is UTF-8.
//
// This file is in tarn::world. Where Vulkan's headers are found it includes the renderer's half, from
// tarn::render. tarn_plan.h is for other graphics APIs.
#ifndef TARN_H
#define TARN_H

#include <tarn/api.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t TarnStatus;
enum {
    TARN_OK = 0,
    TARN_ERROR_ARGUMENT = 1, // the message names it
    TARN_ERROR_FILE = 2,     // missing, unreadable, damaged, or of a newer version
    TARN_ERROR_MEMORY = 3,   // on the CPU or the device
    TARN_ERROR_DEVICE = 4,   // it lacks a feature, or a Vulkan call failed
    TARN_ERROR_DEVICE_LOST = 5,
    TARN_ERROR_INTERNAL = 6
};

typedef struct TarnError {
    TarnStatus status;
    char field[60];    // the argument or member at fault, or empty
    char message[960]; // with the file and the field
} TarnError;

/// "0.1.0"
TARN_API const char* tarn_version(void);

typedef struct TarnVec2 {
    float x, y;
} TarnVec2;
typedef struct TarnVec3 {
    float x, y, z;
} TarnVec3;
typedef struct TarnDVec3 {
    double x, y, z;
} TarnDVec3;
typedef struct TarnXz {
    double x, z;
} TarnXz;

// ---- Opening and streaming (world.hpp). Any thread may make any call on a world. ----

typedef struct TarnWorld TarnWorld;

/// Wherever it is asked for, null runs the jobs on the calling thread.
typedef struct TarnTasks {
    uint32_t struct_size;
    /// Calls job(context, 0) to job(context, count - 1) on any threads, and returns when all are done.
    void (*parallel_for)(void* user, size_t count, void (*job)(void* context, size_t index), void* context);
    void* user;
} TarnTasks;
TARN_API void tarn_init_tasks(TarnTasks* tasks, size_t size);

typedef struct TarnWorldReader {
    uint32_t struct_size;
    uint64_t size;
    bool (*read)(void* user, uint64_t offset, void* bytes, size_t count);
    void* user;       // outlives the world
    const char* name; // for errors; may be null
} TarnWorldReader;
TARN_API void tarn_init_world_reader(TarnWorldReader* reader, size_t size);

TARN_API TarnStatus tarn_world_open(const TarnWorldReader* reader, const TarnTasks* tasks, TarnWorld** world,
                                    TarnError* error);
TARN_API TarnStatus tarn_world_open_file(const char* path, const TarnTasks* tasks, TarnWorld** world,
                                         TarnError* error);
/// Copies the bytes.
TARN_API TarnStatus tarn_world_open_bytes(const void* bytes, size_t count, const TarnTasks* tasks,
                                          TarnWorld** world, TarnError* error);
TARN_API void tarn_world_destroy(TarnWorld* world);

enum { TARN_BODY_LAKE, TARN_BODY_RIVER, TARN_BODY_OCEAN, TARN_BODY_SURFACE };
enum { TARN_PROP_BOULDER, TARN_PROP_LOG, TARN_PROP_REEDS, TARN_PROP_TREE, TARN_PROP_MODEL };

typedef struct TarnFall {
    TarnDVec3 lip;
    TarnVec2 heading;
    float width_m, drop_m, speed_mps;
    uint32_t body;
} TarnFall;

typedef struct TarnProp {
    TarnDVec3 position;
    float size_m, yaw_deg;
    uint16_t model;
    uint8_t kind; // TARN_PROP_
    uint8_t variant;
} TarnProp;

typedef struct TarnModelVertex {
    TarnVec3 position, normal;
    TarnVec2 uv;
    TarnVec3 color;
} TarnModelVertex;

typedef struct TarnSwell {
    double height_m, period_s, from_deg;
} TarnSwell;

/// Its pointers, and those of TarnBody and TarnModel, last as long as the world.
typedef struct TarnWorldInfo {
    uint32_t struct_size;
    uint32_t format_version;
    double cell_m;
    TarnXz terrain_origin_m, terrain_size_m;
    const char* crs;
    double easting, northing, metres_per_unit;
    double wind_speed_mps, wind_from_deg, wind_fetch_m;
    size_t body_count, water_count, model_count, tile_count;
    const TarnFall* falls;
    size_t fall_count;
    const TarnProp* props;
    size_t prop_count;
    size_t tile_bytes, resident_bytes; // in memory now
    double wind_height_m, wind_period_s; // 0 where the scene does not state them
    const TarnSwell* swells;
    size_t swell_count;
    const float* fall_discharges_m3s; // one for each fall, as TarnFall cannot grow
} TarnWorldInfo;

typedef struct TarnBody {
    uint32_t struct_size;
    uint8_t kind; // TARN_BODY_
    uint16_t water;
    const char* name;
    double lowest_level_m, highest_level_m, area_m2;
    double lowest_tide_m, highest_tide_m;
} TarnBody;

typedef struct TarnModel {
    uint32_t struct_size;
    const char* name;
    const TarnModelVertex* vertices;
    size_t vertex_count;
    const uint8_t* texture; // sRGB and alpha, by rows
    uint32_t texture_width, texture_height;
} TarnModel;

TARN_API TarnStatus tarn_world_info(const TarnWorld* world, TarnWorldInfo* info, TarnError* error);
TARN_API TarnStatus tarn_world_body(const TarnWorld* world, size_t index, TarnBody* body, TarnError* error);
TARN_API TarnStatus tarn_world_model(const TarnWorld* world, size_t index, TarnModel* model,
                                     TarnError* error);

typedef struct TarnInterest {
    TarnXz centre;
    double radius_m;
} TarnInterest;

typedef struct TarnStreamDesc {
    uint32_t struct_size;
    const TarnInterest* interests;
    size_t interest_count;
    size_t budget_bytes;
    size_t most_loads;
} TarnStreamDesc;
TARN_API void tarn_init_stream_desc(TarnStreamDesc* desc, size_t size);

typedef struct TarnStreamReport {
    uint32_t struct_size;
    size_t loaded, evicted, pending, over_budget, unavailable;
} TarnStreamReport;

typedef struct TarnUnavailableTile {
    TarnXz lowest, highest;
    TarnError error;
} TarnUnavailableTile;

/// `report` may be null.
TARN_API TarnStatus tarn_world_stream(TarnWorld* world, const TarnStreamDesc* desc, const TarnTasks* tasks,
                                      TarnStreamReport* report, TarnError* error);
/// Writes the first `room` of them, and how many there are.
TARN_API TarnStatus tarn_world_unavailable_tiles(const TarnWorld* world, TarnUnavailableTile* tiles,
                                                 size_t room, size_t* count, TarnError* error);
TARN_API TarnStatus tarn_world_load_around(TarnWorld* world, const TarnXz* centres, size_t count,
                                           double radius_m, const TarnTasks* tasks, TarnError* error);
TARN_API TarnStatus tarn_world_load_all(TarnWorld* world, const TarnTasks* tasks, TarnError* error);
TARN_API TarnStatus tarn_world_verify(const TarnWorld* world, TarnError* error);

// ---- Snapshots. One may outlive its world, and any number of threads may read it. ----

typedef struct TarnSnapshot TarnSnapshot;

TARN_API TarnStatus tarn_snapshot_create(const TarnWorld* world, TarnSnapshot** snapshot, TarnError* error);
/// Brings it up to date without allocating. No other thread may be reading it.
TARN_API TarnStatus tarn_snapshot_refresh(TarnSnapshot* snapshot, const TarnWorld* world, TarnError* error);
TARN_API void tarn_snapshot_destroy(TarnSnapshot* snapshot);

// ---- Changing the water (world.hpp, water_types.hpp) ----

typedef struct TarnPoolDesc {
    uint32_t struct_size;
    const TarnXz* outline;
    size_t corner_count;
    double level_m;
    const TarnDVec3* triangles;
    size_t vertex_count;
    double depth_m;
    TarnVec2 flow_mps;
    uint16_t water;
} TarnPoolDesc;
TARN_API void tarn_init_pool_desc(TarnPoolDesc* desc, size_t size);

/// The first six parameters of a look. All that look_members.h lists are reached by name, below. Those that this
/// struct lacks stay as they are in a water that is changed, and in one that is added they are those of the
/// world's water, or else the built-in type, of the same name.
typedef struct TarnWaterLook {
    float amplitude, scale, speed, roughness, foam, algae;
} TarnWaterLook;

typedef struct TarnWaterType {
    uint32_t struct_size;
    const char* name; // from a snapshot, it lasts until that is refreshed or destroyed
    TarnVec3 absorption_per_m, scattering_per_m;
    float backscatter_share;
    TarnWaterLook look;
} TarnWaterType;
TARN_API void tarn_init_water_type(TarnWaterType* type, size_t size);

TARN_API TarnStatus tarn_find_water_type(const char* name, TarnWaterType* type, TarnError* error);
TARN_API TarnStatus tarn_snapshot_water(const TarnSnapshot* snapshot, size_t index, TarnWaterType* type,
                                        TarnError* error);

/// The name of a look's parameter, or null past the last.
TARN_API const char* tarn_look_name(size_t index);
TARN_API TarnStatus tarn_snapshot_look(const TarnSnapshot* snapshot, size_t water, const char* name,
                                       float* value, TarnError* error);
TARN_API TarnStatus tarn_world_change_look(TarnWorld* world, size_t water, const char* name, float value,
                                           double over_s, TarnError* error);

TARN_API TarnStatus tarn_world_add_pool(TarnWorld* world, const TarnPoolDesc* desc, uint32_t* pool,
                                        TarnError* error);
TARN_API TarnStatus tarn_world_change_pool(TarnWorld* world, uint32_t pool, const TarnPoolDesc* desc,
                                           TarnError* error);
TARN_API TarnStatus tarn_world_move_pool(TarnWorld* world, uint32_t pool, TarnDVec3 by_m, TarnError* error);
TARN_API TarnStatus tarn_world_remove_pool(TarnWorld* world, uint32_t pool, TarnError* error);
TARN_API TarnStatus tarn_world_add_water(TarnWorld* world, const TarnWaterType* type, uint16_t* water,
                                         TarnError* error);
TARN_API TarnStatus tarn_world_change_level(TarnWorld* world, size_t body, double level_m, double over_s,
                                            TarnError* error);
TARN_API TarnStatus tarn_world_change_water(TarnWorld* world, size_t water, const TarnWaterType* type,
                                            double over_s, TarnError* error);
TARN_API TarnStatus tarn_world_change_wind(TarnWorld* world, double speed_mps, double from_deg, double over_s,
                                           TarnError* error);
/// A height or a period of 0 in `sea` is left to the wind.
TARN_API TarnStatus tarn_world_change_wind_sea(TarnWorld* world, double speed_mps, TarnSwell sea, double over_s,
                                               TarnError* error);
TARN_API TarnStatus tarn_world_change_swell(TarnWorld* world, size_t swell, TarnSwell waves, double over_s,
                                            TarnError* error);
TARN_API TarnStatus tarn_world_advance(TarnWorld* world, double time_s, TarnError* error);

// ---- Live water (live.hpp). Regions, gates, obstacles and springs are each numbered from 1. ----

/// As tarn_world_advance, with live water stepped through the host's tasks.
TARN_API TarnStatus tarn_world_advance_with(TarnWorld* world, double time_s, const TarnTasks* tasks,
                                            TarnError* error);

enum { TARN_EDGE_DOWNHILL, TARN_EDGE_WALL, TARN_EDGE_OPEN };
enum { TARN_USUAL_WATER = 0xFFFF };

typedef struct TarnLiveDesc {
    uint32_t struct_size;
    const TarnXz* outline;
    size_t corner_count;
    double manning_n, rain_mmph;
    uint8_t edge; // TARN_EDGE_
    uint16_t water;
    // The ground, if any: sample (i, j) stands at origin + (i + 1/2, j + 1/2) cells, in rows from the north.
    const float* heights_m;
    uint32_t columns, rows;
    TarnXz cell_m, origin_m;
} TarnLiveDesc;
TARN_API void tarn_init_live_desc(TarnLiveDesc* desc, size_t size);

typedef struct TarnGateDesc {
    uint32_t struct_size;
    const TarnXz* points;
    size_t point_count;
    double crest_m;
    double opens_s; // INFINITY for never
    double opening_s;
} TarnGateDesc;
TARN_API void tarn_init_gate_desc(TarnGateDesc* desc, size_t size);

typedef struct TarnGate {
    uint32_t struct_size;
    uint32_t id;
    const TarnXz* points; // until the snapshot is refreshed or destroyed
    size_t point_count;
    double crest_m, foot_m, open, top_m;
} TarnGate;

typedef struct TarnGroundChange {
    uint32_t struct_size;
    const TarnXz* outline;
    size_t corner_count;
    double by_m;
    double to_m; // NAN to go by `by_m`
    double fade_m;
} TarnGroundChange;
TARN_API void tarn_init_ground_change(TarnGroundChange* change, size_t size);

typedef struct TarnLiveReport {
    uint32_t struct_size;
    double step; // a whole number
    double volume_m3;
    size_t cells, wet_cells, stepped_cells, bytes;
} TarnLiveReport;

typedef struct TarnFloodSample {
    bool is_live;
    float greatest_depth_m, arrival_s;
} TarnFloodSample;

TARN_API TarnStatus tarn_world_add_live(TarnWorld* world, const TarnLiveDesc* desc, const TarnTasks* tasks,
                                        uint32_t* region, TarnError* error);
TARN_API TarnStatus tarn_world_remove_live(TarnWorld* world, uint32_t region, const TarnTasks* tasks,
                                           TarnError* error);
TARN_API TarnStatus tarn_world_add_gate(TarnWorld* world, const TarnGateDesc* desc, uint32_t* gate,
                                        TarnError* error);
TARN_API TarnStatus tarn_world_move_gate(TarnWorld* world, uint32_t gate, double open, double over_s,
                                         TarnError* error);
TARN_API TarnStatus tarn_world_remove_gate(TarnWorld* world, uint32_t gate, TarnError* error);
TARN_API TarnStatus tarn_world_add_obstacle(TarnWorld* world, const TarnXz* outline, size_t corner_count,
                                            double top_m, uint32_t* obstacle, TarnError* error);
TARN_API TarnStatus tarn_world_change_obstacle(TarnWorld* world, uint32_t obstacle, const TarnXz* outline,
                                               size_t corner_count, double top_m, TarnError* error);
TARN_API TarnStatus tarn_world_move_obstacle(TarnWorld* world, uint32_t obstacle, TarnDVec3 by_m,
                                             TarnError* error);
TARN_API TarnStatus tarn_world_remove_obstacle(TarnWorld* world, uint32_t obstacle, TarnError* error);
TARN_API TarnStatus tarn_world_add_spring(TarnWorld* world, TarnXz at, double discharge_m3s, uint32_t* spring,
                                          TarnError* error);
TARN_API TarnStatus tarn_world_change_spring(TarnWorld* world, uint32_t spring, double discharge_m3s,
                                             TarnError* error);
TARN_API TarnStatus tarn_world_remove_spring(TarnWorld* world, uint32_t spring, TarnError* error);
TARN_API TarnStatus tarn_world_change_ground(TarnWorld* world, const TarnGroundChange* change, TarnError* error);
TARN_API TarnStatus tarn_world_change_rain(TarnWorld* world, uint32_t region, double rain_mmph, TarnError* error);
TARN_API TarnStatus tarn_world_change_discharge(TarnWorld* world, size_t river, double discharge_m3s,
                                                double over_s, TarnError* error);

/// A saved state. Its bytes last until it is destroyed.
typedef struct TarnLiveState TarnLiveState;
TARN_API TarnStatus tarn_world_save_live(const TarnWorld* world, TarnLiveState** state, const void** bytes,
                                         size_t* count, TarnError* error);
TARN_API void tarn_live_state_destroy(TarnLiveState* state);
TARN_API TarnStatus tarn_world_load_live(TarnWorld* world, const void* bytes, size_t count, const TarnTasks* tasks,
                                         TarnError* error);
TARN_API TarnStatus tarn_world_live_checksum(const TarnWorld* world, uint64_t* checksum, TarnError* error);
TARN_API TarnStatus tarn_world_live_report(const TarnWorld* world, TarnLiveReport* report, TarnError* error);
TARN_API TarnStatus tarn_world_sample_flood(const TarnWorld* world, const TarnXz* points, size_t count,
                                            TarnFloodSample* out, TarnError* error);

TARN_API TarnStatus tarn_snapshot_gate_count(const TarnSnapshot* snapshot, size_t* count, TarnError* error);
TARN_API TarnStatus tarn_snapshot_gate(const TarnSnapshot* snapshot, size_t index, TarnGate* gate, TarnError* error);
/// Its low 32 bits.
TARN_API TarnStatus tarn_snapshot_ground_revision(const TarnSnapshot* snapshot, uint32_t* revision,
                                                  TarnError* error);

// ---- Queries (query.hpp). Each writes `count` answers, and neither allocates nor blocks. ----

enum { TARN_DRY, TARN_WET, TARN_WET_FROM_OVERVIEW, TARN_NOT_LOADED };
enum { TARN_NO_BODY = 0xFFFF };

typedef struct TarnSurfaceSample {
    uint8_t status; // TARN_DRY and the rest
    uint16_t water, body;
    double level_m, surface_m;
    float depth_m, shore_m;
    TarnVec3 flow_mps, normal;
    uint32_t pool;
} TarnSurfaceSample;

typedef struct TarnMotionSample {
    TarnSurfaceSample surface;
    TarnVec3 velocity_mps;
    bool submerged;
} TarnMotionSample;

typedef struct TarnRay {
    TarnDVec3 origin, direction;
    double reach_m;
} TarnRay;

typedef struct TarnRayHit {
    bool hit;
    double distance_m;
    TarnDVec3 position;
    TarnSurfaceSample water;
} TarnRayHit;

/// In each of these, a y of INFINITY asks for the highest water.
TARN_API TarnStatus tarn_sample_still_water(const TarnSnapshot* snapshot, const TarnDVec3* points,
                                            size_t count, TarnSurfaceSample* out, TarnError* error);
TARN_API TarnStatus tarn_sample_surface(const TarnSnapshot* snapshot, double time_s, const TarnDVec3* points,
                                        size_t count, TarnSurfaceSample* out, TarnError* error);
TARN_API TarnStatus tarn_sample_motion(const TarnSnapshot* snapshot, double time_s, const TarnDVec3* points,
                                       size_t count, TarnMotionSample* out, TarnError* error);
TARN_API TarnStatus tarn_cast_rays(const TarnSnapshot* snapshot, double time_s, const TarnRay* rays,
                                   size_t count, TarnRayHit* out, TarnError* error);

// ---- The carved ground (query.hpp, ground.hpp) ----

enum { TARN_BED_NONE, TARN_BED_ROCK, TARN_BED_GRAVEL, TARN_BED_SAND, TARN_BED_SILT };

typedef struct TarnGroundSample {
    float height_m, weight, level_m, shore_m;
    uint8_t bed; // TARN_BED_
} TarnGroundSample;

typedef struct TarnGroundPatch {
    TarnXz origin;
    double spacing_m;
    uint32_t columns, rows;
} TarnGroundPatch;

typedef struct TarnPatchReport {
    uint32_t struct_size;
    bool carved, complete;
} TarnPatchReport;

TARN_API TarnStatus tarn_sample_ground(const TarnSnapshot* snapshot, const TarnXz* points, size_t count,
                                       TarnGroundSample* out, TarnError* error);
/// `heights_m` and `weights` each hold `room` floats. `report` may be null.
TARN_API TarnStatus tarn_sample_ground_patch(const TarnSnapshot* snapshot, const TarnGroundPatch* patch,
                                             float* heights_m, float* weights, size_t room,
                                             TarnPatchReport* report, TarnError* error);
/// Writes the first `room` of them, and how many there are.
TARN_API TarnStatus tarn_carved_patches(const TarnSnapshot* snapshot, TarnXz lowest, TarnXz highest,
                                        TarnGroundPatch* patches, size_t room, size_t* count,
                                        TarnError* error);
TARN_API TarnStatus tarn_near_shore(const TarnSnapshot* snapshot, TarnXz lowest, TarnXz highest,
                                    bool* is_near, TarnError* error);

// ---- What tarn/waves.hlsl reads (wave_inputs.hpp) ----

typedef struct TarnWaveConstants {
    float values[788];
} TarnWaveConstants;

typedef struct TarnWaveSite {
    float level_m, depth_m;
    TarnVec2 slope, flow_mps, offshore;
    float shore_m, fetch_m, amplitude, scale, speed, swell_m, crossing_m, delay_s;
} TarnWaveSite;

TARN_API TarnStatus tarn_wave_constants(const TarnSnapshot* snapshot, double time_s, TarnXz origin,
                                        TarnWaveConstants* constants, TarnError* error);
TARN_API TarnStatus tarn_sample_wave_sites(const TarnSnapshot* snapshot, double time_s,
                                           const TarnDVec3* points, size_t count, TarnWaveSite* out,
                                           TarnError* error);

// ---- Floating (floating.hpp). Floaters and hulls keep what they need of a solid. ----

typedef struct TarnSolid TarnSolid;
typedef struct TarnFloater TarnFloater;

typedef struct TarnPose {
    TarnDVec3 position;
    double rotation[4]; // a quaternion of length 1: x, y, z, w
} TarnPose;

typedef struct TarnHull {
    const TarnSolid* solid;
    TarnPose pose;
} TarnHull;

typedef struct TarnFloaterDesc {
    uint32_t struct_size;
    double mass_kg, spacing_m, water_density_kgpm3, form_drag, skin_drag, damping_mps;
} TarnFloaterDesc;
TARN_API void tarn_init_floater_desc(TarnFloaterDesc* desc, size_t size);

typedef struct TarnBodyMotion {
    TarnPose pose;
    TarnDVec3 velocity_mps, spin_radps;
} TarnBodyMotion;

typedef struct TarnWaterForces {
    uint32_t struct_size;
    TarnDVec3 force_n, torque_nm;
    double submerged_m3;
    TarnDVec3 centre_of_buoyancy;
    bool approximate;
} TarnWaterForces;

TARN_API TarnStatus tarn_solid_create(const TarnVec3* triangles, size_t vertex_count, TarnSolid** solid,
                                      TarnError* error);
TARN_API TarnStatus tarn_solid_create_box(TarnVec3 size_m, TarnSolid** solid, TarnError* error);
TARN_API void tarn_solid_destroy(TarnSolid* solid);
TARN_API TarnStatus tarn_world_set_hulls(TarnWorld* world, const TarnHull* hulls, size_t count,
                                         TarnError* error);

TARN_API TarnStatus tarn_floater_create(const TarnSolid* solid, const TarnFloaterDesc* desc,
                                        TarnFloater** floater, TarnError* error);
TARN_API TarnStatus tarn_floater_forces(TarnFloater* floater, const TarnSnapshot* snapshot, double time_s,
                                        double step_s, const TarnBodyMotion* motion, TarnWaterForces* forces,
                                        TarnError* error);
TARN_API void tarn_floater_destroy(TarnFloater* floater);

// ---- What comes back from the GPU (ripples.hpp). tarn_renderer_readback fills one; it starts empty. ----

typedef struct TarnReadback TarnReadback;

typedef struct TarnReadbackTexel {
    float ripple_m, foam;
    TarnVec2 flow_mps;
    TarnVec3 displacement_m;
    float level_m;
} TarnReadbackTexel;

typedef struct TarnReadbackInfo {
    uint32_t struct_size;
    uint32_t side; // 0 while it is empty
    double time_s;
    TarnDVec3 corner;
    double cell_m;
    const TarnReadbackTexel* texels; // until the readback is filled again or destroyed
} TarnReadbackInfo;

TARN_API TarnStatus tarn_readback_create(TarnReadback** readback, TarnError* error);
TARN_API TarnStatus tarn_readback_info(const TarnReadback* readback, TarnReadbackInfo* info,
                                       TarnError* error);
/// An empty readback adds nothing, and its age is INFINITY. `age_s` may be null.
TARN_API TarnStatus tarn_add_ripples(const TarnReadback* readback, double time_s, const TarnDVec3* points,
                                     size_t count, TarnSurfaceSample* samples, double* age_s,
                                     TarnError* error);
TARN_API void tarn_readback_destroy(TarnReadback* readback);

#ifdef __cplusplus
}
#endif

#endif

// Outside the guard, since tarn_plan.h may have included the rest without it.
#if defined(__has_include) && !defined(TARN_NO_VULKAN)
#if __has_include(<vulkan/vulkan_core.h>)
#include <tarn/tarn_render.h>
#endif
#endif
