#include <tarn/bake.hpp>

#include "bake/bodies/river.hpp"
#include "bake/bodies/sound_ground.hpp"
#include "bake/bodies/tides.hpp"
#include "bake/jobs/live_plan.hpp"
#include "bake/tiles/coarse_heights.hpp"
#include "bake/tiles/sector.hpp"
#include "core/noise.hpp"
#include "core/paths.hpp"
#include "core/try.hpp"
#include "world/changes/pools.hpp"
#include "world/file/format.hpp"
#include "world/live/tiles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tarn {
namespace {

constexpr std::size_t most_sectors = 10'000; // their overviews, always in memory, then take 1.5 GB
constexpr std::size_t most_line_cells = 5'000'000;
constexpr std::size_t most_props = 1'000'000;
constexpr std::size_t sectors_at_once = 48;
constexpr std::size_t ample_tile_bytes = 20'000; // packed

Error too_large(const Scene& scene, std::string_view what, std::size_t most) {
    return scene.bake_source.error(
        "cell_m", fmt::format("is {} m, at which this scene needs more than {} {}; use a larger cell",
                              scene.bake_cell_m, most, what));
}

/// Refuses what is plainly too large before any work is spent on it.
Result<void> check_size(const Scene& scene) {
    const Xz size = scene.terrain.size_m();
    const double sector_m = sector_cells * scene.bake_cell_m;
    if (std::max(size.x, size.z) / sector_m > most_sectors_a_side) {
        return too_large(scene, "sectors a side", most_sectors_a_side);
    }
    if (scene.ocean && size.x * size.z / (sector_m * sector_m) > most_sectors) {
        return too_large(scene, "sectors", most_sectors);
    }
    double length_m = 0;
    const auto measure = [&](const std::vector<Xz>& line) {
        for (std::size_t at = 1; at < line.size(); ++at) {
            length_m += glm::distance(to_glm(line[at - 1]), to_glm(line[at]));
        }
    };
    std::ranges::for_each(scene.lakes, measure, &Lake::shore);
    std::ranges::for_each(scene.rivers, measure, &River::points);
    std::ranges::for_each(scene.paints, measure, &Paint::outline);
    std::ranges::for_each(scene.paints, measure, &Paint::points);
    for (const Lake& lake : scene.lakes) {
        std::ranges::for_each(lake.islands, measure);
    }
    if (length_m / scene.bake_cell_m > most_line_cells) {
        return too_large(scene, "cells of rivers and shores end to end", most_line_cells);
    }
    for (const Surface& surface : scene.surfaces) {
        Box box;
        for (const DVec3& vertex : surface.vertices) {
            box.add(glm::dvec2(vertex.x, vertex.z));
        }
        const glm::dvec2 tiles = (box.high - box.low) / (tile_cells * scene.bake_cell_m);
        if (tiles.x * tiles.y > most_tiles) {
            return too_large(scene, "tiles", most_tiles);
        }
    }
    return {};
}

/// The place of a water with its look in the list, to which it is added unless it is there.
std::uint16_t name_water(const Scene& scene, const std::string& name, const std::optional<WaterLook>& look,
                         std::vector<WaterType>& waters) {
    const auto own = std::ranges::find(scene.waters, name, &WaterType::name);
    WaterType water = own != scene.waters.end() ? *own : *find_water_type(name);
    water.look = look.value_or(water.look);
    const auto known = std::ranges::find_if(
        waters, [&](const WaterType& other) { return other.look == water.look && other.name == water.name; });
    const auto number = static_cast<std::uint16_t>(known - waters.begin());
    if (known == waters.end()) {
        waters.push_back(std::move(water));
    }
    return number;
}

Painting painting_of(const Scene& scene, const BakeGround& ground, std::vector<WaterType>& waters) {
    std::vector<Coat> coats;
    coats.reserve(scene.paints.size());
    for (const Paint& paint : scene.paints) {
        coats.emplace_back(ground, paint,
                           paint.water.empty() ? std::nullopt
                                               : std::optional(name_water(scene, paint.water, {}, waters)));
    }
    return Painting(std::move(coats));
}

/// A world's bodies are its lakes, its sea, its rivers and its surfaces, in that order.
void name_waters(const Scene& scene, const Shapes& shapes, std::vector<WaterType>& waters) {
    auto shape = shapes.begin();
    const auto name_next = [&](const auto& given) {
        (*shape++)->body.water = name_water(scene, given.water, given.look, waters);
    };
    std::ranges::for_each(scene.lakes, name_next);
    if (scene.ocean) {
        name_next(*scene.ocean);
    }
    std::ranges::for_each(scene.rivers, name_next);
    std::ranges::for_each(scene.surfaces, name_next);
}

/// Finds the sectors that hold water, and the tiles in them that need the bake's full resolution.
class Planner {
public:
    explicit Planner(const BakeGround& ground) : ground_(ground) {}

