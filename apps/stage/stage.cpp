#include "stage/stage.hpp"

#include "core/try.hpp"
#include "host/context.hpp"
#include "stage/display.hpp"
#include "stage/scenery.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace tarn::stage {
namespace {

using gpu::Use;

/// What lives on the device. A failed frame leaves it in an unknown state, so it is then made anew.
struct Workshop {
    Scenery scenery;
    Display display;
    Renderer renderer;
    std::optional<View> view{};
    ViewDesc view_desc{};
    gpu::Image color{}, depth{}; // with the water
    gpu::Buffer positions{};
    std::optional<ModelMeshes> models{};
    SettingImages images{};
    std::shared_ptr<const Setting> setting{}; // what `images` holds
    std::optional<Shot> scenery_shot{};       // what `scenery` holds
    Daylight scenery_daylight{};
};

Result<std::unique_ptr<Workshop>> create_workshop(const Context& context) {
    TARN_ASSIGN(auto scenery, Scenery::create(context.device()));
    TARN_ASSIGN(auto display, Display::create(context.device()));
    TARN_ASSIGN(auto renderer, Renderer::create({context.host(), 1, color_format, depth_format}));
    return std::make_unique<Workshop>(Workshop{std::move(scenery), std::move(display), std::move(renderer)});
}

bool same_scenery(const Shot& a, const Shot& b) {
    return to_glm(a.camera.position) == to_glm(b.camera.position) &&
           to_glm(a.camera.look_at) == to_glm(b.camera.look_at) && a.camera.fov_deg == b.camera.fov_deg &&
           a.width == b.width && a.height == b.height && a.samples == b.samples && a.roll_deg == b.roll_deg &&
           a.setting == b.setting && a.exposure_stops == b.exposure_stops && a.draw_ground == b.draw_ground &&
           a.movers.empty() && b.movers.empty();
}

bool holds_scenery(const Workshop& shop, const ModelMeshes& models, const Shot& shot,
                   const Daylight& daylight) {
    const bool moves =
        std::ranges::any_of(models.meshes, [](const auto& mesh) { return mesh.portal_layers > 0; });
    return !moves && shop.scenery_shot && same_scenery(*shop.scenery_shot, shot) &&
           shop.scenery_daylight.looks_like(daylight);
}

bool is_submerged(const Snapshot& world, const Shot& shot) {
    const DVec3 eye = shot.camera.position;
    SurfaceSample water;
    return sample_surface(world, shot.time_s, {&eye, 1}, {&water, 1}) && water.wet() &&
           eye.y < water.surface_m;
}

DisplayParams display_params(const Shot& shot, const Daylight& daylight) {
    const bool debug = !shot.debug_view.empty();
    return {.tone = debug                                           ? tone_none
                    : daylight.ambience.sky_kind >= sky_of_the_game ? tone_srgb
                                                                    : tone_film,
            .samples = shot.samples,
            .rain = debug ? 0 : daylight.rain,
            .time_s = static_cast<float>(std::fmod(shot.time_s, 256.0))};
}

Result<void> check_terrain(const Terrain& terrain) {
    if (terrain.columns < 1 || terrain.rows < 1 || !(terrain.cell_m.x > 0 && terrain.cell_m.z > 0) ||
        (terrain.heights_m.empty()
             ? !terrain.paged
             : terrain.heights_m.size() != static_cast<std::size_t>(terrain.columns) * terrain.rows)) {
        return Error{.message = "needs cells larger than 0 and a height for each column and row",
                     .field = "terrain"};
    }
    return {};
}

Result<void> fit_water_targets(const gpu::Device& device, Workshop& shop, const Shot& shot) {
    const ViewDesc desc{static_cast<std::uint32_t>(shot.width * shot.samples),
                        static_cast<std::uint32_t>(shot.height * shot.samples), shot.tessellation,
                        device.properties.limits.timestampComputeAndGraphics == VK_TRUE, shot.quality};
    if (!shop.view || desc.width != shop.view_desc.width || desc.height != shop.view_desc.height ||
        desc.tessellation != shop.view_desc.tessellation || desc.quality != shop.view_desc.quality) {
        shop.view.reset();
        TARN_ASSIGN(shop.view, shop.renderer.create_view(desc));
        shop.view_desc = desc;
    }
    constexpr VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    TARN_TRY(fit(device, shop.color,
                 {color_format, desc.width, desc.height, usage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
    TARN_TRY(
        fit(device, shop.depth,
            {depth_format, desc.width, desc.height, usage | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}));
    const VkDeviceSize bytes = sizeof(glm::vec4) * desc.width * desc.height;
    if (shot.surface_positions && shop.positions.size != bytes) {
        TARN_ASSIGN(shop.positions, gpu::Buffer::create(device, bytes, 0, gpu::Memory::readback));
    }
    return {};
}

/// All four command buffers are the same unless the frame is split.
Result<void> record_water(const gpu::Device& device, const SplitCommands& parts, VkCommandBuffer commands,
                          Workshop& shop, const Snapshot& world, const Shot& shot, const Outlook& outlook) {
    Scenery& scenery = shop.scenery;
    gpu::use(device, parts.before, scenery.depth, Use::sampled);
    copy(device, commands, scenery.color, shop.color);
    copy(device, commands, scenery.depth, shop.depth);
    for (gpu::Image* input : {&scenery.color, &scenery.depth, &scenery.surroundings, &scenery.water_shadow}) {
        gpu::use(device, commands, *input, Use::sampled);
    }
    gpu::use(device, commands, shop.color, Use::color_target);
    gpu::use(device, commands, shop.depth, Use::depth_target);
    const Daylight& daylight = outlook.daylight;
    const Ambience& ambience = daylight.ambience;
    ViewFrame frame{.globals = outlook.camera.globals(daylight.globals),
                    .projection = {to_api(outlook.camera.clip_from_view)},
                    .transforms = {.ModelViewMat = to_api(outlook.camera.view_from_world)},
                    .fog = daylight.fog,
                    .sun = {to_api(ambience.sun_direction), to_api(ambience.sun_irradiance)},
                    .sky_irradiance = to_api(ambience.sky_irradiance),
                    .surroundings = scenery.surroundings.view,
                    .pre_exposure = outlook.exposure,
                    .scene_color = scenery.color.view,
                    .scene_depth = {scenery.depth.view},
                    .target_color = shop.color.view,
                    .target_depth = {shop.depth.view},
                    .lights = outlook.lights,
                    .foam_texture = shop.images.foam.view,
                    .algae_texture = shop.images.algae.view,
                    .rain = daylight.rain,
                    .screen_reflections = shot.screen_reflections,
                    .reflection_filter = shot.reflection_filter,
                    .culling = shot.culling,
                    .water_volume = daylight.water_has_own_optics,
                    .wet_banks = shot.wet_banks,
                    .debug_view = shot.debug_view};
    if (shot.draw_ground) {
        frame.sun.shadow_depth = scenery.water_shadow.view;
        frame.sun.shadow_from_camera = to_api(scenery.water_shadow_from_camera);
    }
    if (shot.surface_positions) {
        gpu::use(device, commands, shop.positions, Use::transfer_write);
        frame.surface_positions = shop.positions.handle;
    }
    TARN_TRY(shop.renderer.update(parts.before, world, shot.time_s));
    TARN_TRY(parts.before == parts.after ? shop.renderer.draw(commands, *shop.view, frame)
                                         : shop.renderer.draw_split(parts, *shop.view, frame));
    if (shot.surface_positions) {
        gpu::use(device, parts.after, shop.positions, Use::host_read);
    }
    return {};
}

RgbImage<double> read_positions(const gpu::Buffer& buffer, const Shot& shot) {
    std::vector<glm::vec4> relative(buffer.size / sizeof(glm::vec4));
    std::memcpy(static_cast<void*>(relative.data()), buffer.bytes(), buffer.size);
    RgbImage<double> image{shot.width, shot.height};
    image.channels.reserve(3 * relative.size());
    for (const glm::vec4 pixel : relative) {
        const glm::dvec3 position = pixel.w > 0 ? to_glm(shot.camera.position) + glm::dvec3(pixel)
                                                : glm::dvec3(std::numeric_limits<double>::quiet_NaN());
        image.channels.insert(image.channels.end(), {position.x, position.y, position.z});
    }
    return image;
}

} // namespace

struct Stage::State {
    std::unique_ptr<Context> context;
    std::unique_ptr<Workshop> shop;
    std::optional<Ground> ground;
    bool split = true;
};

Stage::Stage(std::unique_ptr<State> state) : state_(std::move(state)) {}
Stage::Stage(Stage&&) noexcept = default;
Stage& Stage::operator=(Stage&&) noexcept = default;
Stage::~Stage() = default;

Result<Stage> Stage::create(const StageDesc& desc) {
    auto state = std::make_unique<State>();
    state->split = desc.split;
    TARN_ASSIGN(state->context, Context::create({desc.device, desc.validate, desc.optional_features}));
    TARN_ASSIGN(state->shop, create_workshop(*state->context));
    return Stage(std::move(state));
}

const std::string& Stage::device_name() const {
    return state_->context->device_name();
}

Result<void> Stage::stir(const Snapshot& world, double time_s, const Stirring& stirring) {
    if (!state_->shop) {
        TARN_ASSIGN(state_->shop, create_workshop(*state_->context));
    }
    return state_->context->submit([&](VkCommandBuffer commands) -> Result<void> {
        TARN_TRY(state_->shop->renderer.update(commands, world, time_s));
        return state_->shop->renderer.stir(commands, stirring);
    });
}

Result<Picture> Stage::render(const Terrain& terrain, const Snapshot& world, const Shot& shot,
                              const Tasks& tasks) {
    TARN_TRY(check_terrain(terrain));
    auto& [context, kept_shop, ground, split] = *state_;
    if (!kept_shop) {
        TARN_ASSIGN(kept_shop, create_workshop(*context));
    }
    if (!ground || !ground->land.shows(terrain, world)) {
        if (!ground || !ground->land.follow(terrain, world)) {
            ground.emplace(Ground{Landscape(terrain, world, tasks)});
        }
        kept_shop->scenery_shot.reset();
        kept_shop->models.reset();
    }
    const Landscape& land = ground->land;
    TARN_ASSIGN(const Outlook outlook, set_up_outlook(shot, land.lowest_m(), is_submerged(world, shot)));
    const gpu::Device& device = context->device();
    TARN_TRY(fit_water_targets(device, *kept_shop, shot));

    std::unique_ptr<Workshop> shop = std::move(kept_shop); // handed back only if the frame succeeds
    if (shop->setting != shot.setting) {
        TARN_ASSIGN(shop->images, SettingImages::upload(*context, setting_of(shot)));
        shop->setting = shot.setting;
        shop->models.reset();
    }
    if (!shop->models) {
        std::vector<Model> all = world.info().models;
        std::ranges::copy(setting_of(shot).models, std::back_inserter(all));
        TARN_ASSIGN(shop->models, ModelMeshes::upload(*context, all));
    }
    const ModelMeshes& models = *shop->models;
    std::optional<Survey> lists;
    if (!holds_scenery(*shop, models, shot, outlook.daylight)) {
        lists = survey(*ground, outlook, shot.draw_ground, tasks, setting_of(shot).lamps, shot.movers);
    }
    const auto record = [&](const SplitCommands& parts, VkCommandBuffer meanwhile) -> Result<void> {
        if (lists) {
            TARN_TRY(shop->scenery.record(parts.before, *lists, outlook, land, shop->images, models));
        }
        TARN_TRY(record_water(device, parts, meanwhile, *shop, world, shot, outlook));
        return shop->display.record(parts.after, shop->color, shop->depth, shop->scenery.depth,
                                    display_params(shot, outlook.daylight));
    };
    TARN_TRY(split ? context->submit_split(record)
                   : context->submit([&](VkCommandBuffer all) { return record({all, all, all}, all); }));
    shop->scenery_shot = shot;
    shop->scenery_daylight = outlook.daylight;

    if (terrain.paged) {
        TARN_TRY(terrain.paged->status());
    }
    Picture picture;
    shop->display.read(picture);
    if (shot.surface_positions) {
        picture.surface_positions = read_positions(shop->positions, shot);
    }
    const auto times = shop->view->pass_times();
    picture.water_passes.assign(times.begin(), times.end());
    picture.tessellation = shop->view->tessellation();
    picture.water_bytes = shop->renderer.device_bytes();
    kept_shop = std::move(shop);
    return picture;
}

} // namespace tarn::stage
