#include "stage/ground/survey.hpp"

#include "core/try.hpp"
#include "stage/ground/dressing.hpp"
#include "stage/ground/gates.hpp"
#include "stage/ground/nearby_water.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tarn::stage {
namespace {

// The largest cells on screen, in pixels. Most are nearer half of this.
constexpr double cell_pixels = 7;
constexpr double shore_cell_pixels = 3.5;

// For Coverage::nearby.
constexpr float nearby_widening = 1.25F; // of the picture's sides
constexpr double unseen_cell_per_m = 0.1;

int power_of_two_near(int pixels, int least, int most) {
    return std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(pixels))), least, most);
}

double clearance_m(const Landscape& land, glm::dvec3 eye) {
    const float ground_m = land.natural_height_m({eye.x, eye.z});
    return std::max(eye.y - std::max(ground_m, land.lowest_m()), 0.0);
}

/// It sees more, with pixels of the same size.
Viewpoint widened(Viewpoint viewpoint) {
    viewpoint.clip_from_view[0][0] /= nearby_widening;
    viewpoint.clip_from_view[1][1] /= nearby_widening;
    viewpoint.size = glm::round(glm::vec2(viewpoint.size) * nearby_widening);
    return viewpoint;
}

std::vector<Model> moving_models(const Setting& setting, const Snapshot& world) {
    std::vector<Model> models = setting.models;
    std::ranges::move(models_of(world.gates(), world.info().cell_m), std::back_inserter(models));
    return models;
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

} // namespace

Result<std::shared_ptr<const Survey>> Surveyor::survey(const std::shared_ptr<const Terrain>& terrain,
                                                       const Snapshot& world, const Shot& shot,
                                                       Coverage coverage, const Tasks& tasks) {
    TARN_TRY(check_terrain(*terrain));
    if (!ground_ || &ground_->land.terrain() != terrain.get() || !ground_->land.follow(world)) {
        ground_.emplace(Ground{Landscape(terrain, world, tasks)});
        last_subject_ = {};
    }
    const Landscape& land = ground_->land;
    TARN_ASSIGN(Outlook outlook, set_up_outlook(shot, land.lowest_m(), is_submerged(world, shot)));
    const bool mirrors = shot.planar_reflection && shot.draw_ground && shot.quality != Quality::low;
    const Subject subject{outlook.camera,
                          outlook.daylight.ambience.sun_direction,
                          shot.samples,
                          shot.draw_ground,
                          coverage,
                          land.revision(),
                          mirrors ? find_mirror_level(world, outlook.camera) : std::nullopt,
                          mirror_coarseness(shot)};
    const bool same_setting = last_ && last_->setting == shot.setting;
    const bool same_gates = last_ && have_same_shapes(last_->world.gates(), world.gates());
    if (same_setting && same_gates && subject == last_subject_) {
        return last_;
    }
    const Setting& setting = setting_of(shot);
    Survey made{terrain,
                world,
                shot.setting,
                same_setting ? last_->textures : std::make_shared<const SettingTextures>(setting),
                same_setting && same_gates && &last_->world.info() == &world.info()
                    ? last_->models
                    : std::make_shared<const ModelSet>(world.info().models, moving_models(setting, world)),
                land.lowest_m(),
                land.tree_line_m(),
                land.snow_line_m()};
    made.mirror_level_m = subject.mirror_level_m;
    choose(made, std::move(outlook), shot, coverage, tasks);
    if (terrain->paged) {
        TARN_TRY(terrain->paged->status());
    }
    last_subject_ = subject;
    last_ = std::make_shared<const Survey>(std::move(made));
    return last_;
}