    /// `margin_m` is how far off the terrain the box counts.
    void mark(Box box, double margin_m, bool detailed) {
        const Box limit = ground_.bounds().grown(margin_m);
        box = {glm::max(box.low, limit.low), glm::min(box.high, limit.high)};
        if (box.low.x > box.high.x || box.low.y > box.high.y || tile_count > most_tiles) {
            return;
        }
        const auto tile_of = [&](glm::dvec2 place) {
            return glm::ivec2(glm::floor((place - ground_.bounds().low) / (tile_cells * ground_.cell_m)));
        };
        const glm::ivec2 first = tile_of(box.low);
        const glm::ivec2 last = tile_of(box.high);
        for (int row = floor_div(first.y, sector_tiles); row <= floor_div(last.y, sector_tiles); ++row) {
            for (int column = floor_div(first.x, sector_tiles);
                 column <= floor_div(last.x, sector_tiles) && sectors.size() <= most_sectors; ++column) {
                std::bitset<tiles_in_sector>& tiles = sectors[{column, row}];
                const glm::ivec2 corner = glm::ivec2(column, row) * sector_tiles;
                const glm::ivec2 from = glm::max(first - corner, 0);
                const glm::ivec2 to = glm::min(last - corner, sector_tiles - 1);
                for (int j = from.y; detailed && j <= to.y; ++j) {
                    for (int i = from.x; i <= to.x; ++i) {
                        tile_count += tiles[j * sector_tiles + i] ? 0 : 1;
                        tiles.set(j * sector_tiles + i);
                    }
                }
            }
        }
    }

