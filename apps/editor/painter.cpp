#include "editor/painter.hpp"

#include "core/try.hpp"
#include "io/files.hpp"
#include "stage/outlook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace tarn::editor {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int most_halvings = 7;
constexpr double least_pixels = 40'000;
constexpr double moving_budget_s = 0.08;
constexpr double playing_budget_s = 0.25;
constexpr double longest_step_s = 0.2; // of time in one frame, so that a slow device plays slowly
constexpr auto shortest_frame = std::chrono::milliseconds(16);
constexpr auto rest = std::chrono::milliseconds(250);

/// A software driver draws on threads that inherit this, and they then leave the window its time.
void give_way([[maybe_unused]] int niceness) {
#ifdef __linux__ // where a priority is the thread's own
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
#endif
}

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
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

bool same_picture(const PaintOrder& a, const PaintOrder& b) {
    return a.version == b.version && a.baked == b.baked && a.size == b.size &&
           Lens(a.camera, {}) == Lens(b.camera, {}) && a.haze == b.haze && a.debug_view == b.debug_view &&
           a.playing == b.playing && a.relief == b.relief && (a.wants_blocks || !b.wants_blocks);
}

bool same_view(const Painting& a, const Painting& b) {
    return Lens(a.camera, {}) == Lens(b.camera, {}) && a.view_size == b.view_size &&
           a.drawn_size == b.drawn_size;
}

/// Makes a map of a picture from straight above, in which forest and snow hide the form of the land:
/// contours, and the more shaded relief the wider the view. What is off the terrain is dimmed.
void add_relief(RgbaImage& image, const Lens& lens, const Land& land, const Tasks& tasks) {
    const Terrain& terrain = *land.terrain;
    const double middle_m = std::min(terrain.height_at(place_of(lens.eye)), lens.eye.y - 1);
    const double pixel_m = (lens.eye.y - middle_m) / lens.focal_px;
    const double interval_m = round_length_m(4 * pixel_m);
    const double share = 0.85 * glm::smoothstep(2.0, 12.0, pixel_m);
    const double steepening = 1 + std::min(pixel_m / 30, 2.0); // as slopes over long runs are gentle
    tasks.run(image.height, [&](std::size_t row) {
        for (int column = 0; column < image.width; ++column) {
            const glm::dvec2 aside = (glm::dvec2(column, row) + 0.5 - lens.view.middle()) / lens.focal_px;
            Xz place{};
            double height_m = middle_m;
            for (int guess = 0; guess < 3; ++guess) {
                place = to_api(to_glm(place_of(lens.eye)) + aside * (lens.eye.y - height_m));
                height_m = terrain.height_at(place);
            }
            auto& pixel = image.pixels[row * image.width + column];
            glm::dvec3 color(pixel[0], pixel[1], pixel[2]);
            if (!terrain.contains(place)) {
                color *= 0.45;
            } else if (!land.water_at(place).wet()) {
                const glm::dvec2 rise_m(terrain.height_at({place.x + pixel_m, place.z}) - height_m,
                                        terrain.height_at({place.x, place.z + pixel_m}) - height_m);
                const glm::dvec3 normal =
                    glm::normalize(glm::dvec3(-rise_m.x, pixel_m / steepening, -rise_m.y));
                const double light = std::max(glm::dot(normal, glm::dvec3(-0.5, 0.707, -0.5)), 0.0);
                const double to_contour_px =
                    std::abs(std::remainder(height_m + 0.01, interval_m)) / (glm::length(rise_m) + 1e-6);
                color = glm::mix(color, glm::dvec3(190, 192, 160) * (0.25 + 0.85 * light), share) *
                        (1 - 0.25 * std::max(1 - to_contour_px, 0.0));
            }
            for (int channel = 0; channel < 3; ++channel) {
                pixel[channel] = static_cast<std::uint8_t>(color[channel]);
            }
        }
    });
}

