#include "capi/plan_host.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#ifdef VULKAN_CORE_H_
#error "tarn_plan.h includes Vulkan"
#endif

static void note(const Recorder* recorder, const char* format, ...) {
    va_list values;
    va_start(values, format);
    if (recorder->log != NULL) {
        vfprintf(recorder->log, format, values);
    }
    va_end(values);
}

static TarnStatus outcome(Recorder* recorder, TarnError* error) {
    if (++recorder->calls != recorder->failing_call) {
        return TARN_OK;
    }
    strcpy(error->field, "queue");
    strcpy(error->message, "has gone");
    return TARN_ERROR_DEVICE_LOST;
}

static TarnStatus create_resources(void* user, const TarnPlanResource* resources, size_t count, TarnError* error) {
    Recorder* recorder = user;
    const TarnStatus status = outcome(recorder, error);
    for (const TarnPlanResource* r = resources; status == TARN_OK && r < resources + count; ++r) {
        ++recorder->alive[r->id];
        note(recorder, "resource %u %s %d %u %" PRIu64 " %d %u %u %u %u %d %u %u\n", r->id, r->name, r->kind, r->uses,
             r->bytes, r->format, r->width, r->height, r->levels, r->layers, r->transient, r->first_use, r->last_use);
    }
    return status;
}

static void destroy_resource(void* user, TarnResourceId resource) {
    --((Recorder*)user)->alive[resource];
    note(user, "destroy %u\n", resource);
}

static TarnStatus create_pipeline(void* user, const TarnPlanPipeline* p, TarnError* error) {
    const TarnPlanShader shaders[] = {p->compute, p->vertex, p->fragment};
    note(user, "pipeline %u %s %s %u %d %d %d %d %d\n", p->id, p->pass, p->serves, p->features, p->has_host_bindings,
         p->color, p->depth, p->depth_test, p->blend);
    for (const TarnPlanShader* s = shaders; s < shaders + 3; ++s) {
        note(user, "shader %s %" PRIu64 "\n", s->name != NULL ? s->name : "", digest(s->spirv, 4 * s->word_count));
    }
    for (const TarnPlanSlot* s = p->slots; s < p->slots + p->slot_count; ++s) {
        note(user, "slot %s %u %d %d %d %d %d %d\n", s->name, s->binding, s->stage, s->kind, s->shape,
             s->unsigned_texels, s->filtered, s->format);
    }
    return outcome(user, error);
}

static TarnStatus run(void* user, const TarnPlan* plan, TarnError* error) {
    note(user, "plan %zu %" PRIu64 "\n", plan->pass_count, plan->host_bindings);
    for (const TarnPlanStep* s = plan->steps; s < plan->steps + plan->step_count; ++s) {
        const TarnPlanUse* arguments = tarn_plan_find_use(s, TARN_USE_ARGUMENTS);
        note(user, "step %d %d %s %u %" PRIu64 " %u %u %u %u %u %u %u %u %u %u\n", s->kind, s->part,
             plan->passes[s->pass], s->pipeline, digest(s->bytes, s->byte_count), s->counts[0], s->counts[1],
             s->counts[2], s->region.x, s->region.y, s->region.width, s->region.height, s->region.level,
             s->region.layer, arguments != NULL ? arguments->resource : 0);
        for (const TarnPlanUse* u = s->uses; u < s->uses + s->use_count; ++u) {
            note(user, "use %u %" PRIu64 " %d %u %" PRIu64 " %" PRIu64 "\n", u->resource, u->host, u->use, u->slot,
                 u->offset, u->bytes);
        }
    }
    return outcome(user, error);
}

static const void* contents(void* user, TarnResourceId readback, size_t* byte_count) {
    note(user, "contents %u\n", readback);
    return zeros(byte_count);
}

TarnExecutor recording_executor(Recorder* recorder) {
    TarnExecutor executor;
    tarn_init_executor(&executor, sizeof executor);
    executor.create_resources = create_resources;
    executor.destroy_resource = destroy_resource;
    executor.create_pipeline = create_pipeline;
    executor.run = run;
    executor.contents = contents;
    executor.user = recorder;
    return executor;
}

static int32_t load_water_textures(void* user, size_t water, const char* name, uint8_t* foam, uint8_t* algae) {
    ++((Recorder*)user)->textures_asked;
    foam[0] = (uint8_t)water;
    algae[0] = (uint8_t)name[0];
    return TARN_TEXTURE_DONE;
}