    std::map<GridPlace, std::bitset<tiles_in_sector>> sectors;
    std::size_t tile_count = 0;

private:
    const BakeGround& ground_;
};

Result<std::vector<SectorPlan>> plan_sectors(const Scene& scene, const Waterscape& scape,
                                             std::span<const GridPlace> live_squares) {
    const BakeGround& ground = scape.ground;
    Planner planner(ground);
    for (const auto& shape : scape.shapes) {
        const double margin_m = shape->body.kind == BodyKind::ocean ? ground.sea_margin_m() : ground.cell_m;
        planner.mark(shape->open_water(), margin_m, false);
        shape->detailed_parts([&](const Box& box) { planner.mark(box, margin_m, true); });
    }
    scape.dresser.detailed_parts([&](const Box& box) { planner.mark(box, ground.cell_m, true); });
    scape.currents->detailed_parts([&](const Box& box) { planner.mark(box, ground.cell_m, true); });
    for (const Coat& coat : scape.painting->all()) {
        coat.detailed_parts([&](const Box& box) { planner.mark(box, ground.sea_margin_m(), true); });
    }
    std::map<GridPlace, std::bitset<tiles_in_sector>> live;
    for (const GridPlace square : live_squares) {
        const GridPlace sector{square.column / sector_tiles, square.row / sector_tiles};
        planner.sectors[sector] |=
            live[sector].set(square.row % sector_tiles * sector_tiles + square.column % sector_tiles);
    }
    if (planner.sectors.size() > most_sectors) {
        return too_large(scene, "sectors", most_sectors);
    }
    if (planner.tile_count + live_squares.size() > most_tiles) {
        return too_large(scene, "tiles", most_tiles);
    }
    std::vector<SectorPlan> plans;
    plans.reserve(planner.sectors.size());
    for (const auto& [place, detailed] : planner.sectors) {
        plans.push_back({place, detailed, live[place]});
    }
    return plans;
}

/// Props are scattered tile by tile. Rivers have tiles throughout, and still water only along its shore.
std::vector<BakeNote> notes_on_rules(const Scene& scene, double reach_m) {
    const bool has_open_water = scene.ocean || !scene.lakes.empty();
    std::vector<BakeNote> notes;
    for (const ScatterRule& rule : scene.dressing.rules) {
        if (rule.shore_m.low < -reach_m || (has_open_water && rule.shore_m.high > reach_m)) {
            notes.push_back(
                {.message = fmt::format(
                     "a scatter rule has shore_m = [{:g}, {:g}], but more than {:g} m from a shore "
                     "props are missing; narrow it, or place those with [[prop]]",
                     rule.shore_m.low, rule.shore_m.high, reach_m)});
        }
    }
    return notes;
}

Error too_many_props(const Dressing& dressing) {
    const auto densest = std::ranges::max_element(dressing.rules, {}, &ScatterRule::per_hectare);
    const bool blames_rule = !dressing.built_in_rules && densest != dressing.rules.end();
    return (blames_rule ? densest->source : dressing.source)
        .error("", fmt::format("takes the scene past the limit of {} props; lower a rule's per_hectare{}",
                               most_props, blames_rule ? "" : ", or set built_in = false"));
}

/// Whether a survey of the tiles shows that the rules would scatter too many props. Too near the limit it
/// cannot tell, and says no.
bool plainly_too_many_props(const Waterscape& scape, std::span<const SectorPlan> plans, const Tasks& tasks) {
    constexpr std::size_t samples = 1024;
    constexpr double standard_errors = 5;
    std::vector<GridPlace> tiles;
    for (const SectorPlan& plan : plans) {
        for (int number = 0; number < tiles_in_sector; ++number) {
            if (plan.detailed[number]) {
                tiles.push_back(plan.tile_place(number));
            }
        }
    }
    const double tile_m = tile_cells * scape.ground.cell_m;
    if (tiles.empty()) {
        return false;
    }
    const double limit_per_m2 = most_props / (static_cast<double>(tiles.size()) * tile_m * tile_m);
    const auto passes_limit = [&](Pass pass) {
        std::vector<double> per_m2(samples);
        tasks.run(samples, [&](std::size_t at) {
            const auto chance = [&](int which) { return hash_unit(at, which); };
            const GridPlace tile =
                tiles[static_cast<std::size_t>(chance(0) * static_cast<double>(tiles.size()))];
            const glm::dvec2 place = glm::dvec2(tile.column + chance(1), tile.row + chance(2)) * tile_m;
            per_m2[at] = scape.dresser.expected_per_m2(scape.ground.bounds().low + place, pass);
        });
        const double mean = std::accumulate(per_m2.begin(), per_m2.end(), 0.0) / samples;
        const double mean_square =
            std::inner_product(per_m2.begin(), per_m2.end(), per_m2.begin(), 0.0) / samples;
        const double error = std::sqrt(std::max(mean_square - mean * mean, 0.0) / samples);
        return mean - standard_errors * error > 1.01 * limit_per_m2; // the count is itself random
    };
    return scape.dresser.most_per_m2() > limit_per_m2 && passes_limit(Pass::draft) &&
           passes_limit(Pass::final);
}

void write_sector(const SectorPlan& plan, const BakedSector& sector, FileWriter& file, FileIndex& index) {
    if (sector.overview.empty()) {
        return;
    }
    for (int number = 0; number < tiles_in_sector; ++number) {
        if (!sector.tiles[number].empty()) {
            index.tiles.push_back({plan.tile_place(number), file.append(sector.tiles[number])});
        }
    }
    index.sectors.push_back({plan.place, file.append(sector.overview), file.append(sector.mesh)});
    index.longest_fetch_m = std::max<double>(index.longest_fetch_m, sector.extremes.longest_fetch_m);
    if (sector.extremes.highest_wave_gain > 0) {
        index.highest_wave_gain =
            std::max(index.highest_wave_gain.value_or(1), sector.extremes.highest_wave_gain);
    }
    if (sector.extremes.highest_rapids_m >= 0) {
        index.highest_rapids_m =
            std::max(index.highest_rapids_m.value_or(0), sector.extremes.highest_rapids_m);
    }
    index.info.props.insert(index.info.props.end(), sector.props.begin(), sector.props.end());
}

/// One note, at the worst place of all, or none where the ground is as it was.
std::vector<BakeNote> note_earthworks(const Body& body, const BodyTally& tally, bool bed_is_made) {
    std::vector<std::string> works;
    const auto describe = [&](const Earthwork& work, std::string_view verb, std::string_view extent) {
        if (work.most_m > 0) {
            works.push_back(fmt::format("{} {:.{}f} m³ of ground, up to {:.{}f} m {} at ({:.0f}, {:.0f})",
                                        verb, work.volume_m3, work.volume_m3 < 10 ? 2 : 0, work.most_m,
                                        work.most_m < 1 ? 2 : 1, extent, work.place.x, work.place.z));
        }
    };
    describe(tally.cut, "cuts", "deep");
    describe(tally.fill, "fills", "high");
    if (works.empty()) {
        return {};
    }
    return {{body.name, (tally.cut.most_m > tally.fill.most_m ? tally.cut : tally.fill).place,
             fmt::format("{}{}", bed_is_made ? "has no bed in the terrain, and to make one " : "",
                         fmt::join(works, ", and ")),
             tally.cut, tally.fill}};
}

/// The rivers' numbers, each after that of the river that it ends in.
std::vector<std::size_t> receivers_first(std::span<const Course> courses) {
    std::vector<std::size_t> order;
    std::vector<bool> listed(courses.size());
    for (std::size_t first = 0; first < courses.size(); ++first) {
        const auto known = std::ssize(order);
        for (std::optional river = first; river && !listed[*river]; river = courses[*river].joins) {
            listed[*river] = true;
            order.push_back(*river);
        }
        std::reverse(order.begin() + known, order.end());
    }
    return order;
}

class Bake {
public:
    Bake(const Scene& scene, const Tasks& tasks, const BakeDesc& desc)
        : scene_(scene), tasks_(tasks), desc_(desc), cache_(desc.cache_folder),
          ground_{scene.terrain, scene.bake_cell_m, scene.wind,
                  scene.rivers.empty() ? 0 : find_height_step_m(scene.terrain), scene.gates},
          dresser_(ground_, scene.dressing, shapes_, reach_),
          index_{.info = {.cell_m = scene.bake_cell_m,
                          .terrain_origin_m = scene.terrain.origin_m,
                          .terrain_size_m = scene.terrain.size_m(),
                          .map = scene.terrain.map,
                          .wind = scene.wind,
                          .models = scene.dressing.models,
                          .swells = scene.swells},
                 .longest_fetch_m = scene.ocean ? scene.wind.fetch_m : 1} {}

