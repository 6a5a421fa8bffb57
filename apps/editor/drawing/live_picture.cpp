#include "editor/drawing/live_picture.hpp"

#include "io/files.hpp"
#include "stage/drawing/readback.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::editor {
namespace {

constexpr double moving_budget_s = 0.05;
constexpr double playing_budget_s = 0.12;
constexpr double longest_wait_s = 0.1; // of the window, behind a picture; slower ones are drawn in steps
constexpr int first_halvings_on_cpu = 4;
constexpr double longest_step_s = 0.2; // of time in one frame, so that a slow device plays slowly
constexpr double rest_s = 0.25;
constexpr double survey_interval_s = 0.25; // while only the camera or the time moves
constexpr double most_slices = 32;

template <class Value>
bool is_ready(const std::future<Value>& job) {
    return job.valid() && job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Of what `stage::load_setting` reads.
std::string setting_key(const Scene& scene) {
    std::string key = fmt::format("{} {} {} {}", scene.environment_json, io::utf8(scene.sky_image),
                                  io::utf8(scene.foam_image), io::utf8(scene.algae_image));
    for (const Lamp& lamp : scene.lamps) {
        key += fmt::format(" {} {} {} {} {} {}", point_text(lamp.position), point_text(lamp.direction),
                           point_text(to_api(glm::dvec3(to_glm(lamp.color)))), lamp.candela, lamp.range_m,
                           lamp.cone_deg);
    }
    return key;
}

/// For a picture that takes so long. Each of the camera's three passes is cut into that many.
int slices_for(double seconds) {
    return static_cast<int>(std::clamp(seconds / (2 * longest_wait_s), 1.0, most_slices));
}

Lens lens_of(const PictureRequest& request) {
    return {request.camera, {{}, request.size}};
}

/// The blocks that the stage gives the water's shaders.
EnvironmentFrame blocks_of(const stage::Outlook& outlook) {
    return {outlook.camera.globals(outlook.daylight.globals),
            outlook.daylight.fog,
            {to_api(outlook.camera.view_from_world)},
            {to_api(outlook.camera.clip_from_view)},
            outlook.daylight.lightmap};
}

} // namespace

LivePicture::LivePicture(host::Context& context, Tasks tasks)
    : context_(&context), tasks_{std::move(tasks.parallel_for)}, status_{context.device_name()},
      moving_(moving_budget_s, context.on_cpu() ? first_halvings_on_cpu : 0),
      playing_(playing_budget_s, context.on_cpu() ? first_halvings_on_cpu : 0),
      usual_s_(context.on_cpu() ? 2 * longest_wait_s : 0) {}

Result<std::unique_ptr<LivePicture>> LivePicture::create(host::Context& context, Tasks tasks) {
    std::unique_ptr<LivePicture> made(new LivePicture(context, std::move(tasks)));
    TARN_ASSIGN(made->frames_, host::FrameQueue::create(context));
    TARN_ASSIGN(made->effects_, Effects::create(context.device()));
    made->starting_ = std::async(std::launch::async, [&context]() -> Result<std::unique_ptr<Stage>> {
        TARN_ASSIGN(auto recorder,
                    stage::Recorder::create(context.device(), context.host(), host::frames_in_flight));
        auto started = std::make_unique<Stage>(Stage{std::move(recorder)});
        TARN_TRY(
            started->recorder.warm_up(started->coarse, {.width = 1, .height = 1, .quality = Quality::low}));
        TARN_TRY(started->recorder.warm_up(started->full, {.width = 1, .height = 1}));
        return started;
    });
    return made;
}

void LivePicture::request(PictureRequest request, double now_s) {
    const PictureRequest& last = request_;
    if (request.land.terrain != last.land.terrain) {
        survey_.reset();
        drawing_.reset();
        finished_.clear();
        layers_lens_.reset();
        refined_.reset();
        refinement_due_ = false;
        status_ = {.device = status_.device, .times = status_.times};
    }
    bool new_contents = request.world != last.world || request.land.terrain != last.land.terrain ||
                        (request.world && !stage::has_same_ground(*request.land.world, *last.land.world));
    if (request.version != last.version) {
        const std::string key = setting_key(request.version->scene);
        new_contents |= std::exchange(setting_key_, key) != key;
    }
    contents_ += new_contents ? 1 : 0;
    if (new_contents || lens_of(request) != lens_of(last) || request.haze != last.haze ||
        request.debug_view != last.debug_view || request.playing != last.playing ||
        request.relief != last.relief) {
        ++changes_;
        changed_s_ = now_s;
        status_.busy = true;
    }
    request_ = std::move(request);
}

void LivePicture::add_toy(Toy toy, glm::dvec3 target) {
    if (request_.world) {
        if (const Result<void> added =
                toys_.add(toy, target, to_glm(request_.camera.position), request_.land);
            !added) {
            status_.error = added.error();
        }
        ++changes_;
    }
}

void LivePicture::clear_toys() {
    toys_.clear();
    ++changes_;
}

stage::Shot LivePicture::shot_at(glm::ivec2 size) const {
    return {.camera = request_.camera,
            .width = size.x,
            .height = size.y,
            .time_s = time_s_,
            .movers = toys_.movers(),
            .debug_view = request_.debug_view,
            .quality = size == request_.size ? Quality::medium : Quality::low,
            .haze = request_.haze};
}

void LivePicture::order_survey(const Subject& subject, double now_s) {
    ordered_ = subject;
    ordered_s_ = now_s;
    const auto survey = [this, request = request_, world = request_.world->snapshot(), key = setting_key_,
                         shot = shot_at(subject.size),
                         coverage = subject.refines ? stage::Coverage::exact : stage::Coverage::nearby]()
        -> Result<std::shared_ptr<const stage::Survey>> {
        if (key != surveying_.setting_key) {
            TARN_ASSIGN(const auto loaded, stage::load_setting(request.version->scene));
            stage::Setting setting = *loaded;
            setting.models = Toys::models();
            surveying_.setting = std::make_shared<const stage::Setting>(std::move(setting));
            surveying_.setting_key = key;
        }
        stage::Shot in_setting = shot;
        in_setting.setting = surveying_.setting;
        return surveying_.surveyor.survey(request.land.terrain, world, in_setting, coverage, tasks_);
    };
    next_survey_ = std::async(std::launch::async, [survey] { return io::without_exceptions("", survey); });
}

void LivePicture::take_survey() {
    const Result<std::shared_ptr<const stage::Survey>> survey = next_survey_.get();
    if (!ordered_.refines) {
        surveyed_ = ordered_;
    }
    if (!survey) {
        check(survey.error());
    } else if (!ordered_.refines && (*survey)->terrain == request_.land.terrain) {
        survey_ = *survey;
        if (std::exchange(status_.error, std::nullopt)) {
            followed_survey_.reset(); // to try again
        }
    } else if (ordered_.refines && ordered_.change == changes_ && std::exchange(refinement_due_, false)) {
        const double seconds = usual_s_ * request_.size.x * request_.size.y / (size_.x * size_.y);
        check(begin(*survey, request_.size, slices_for(seconds)));
        if (drawing_) {
            drawing_->refines = drawing_->in_steps = true;
        }
    }
}

/// Takes in what the GPU and the other threads have done.
Result<void> LivePicture::collect() {
    TARN_TRY(frames_->collect());
    if (is_ready(starting_)) {
        TARN_ASSIGN(stage_, starting_.get());
    }
    if (is_ready(next_survey_)) {
        take_survey();
    }
    return {};
}

Result<bool> LivePicture::update(double now_s) {
    const auto summary = [&] {
        return std::tuple(status_.times.number, status_.error.has_value(), status_.busy);
    };
    const auto before = summary();
    TARN_TRY(collect());
    if (!request_.land.terrain) {
        return false;
    }
    const bool changed = followed_change_ != changes_;
    const bool plays = request_.playing && request_.world && !status_.error;
    const bool rests = now_s > changed_s_ + rest_s && !request_.handled;
    Pace& pace = plays && rests ? playing_ : moving_;
    if (changed || plays) {
        size_ = pace.size_for(request_.size);
    }
    const Subject wanted{contents_, changes_, size_};
    const bool outdated = request_.world && surveyed_ != wanted;
    const bool new_survey = followed_survey_ != survey_;

    if (changed && drawing_ && drawing_->refines) {
        drawing_.reset();
    }
    // A slow picture is worth the wait for its own survey.
    if (stage_ && survey_ && !drawing_ && (changed || plays || new_survey) &&
        (usual_s_ <= longest_wait_s || new_survey || !outdated)) {
        check(follow(pace, now_s));
    }
    bool new_layers = false;
    if (drawing_ && (!drawing_->in_steps || frames_->idle())) {
        TARN_TRY(frames_->submit([&](host::Frame& frame) {
            check(record_step(frame));
            return Result<void>{};
        }));
        new_layers = !drawing_;
    }
    if (layers_lens_ != lens_of(request_)) {
        TARN_TRY(frames_->submit([&](host::Frame& frame) { return stand_in(frame); }));
        new_layers = true;
    }

    if (request_.world && !next_survey_.valid()) {
        const bool due = surveyed_.contents != contents_ || now_s > ordered_s_ + survey_interval_s;
        if ((outdated || plays) && due) { // the sun may move
            order_survey(wanted, now_s);
        } else if (!outdated && !drawing_ && refinement_due_ && rests) {
            order_survey({contents_, changes_, request_.size, true}, now_s);
        }
    }
    status_.busy = starting_.valid() || next_survey_.valid() || outdated || refinement_due_ || drawing_ ||
                   !frames_->idle() ||
                   (survey_ && (followed_change_ != changes_ || followed_survey_ != survey_));
    return new_layers || summary() != before;
}

void LivePicture::check(const Result<void>& outcome) {
    if (!outcome) {
        status_.error = outcome.error();
        drawing_.reset();
        refinement_due_ = false;
    }
}

Result<void> LivePicture::begin(const std::shared_ptr<const stage::Survey>& survey, glm::ivec2 size,
                                int slices) {
    // New water waits for the ground that it lies in.
    const Snapshot newest = request_.world ? request_.world->snapshot() : survey->world;
    TARN_ASSIGN(auto picture,
                stage::Recorder::begin(size == request_.size ? stage_->full : stage_->coarse, survey,
                                       stage::has_same_ground(newest, survey->world) ? newest : survey->world,
                                       shot_at(size), slices));
    drawing_ = {std::move(picture), lens_of(request_), request_.relief};
    return {};
}

Result<void> LivePicture::follow(Pace& pace, double now_s) {
    followed_change_ = changes_;
    followed_survey_ = survey_;
    const double step_s = std::min(now_s - std::exchange(followed_s_, now_s), longest_step_s);
    const bool plays = request_.playing && request_.world;
    refinement_due_ = size_ != request_.size && request_.world && !plays;
    if (plays) {
        TARN_TRY(toys_.advance(request_.land, time_s_, step_s));
        time_s_ += step_s;
    }
    if (const std::vector<Hull> hulls = toys_.hulls();
        request_.world && (!hulls.empty() || !hulls_of(request_.world->snapshot()).empty())) {
        TARN_TRY(request_.world->set_hulls(hulls));
    }
    TARN_TRY(begin(survey_, size_, slices_for(usual_s_)));
    drawing_->stirs = plays && toys_.stirring();
    // A picture with only new water says little of those with new scenery.
    const bool has_scenery = !drawing_->picture.steps.empty();
    drawing_->pace = has_scenery || &pace == &playing_ ? &pace : nullptr;
    drawing_->in_steps = has_scenery && usual_s_ > longest_wait_s;
    return {};
}

Result<void> LivePicture::record_step(host::Frame& frame) {
    frame.when_finished([total = drawing_->seconds](double seconds) { *total += seconds; });
    if (drawing_->in_steps && !drawing_->picture.steps.empty()) {
        return stage_->recorder.step(frame, drawing_->picture);
    }
    // Should it fail, these may be half drawn.
    finished_.clear();
    layers_lens_.reset();
    status_.fine = false;
    Drawing drawing = *std::exchange(drawing_, std::nullopt);
    return finish(frame, drawing);
}

Result<void> LivePicture::finish(host::Frame& frame, Drawing& drawing) {
    stage::PendingPicture& picture = drawing.picture;
    stage::Targets& targets = *picture.targets;
    const stage::PictureContents& contents = picture.contents;
    const bool fine = &targets == &stage_->full;
    if (fine) {
        refined_.reset();
    }
    const Stirring stirring = toys_.disturbances();
    TARN_TRY(stage_->recorder.finish(frame, picture, drawing.stirs ? &stirring : nullptr));
    if (drawing.relief) {
        TARN_TRY(effects_.add_relief(frame, targets, contents.shot.camera, contents.survey->terrain));
    }
    frame.when_finished([this, &targets, pace = drawing.pace, total = drawing.seconds](double) {
        report(targets, pace, *total);
    });

    // An edit seen from where the view last rested blurs only what it changes.
    if (refined_ == drawing.lens && before_.desc.width == targets.finished.desc.width &&
        before_.desc.height == targets.finished.desc.height) {
        TARN_TRY(effects_.find_changes(frame, before_, targets.finished, changes_image_));
        finished_ = {&stage_->full.finished, &changes_image_};
    } else {
        finished_ = {&targets.finished};
    }
    if (drawing.refines) {
        std::swap(before_, stage_->coarse.finished);
        refined_ = drawing.lens;
    }
    layers_ = finished_;
    layers_lens_ = finished_lens_ = drawing.lens;
    status_.fine = fine;
    status_.toys = toys_.stirring();
    status_.time_s = contents.shot.time_s;
    status_.fishing_lines =
        toys_.fishing_lines({contents.survey->terrain, picture.world}, contents.shot.time_s);
    status_.blocks = blocks_of(contents.outlook);
    return {};
}

void LivePicture::report(stage::Targets& targets, Pace* pace, double seconds) {
    if (pace != nullptr) {
        pace->took(seconds);
    }
    usual_s_ = pace == &moving_ ? seconds : usual_s_;
    PictureTimes& times = status_.times;
    ++times.number;
    times.size = {targets.color.desc.width, targets.color.desc.height};
    times.fine = &targets == &stage_->full;
    times.seconds = seconds;
    if (const auto passes = targets.water ? targets.water->pass_times() : std::span<const PassTime>();
        !passes.empty()) {
        times.passes.assign(passes.begin(), passes.end());
    }
}

Result<void> LivePicture::stand_in(host::Frame& frame) {
    layers_lens_ = lens_of(request_);
    if (!finished_.empty() && finished_lens_ == layers_lens_) {
        layers_ = finished_;
        return {};
    }
    TARN_ASSIGN(gpu::Image* const image,
                effects_.stand_in(frame, request_.land, *layers_lens_,
                                  finished_.empty() ? nullptr : finished_.front(), finished_lens_));
    layers_ = {image};
    return {};
}

Result<RgbImage<std::uint8_t>> LivePicture::read() {
    gpu::Image& image = stage_->full.finished;
    gpu::Buffer bytes;
    TARN_TRY(context_->submit([&](VkCommandBuffer commands) {
        return stage::download(context_->device(), commands, image, bytes);
    }));
    return stage::read_display(bytes, image.desc);
}

} // namespace tarn::editor
