#include "io/scene/map_bodies.hpp"

#include "core/try.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "io/vectors/river_banks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tarn::io {
namespace {

/// Maps mark a value that nobody knows with one that it cannot have.
bool is_possible(std::string_view key, double value) {
    constexpr double largest_length_m = 9000; // 9999 is such a mark
    constexpr double lowest_lake_m = -450;    // the Dead Sea is at -430
    constexpr double most_discharge_m3s = 999'000;
    if (key == "level_m") {
        return value > lowest_lake_m && value < largest_length_m;
    }
    if (value == 999 || value == 8888) {
        return false;
    }
    return key == "discharge_m3s" ? value >= 0 && value < most_discharge_m3s
                                  : value > 0 && value < largest_length_m;
}

/// Makes the bodies of the plans. A feature with a fault loses that value, or else is left out, and each file
/// gets one warning for each kind of fault.
class BodyMaker {
public:
    BodyMaker(Scene& scene, Names& names)
        : scene_(scene), names_(names),
          bare_{.terrain = {1, 1, scene.terrain.size_m(), scene.terrain.origin_m, {0}}} {}

    void add_lakes(const BodyPlan<Lake>& plan) {
        if (!plan.file) {
            add_body(plan.body, names_, scene_);
            return;
        }
        for (const Outline& outline : plan.outlines.parts) {
            Lake lake = of_feature(plan.body, outline);
            lake.shore = outline.points;
            lake.islands = outline.islands;
            adopt(lake.level_m, "level_m", outline, *plan.file, lake.source);
            const bool has_height = is_level(outline.height, outline);
            const bool level_is_given =
                lake.level_m || (has_height && is_near_shore(*outline.height, outline));
            if (has_height && !level_is_given) {
                complain(*plan.file, "heights far from the ground are not taken as levels", outline,
                         fmt::format(", at {:.1f} m", *outline.height));
            }
            if (!outline.channels.empty() && !plan.body.level_m &&
                (outline.tag == WaterTag::flowing || (outline.slopes && !level_is_given))) {
                River pattern{.name = plan.body.name, .source = plan.body.source};
                pattern.source.key_lines = {{"file", plan.body.source.key_lines.at("file")}};
                banks_.push_back({&outline, &*plan.file, std::move(pattern)});
                complain(*plan.file, "polygons that are a river's banks become rivers", outline,
                         "; a level_m keeps them lakes");
                continue;
            }
            lake.level_m = lake.level_m || !level_is_given ? lake.level_m : outline.height;
            adopt(lake.depth_m, "depth_m", outline, *plan.file, lake.source);
            lake_places_.insert(identity_of(outline));
            keep_feature(std::move(lake), outline, *plan.file, &Scene::lakes);
        }
    }

    /// After all lakes, since a long polygon that is one of them is no river.
    Result<void> add_rivers(const BodyPlan<River>& plan) {
        if (!plan.file) {
            add_body(plan.body, names_, scene_);
            return {};
        }
        bool any = false;
        for (const Outline& outline : plan.outlines.parts) {
            const bool is_banks = !outline.channels.empty() && outline.tag != WaterTag::still &&
                                  !lake_places_.contains(identity_of(outline));
            any = any || is_banks || !outline.is_area;
            if (is_banks) {
                banks_.push_back({&outline, &*plan.file, plan.body});
            } else if (outline.is_area) {
                complain(*plan.file, "polygons that are not shaped like a river are left out", outline);
            } else {
                River river = river_of(plan.body, outline, *plan.file);
                river.points = outline.points;
                keep_feature(std::move(river), outline, *plan.file, &Scene::rivers);
            }
        }
        return any ? Result<void>{}
                   : plan.file->about("holds no lines, and no polygons that are shaped like a river; a lake "
                                      "takes the others");
    }

    /// After all lines, which they may only be the banks of.
    void add_banks() {
        // A polygon that both a lake's and a river's table read takes the river's keys, and those came last.
        std::map<Identity, const Banks*> chosen;
        for (const Banks& banks : banks_) {
            chosen[identity_of(*banks.outline)] = &banks;
        }
        std::vector<const Banks*> each;
        std::vector<const Outline*> outlines;
        for (const Banks& banks : banks_) {
            if (chosen.at(identity_of(*banks.outline)) == &banks) {
                each.push_back(&banks);
                outlines.push_back(banks.outline);
            }
        }
        const std::vector<bool> followed = widen_to_banks(scene_.rivers, outlines);
        for (std::size_t at = 0; at < each.size(); ++at) {
            const auto& [outline, file, pattern] = *each[at];
            for (const Channel& channel : followed[at] ? std::span<const Channel>() : outline->channels) {
                River river = river_of(pattern, *outline, *file);
                river.points = channel.points;
                river.width_m = channel.widths_m;
                keep_feature(std::move(river), *outline, *file, &Scene::rivers);
            }
        }
    }