    Result<void> take_live() {
        TARN_ASSIGN(LivePlan plan, plan_live(scene_, index_.info));
        index_.live = std::move(plan.setup);
        live_squares_ = std::move(plan.squares);
        return {};
    }

    Result<void> make_shapes() {
        std::unique_ptr<Shape> sea;
        if (scene_.ocean) {
            TARN_ASSIGN(SeaExtent extent, find_sea_extent(scene_.terrain, *scene_.ocean));
            note_all(extent.notes);
            add_tides(scene_, extent);
            index_.most_runup_m = extent.runup_m;
            index_.open_sea_depth_m = open_sea_depth_m(*scene_.ocean, extent);
            makes_sea_bed_ = !extent.without_bed.empty();
            sea = make_sea(ground_, *scene_.ocean, std::move(extent));
        }
        Lakes lakes = make_lakes(ground_, scene_.lakes, sea.get(), cache_, tasks_);
        note_all(lakes.notes);
        shapes_ = std::move(lakes.shapes);
        if (sea) {
            shapes_.push_back(std::move(sea));
        }
        TARN_ASSIGN(courses_, plan_rivers(ground_, scene_, shapes_, tasks_));
        for (const auto& lead : shapes_) { // now that the rivers have settled their levels
            for (const std::size_t part : lead->other_parts) {
                Body& body = shapes_[part]->body;
                body.lowest_level_m = body.highest_level_m = lead->body.lowest_level_m;
                body.lowest_tide_m = lead->body.lowest_tide_m;
                body.highest_tide_m = lead->body.highest_tide_m;
            }
        }
        first_river_ = shapes_.size();
        shapes_.resize(first_river_ + courses_.size());
        rivers_.resize(courses_.size());
        tasks_.run(courses_.size(), [&](std::size_t river) {
            auto shape =
                make_river(ground_, courses_[river], first_river_, scene_.dressing.built_in_rules, dresser_);
            rivers_[river] = shape.get();
            shapes_[first_river_ + river] = std::move(shape);
        });
        TARN_TRY(add_surfaces());
        reach_ = ShapeIndex(ground_, shapes_);
        for (const Course& course : courses_) {
            TARN_TRY(check_stated_points(ground_, shapes_, reach_, course));
            note_all(course.notes);
        }
        note_all(notes_on_rules(scene_, ground_.sample_reach_m()));
        name_waters(scene_, shapes_, index_.info.waters);
        return {};
    }

