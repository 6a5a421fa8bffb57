#include "bake/bodies/tides.hpp"

#include "bake/bodies/shape.hpp"
#include "world/waves/weather.hpp"

#include <queue>

namespace tarn {
namespace {

constexpr double usual_tide_m = 2;
constexpr double usual_beach = 0.1; // a slope
constexpr Interval runups_m{1, 8};  // that are provided for: a later swell may be higher than the scene's
constexpr float dip_m = 0.15F;      // swash crosses ground that falls by less
constexpr float sill_margin_m = 0.02F;

/// Raises the water over the land, lowest sill first.
class Flooder {
public:
    Flooder(const Terrain& terrain, const Ocean& ocean, SeaExtent& extent)
        : terrain_(terrain), level_m_(ocean.level_m), is_stated_(ocean.tide_m), extent_(extent),
          seen_(extent.flooded) {}

    void flood() {
        for (int row = 0; row < terrain_.rows; ++row) {
            for (int column = 0; column < terrain_.columns; ++column) {
                start_at({column, row});
            }
        }
        for (float sill_m = -HUGE_VALF; !front_.empty();) {
            const Reached next = front_.top();
            front_.pop();
            if (std::exchange(sill_m, next.sill_m) != next.sill_m) {
                in_hollow_.clear();
            }
            take(next);
        }
    }

private:
    struct Reached {
        float sill_m = 0; // above the sea's level: the highest ground on the lowest way there
        int column = 0;
        int row = 0;

        bool operator>(const Reached& other) const {
            return std::tie(sill_m, row, column) > std::tie(other.sill_m, other.row, other.column);
        }
    };

    [[nodiscard]] float height_m(glm::ivec2 at) const {
        return static_cast<float>(terrain_.at(at.x, at.y) - level_m_);
    }

    void start_at(glm::ivec2 at) {
        const std::size_t index = extent_.index_of(at);
        if (extent_.flooded[index]) { // the shore goes out as far as the lowest tide
            extent_.tidal[index] = is_stated_ && !extent_.lacks_bed(at) && height_m(at) > extent_.tide_m.low;
        } else if (std::ranges::any_of(sides,
                                       [&](glm::ivec2 side) { return extent_.is_flooded(at + side); })) {
            // Low land along the terrain's edge is behind a dike.
            reach(at, height_m(at) < 0 ? static_cast<float>(bank_height_m) : 0);
        }
    }

    void reach(glm::ivec2 at, float sill_m) {
        sill_m = std::max(sill_m, height_m(at));
        seen_[extent_.index_of(at)] = true;
        if (sill_m <= extent_.tide_m.high + extent_.runup_m) {
            front_.push({sill_m, at.x, at.y});
        }
    }

    void take(const Reached& reached) {
        const glm::ivec2 at(reached.column, reached.row);
        const std::size_t index = extent_.index_of(at);
        const float ground_m = height_m(at);
        if (!is_stated_ && ground_m < -dip_m && reached.sill_m <= extent_.tide_m.high) {
            extent_.tide_m.high = std::max(reached.sill_m - sill_margin_m, 0.0F);
            for (const std::size_t sunken : std::exchange(in_hollow_, {})) {
                extent_.tidal[sunken] = false;
            }
        }
        if (reached.sill_m - ground_m > dip_m) {
            if (reached.sill_m >= extent_.tide_m.high) {
                return;
            }
            in_hollow_.push_back(index);
        }
        extent_.tidal[index] = true;
        extent_.flooded[index] = is_stated_ && ground_m < 0;
        for (const glm::ivec2 side : sides) {
            if (extent_.on_grid(at + side) && !seen_[extent_.index_of(at + side)]) {
                reach(at + side, reached.sill_m);
            }
        }
    }

    static constexpr std::array<glm::ivec2, 4> sides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

    const Terrain& terrain_;
    double level_m_;
    bool is_stated_;
    SeaExtent& extent_;
    std::vector<bool> seen_;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> front_;
    std::vector<std::size_t> in_hollow_; // behind the present sill
};

} // namespace

Interval tide_range(Interval stated) {
    return stated.low == stated.high ? Interval{-std::abs(stated.low), std::abs(stated.low)}
                                     : Interval{std::min(stated.low, 0.0), std::max(stated.high, 0.0)};
}

void add_tides(const Scene& scene, SeaExtent& extent) {
    const Ocean& ocean = *scene.ocean;
    const Swell surf = Weather(scene.wind, scene.swells).surf(WindSea(scene.wind).open_fetch_m);
    // In steps, so that a small change of the weather changes no tile.
    extent.runup_m = std::clamp(std::ceil(runup_m(surf, usual_beach)), runups_m.low, runups_m.high);
    extent.tide_m = ocean.tide_m ? tide_range(*ocean.tide_m) : Interval{Body{}.lowest_tide_m, usual_tide_m};
    extent.tidal.assign(extent.flooded.size(), false);
    Flooder(scene.terrain, ocean, extent).flood();
    if (!ocean.tide_m && std::ranges::all_of(extent.flooded, std::identity())) { // there is no land to mind
        extent.tide_m.high = Body{}.highest_tide_m;
    }
}

} // namespace tarn
