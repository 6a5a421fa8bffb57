// planner WORLD LIGHTING.spv: plans one frame with a lighting shader of its own, and counts what it is given.
#include <tarn/tarn_plan.h>

#include <stdio.h>

typedef struct Counts {
    size_t resources, hosts_pipelines, draws;
} Counts;

static TarnStatus create_resources(void* user, const TarnPlanResource* resources, size_t count, TarnError* error) {
    (void)resources, (void)error;
    ((Counts*)user)->resources += count;
    return TARN_OK;
}

static void destroy_resource(void* user, TarnResourceId resource) {
    (void)resource;
    --((Counts*)user)->resources;
}

static TarnStatus create_pipeline(void* user, const TarnPlanPipeline* pipeline, TarnError* error) {
    (void)error;
    ((Counts*)user)->hosts_pipelines += pipeline->has_host_bindings;
    return TARN_OK;
}

static TarnStatus run(void* user, const TarnPlan* plan, TarnError* error) {
    (void)error;
    for (size_t step = 0; step < plan->step_count; ++step) {
        ((Counts*)user)->draws += plan->steps[step].kind == TARN_STEP_DRAW;
    }
    return TARN_OK;
}

int main(int count, char** arguments) {
    static uint32_t words[1 << 18];
    FILE* file = count == 3 ? fopen(arguments[2], "rb") : NULL;
    if (file == NULL) {
        fputs("usage: planner WORLD LIGHTING.spv\n", stderr);
        return 2;
    }
    const TarnHostShader lighting = {"lighting.comp", words, fread(words, 4, sizeof words / 4, file)};
    fclose(file);

    Counts counts = {0};
    TarnExecutor executor;
    tarn_init_executor(&executor, sizeof executor);
    executor.create_resources = create_resources;
    executor.destroy_resource = destroy_resource;
    executor.create_pipeline = create_pipeline;
    executor.run = run;
    executor.user = &counts;

    TarnPlannerDesc desc;
    tarn_init_planner_desc(&desc, sizeof desc);
    desc.host_shaders = &lighting;
    desc.host_shader_count = 1;

    TarnViewDesc size;
    tarn_init_plan_view_desc(&size, sizeof size);
    size.width = 640;
    size.height = 360;

    TarnPlanFrame frame;
    tarn_init_plan_frame(&frame, sizeof frame);
    frame.globals.CameraBlockPos[1] = 20;
    frame.projection.ProjMat = (TarnMat4){{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
    // An engine gives its own handles here.
    frame.surroundings = 1;
    frame.scene_color = 2;
    frame.scene_depth = 3;
    frame.target_color = 4;
    frame.target_depth = 5;
    frame.host_bindings = 6;

    TarnError error;
    TarnWorld* world = NULL;
    TarnSnapshot* snapshot = NULL;
    TarnPlanner* planner = NULL;
    TarnPlanView* view = NULL;
    const bool failed =
        tarn_world_open_file(arguments[1], NULL, &world, &error) || tarn_snapshot_create(world, &snapshot, &error) ||
        tarn_planner_create(&desc, &executor, &planner, &error) || tarn_plan_view_create(planner, &size, &view, &error) ||
        tarn_planner_update(planner, snapshot, 0, &error) || tarn_planner_draw(planner, view, &frame, false, &error);
    tarn_plan_view_destroy(view);
    tarn_planner_destroy(planner);
    tarn_snapshot_destroy(snapshot);
    tarn_world_destroy(world);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%zu draws, %zu pipelines with set 1, %zu resources left\n", counts.draws, counts.hosts_pipelines, counts.resources);
    return 0;
}