    /// From the lowest river up, as each ends at the level of the one that receives it.
    Result<void> solve_hydraulics() {
        const auto is_hydraulic = [](const Course& course) {
            return course.river->flow == FlowModel::hydraulic;
        };
        if (std::ranges::none_of(courses_, is_hydraulic)) {
            return {};
        }
        for (const std::size_t number : receivers_first(courses_)) {
            Course& course = courses_[number];
            RiverShape& river = *rivers_[number];
            const Station& mouth = course.stations.back();
            const auto met = course.joins ? rivers_[*course.joins]->level_at(mouth.place) : std::nullopt;
            if (is_hydraulic(course)) {
                const auto planned_m = course.received ? std::optional(mouth.level_m) : std::nullopt;
                const Surroundings around{
                    met ? met : planned_m,
                    [&](const Box& box) { return cache_.in_use() ? scape().key_of(box) : Key{}; },
                    [&](glm::dvec2 place) { return has_water_but(river, place); }};
                TARN_ASSIGN(const auto notes, river.solve(around, cache_, tasks_));
                note_all(notes);
            } else if (met && std::abs(*met - mouth.level_m) > 1e-3) {
                ease_mouth(course, *met);
                river.body.lowest_level_m = mouth.level_m;
                river.body.highest_level_m = course.stations.front().level_m;
                dresser_.forget();
            }
        }
        reach_ = ShapeIndex(ground_, shapes_); // the water may have spread
        dresser_.forget();
        return {};
    }

    Result<std::vector<std::byte>> write() {
        currents_.emplace(ground_, shapes_, reach_, courses_, first_river_, cache_);
        painting_ = painting_of(scene_, ground_, index_.info.waters);
        TARN_TRY(name_live_waters());
        TARN_ASSIGN(const std::vector<SectorPlan> plans, plan_sectors(scene_, scape(), live_squares_));
        if (plainly_too_many_props(scape(), plans, tasks_)) {
            return too_many_props(scene_.dressing);
        }
        for (const auto& shape : shapes_) {
            index_.info.bodies.push_back(shape->body);
        }
        TARN_TRY(list_rivers());
        plunges_ = Plunges(index_.info.falls);
        for (const PlacedProp& placed : scene_.dressing.props) {
            index_.info.props.push_back(dresser_.place(placed));
        }
        FileWriter file;
        file.reserve(std::transform_reduce(
            plans.begin(), plans.end(), std::size_t{0}, std::plus(),
            [](const SectorPlan& plan) { return (plan.detailed.count() + 1) * ample_tile_bytes; }));
        bool unsaved = false;
        std::vector<BodyTally> tallies(shapes_.size());
        for (std::size_t first = 0; first < plans.size() && index_.info.props.size() <= most_props;
             first += sectors_at_once) {
            const auto batch =
                std::span(plans).subspan(first, std::min(sectors_at_once, plans.size() - first));
            const std::vector<BakedSector> baked = bake_sectors(scape(), batch, cache_, tasks_);
            for (std::size_t at = 0; at < batch.size(); ++at) {
                write_sector(batch[at], baked[at], file, index_);
                for (const BodyTally& tally : baked[at].tallies) {
                    tallies[static_cast<std::size_t>(tally.body)].add(tally);
                }
                unsaved = unsaved || baked[at].unsaved;
            }
            tasks_.report("Baking",
                          static_cast<double>(first + batch.size()) / static_cast<double>(plans.size()));
        }
        if (index_.info.props.size() > most_props) {
            return too_many_props(scene_.dressing);
        }
        index_.height_map = coarse_heights(scene_.terrain, index_);
        if (scene_.terrain.paged) {
            TARN_TRY(scene_.terrain.paged->status());
        }
        for (std::size_t number = 0; number < tallies.size(); ++number) {
            Body& body = index_.info.bodies[number];
            body.area_m2 += tallies[number].area_m2;
            note_all(note_earthworks(body, tallies[number], makes_sea_bed_ && body.kind == BodyKind::ocean));
        }
        if (unsaved) {
            note_all({{.message = fmt::format(
                           "the cache in {} cannot be written, so the next bake will be no quicker",
                           utf8(desc_.cache_folder))}});
        }
        return std::move(file).finish(std::move(index_));
    }

private:
    [[nodiscard]] bool has_water_but(const Shape& own, glm::dvec2 place) const {
        return std::ranges::any_of(shapes_, [&](const auto& shape) {
            const auto water = shape.get() != &own ? shape->draft(place) : std::nullopt;
            return water && water->shore_m > -ground_.bank_reach_m();
        });
    }