/// The blocks that the stage gives the water's shaders for this shot.
Result<EnvironmentFrame> blocks_of(const stage::Shot& shot, const Land& land) {
    const DVec3 eye = shot.camera.position;
    const double lowest_m = std::ranges::min(land.terrain->heights_m);
    TARN_ASSIGN(
        const stage::Outlook outlook,
        stage::set_up_outlook(shot, static_cast<float>(lowest_m), eye.y < land.surface_at({eye.x, eye.z}).y));
    return EnvironmentFrame{outlook.camera.globals(outlook.daylight.globals),
                            outlook.daylight.fog,
                            {to_api(outlook.camera.view_from_world)},
                            {to_api(outlook.camera.clip_from_view)},
                            outlook.daylight.lightmap};
}

} // namespace

RgbaImage patched(const RgbaImage& fine, const RgbaImage& before, const RgbaImage& now) {
    constexpr int least_change = 6; // of 255, to pass over dither
    const glm::ivec2 size(now.width, now.height);
    const auto index_of = [&](glm::ivec2 pixel) {
        pixel = glm::clamp(pixel, glm::ivec2(0), size - 1);
        return static_cast<std::size_t>(pixel.y) * size.x + pixel.x;
    };
    std::vector<glm::vec4> patch(now.pixels.size()); // premultiplied
    for (int at = 0; at < size.x * size.y; ++at) {
        const auto changed = [&](int channel) {
            return std::abs(now.pixels[at][channel] - before.pixels[at][channel]) > least_change;
        };
        for (int around = 0; around < 9 && (changed(0) || changed(1) || changed(2)); ++around) {
            const std::size_t index = index_of({at % size.x + around % 3 - 1, at / size.x + around / 3 - 1});
            patch[index] = {now.pixels[index][0], now.pixels[index][1], now.pixels[index][2], 1};
        }
    }
    RgbaImage image = fine;
    for (int at = 0; auto& pixel : image.pixels) {
        const glm::vec2 place = (glm::vec2(at % fine.width, at / fine.width) + 0.5F) * glm::vec2(size) /
                                    glm::vec2(fine.width, fine.height) -
                                0.5F;
        const glm::ivec2 corner(glm::floor(place));
        const auto row = [&](int down) {
            return glm::mix(patch[index_of(corner + glm::ivec2(0, down))],
                            patch[index_of(corner + glm::ivec2(1, down))], glm::fract(place.x));
        };
        const glm::vec4 over = glm::mix(row(0), row(1), glm::fract(place.y));
        for (int channel = 0; channel < 3; ++channel) {
            pixel[channel] = static_cast<std::uint8_t>(
                std::lround(over[channel] + (1 - over.a) * static_cast<float>(pixel[channel])));
        }
        ++at;
    }
    return image;
}

glm::ivec2 Pace::size_for(glm::ivec2 full) const {
    const double share = std::max(std::exp2(-halvings_), std::min(least_pixels / full.x / full.y, 1.0));
    return glm::max(glm::ivec2(glm::round(glm::dvec2(full) * std::sqrt(share))), 1);
}

void Pace::took(double seconds) {
    halvings_ = std::clamp(halvings_ + (seconds > budget_s_          ? 1
                                        : seconds < 0.45 * budget_s_ ? -1
                                                                     : 0),
                           0, most_halvings);
}

/// What the following thread keeps to itself.
struct Painter::Easel {
    std::optional<stage::Stage> stage{};
    std::string setting_key{};
    std::shared_ptr<const stage::Setting> setting{};
    Toys toys{};
    double time_s = 0;
    Clock::time_point last_frame = Clock::now();
};

Painter::Painter(stage::StageDesc desc, Services services)
    : desc_(std::move(desc)), services_(std::move(services)) {
    services_.tasks.progress = {};
    follower_ = std::thread([this] { follow(); });
    refiner_ = std::thread([this] { refine(); });
}

