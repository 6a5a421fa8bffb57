#include "bake/dressing/dresser.hpp"

#include "bake/tiles/field.hpp"
#include "core/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tarn {
namespace {

constexpr double hectare_m2 = 1e4;
constexpr double largest_per_width = 0.3; // a scattered boulder must not dam its river

const std::array<ScatterRule, 7> built_in_rules{{
    {PropKind::boulder, 0, 1100, {0.5, 2.6}, {-2.5, 30}, {0.5, 100}}, // thinned where the water is calm
    {PropKind::boulder, 0, 1500, {0.25, 1.0}, {-1.8, 0.8}, {0.35, 100}},
    {PropKind::boulder, 0, 160, {0.4, 2.4}, {-4, 4}, {0, 0.35}},
    {PropKind::log, 0, 40, {3, 7}, {-2, 1}, {0, 2.5}},
    {PropKind::reeds, 0, 4500, {0.9, 1.9}, {-1, 4}, {0, 0.3}},
    {PropKind::reeds, 0, 1200, {0.6, 1.3}, {-1.5, 0}, {0.3, 1.2}},
    {PropKind::tree, 0, 170, {6, 17}, {-20, -3.5}, {0, 100}},
}};

bool is_solid(PropKind kind) {
    return kind != PropKind::reeds && kind != PropKind::tree;
}

bool holds(const Interval& interval, double value) {
    return value >= interval.low && value <= interval.high;
}

bool holds(const Box& box, glm::dvec2 place) {
    return glm::all(glm::greaterThanEqual(place, box.low)) && glm::all(glm::lessThan(place, box.high));
}

glm::ivec2 plot_of(glm::dvec2 place) {
    return {glm::floor(place / Dresser::plot_m)};
}

Box box_of(glm::ivec2 plot) {
    return {glm::dvec2(plot) * Dresser::plot_m, glm::dvec2(plot + 1) * Dresser::plot_m};
}

std::optional<Obstacle> capsule_of(const Prop& prop, const Site& site) {
    if (prop.kind == PropKind::model || site.texel.body == no_body) {
        return std::nullopt;
    }
    const double size_m = prop.size_m;
    const double yaw = glm::radians(double{prop.yaw_deg});
    const glm::dvec2 forward(std::cos(yaw), std::sin(yaw));
    const glm::dvec2 middle(prop.position.x, prop.position.z);
    glm::dvec2 half{};
    Obstacle obstacle{.radius_m = size_m / 2, .middle_m = prop.position.y, .rise_m = size_m / 2};
    if (prop.kind == PropKind::log) {
        obstacle.radius_m = obstacle.rise_m = log_radius_per_length * size_m;
        obstacle.middle_m += obstacle.rise_m / 2;
        half = forward * (size_m / 2 - obstacle.radius_m);
    }
    obstacle.from = middle - half;
    obstacle.to = middle + half;
    const double up = (site.texel.level_m - obstacle.middle_m) / obstacle.rise_m;
    if (up < -1) { // clear above the water
        return std::nullopt;
    }
    obstacle.waterline_m = obstacle.radius_m * std::sqrt(std::max(1 - up * up, 0.0));
    const glm::dvec2 flow(site.texel.flow_x_mps, site.texel.flow_z_mps);
    if (const double speed_mps = glm::length(flow); speed_mps > 0) {
        const double cover_m = std::max(up - 1, 0.0) * obstacle.rise_m;
        obstacle.downstream = flow / speed_mps;
        obstacle.churn = churn_of(speed_mps, cover_m);
    }
    return obstacle;
}

} // namespace