    [[nodiscard]] Waterscape scape() const {
        return {ground_, shapes_, reach_, dresser_, currents_ ? &*currents_ : nullptr, &painting_, &plunges_};
    }

    Result<void> name_live_waters() {
        std::vector<WaterType>& waters = index_.info.waters;
        if (!scene_.live_regions.empty() && shapes_.size() > most_bodies_with_live) {
            return scene_.live_regions.front().source.error(
                "", fmt::format("allows {} bodies of water, and the scene has {}; leave out the smallest",
                                most_bodies_with_live, shapes_.size()));
        }
        for (std::size_t at = 0; const LiveRegion& region : scene_.live_regions) {
            RegionSetup& setup = index_.live.regions[at++];
            if (!region.water.empty() || waters.empty()) {
                setup.water =
                    name_water(scene_, region.water.empty() ? River{}.water : region.water, {}, waters);
            }
        }
        return {};
    }

    /// Their falls, their lines, and where they pass over other water.
    Result<void> list_rivers() {
        for (std::size_t river = 0; river < courses_.size(); ++river) {
            const Course& course = courses_[river];
            const auto body = static_cast<std::uint16_t>(first_river_ + river);
            for (const Fall& fall : falls_of(ground_, course)) {
                index_.info.falls.emplace_back(fall).body = body;
            }
            index_.rivers.push_back({body, line_of(course)});
            if (course.river->flow == FlowModel::hydraulic) {
                rivers_[river]->take_solved(index_.rivers.back().points);
            }
            for (LayerEntry& layer : layers_of(ground_, course)) {
                TARN_TRY(add_layer(std::move(layer), body, course.river->source, "points"));
            }
        }
        return {};
    }

    void note_all(const std::vector<BakeNote>& notes) const {
        if (desc_.notes != nullptr) {
            desc_.notes->insert(desc_.notes->end(), notes.begin(), notes.end());
        }
    }

    Result<void> add_surfaces() {
        Surfaces surfaces = make_surfaces(ground_, scene_.surfaces, shapes_, tasks_);
        note_all(surfaces.notes);
        for (Fall& fall : surfaces.falls) {
            fall.body += static_cast<std::uint32_t>(shapes_.size());
            index_.info.falls.push_back(fall);
        }
        for (std::size_t at = 0; at < surfaces.shapes.size(); ++at) {
            if (auto& layer = surfaces.layers[at]) {
                TARN_TRY(add_layer(*std::move(layer), static_cast<std::uint16_t>(shapes_.size()),
                                   scene_.surfaces[at].source, "file"));
            }
            shapes_.push_back(std::move(surfaces.shapes[at]));
        }
        return {};
    }

    Result<void> add_layer(LayerEntry layer, std::uint16_t body, const Source& source, std::string_view key) {
        constexpr std::string_view cause = "crosses other water or lies under the ground";
        const auto pool = Pool::create({.triangles = layer.triangles, .depth_m = layer.depth_m}, 1);
        if (!pool || index_.layers.size() == most_pools) {
            return source.error(
                key, pool ? fmt::format("{}, as at most {} waters may; merge some", cause, most_pools)
                          : fmt::format("{}, and {}", cause, pool.error().message));
        }
        index_.layers.emplace_back(std::move(layer)).body = body;
        return {};
    }

    const Scene& scene_;
    const Tasks& tasks_;
    const BakeDesc& desc_;
    Cache cache_;
    BakeGround ground_;
    std::vector<Course> courses_;
    Shapes shapes_;
    std::vector<RiverShape*> rivers_;
    std::size_t first_river_ = 0; // among the shapes
    ShapeIndex reach_;
    Dresser dresser_;
    std::optional<Currents> currents_;
    Painting painting_;
    Plunges plunges_;
    FileIndex index_;
    std::vector<GridPlace> live_squares_;
    bool makes_sea_bed_ = false;
};

} // namespace

Result<std::vector<std::byte>> bake(const Scene& scene, const Tasks& tasks, const BakeDesc& desc) {
    TARN_TRY(validate(scene));
    TARN_TRY(check_size(scene));
    tasks.report("Baking", 0);
    Bake work(scene, tasks, desc);
    TARN_TRY(work.take_live());
    TARN_TRY(work.make_shapes());
    TARN_TRY(work.solve_hydraulics());
    return work.write();
}

} // namespace tarn
