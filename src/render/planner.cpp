#include <tarn/planner.hpp>

#include "core/out_of_memory.hpp"
#include "core/try.hpp"
#include "render/passes/cascades/cascades.hpp"
#include "render/passes/readback/readback.hpp"
#include "render/passes/ripples/ripple_checks.hpp"
#include "render/passes/ripples/ripples.hpp"
#include "render/view/checks.hpp"
#include "world/queries/query_checks.hpp"

#include <fmt/core.h>

namespace tarn::plan {

using namespace render;

namespace {

constexpr std::uint32_t most_frames_in_flight = 8;
constexpr int oldest_age = 1 << 20; // a multiple of all that take turns

} // namespace

struct Planner::State {
    State(PlannerDesc given, Executor& executor)
        : desc(std::move(given)), resources(executor, desc), pipelines(executor) {}

    [[nodiscard]] bool can_compute(const ViewDesc& view) const {
        return desc.features.int64_atomics &&
               sizeof(std::uint64_t) * view.width * view.height <= desc.limits.storage_buffer_bytes;
    }
    /// Makes the pipelines and the resources of a view. `steps` then holds the rehearsal.
    Result<Plan> rehearse(const ViewDesc& view, Workspace& workspace);
    Result<void> draw(View::State& view, const ViewFrame& given, bool split);

    PlannerDesc desc;
    Resources resources;
    Pipelines pipelines;
    Steps steps{resources, pipelines};
    std::unique_ptr<WorldCache> world;
    Cascades cascades{resources};
    std::optional<Ripples> ripples; // from the first `stir` on
    double time_s = 0;
    std::uint64_t stirred_frame = 0;
};

struct View::State {
    State(Planner::State& owner, const ViewDesc& given)
        : planner(owner), desc(given), workspace(owner.resources) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { workspace.forget_uses(); }