Painter::~Painter() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    follower_.join();
    refiner_.join();
}

void Painter::request(PaintOrder order) {
    const std::scoped_lock lock(mutex_);
    if (!same_picture(order_, order)) {
        ++changes_;
        coarse_.reset();
        status_.busy = true;
    }
    order_ = std::move(order);
    changed_.notify_all();
}

void Painter::add_toy(Toy toy, glm::dvec3 target) {
    const std::scoped_lock lock(mutex_);
    new_toys_.emplace_back(toy, target);
    ++changes_;
    changed_.notify_all();
}

void Painter::clear_toys() {
    const std::scoped_lock lock(mutex_);
    clearing_toys_ = true;
    ++changes_;
    changed_.notify_all();
}

PaintStatus Painter::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

Result<Painter::Frame> Painter::compose(Easel& easel, const PaintOrder& order,
                                        std::span<const std::pair<Toy, glm::dvec3>> toys) {
    if (std::string key = setting_key(order.version->scene); key != easel.setting_key) {
        TARN_ASSIGN(const auto loaded, stage::load_setting(order.version->scene));
        stage::Setting setting = *loaded;
        setting.models = Toys::models();
        easel.setting = std::make_shared<const stage::Setting>(std::move(setting));
        easel.setting_key = std::move(key);
    }
    if (!easel.stage) {
        TARN_ASSIGN(easel.stage, stage::Stage::create(desc_));
    }
    const std::shared_ptr<World>& world = order.baked->world;
    const Land land{order.baked->version->terrain, world->snapshot()};
    for (const auto& [toy, target] : toys) {
        TARN_TRY(easel.toys.add(toy, target, to_glm(order.camera.position), land));
    }
    const double step_s =
        std::min(seconds_since(std::exchange(easel.last_frame, Clock::now())), longest_step_s);
    if (order.playing) {
        TARN_TRY(easel.toys.advance(land, easel.time_s, step_s));
        easel.time_s += step_s;
    }
    if (const std::vector<Hull> hulls = easel.toys.hulls();
        !hulls.empty() || !hulls_of(*land.world).empty()) {
        TARN_TRY(world->set_hulls(hulls));
    }
    if (order.playing && easel.toys.stirring()) {
        TARN_TRY(easel.stage->stir(world->snapshot(), easel.time_s, easel.toys.disturbances()));
    }
    Frame frame{land.terrain,
                world->snapshot(),
                {.camera = order.camera,
                 .width = order.size.x,
                 .height = order.size.y,
                 .time_s = easel.time_s,
                 .setting = easel.setting,
                 .movers = easel.toys.movers(),
                 .debug_view = order.debug_view,
                 .haze = order.haze},
                {.camera = order.camera,
                 .view_size = order.size,
                 .time_s = easel.time_s,
                 .fishing_lines = easel.toys.fishing_lines(land, easel.time_s)}};
    frame.relief = order.relief;
    if (order.wants_blocks) {
        TARN_ASSIGN(frame.painting.blocks, blocks_of(frame.shot, land));
    }
    return frame;
}

Result<void> Painter::paint(std::optional<stage::Stage>& stage, Frame& frame, glm::ivec2 size) {
    if (!stage) {
        TARN_ASSIGN(stage, stage::Stage::create(desc_));
    }
    const Clock::time_point start = Clock::now();
    frame.shot.width = size.x;
    frame.shot.height = size.y;
    frame.shot.quality = size == frame.painting.view_size ? Quality::medium : Quality::low;
    TARN_ASSIGN(const stage::Picture picture,
                stage->render(*frame.terrain, *frame.world, frame.shot, services_.tasks));
    Painting& painting = frame.painting;
    painting.image = {size.x, size.y, decltype(RgbaImage::pixels)(static_cast<std::size_t>(size.x) * size.y)};
    for (const std::uint8_t* rgb = picture.display.channels.data(); auto& pixel : painting.image.pixels) {
        pixel = {rgb[0], rgb[1], rgb[2], 255};
        rgb += 3;
    }
    if (frame.relief) {
        add_relief(painting.image, Lens(painting.camera, {{}, size}), {frame.terrain, frame.world},
                   services_.tasks);
    }
    if (painting.blocks) {
        painting.blocks->globals.ScreenSize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    }
    painting.drawn_size = size;
    painting.passes = picture.water_passes;
    painting.seconds = seconds_since(start);
    return {};
}