Dresser::Dresser(const BakeGround& ground, const Dressing& dressing, const Shapes& shapes,
                 const ShapeIndex& index)
    : ground_(ground), dressing_(dressing), shapes_(shapes), index_(index) {
    Digest digest;
    for (const Model& model : dressing.models) {
        digest.add(models_.emplace_back(model).key());
    }
    const auto adopt = [&](std::span<const ScatterRule> rules, bool built_in) {
        for (std::uint64_t number = built_in ? 1 : 0; const ScatterRule& rule : rules) {
            rules_.push_back({rule, built_in, mix_bits(mix_bits(dressing.seed) + number)});
            number += 2;
            digest.add(rules_.back().seed, rule.kind, rule.model, rule.per_hectare, rule.size_m, rule.shore_m,
                       rule.speed_mps);
            if (is_solid(rule.kind) && rule.per_hectare > 0) {
                has_obstacles_ = true;
                scattered_reach_m_ =
                    std::max(scattered_reach_m_, reach_of(rule.kind, rule.model, rule.size_m.high));
            }
        }
    };
    adopt(dressing.rules, false);
    if (dressing.built_in_rules) {
        adopt(built_in_rules, true);
    }
    std::vector<Segment> boxes;
    for (std::uint32_t number = 0; const PlacedProp& prop : dressing.props) {
        if (is_solid(prop.kind)) {
            const double reach_m = reach_of(prop.kind, prop.model, prop.size_m) + influence_m;
            boxes.push_back({to_glm(prop.place) - reach_m, to_glm(prop.place) + reach_m, number});
            has_obstacles_ = true;
        }
        ++number;
    }
    placed_ = Segments(std::move(boxes));
    key_ = digest.add(has_obstacles_).key();
}

double Dresser::reach_of(PropKind kind, std::uint16_t model, double size_m) const {
    return size_m * (kind == PropKind::model ? models_[model].reach() : 0.5);
}

Site Dresser::site_at(glm::dvec2 place) const {
    return Field(ground_, shapes_, index_.reaching({place, place}), nullptr).site_at(place);
}

/// Plants grow in stands and stones lie in fields.
double Dresser::Rule::thickness_at(glm::dvec2 place) const {
    return built_in ? glm::smoothstep(-0.35, 0.55, value_noise(seed, place / 19.0)) : 1;
}

double Dresser::Rule::share_at(const BakeGround& ground, glm::dvec2 place, const Site& site) const {
    if (site.texel.body == no_body || (site.is_built && (built_in || site.kind == BodyKind::surface)) ||
        !holds(scatter.shore_m, site.texel.shore_m) || !holds(scatter.speed_mps, site.speed_mps)) {
        return 0;
    }
    if (!built_in) {
        return 1;
    }
    if (scatter.kind == PropKind::boulder) {
        const bool in_stream = scatter.shore_m.high > 10;
        return in_stream ? std::min(0.12 + 1.5 * site.texel.white_water / 255 + site.gorge, 1.0) : 1;
    }
    const bool too_deep = site.texel.level_m - site.texel.bed_m > 0.9;
    return site.kind == BodyKind::ocean || too_deep || site.gorge > 0.4 || site.slope(ground, place) > 0.8
               ? 0
               : 1;
}

double Dresser::most_per_m2() const {
    return std::transform_reduce(rules_.begin(), rules_.end(), 0.0, std::plus(),
                                 [](const Rule& rule) { return rule.scatter.per_hectare / hectare_m2; });
}

double Dresser::expected_per_m2(glm::dvec2 place, Pass pass) const {
    if (!ground_.terrain.contains(to_api(place))) {
        return 0;
    }
    const Site for_solids = site_at(place);
    const Site for_plants =
        pass == Pass::draft ? for_solids
                            : Field(ground_, shapes_, index_.reaching({place, place}), this).site_at(place);
    double per_m2 = 0;
    for (const Rule& rule : rules_) {
        per_m2 += rule.scatter.per_hectare / hectare_m2 * rule.thickness_at(place) *
                  rule.share_at(ground_, place, is_solid(rule.scatter.kind) ? for_solids : for_plants);
    }
    return per_m2;
}

