#include "bake/bodies/sea_extent.hpp"

#include "bake/bodies/segments.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <unordered_set>

namespace tarn {
namespace {

// A model without a bed has the sea as a flat: at its level, a little under it as lidar finds it, or at 0.
constexpr double flat_above_m = 0.02; // half a step of a 16-bit picture of 2,600 m
constexpr double flat_below_m = 0.5;
constexpr double highest_tide_m = 5;
constexpr std::size_t least_samples = 9;    // of a flat, and of a hollow that is worth a note
constexpr double most_low_rim_share = 0.25; // a contour of a bed in whole metres has half its rim below it
constexpr double sheer_rim_m = 2.5;         // but none so far below
constexpr double least_flat_share = 0.25;   // of a sea whose other samples are noise, and not a bed
constexpr std::size_t most_notes = 20;

/// Samples below the sea's level, or of its surface, that are joined by their sides or corners.
struct Hollow {
    glm::ivec2 seed{};
    glm::ivec2 lowest{};
    std::size_t samples = 0;
    std::size_t flat_samples = 0;
    bool reaches_edge = false;
    bool named = false; // by the scene, as sea
    bool is_sea = false;
};

class PolygonIndex {
public:
    explicit PolygonIndex(std::span<const Polygon> polygons) {
        std::vector<Segment> boxes;
        for (const Polygon& polygon : polygons) {
            const Box box = edges_.emplace_back(Segments::around(polygon.outline, polygon.holes)).bounds();
            boxes.push_back({box.low, box.high, static_cast<std::uint32_t>(boxes.size())});
        }
        boxes_ = Segments(std::move(boxes));
    }

    [[nodiscard]] std::optional<std::uint32_t> holding(glm::dvec2 place) const {
        for (const std::uint32_t number :
             edges_.empty() ? std::vector<std::uint32_t>() : boxes_.meeting({place, place})) {
            if (edges_[number].encloses(place)) {
                return number;
            }
        }
        return std::nullopt;
    }

private:
    std::vector<Segments> edges_;
    Segments boxes_;
};

class SeaFinder {
public:
    SeaFinder(const Terrain& terrain, const Ocean& ocean)
        : terrain_(terrain), ocean_(ocean), extent_{{terrain.columns, terrain.rows}},
          low_(static_cast<std::size_t>(terrain.columns) * terrain.rows), flat_(low_.size()) {}

    Result<SeaExtent> find() {
        find_flats();
        TARN_TRY(find_hollows());
        choose();
        extent_.flooded.resize(low_.size());
        for (const Hollow& hollow : hollows_) {
            if (hollow.is_sea) {
                flood(hollow);
            }
        }
        report();
        return std::move(extent_);
    }

private:
    template <class Visit>
    void for_each_sample(const Visit& visit) const {
        for (int row = 0; row < terrain_.rows; ++row) {
            for (int column = 0; column < terrain_.columns; ++column) {
                visit(glm::ivec2(column, row), extent_.index_of({column, row}));
            }
        }
    }

    /// Visits the samples that are joined to `seed` and that `belongs` accepts, and marks them in `seen`.
    template <class Belongs, class Visit>
    void spread(glm::ivec2 seed, std::vector<bool>& seen, const Belongs& belongs, const Visit& visit) const {
        std::queue<glm::ivec2> front({seed});
        seen[extent_.index_of(seed)] = true;
        for (; !front.empty(); front.pop()) {
            visit(front.front());
            for (int neighbour = 0; neighbour < 9; ++neighbour) {
                const glm::ivec2 next = front.front() + glm::ivec2(neighbour % 3 - 1, neighbour / 3 - 1);
                if (extent_.on_grid(next) && !seen[extent_.index_of(next)] && belongs(next)) {
                    seen[extent_.index_of(next)] = true;
                    front.push(next);
                }
            }
        }
    }

    [[nodiscard]] float height_m(glm::ivec2 at) const { return terrain_.at(at.x, at.y); }
    [[nodiscard]] glm::dvec2 place_of(glm::ivec2 at) const {
        return to_glm(terrain_.origin_m) + (glm::dvec2(at) + 0.5) * to_glm(terrain_.cell_m);
    }

    [[nodiscard]] bool could_be_surface(double height) const {
        const double depth_m = ocean_.level_m - height;
        return depth_m >= -flat_above_m && depth_m <= (height == 0 ? highest_tide_m : flat_below_m);
    }

    /// How many samples below `top_m` are joined to those of `front`, up to `most`.
    [[nodiscard]] std::size_t lower_ground(std::vector<glm::ivec2> front, float top_m,
                                           std::size_t most) const {
        constexpr std::size_t most_counted = 4'000'000;
        std::unordered_set<std::size_t> counted;
        while (!front.empty() && counted.size() < most) {
            const glm::ivec2 at = front.back();
            front.pop_back();
            if (extent_.on_grid(at) && height_m(at) < top_m && counted.insert(extent_.index_of(at)).second) {
                front.insert(front.end(), {at + glm::ivec2(1, 0), at + glm::ivec2(0, 1),
                                           at - glm::ivec2(1, 0), at - glm::ivec2(0, 1)});
            }
            if (counted.size() == most_counted) {
                return most;
            }
        }
        return counted.size();
    }

