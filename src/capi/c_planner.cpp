// tarn_plan.h: the planner and its views.
#include "capi/c_executor.hpp"
#include "capi/views.hpp"

#include <tarn/planner.hpp>

struct TarnPlanner {
    TarnPlanner(const tarn::plan::PlannerDesc& desc, const TarnExecutor* callbacks)
        : executor(callbacks),
          value(executor.value_from([&] { return tarn::plan::Planner::create(desc, executor); })) {}

    tarn::capi::CallbackExecutor executor;
    tarn::plan::Planner value;
};

struct TarnPlanView {
    tarn::plan::View value;
    std::vector<const char*> passes{};
};

namespace tarn::capi {

using PlanSun = BasicSun<plan::HostHandles>;
using PlanPlanarReflection = BasicPlanarReflection<plan::HostHandles>;
using PlanImageFacts = BasicImageFacts<plan::HostHandles>;
using PlanFrameFacts = BasicFrameImageFacts<plan::HostHandles>;
TARN_TWINS(PlanSun, direction, irradiance, shadow_depth, shadow_from_camera);
TARN_TWINS(PlanPlanarReflection, color, depth, level_m, image_from_camera);
TARN_TWINS(PlanImageFacts, format, width, height, usage);
TARN_TWINS(PlanFrameFacts, scene_color, scene_depth, target_color, target_depth, target_motion,
           target_reactive);

TARN_COPIED(plan::Limits, 2);
TARN_COPIED(plan::PlannerDesc, 11);

namespace {

void copy_planner(auto& to, const auto& from) {
    TARN_COPY(frames_in_flight, target_depth, target_motion, target_reactive, ripples);
}

/// The result points into `shaders`.
plan::PlannerDesc planner_desc_of(const TarnPlannerDesc* given, std::vector<HostShader>& shaders) {
    const TarnPlannerDesc from = read_sized(given, tarn_init_planner_desc, "desc");
    plan::PlannerDesc to{.features = features_of(from.features),
                         .limits = {from.most_image_side, from.most_storage_buffer_bytes}};
    copy_planner(to, from);
    take_hooks(to, from, shaders);
    return to;
}

/// Calls one of plan::Planner's members.
template <class Member, class... Arguments>
auto planned(TarnPlanner* planner, Member member, Arguments&&... arguments) {
    TarnPlanner& whole = required(planner, "planner");
    return whole.executor.value_from([&] { return (whole.value.*member)(arguments...); });
}

} // namespace
} // namespace tarn::capi

using namespace tarn;
using namespace tarn::capi;
using plan::Planner;

void tarn_init_planner_desc(TarnPlannerDesc* desc, size_t size) {
    const plan::PlannerDesc from;
    TarnPlannerDesc defaults{.most_image_side = from.limits.image_side,
                             .most_storage_buffer_bytes = from.limits.storage_buffer_bytes,
                             .water_texture_slots = from.water_textures.slots};
    copy_planner(defaults, from);
    initialise(desc, size, defaults);
}

TarnStatus tarn_planner_create(const TarnPlannerDesc* desc, const TarnExecutor* executor,
                               TarnPlanner** planner, TarnError* error) {
    return guarded(error, [&] {
        TarnPlanner*& made = cleared(planner, "planner");
        std::vector<HostShader> shaders;
        made = new TarnPlanner(planner_desc_of(desc, shaders), executor);
    });
}

void tarn_planner_destroy(TarnPlanner* planner) {
    delete planner;
}

void tarn_init_plan_view_desc(TarnViewDesc* desc, size_t size) {
    init_view_desc(desc, size);
}

TarnStatus tarn_plan_view_create(TarnPlanner* planner, const TarnViewDesc* desc, TarnPlanView** view,
                                 TarnError* error) {
    return guarded(error, [&] {
        TarnPlanView*& made = cleared(view, "view");
        TarnPlanView whole{planned(planner, &Planner::create_view, view_desc_of(desc))};
        whole.passes.resize(whole.value.passes().size());
        std::ranges::transform(whole.value.passes(), whole.passes.begin(), name_of);
        made = new TarnPlanView(std::move(whole));
    });
}

TarnStatus tarn_plan_view_resize(TarnPlanner* planner, TarnPlanView* view, uint32_t width, uint32_t height,
                                 TarnError* error) {
    return guarded(error, [&] { planned(planner, &Planner::resize, view_of(view), width, height); });
}

TarnStatus tarn_plan_view_info(const TarnPlanView* view, TarnPlanViewInfo* info, TarnError* error) {
    return guarded(error, [&] {
        const plan::View& from = view_of(view);
        write_sized(info,
                    {.width = from.desc().width,
                     .height = from.desc().height,
                     .tessellation = static_cast<std::uint8_t>(from.desc().tessellation),
                     .veil = from.veil(),
                     .clusters_drawn = from.clusters_drawn(),
                     .passes = view->passes.data(),
                     .pass_count = view->passes.size()},
                    "info");
    });
}

void tarn_plan_view_destroy(TarnPlanView* view) {
    delete view;
}

void tarn_init_plan_frame(TarnPlanFrame* frame, size_t size) {
    init_frame<plan::ViewFrame>(frame, size);
}

const char* tarn_plan_debug_view(size_t index) {
    return debug_view_name(index);
}

void tarn_init_plan_stirring(TarnStirring* stirring, size_t size) {
    init_stirring(stirring, size);
}

TarnStatus tarn_planner_update(TarnPlanner* planner, const TarnSnapshot* snapshot, double time_s,
                               TarnError* error) {
    return guarded(error,
                   [&] { planned(planner, &Planner::update, required(snapshot, "snapshot").value, time_s); });
}

TarnStatus tarn_planner_stir(TarnPlanner* planner, const TarnStirring* stirring, TarnError* error) {
    return guarded(error, [&] { planned(planner, &Planner::stir, stirring_of(stirring)); });
}

TarnStatus tarn_planner_readback(const TarnPlanner* planner, TarnReadback* readback, TarnError* error) {
    return guarded(
        error, [&] { required(readback, "readback").value = required(planner, "planner").value.readback(); });
}

TarnStatus tarn_planner_draw(TarnPlanner* planner, TarnPlanView* view, const TarnPlanFrame* frame, bool split,
                             TarnError* error) {
    return guarded(error, [&] {
        planned(planner, &Planner::draw, view_of(view), frame_from<plan::ViewFrame>(frame), split);
    });
}