/// With the mutex held.
void Painter::publish(const Result<void>& outcome, const Frame& frame) {
    status_.error = outcome ? std::nullopt : std::optional(outcome.error());
    if (outcome) {
        status_.painting = std::make_shared<const Painting>(frame.painting);
    }
    status_.busy = frame.number != changes_ || coarse_.has_value();
    changed_.notify_all();
    if (services_.wake && !stopping_) {
        services_.wake();
    }
}

void Painter::follow() {
    give_way(3);
    Easel easel;
    Pace moving(moving_budget_s);
    Pace playing(playing_budget_s);
    std::uint64_t shown = 0;
    glm::ivec2 last_size(0);
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] {
            return stopping_ || (order_.baked && (changes_ != shown || (order_.playing && !status_.error)));
        });
        if (changed_.wait_until(lock, easel.last_frame + shortest_frame, [&] { return stopping_; })) {
            return;
        }
        const PaintOrder order = order_;
        const auto toys = std::exchange(new_toys_, {});
        if (std::exchange(clearing_toys_, false)) {
            easel.toys.clear();
        }
        const bool changed = std::exchange(shown, changes_) != changes_;
        const auto refined = refined_;
        lock.unlock();

        Pace& pace = changed ? moving : playing;
        const glm::ivec2 size = pace.size_for(order.size);
        Frame frame;
        const Result<void> outcome = io::without_exceptions("", [&]() -> Result<void> {
            TARN_ASSIGN(frame, compose(easel, order, toys));
            return paint(easel.stage, frame, size);
        });
        frame.number = shown;
        // Only the water is drawn again while nothing else changes, and the first frame of a size is not
        // such.
        if (std::exchange(last_size, size) == size || changed) {
            pace.took(frame.painting.seconds);
        }

        // An edit seen from where the view last rested blurs only what it changes.
        Frame shown_frame = frame;
        if (outcome && refined && !frame.painting.fine() && same_view(refined->front(), frame.painting)) {
            shown_frame.painting.image =
                patched(refined->back().image, refined->front().image, frame.painting.image);
        }

        lock.lock();
        status_.device = easel.stage ? easel.stage->device_name() : "";
        status_.toys = easel.toys.stirring();
        if (outcome && shown == changes_ && !frame.painting.fine() && !order.playing) {
            coarse_ = std::move(frame);
        }
        publish(outcome, shown_frame);
    }
}

void Painter::refine() {
    give_way(10);
    std::optional<stage::Stage> stage;
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || (coarse_ && !order_.handled); });
        const std::uint64_t seen = changes_;
        const bool disturbed =
            changed_.wait_for(lock, rest, [&] { return stopping_ || changes_ != seen || order_.handled; });
        if (stopping_) {
            return;
        }
        if (disturbed) {
            continue;
        }
        Frame frame = *std::exchange(coarse_, std::nullopt);
        lock.unlock();
        Painting before = frame.painting;
        const Result<void> outcome =
            io::without_exceptions("", [&] { return paint(stage, frame, frame.painting.view_size); });
        lock.lock();
        if (outcome) {
            refined_ = std::make_shared<const std::array<Painting, 2>>(
                std::array{std::move(before), frame.painting});
        }
        if (frame.number == changes_) {
            publish(outcome, frame);
        }
    }
}

} // namespace tarn::editor
