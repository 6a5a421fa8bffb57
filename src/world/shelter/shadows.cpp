#include "world/shelter/shadows.hpp"

namespace tarn {
namespace {

// A shadow's edge widens as the root of wavelength times distance. This variance, for each of both, fits
// Fresnel's integral.
constexpr float diffraction = 0.32F;
constexpr float fringe = 0.5F; // on its bright side, that rises so much faster than a blur does
// Deep in a shadow the height is 0.22 times the root of wavelength over distance (Sommerfeld 1896), so the
// inverse of its square grows by this in a wavelength.
constexpr float creeping_loss = 20;
constexpr float darkest = 1e4F;      // likewise an inverse square
constexpr float reef_depths = 0.33F; // the height that gets over a reef, before it shoals
constexpr float shelving = 0.004F;   // a bed that rises less than this lets broken waves form again
constexpr float least_depth_m = 0.3F;

/// The lattice as lines across a heading. Each node takes its waves from between two of the line before.
class March {
public:
    March(const Basin& basin, glm::dvec2 heading) : basin_(basin) {
        const int major = std::abs(heading.x) > std::abs(heading.y) ? 0 : 1;
        const glm::ivec2 size = basin.lattice.size;
        const glm::ivec2 strides(1, size.x);
        const bool forwards = heading[major] > 0;
        const bool rightwards = heading[1 - major] > 0;
        lines = size[major];
        width = size[1 - major];
        line_stride_ = forwards ? strides[major] : -strides[major];
        stride_ = rightwards ? strides[1 - major] : -strides[1 - major];
        first_ = (forwards ? 0 : -(lines - 1) * line_stride_) + (rightwards ? 0 : -(width - 1) * stride_);
        drift = static_cast<float>(std::abs(heading[1 - major] / heading[major]));
        step_m = basin.spacing_m / static_cast<float>(std::abs(heading[major]));
    }

    [[nodiscard]] int node(int line, int at) const { return first_ + line * line_stride_ + at * stride_; }

    /// Moves a line's values on to the next. `outside` comes in at its start.
    void carry(NodeValues& values, float outside) const {
        for (int at = width - 1; at >= 0; --at) {
            values[at] += drift * ((at > 0 ? values[at - 1] : outside) - values[at]);
        }
    }

    /// Blurs a line's runs of open water, by a recursive filter each way.
    void diffract(int line, const NodeValues& length_m, NodeValues& heights, NodeValues& holds) const {
        const float stretch = step_m / basin_.spacing_m;
        const float per_length = diffraction * stretch * stretch * stretch / basin_.spacing_m;
        for (int at = 0; at < width; ++at) {
            const int here = node(line, at);
            const float variance = std::max(per_length * length_m[here] - drift * (1 - drift), 1e-3F);
            holds[at] = basin_.open[here] != 0 ? variance / (1 + variance + std::sqrt(1 + 2 * variance)) : 0;
        }
        for (int at = 1; at < width; ++at) {
            heights[at] += std::min(holds[at], holds[at - 1]) * (heights[at - 1] - heights[at]);
        }
        for (int at = width - 2; at >= 0; --at) {
            heights[at] += std::min(holds[at], holds[at + 1]) * (heights[at + 1] - heights[at]);
        }
    }

