#include "stage/stage.hpp"

#include "core/try.hpp"
#include "host/context.hpp"
#include "stage/drawing/readback.hpp"
#include "stage/drawing/recorder.hpp"

namespace tarn::stage {
namespace {

/// A failed frame leaves these in an unknown state, so they are then made anew.
struct DeviceObjects {
    Recorder recorder;
    host::Frame frame;
    Targets targets{};
    gpu::Buffer display_bytes{}, linear_bytes{};
};

bool is_same(const Terrain& a, const Terrain& b) {
    return a.columns == b.columns && a.rows == b.rows && to_glm(a.cell_m) == to_glm(b.cell_m) &&
           to_glm(a.origin_m) == to_glm(b.origin_m) && a.paged == b.paged && a.heights_m == b.heights_m;
}

} // namespace

struct Stage::State {
    Result<void> make_objects() {
        if (!objects) {
            TARN_ASSIGN(auto recorder, Recorder::create(context->device(), context->host(), 1));
            objects = std::make_unique<DeviceObjects>(
                DeviceObjects{std::move(recorder), host::Frame(context->device())});
        }
        return {};
    }

    std::unique_ptr<host::Context> context;
    bool split = true;
    std::unique_ptr<DeviceObjects> objects{};
    std::shared_ptr<const Terrain> terrain{}; // a copy, by which to know whether a later frame shows the same
    Surveyor surveyor{};
};

Stage::Stage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Stage::Stage(Stage&&) noexcept = default;
Stage& Stage::operator=(Stage&&) noexcept = default;
Stage::~Stage() = default;

Result<Stage> Stage::create(const StageDesc& desc) {
    TARN_ASSIGN(auto context, host::Context::create({desc.device, desc.validate, desc.optional_features}));
    return create(std::move(context), desc.split);
}

Result<Stage> Stage::create(std::unique_ptr<host::Context> context, bool split) {
    auto state = std::make_unique<State>(State{std::move(context), split});
    TARN_TRY(state->make_objects());
    return Stage(std::move(state));
}

const std::string& Stage::device_name() const {
    return state_->context->device_name();
}

Result<void> Stage::stir(const Snapshot& world, double time_s, const Stirring& stirring) {
    TARN_TRY(state_->make_objects());
    Renderer& renderer = state_->objects->recorder.renderer;
    return state_->context->submit([&](VkCommandBuffer commands) -> Result<void> {
        TARN_TRY(renderer.update(commands, world, time_s));
        return renderer.stir(commands, stirring);
    });
}

Result<Picture> Stage::render(const Terrain& terrain, const Snapshot& world, const Shot& shot,
                              const Tasks& tasks) {
    State& state = *state_;
    TARN_TRY(state.make_objects());
    if (!state.terrain || !is_same(*state.terrain, terrain)) {
        state.terrain = std::make_shared<const Terrain>(terrain);
    }
    TARN_ASSIGN(auto survey, state.surveyor.survey(state.terrain, world, shot, Coverage::exact, tasks));
    TARN_ASSIGN(PendingPicture pending,
                Recorder::begin(state.objects->targets, std::move(survey), world, shot));

    std::unique_ptr<DeviceObjects> objects =
        std::move(state.objects); // handed back only if the frame succeeds
    Targets& targets = objects->targets;
    // A resized view would keep its history, and for a while its old images.
    if (glm::ivec2(targets.water_desc.width, targets.water_desc.height) !=
        pending.contents.outlook.camera.size) {
        targets.water.reset();
    }
    host::Context& context = *state.context;
    const auto record = [&](const SplitCommands& parts, VkCommandBuffer meanwhile) -> Result<void> {
        TARN_TRY(objects->recorder.finish_split(objects->frame, parts, meanwhile, pending));
        TARN_TRY(download(context.device(), parts.after, targets.finished, objects->display_bytes));
        return download(context.device(), parts.after, targets.color, objects->linear_bytes);
    };
    TARN_TRY(state.split ? context.submit_split(record)
                         : context.submit([&](VkCommandBuffer all) { return record({all, all, all}, all); }));
    objects->frame.finish();

    const auto times = targets.water->pass_times();
    Picture picture{read_display(objects->display_bytes, targets.finished.desc),
                    read_linear(objects->linear_bytes, targets.color.desc, shot.samples),
                    shot.surface_positions ? read_positions(targets.positions, shot) : RgbImage<double>{},
                    {times.begin(), times.end()},
                    targets.water->tessellation(),
                    objects->recorder.renderer.device_bytes()};
    state.objects = std::move(objects);
    return picture;
}

} // namespace tarn::stage