    void find_flats() {
        std::unordered_set<std::size_t> named;
        for (const Xz place : ocean_.at) {
            const glm::ivec2 at((to_glm(place) - to_glm(terrain_.origin_m)) / to_glm(terrain_.cell_m));
            named.insert(extent_.index_of(glm::clamp(at, glm::ivec2(0), extent_.size - 1)));
        }
        for_each_sample([&](glm::ivec2 at, std::size_t /*index*/) {
            const float height = height_m(at);
            has_land_ = has_land_ || height > ocean_.level_m + flat_above_m;
            lowest_m_ = std::min(lowest_m_, height);
        });
        std::vector<bool> seen(low_.size());
        for_each_sample([&](glm::ivec2 seed, std::size_t index) {
            const float flat_m = height_m(seed);
            low_[index] = low_[index] || flat_m < ocean_.level_m;
            if (seen[index] || !could_be_surface(flat_m)) {
                return;
            }
            const auto belongs = [&](glm::ivec2 at) { return height_m(at) == flat_m; };
            std::size_t samples = 0;
            double rim = 0;
            double low_rim = 0;
            double drop_m = 0;
            bool is_named = false;
            std::vector<glm::ivec2> shore; // the lower samples beside it
            spread(seed, seen, belongs, [&](glm::ivec2 at) {
                ++samples;
                is_named = is_named || named.contains(extent_.index_of(at));
                for (const glm::ivec2 side : {glm::ivec2(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
                    const double step_m = height_m(at + side) - flat_m;
                    rim += step_m != 0 ? 1 : 0;
                    low_rim += step_m < 0 ? 1 : 0;
                    drop_m += std::max(-step_m, 0.0);
                    if (step_m < 0) {
                        shore.push_back(at + side);
                    }
                }
            });
            // Noise along a coast, or resampling, leaves a fringe below the sea, but a small one.
            const auto has_only_a_fringe = [&] {
                return has_land_ && lower_ground(shore, flat_m, samples) < samples;
            };
            if (samples >= least_samples &&
                (low_rim <= most_low_rim_share * rim || drop_m > sheer_rim_m * low_rim || is_named ||
                 has_only_a_fringe())) {
                spread(seed, flat_, belongs, [&](glm::ivec2 at) { low_[extent_.index_of(at)] = true; });
            }
        });
    }

    /// A low sample of the four around each place that the scene names.
    [[nodiscard]] Result<std::vector<std::size_t>> named_samples() const {
        std::vector<std::size_t> samples;
        for (const Xz place : ocean_.at) {
            const glm::ivec2 first = AmongSamples(terrain_, to_glm(place)).first;
            const std::size_t before = samples.size();
            for (int corner = 0; corner < 4 && samples.size() == before; ++corner) {
                const glm::ivec2 at = first + glm::ivec2(corner % 2, corner / 2);
                if (extent_.on_grid(at) && low_[extent_.index_of(at)]) {
                    samples.push_back(extent_.index_of(at));
                }
            }
            if (samples.size() == before) {
                Source source = ocean_.source;
                source.table = source.table.empty() ? "ocean" : source.table;
                return source.error(
                    "at", fmt::format("has [{}, {}], where the ground is at {:.2f} m and not below the sea's "
                                      "{:g} m; move it out to sea",
                                      place.x, place.z, terrain_.height_at(place), ocean_.level_m));
            }
        }
        std::ranges::sort(samples);
        return samples;
    }

    /// A polygon names the hollows that it mostly covers, and the one that it mostly lies in. So it may be a
    /// rough mark in the sea, or a coastline that strays over a dike.
    Result<void> find_hollows() {
        TARN_ASSIGN(const std::vector<std::size_t> named, named_samples());
        const PolygonIndex polygons(ocean_.polygons);
        std::vector<std::vector<std::pair<std::size_t, std::size_t>>> overlaps(
            ocean_.polygons.size()); // samples, hollow
        std::vector<bool> seen(low_.size());
        for_each_sample([&](glm::ivec2 seed, std::size_t index) {
            if (seen[index] || !low_[index]) {
                return;
            }
            Hollow hollow{seed, seed};
            std::map<std::uint32_t, std::size_t> covered; // by polygon
            std::size_t all_covered = 0;
            float lowest_m = height_m(seed);
            spread(
                seed, seen, [&](glm::ivec2 at) { return low_[extent_.index_of(at)]; },
                [&](glm::ivec2 at) {
                    const std::size_t here = extent_.index_of(at);
                    ++hollow.samples;
                    hollow.flat_samples += flat_[here] ? 1 : 0;
                    hollow.reaches_edge =
                        hollow.reaches_edge || !extent_.on_grid(at - 1) || !extent_.on_grid(at + 1);
                    hollow.named = hollow.named || std::ranges::binary_search(named, here);
                    if (const float height = flat_[here] ? lowest_m : height_m(at); height < lowest_m) {
                        lowest_m = height;
                        hollow.lowest = at;
                    }
                    if (const auto polygon = polygons.holding(place_of(at))) {
                        ++covered[*polygon];
                        ++all_covered;
                    }
                });
            hollow.named = hollow.named || 2 * all_covered > hollow.samples;
            for (const auto& [polygon, samples] : covered) {
                overlaps[polygon].emplace_back(samples, hollows_.size());
            }
            if (hollow.reaches_edge || hollow.named || all_covered > 0) {
                hollows_.push_back(hollow);
            }
        });
        for (const auto& overlap : overlaps) {
            if (!overlap.empty()) {
                hollows_[std::ranges::max(overlap).second].named = true;
            }
        }
        if (!ocean_.polygons.empty() && std::ranges::none_of(hollows_, &Hollow::named)) {
            return ocean_.source.error(
                "file", fmt::format("has no polygon over ground below the sea's {:g} m; check "
                                    "level_m, and that its polygons are the sea and not the land",
                                    ocean_.level_m));
        }
        return {};
    }

    static bool is_mostly_flat(const Hollow& hollow) {
        return static_cast<double>(hollow.flat_samples) >=
               least_flat_share * static_cast<double>(hollow.samples);
    }

    /// Where a model shows the sea as a flat, ground below that is no sea bed but land behind a dike.
    void choose() {
        const bool scene_says = !ocean_.at.empty() || !ocean_.polygons.empty();
        std::size_t flat_samples = 0;
        std::size_t all_samples = 0;
        for (const Hollow& hollow : hollows_) {
            flat_samples += is_mostly_flat(hollow) ? hollow.samples : 0;
            all_samples += hollow.samples;
        }
        const bool shows_surface = flat_samples > all_samples / 10;
        for (Hollow& hollow : hollows_) {
            hollow.is_sea = scene_says
                                ? hollow.named
                                : !shows_surface || is_mostly_flat(hollow) || hollow.samples < least_samples;
        }
    }

    void flood(const Hollow& hollow) {
        if (hollow.flat_samples > 0) {
            extent_.without_bed.resize(low_.size());
        }
        spread(
            hollow.seed, extent_.flooded, [&](glm::ivec2 at) { return low_[extent_.index_of(at)]; },
            [&](glm::ivec2 at) {
                if (const std::size_t index = extent_.index_of(at); flat_[index] || is_mostly_flat(hollow)) {
                    extent_.without_bed[index] = true;
                }
            });
    }

    void report() {
        if (std::ranges::none_of(hollows_, &Hollow::is_sea)) {
            extent_.notes.push_back(
                {.message =
                     fmt::format("the sea, at {:g} m, covers none of the terrain, whose lowest ground is at "
                                 "{:.2f} m; check level_m{}",
                                 ocean_.level_m, lowest_m_,
                                 lowest_m_ < ocean_.level_m ? ", or name an inland sea with at" : "")});
        }
        std::erase_if(hollows_, [](const Hollow& hollow) {
            return hollow.samples < least_samples || !(hollow.is_sea || hollow.reaches_edge);
        });
        if (hollows_.size() == 1 && hollows_.front().is_sea) {
            return;
        }
        std::ranges::sort(hollows_, std::greater(), [](const Hollow& hollow) {
            return std::tuple(hollow.samples, hollow.seed.y, hollow.seed.x);
        });
        const double sample_ha = terrain_.cell_m.x * terrain_.cell_m.z / 1e4;
        const bool scene_says = !ocean_.at.empty() || !ocean_.polygons.empty();
        double rest_ha = 0;
        for (std::size_t number = 0; const Hollow& hollow : hollows_) {
            const double area_ha = static_cast<double>(hollow.samples) * sample_ha;
            if (number++ >= most_notes) {
                rest_ha += area_ha;
                continue;
            }
            extent_.notes.push_back(
                {"ocean", to_api(place_of(hollow.lowest)),
                 hollow.is_sea
                     ? fmt::format("a separate sea of {:.2f} ha is flooded{}", area_ha,
                                   scene_says ? "" : "; if it is land, name the true seas with at")
                     : fmt::format(
                           "{:.2f} ha below the sea's level stay dry; if that is sea, name it with at",
                           area_ha)});
        }
        if (hollows_.size() > most_notes) {
            extent_.notes.push_back(
                {.message = fmt::format("{} smaller hollows below the sea's level have {:.2f} ha in all",
                                        hollows_.size() - most_notes, rest_ha)});
        }
    }

    const Terrain& terrain_;
    const Ocean& ocean_;
    SeaExtent extent_;
    std::vector<bool> low_;  // what the sea could cover
    std::vector<bool> flat_; // what shows its surface
    std::vector<Hollow> hollows_;
    bool has_land_ = false;
    float lowest_m_ = HUGE_VALF;
};

} // namespace

Result<SeaExtent> find_sea_extent(const Terrain& terrain, const Ocean& ocean) {
    return SeaFinder(terrain, ocean).find();
}

} // namespace tarn