    int lines = 0;
    int width = 0;
    float drift = 0; // nodes along a line, from one to the next
    float step_m = 0;

private:
    const Basin& basin_;
    int first_ = 0;
    int line_stride_ = 0;
    int stride_ = 0;
};

/// Adds the squares of the heights, and the fetches, of waves from one bearing.
void add_heading(const Basin& basin, double from_deg, float height_m, const NodeValues& length_m,
                 Shadows& sums) {
    const March march(basin, heading_from(from_deg));
    NodeValues heights(march.width, 1);
    NodeValues fetch_m(march.width);
    NodeValues before_m(march.width, 1e6F); // the depth
    NodeValues holds(march.width);
    const float per_depth = reef_depths / height_m;
    for (int line = 0; line < march.lines; ++line) {
        march.carry(heights, 1);
        march.carry(fetch_m, 0);
        march.carry(before_m, 1e6F);
        for (int at = 0; at < march.width; ++at) {
            const int node = march.node(line, at);
            const float depth_m = std::max(basin.depth_m[node], least_depth_m);
            const float most =
                depth_m > before_m[at] - shelving * march.step_m ? per_depth * before_m[at] : 1;
            heights[at] = basin.open[node] != 0 ? std::min(heights[at], most) : 0;
            fetch_m[at] = basin.open[node] != 0 ? fetch_m[at] + march.step_m * (1 - heights[at]) : 0;
            before_m[at] = depth_m;
        }
        march.diffract(line, length_m, heights, holds);
        for (int at = 0; at < march.width; ++at) {
            const float height = std::min(heights[at] + fringe * std::max(heights[at] - 0.5F, 0.0F), 1.0F);
            sums.share[march.node(line, at)] += height * height;
            sums.fetch_m[march.node(line, at)] += fetch_m[at];
        }
    }
}

/// Lets waves round corners that no straight heading passes: a distance transform of the inverse squares.
void creep(const Basin& basin, const NodeValues& length_m, NodeValues& dimness) {
    constexpr int rounds = 2;
    const glm::ivec2 size = basin.lattice.size;
    for (int pass = 0; pass < 2 * rounds; ++pass) {
        const int way = pass % 2 == 0 ? 1 : -1;
        const int back = -way * size.x;
        for (int row = 1; row < size.y - 1; ++row) {
            for (int column = 1; column < size.x - 1; ++column) {
                const int node = way > 0 ? row * size.x + column : (size.y - row) * size.x - 1 - column;
                if (basin.open[node] != 0 && dimness[node] > 1.5F) {
                    const float loss = creeping_loss * basin.spacing_m / length_m[node];
                    dimness[node] =
                        std::min({dimness[node], std::min(dimness[node - way], dimness[node + back]) + loss,
                                  std::min(dimness[node + back - 1], dimness[node + back + 1]) +
                                      std::numbers::sqrt2_v<float> * loss});
                }
            }
        }
    }
}

} // namespace

Shadows cast_shadows(const Basin& basin, const Swell& waves, std::span<const double> spread_deg) {
    const std::size_t count = basin.lattice.count();
    const auto deep_m = static_cast<float>(deep_length_m(waves.period_s));
    NodeValues length_m(count);
    std::ranges::transform(basin.depth_m, length_m.begin(), [&](float depth_m) {
        return deep_m * slowing_at(std::max(depth_m, least_depth_m), deep_m);
    });
    Shadows found{NodeValues(count), NodeValues(count)};
    for (const double aside_deg : spread_deg) {
        add_heading(basin, waves.from_deg + aside_deg, static_cast<float>(waves.height_m), length_m, found);
    }
    const auto headings = static_cast<float>(spread_deg.size());
    for (std::size_t node = 0; node < count; ++node) {
        found.share[node] = headings / std::max(found.share[node], headings / darkest);
        found.fetch_m[node] /= headings;
    }
    creep(basin, length_m, found.share);
    for (float& share : found.share) {
        share = share < darkest / 2 ? 1 / std::sqrt(share) : 0;
    }
    return found;
}

NodeValues measure_fetch(const Basin& basin, double from_deg) {
    constexpr std::array spread_deg{-9.0, 0.0, 9.0}; // as wide as the bake's radials
    NodeValues sums_m(basin.lattice.count());
    for (const double aside_deg : spread_deg) {
        const March march(basin, heading_from(from_deg + aside_deg));
        NodeValues fetch_m(march.width);
        for (int line = 0; line < march.lines; ++line) {
            march.carry(fetch_m, 0);
            for (int at = 0; at < march.width; ++at) {
                const int node = march.node(line, at);
                fetch_m[at] = basin.open[node] != 0 ? fetch_m[at] + march.step_m : 0;
                sums_m[node] += fetch_m[at] / spread_deg.size();
            }
        }
    }
    return sums_m;
}

} // namespace tarn