void Dresser::scatter(glm::ivec2 plot, const Box& box, Pass pass,
                      const std::function<void(const Prop&, const Site&)>& keep) const {
    const Box square = box_of(plot);
    std::vector<std::uint32_t> nearby = index_.reaching(square);
    if (nearby.empty()) {
        return;
    }
    Field field(ground_, shapes_, std::move(nearby), pass == Pass::final ? this : nullptr);
    for (const Rule& adopted : rules_) {
        const ScatterRule& rule = adopted.scatter;
        if (is_solid(rule.kind) != (pass == Pass::draft)) {
            continue;
        }
        const std::uint64_t seed = mix_bits(mix_bits(adopted.seed + static_cast<std::uint64_t>(plot.x)) +
                                            static_cast<std::uint64_t>(plot.y));
        const auto count =
            static_cast<int>(rule.per_hectare * plot_m * plot_m / hectare_m2 + hash_unit(seed, -1));
        for (int number = 0; number < count; ++number) {
            const auto chance = [&](int which) { return hash_unit(seed, number, which); };
            const glm::dvec2 place = square.low + glm::dvec2(chance(0), chance(1)) * plot_m;
            if (!holds(box, place) || !ground_.terrain.contains(to_api(place)) ||
                chance(2) >= adopted.thickness_at(place)) {
                continue;
            }
            const Site site = field.site_at(place);
            if (chance(3) >= adopted.share_at(ground_, place, site)) {
                continue;
            }
            double size_m = glm::mix(rule.size_m.low, rule.size_m.high, chance(4) * chance(4));
            double yaw_deg = 360 * chance(5);
            if (site.kind == BodyKind::river && rule.kind == PropKind::boulder) {
                size_m = std::clamp(largest_per_width * site.width_m, rule.size_m.low, size_m);
            } else if (site.kind == BodyKind::river &&
                       rule.kind == PropKind::log) { // the current swings it round
                yaw_deg = glm::degrees(std::atan2(site.heading.y, site.heading.x)) + 60 * (chance(5) - 0.5);
            }
            keep({{place.x, site.texel.bed_m, place.y},
                  static_cast<float>(size_m),
                  static_cast<float>(yaw_deg),
                  rule.model,
                  rule.kind,
                  static_cast<std::uint8_t>(256 * chance(6))},
                 site);
        }
    }
}

Dresser::Plot& Dresser::plot_at(glm::ivec2 corner) const {
    {
        const std::shared_lock reading(plots_lock_);
        if (const auto found = plots_.find({corner.x, corner.y}); found != plots_.end()) {
            return found->second;
        }
    }
    const std::unique_lock writing(plots_lock_);
    return plots_[{corner.x, corner.y}];
}

const std::vector<Dresser::Solid>& Dresser::solids_of(glm::ivec2 plot) const {
    Plot& kept = plot_at(plot);
    std::call_once(kept.scattered, [&] {
        scatter(plot, box_of(plot), Pass::draft, [&](const Prop& prop, const Site& site) {
            kept.solids.push_back({prop, capsule_of(prop, site)});
        });
    });
    return kept.solids;
}

Obstacles Dresser::gather(const Box& square) const {
    Obstacles found;
    std::multimap<double, StandingModel> lowest_first; // ties keep their order, whatever else is near
    const auto add = [&](const Prop& prop, const std::optional<Obstacle>& capsule) {
        if (capsule) {
            found.capsules.push_back(*capsule);
        } else if (prop.kind == PropKind::model) {
            const StandingModel model(models_[prop.model], prop);
            lowest_first.emplace(model.bottom_m(), model);
        }
    };
    const Box reached = square.grown(influence_m + scattered_reach_m_);
    const glm::ivec2 first = plot_of(reached.low);
    const glm::ivec2 last = plot_of(reached.high);
    for (int row = first.y; scattered_reach_m_ > 0 && row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            for (const auto& [prop, capsule] : solids_of({column, row})) {
                if (holds(reached, {prop.position.x, prop.position.z})) {
                    add(prop, capsule);
                }
            }
        }
    }
    for (const std::uint32_t number : placed_.meeting(square)) {
        const PlacedProp& placed = dressing_.props[number];
        const Prop prop = place(placed);
        add(prop, capsule_of(prop, site_at(to_glm(placed.place))));
    }
    for (const auto& [bottom_m, model] : lowest_first) {
        found.models.push_back(model);
    }
    return found;
}