    Planner::State& planner;
    ViewDesc desc;
    Workspace workspace;
    std::vector<std::string_view> passes;
    std::optional<History> history;
    int age = 0;
    std::uint64_t drawn_frame = 0;
    bool has_counts = false; // its present workspace has been drawn with
};

Result<Plan> Planner::State::rehearse(const ViewDesc& view, Workspace& workspace) {
    if (view.width == 0 || view.height == 0) {
        return Error{"a view needs a width and a height"};
    }
    if (std::max(view.width, view.height) > desc.limits.image_side) {
        return Error{fmt::format("an image of {}x{} is past this device's limit of {} a side", view.width,
                                 view.height, desc.limits.image_side)};
    }
    if (view.tessellation == Tessellation::compute && !can_compute(view)) {
        return Error{"compute tessellation needs 64-bit buffer atomics and a buffer of 8 bytes a pixel; "
                     "choose raster"};
    }
    const Uniforms uniforms = uniforms_of_size(view, {view.width, view.height});
    steps.begin(specialisation_of(desc, view, uniforms.frame), true);
    add_passes({steps, workspace, desc, view, {}, uniforms, world->refs()});
    TARN_ASSIGN(const Plan rehearsal, steps.finish());
    TARN_TRY(workspace.settle(rehearsal));
    return rehearsal;
}

Result<void> Planner::State::draw(View::State& view, const ViewFrame& given, bool split) {
    if (&view.planner != this) {
        return Error{"this view was made by another renderer"};
    }
    if (world->snapshot() == nullptr || !cascades.hold(world->refs().wave_speeds) ||
        view.drawn_frame == resources.frame()) {
        return Error{"call update before drawing a view, and draw each view once after it"};
    }
    TARN_TRY(check_frame(given, desc, view.desc));
    TARN_ASSIGN(const ViewFrame frame, with_usual_camera(given));
    TARN_ASSIGN(Uniforms uniforms, make_uniforms(frame, view.desc, *world, time_s));
    const CascadeWork fine = cascades.describe(world->refs().wave_speeds, time_s, uniforms);
    SplashRecords splashes;
    const StirredWater stirred = ripples ? ripples->describe(time_s, uniforms, splashes) : StirredWater{};
    const History now =
        history_of(frame, {uniforms.globals.ScreenSize.x, uniforms.globals.ScreenSize.y}, time_s);
    describe_motion(frame.reset_history ? now : view.history.value_or(now), now, uniforms);
    uniforms.frame.age = frame.reset_history || !view.has_counts ? 0 : view.age % oldest_age + 1;

    steps.begin(specialisation_of(desc, view.desc, uniforms.frame));
    view.workspace.begin_frame();
    add_passes(
        {steps, view.workspace, desc, view.desc, frame, uniforms, world->refs(), fine, stirred, split});
    TARN_ASSIGN(Plan plan, steps.finish());
    plan.host_bindings = frame.host_bindings;
    TARN_TRY(view.workspace.provide(plan));
    TARN_TRY(steps.run(plan));
    cascades.note_computed();
    view.history = now;
    view.age = uniforms.frame.age;
    view.drawn_frame = resources.frame();
    view.has_counts = true;
    return {};
}

View::View(std::unique_ptr<State> state) : state_(std::move(state)) {}
View::View(View&&) noexcept = default;
View& View::operator=(View&&) noexcept = default;
View::~View() = default;

const ViewDesc& View::desc() const {
    return state_->desc;
}

std::span<const std::string_view> View::passes() const {
    return state_->passes;
}

std::uint32_t View::clusters_drawn() const {
    return state_->has_counts
               ? render::clusters_drawn(state_->workspace, state_->planner.resources.executor())
               : 0;
}

ResourceId View::veil() const {
    return state_->workspace.find("veil").id;
}

Planner::Planner(std::unique_ptr<State> state) : state_(std::move(state)) {}
Planner::Planner(Planner&&) noexcept = default;
Planner& Planner::operator=(Planner&&) noexcept = default;
Planner::~Planner() = default;

Result<Planner> Planner::create(const PlannerDesc& desc, Executor& executor) {
    return unless_out_of_memory([&]() -> Result<Planner> {
        if (desc.frames_in_flight < 1 || desc.frames_in_flight > most_frames_in_flight) {
            return Error{fmt::format("must be from 1 to {}", most_frames_in_flight), "", 0,
                         "frames_in_flight"};
        }
        TARN_TRY(check_ripple_desc(desc.ripples));
        TARN_TRY(check_splash_shape(desc.splash_shape));
        auto state = std::make_unique<State>(desc, executor);
        // The host need not keep what these point to.
        state->desc.splash_shape.texels = {};
        state->desc.host_shaders = {};
        TARN_TRY(state->pipelines.replace_shaders(desc.host_shaders));
        TARN_ASSIGN(FixedImages fixed, FixedImages::create(state->resources, desc.splash_shape));
        TARN_ASSIGN(TextureSlots textures, TextureSlots::create(state->resources, state->desc));
        state->world = std::make_unique<WorldCache>(state->resources, std::move(fixed), std::move(textures));
        return Planner(std::move(state));
    });
}

Result<View> Planner::create_view(const ViewDesc& desc) {
    return unless_out_of_memory([&]() -> Result<View> {
        auto view = std::make_unique<View::State>(*state_, desc);
        if (desc.tessellation == Tessellation::automatic) {
            const bool computes = desc.quality != Quality::reference && state_->can_compute(desc);
            view->desc.tessellation = computes ? Tessellation::compute : Tessellation::raster;
        }
        TARN_ASSIGN(const Plan rehearsal, state_->rehearse(view->desc, view->workspace));
        view->passes.assign(rehearsal.passes.begin(), rehearsal.passes.end());
        return View(std::move(view));
    });
}

Result<void> Planner::resize(View& view, std::uint32_t width, std::uint32_t height) {
    return unless_out_of_memory([&]() -> Result<void> {
        View::State& resized = *view.state_;
        if (&resized.planner != state_.get()) {
            return Error{"this view was made by another renderer"};
        }
        if (width != resized.desc.width || height != resized.desc.height) {
            ViewDesc desc = resized.desc;
            desc.width = width;
            desc.height = height;
            Workspace fresh(state_->resources);
            TARN_TRY(state_->rehearse(desc, fresh));
            resized.workspace = std::move(fresh);
            resized.desc = desc;
            resized.has_counts = false;
        }
        return {};
    });
}

Result<void> Planner::update(const Snapshot& world, double time_s) {
    return unless_out_of_memory([&]() -> Result<void> {
        TARN_TRY(check_query(0, 0, time_s));
        state_->time_s = time_s;
        state_->resources.begin_frame();
        TARN_TRY(state_->world->update(state_->steps, world));
        TARN_TRY(state_->cascades.provide(state_->steps, state_->world->refs().wave_speeds));
        if (state_->ripples) {
            state_->ripples->collect();
        }
        return {};
    });
}

Result<void> Planner::stir(const Stirring& stirring) {
    return unless_out_of_memory([&]() -> Result<void> {
        State& state = *state_;
        if (state.world->snapshot() == nullptr || state.stirred_frame == state.resources.frame()) {
            return Error{"call update before stir, and stir once after it"};
        }
        TARN_TRY(check_stirring(stirring));
        if (!state.ripples) {
            TARN_ASSIGN(state.ripples,
                        Ripples::create(state.resources, state.steps, state.desc, state.world->refs()));
        }
        TARN_TRY(state.ripples->stir(state.steps, *state.world, stirring, state.time_s));
        state.stirred_frame = state.resources.frame();
        return {};
    });
}

std::shared_ptr<const RippleSquare> Planner::readback() const {
    return state_->ripples ? state_->ripples->readback() : nullptr;
}

Result<void> Planner::draw(View& view, const ViewFrame& frame, bool split) {
    return unless_out_of_memory([&] { return state_->draw(*view.state_, frame, split); });
}

} // namespace tarn::plan