static TarnPlanFrame full_frame(void) {
    static const TarnLocalLight lamp = {{160, 14, 32}, {9, 8, 7}, 30, {0, -1, 0}, 0.5F};
    static const TarnVec3 harmonics[9] = {{1, 2, 3}, [8] = {0.25F, 0, 0}};
    TarnPlanFrame frame;
    tarn_init_plan_frame(&frame, sizeof frame);
    frame.globals.CameraBlockPos[0] = 160;
    frame.globals.CameraBlockPos[1] = 12;
    frame.globals.CameraBlockPos[2] = 40;
    frame.projection.ProjMat = (TarnMat4){{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.125F, 0}};
    frame.fog.FogEnvironmentalEnd = 500;
    frame.clip_y_up = false;
    frame.sun.irradiance = (TarnVec3){3, 2, 1};
    frame.sun.shadow_depth = 101;
    frame.pre_exposure = 0.5F;
    frame.surroundings = 102;
    frame.scene_color = 103;
    frame.scene_depth = 104;
    frame.target_color = 105;
    frame.target_depth = 106;
    frame.surface_positions = 107;
    frame.lights = &lamp;
    frame.light_count = 1;
    frame.rain = 0.25F;
    frame.target_motion = 108;
    frame.target_reactive = 109;
    frame.jitter_pixels = (TarnVec2){0.25F, -0.5F};
    frame.render_width = 80;
    frame.render_height = 40;
    frame.ambient_harmonics = harmonics;
    frame.ambient_image = 110;
    frame.host_bindings = UINT64_MAX;
    static const TarnDVec3 probe = {150, 11, 35};
    frame.surroundings_position = &probe;
    frame.planar_reflection = (TarnPlanPlanarReflection){111, 112, 10, frame.projection.ProjMat};
    return frame;
}

static bool is_the_executors(Recorder* recorder, TarnStatus status, const TarnError* error) {
    return status == TARN_ERROR_DEVICE_LOST && error->status == status && strcmp(error->field, "queue") == 0 &&
           strcmp(error->message, "queue: has gone") == 0 && ++recorder->errors;
}

#define CALL(call)                                                                                           \
    if (status == TARN_OK && is_the_executors(recorder, status = (call), error))                             \
    status = (call)

TarnStatus plan_frames(Recorder* recorder, const char* world_path, TarnError* error) {
    TarnStatus status = TARN_OK;
    TarnWorld* world = NULL;
    TarnSnapshot* snapshot = NULL;
    TarnReadback* readback = NULL;
    CALL(tarn_world_open_file(world_path, NULL, &world, error));
    CALL(tarn_world_load_all(world, NULL, error));
    CALL(tarn_snapshot_create(world, &snapshot, error));
    CALL(tarn_readback_create(&readback, error));

    const TarnExecutor executor = recording_executor(recorder);
    const TarnVec2 shape[4] = {{1, 0}, {0.5F, 1}};
    const TarnHostShader shader = replacement();
    TarnPlannerDesc desc;
    tarn_init_planner_desc(&desc, sizeof desc);
    desc.frames_in_flight = 1;
    desc.features = TARN_FEATURE_INT64_ATOMICS | TARN_FEATURE_CONDITIONAL_RENDERING;
    desc.target_motion = desc.target_reactive = true;
    desc.ripples.side = 32;
    desc.load_water_textures = load_water_textures;
    desc.water_texture_slots = 3;
    desc.user = recorder;
    desc.splash_shape_side = 2;
    desc.splash_shape_texels = shape;
    desc.splash_shape_texel_count = 4;
    desc.host_shaders = &shader;
    desc.host_shader_count = 1;
    TarnPlanner* planner = NULL;
    CALL(tarn_planner_create(&desc, &executor, &planner, error));

    TarnViewDesc size;
    tarn_init_plan_view_desc(&size, sizeof size);
    size.width = size.height = 16;
    size.quality = TARN_QUALITY_HIGH;
    size.veil = true;
    TarnPlanView* view = NULL;
    CALL(tarn_plan_view_create(planner, &size, &view, error));
    CALL(tarn_plan_view_resize(planner, view, 96, 48, error));

    const TarnPlanFrame frame = full_frame();
    const TarnSplash splash = {{160, 10, 30}, 1, 0.5F, 3};
    const TarnWake wake = {{161, 10, 31}, {1, 0}, {1, 0}, 4, 2, 0.25F};
    TarnStirring stirring;
    tarn_init_plan_stirring(&stirring, sizeof stirring);
    stirring.centre = splash.position;
    stirring.splashes = &splash;
    stirring.wakes = &wake;
    stirring.wake_count = 1;
    stirring.read_back = TARN_READ_RIPPLES;
    for (int number = 0; number < FRAMES; ++number) {
        const long before = allocations();
        stirring.splash_count = number == 0 ? 1 : 0;
        CALL(tarn_planner_update(planner, snapshot, 1 + number / 64.0, error));
        CALL(tarn_planner_stir(planner, &stirring, error));
        CALL(tarn_planner_draw(planner, view, &frame, number % 2 == 1, error));
        CALL(tarn_planner_readback(planner, readback, error));
        recorder->steady_allocations = allocations() - before;
    }

    TarnReadbackInfo ripples = {.struct_size = sizeof ripples};
    CALL(tarn_readback_info(readback, &ripples, error));
    recorder->readback_side = ripples.side;
    recorder->info.struct_size = sizeof recorder->info;
    CALL(tarn_plan_view_info(view, &recorder->info, error));
    for (size_t pass = 0; pass < recorder->info.pass_count; ++pass) {
        note(recorder, "pass %s\n", recorder->info.passes[pass]);
    }
    recorder->info.passes = NULL;

    tarn_plan_view_destroy(view);
    tarn_planner_destroy(planner);
    tarn_readback_destroy(readback);
    tarn_snapshot_destroy(snapshot);
    tarn_world_destroy(world);
    return status;
}