const Obstacles& Dresser::obstacles_near(glm::dvec2 place) const {
    static const Obstacles none;
    if (!has_obstacles_) {
        return none;
    }
    Plot& kept = plot_at(plot_of(place));
    std::call_once(kept.gathered, [&] { kept.around = gather(box_of(plot_of(place))); });
    return kept.around;
}

double Dresser::top_at(glm::dvec2 place, double bed_m, double level_m) const {
    const Obstacles& obstacles = obstacles_near(place);
    for (const Obstacle& obstacle : obstacles.capsules) {
        const glm::dvec2 away = obstacle.away(place);
        if (const double inside = obstacle.radius_m * obstacle.radius_m - glm::dot(away, away); inside > 0) {
            bed_m =
                std::max(bed_m, obstacle.middle_m + obstacle.rise_m * std::sqrt(inside) / obstacle.radius_m);
        }
    }
    const double cell_m = std::min(ground_.cell_m, influence_m); // the cache's keys reach no further
    for (const StandingModel& model : obstacles.models) {
        bed_m = model.raised_bed_m(place, bed_m, level_m, cell_m);
    }
    return bed_m;
}

void Dresser::add_scattered(const Box& box, std::vector<Prop>& props) const {
    const glm::ivec2 first = plot_of(box.low);
    const glm::ivec2 last = plot_of(box.high - 1e-6);
    for (int row = first.y; !rules_.empty() && row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            if (index_.reaching(box_of({column, row})).empty()) {
                continue;
            }
            for (const Solid& solid : solids_of({column, row})) {
                if (holds(box, {solid.prop.position.x, solid.prop.position.z})) {
                    props.push_back(solid.prop);
                }
            }
            scatter({column, row}, box, Pass::final,
                    [&](const Prop& prop, const Site&) { props.push_back(prop); });
        }
    }
}

Prop Dresser::place(const PlacedProp& placed) const {
    const double height_m = placed.height_m ? *placed.height_m : site_at(to_glm(placed.place)).texel.bed_m;
    const double chance =
        hash_unit(dressing_.seed, std::llround(placed.place.x * 100), std::llround(placed.place.z * 100));
    return {{placed.place.x, height_m, placed.place.z},
            static_cast<float>(placed.size_m),
            static_cast<float>(placed.yaw_deg),
            placed.model,
            placed.kind,
            static_cast<std::uint8_t>(256 * chance)};
}

void Dresser::detailed_parts(const std::function<void(const Box&)>& name) const {
    for (const Segment& box : placed_.all()) {
        name({box.from, box.to});
    }
}

Box Dresser::sources_of(const Box& box, const Box& bed) const {
    Box sources = bed.grown(scattered_reach_m_);
    if (scattered_reach_m_ > 0) {
        sources.add(box.grown(influence_m + scattered_reach_m_));
    }
    for (const std::uint32_t number : placed_.meeting(bed)) {
        sources.add(to_glm(dressing_.props[number].place));
    }
    return sources;
}

void Dresser::describe(const Box& box, Digest& digest) const {
    digest.add(key_);
    for (const std::uint32_t number : placed_.meeting(box)) {
        const PlacedProp& prop = dressing_.props[number];
        digest.add(prop.kind, prop.model, prop.place, prop.height_m.has_value(), prop.height_m.value_or(0),
                   prop.size_m, prop.yaw_deg);
    }
}

} // namespace tarn