    void report(std::vector<std::string>* warnings) const {
        for (const Complaint& complaint : complaints_) {
            warn(warnings,
                 complaint.file->about(fmt::format("{}: {}, the first being feature {}{}", complaint.kind,
                                                   complaint.count, complaint.feature, complaint.detail)));
        }
    }

private:
    using Identity = std::tuple<double, double, std::size_t>;

    struct Banks {
        const Outline* outline = nullptr;
        const OutlineFile* file = nullptr;
        River pattern{};
    };

    struct Complaint {
        const OutlineFile* file = nullptr;
        std::string kind{};
        std::int64_t feature = 0;
        std::string detail{};
        std::size_t count = 0;
    };

    static Identity identity_of(const Outline& outline) {
        return {outline.points.front().x, outline.points.front().z, outline.points.size()};
    }

    void complain(const OutlineFile& file, const std::string& kind, const Outline& outline,
                  const std::string& detail = "") {
        auto known = std::ranges::find_if(
            complaints_, [&](const Complaint& one) { return one.file == &file && one.kind == kind; });
        if (known == complaints_.end()) {
            known = complaints_.insert(known, {&file, kind, outline.feature, detail});
        }
        ++known->count;
    }

    template <class Body>
    static Body of_feature(Body body, const Outline& outline) {
        body.source.table += fmt::format(".feature[{}]", outline.feature);
        body.source.line = body.source.key_lines.at("file");
        return body;
    }

    /// Formats that must have a height write 0 where they know none.
    [[nodiscard]] bool is_level(std::optional<double> level_m, const Outline& outline) const {
        constexpr double coastal_m = 5;
        return level_m && is_possible("level_m", *level_m) &&
               (*level_m != 0 || std::abs(scene_.terrain.height_at(outline.points.front())) < coastal_m);
    }

    /// A third coordinate may be in another unit, or no height at all.
    [[nodiscard]] bool is_near_shore(double height_m, const Outline& outline) const {
        constexpr double near_m = 50;
        return std::ranges::any_of(outline.points, [&](Xz point) {
            return std::abs(scene_.terrain.height_at(point) - height_m) < near_m;
        });
    }

    /// Sets `target` from the outline's attribute, if it has a usable one for that key.
    template <class Target>
    void adopt(Target& target, std::string_view key, const Outline& outline, const OutlineFile& file,
               Source& source) {
        const auto found = outline.attributes.find(key);
        if (found == outline.attributes.end()) {
            return;
        }
        const std::optional<double> value = read_measure(found->second, key.ends_with("_m"));
        if (value && (key == "level_m" ? is_level(value, outline) : is_possible(key, *value))) {
            source.key_lines.erase(std::string(key)); // a fault in this value is the map file's
            const double number = *value;
            target = Target{number};
        } else {
            complain(file, fmt::format("values of {} that cannot be used are taken as not given", key),
                     outline, fmt::format(", with \"{:.40}\"", found->second));
        }
    }

    River river_of(const River& pattern, const Outline& outline, const OutlineFile& file) {
        River river = of_feature(pattern, outline);
        adopt(river.width_m, "width_m", outline, file, river.source);
        adopt(river.depth_m, "depth_m", outline, file, river.source);
        if (!river.speed_mps) {
            adopt(river.discharge_m3s, "discharge_m3s", outline, file, river.source);
        }
        return river;
    }

    template <class Body>
    void keep_feature(Body body, const Outline& outline, const OutlineFile& file,
                      std::vector<Body> Scene::* list) {
        bare_.lakes.clear();
        bare_.rivers.clear();
        (bare_.*list).emplace_back(body).water = Body{}.water;
        if (const Result<void> valid = validate(bare_); !valid) {
            complain(file, "shapes that cannot be baked are left out", outline,
                     ", which " + valid.error().message);
            return;
        }
        if (outline.attributes.contains("name")) {
            body.name = names_.claim(outline.attributes.at("name"));
        } else if (!body.name.empty() && !own_names_used_.insert(body.name).second) {
            body.name = names_.claim(body.name);
        }
        add_body(std::move(body), names_, scene_);
    }

    Scene& scene_;
    Names& names_;
    Scene bare_; // in which one feature is tried
    std::set<std::string> own_names_used_;
    std::set<Identity> lake_places_;
    std::vector<Banks> banks_;
    std::vector<Complaint> complaints_;
};

} // namespace

Result<void> add_bodies(BodyPlans& plans, Names& names, std::vector<std::string>* warnings, Scene& scene) {
    if (plans.ocean) {
        scene.ocean = plans.ocean->body;
        for (Outline& outline : plans.ocean->outlines.parts) {
            scene.ocean->polygons.push_back({std::move(outline.points), std::move(outline.islands)});
        }
    }
    BodyMaker maker(scene, names);
    for (const BodyPlan<Lake>& plan : plans.lakes) {
        maker.add_lakes(plan);
    }
    for (const BodyPlan<River>& plan : plans.rivers) {
        TARN_TRY(maker.add_rivers(plan));
    }
    maker.add_banks();
    maker.report(warnings);
    return {};
}

} // namespace tarn::io