void Surveyor::choose(Survey& lists, Outlook outlook, const Shot& shot, Coverage coverage,
                      const Tasks& tasks) {
    Ground& ground = *ground_;
    const auto fill = [&](DrawList& list, const Detail& detail, const PropDetail& props) {
        list.chunks = ground.chunks.select(ground.land, Frustum(list.viewpoint), detail, tasks);
        list.props = ground.props.select(ground.land, list.viewpoint, props, tasks);
        select_dressing(ground.land, list.viewpoint, props, list.props);
        list.tree_reach_m = tree_reach_m(props.pixel_rad);
    };
    const bool draw_ground = shot.draw_ground;
    const bool nearby = coverage == Coverage::nearby;
    const std::vector<Lamp>& lamps = setting_of(shot).lamps;
    const int longest = std::max(shot.width, shot.height);
    if (nearby) {
        outlook.camera = widened(outlook.camera);
    }
    const Viewpoint& camera = outlook.camera;
    const glm::dvec3 eye = camera.position;
    const Probe probe = draw_ground ? find_probe(ground.land.world(), camera) : Probe{eye};

    lists.camera.viewpoint = camera;
    std::vector<Viewpoint> lit{camera};
    if (lists.mirror_level_m) {
        lists.mirror.viewpoint = mirror_view(camera, *lists.mirror_level_m, mirror_coarseness(shot));
        lit.push_back(lists.mirror.viewpoint);
    }
    for (int face = 0; face < 6; ++face) {
        lists.faces[face].viewpoint =
            cube_face(probe.position, face, power_of_two_near(longest / 8, 32, 512));
    }
    const double first_reach_m = 110 + 1.5 * clearance_m(ground.land, eye);
    const double last_reach_m = 9000 + 3 * first_reach_m;
    std::array<double, cascade_count> reaches_m{};
    for (int cascade = 0; cascade < cascade_count; ++cascade) {
        reaches_m[cascade] =
            first_reach_m * std::pow(last_reach_m / first_reach_m, cascade / (cascade_count - 1.0));
        lists.cascades[cascade].viewpoint =
            sun_view(lit, outlook.daylight.ambience.sun_direction, reaches_m[cascade],
                     draw_ground ? power_of_two_near(longest, 256, 2048) : 1);
    }
    // Under a low sun the shadows of mountains matter more than those of trees.
    lists.water_cascade =
        probe.away_m > reaches_m[1] / 2 || outlook.daylight.ambience.sun_direction.y < 0.3F ? 2 : 1;
    if (!draw_ground) {
        return;
    }

    ground.chunks.begin_frame();
    ground.props.begin_frame();
    const double pixel_rad = camera.pixel_span() * outlook.samples;
    fill(lists.camera,
         {eye, cell_pixels * pixel_rad, shore_cell_pixels * pixel_rad, 0, nearby ? unseen_cell_per_m : 0},
         {eye, pixel_rad});
    select_posts(ground.land, lamps, camera, lists.camera.props);
    if (lists.mirror_level_m) {
        // It has the camera's trees, in simpler shapes.
        const double mirror_rad = lists.mirror.viewpoint.pixel_span();
        fill(lists.mirror,
             {eye, cell_pixels * mirror_rad, shore_cell_pixels * mirror_rad, 0,
              nearby ? unseen_cell_per_m : 0},
             {.eye = eye, .pixel_rad = pixel_rad, .coarseness = mirror_rad / pixel_rad});
        select_posts(ground.land, lamps, lists.mirror.viewpoint, lists.mirror.props);
    }
    // Shadows come from all around, so a long lens must not make their casters finer.
    const double caster_rad = std::max(pixel_rad, 1e-3);
    for (int cascade = 0; cascade < cascade_count; ++cascade) {
        DrawList& list = lists.cascades[cascade];
        const double texel_m = list.viewpoint.pixel_span();
        const double cell_per_m = std::min(2 * cell_pixels * caster_rad, 0.08);
        fill(list, {eye, cell_per_m, cell_per_m, 4 * texel_m},
             {.eye = eye,
              .pixel_rad = pixel_rad,
              .coarseness = std::max(3.0, 12 * texel_m) * caster_rad / pixel_rad,
              .farthest_m = 1.5 * reaches_m[cascade] + 100,
              .smallest_m = 6 * texel_m});
        select_posts(ground.land, lamps, list.viewpoint, list.props);
    }
    for (DrawList& list : lists.faces) {
        const double face_rad = list.viewpoint.pixel_span();
        const double cell_per_m = std::min(6 * face_rad, 0.15);
        // Near trees would be reflected in all the water, far from where they stand.
        fill(list, {probe.position, cell_per_m, cell_per_m, 0},
             {.eye = probe.position, .pixel_rad = face_rad, .nearest_m = 30});
    }
}

} // namespace tarn::stage
