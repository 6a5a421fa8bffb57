// A body of water as the bake sees it: something that can say what it wants at any place.
#pragma once

#include "bake/segments.hpp"

#include <tarn/query.hpp>
#include <tarn/scene.hpp>
#include <tarn/world.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace tarn {

struct BakeGround {
    const Terrain& terrain;
    double cell_m = 1;
    Wind wind{};

    [[nodiscard]] double height_at(glm::dvec2 place) const { return terrain.height_at(to_api(place)); }
    [[nodiscard]] Box bounds() const {
        return {to_glm(terrain.origin_m), to_glm(terrain.origin_m) + to_glm(terrain.size_m())};
    }

    /// How far from a shore the ground may be reshaped.
    [[nodiscard]] double bank_reach_m() const { return std::max(24.0, 4 * cell_m); }

    /// How far from a shore a body is sampled: past its banks, and two cells of the overview at the least.
    [[nodiscard]] double sample_reach_m() const { return std::max(bank_reach_m(), 16 * cell_m); }
};

struct ShapeSample {
    double shore_m = 0; // positive inside
    double level_m = 0;
    std::optional<double> carved_depth_m{}; // 0 on the bank; empty where the ground is to be left alone
    double fetch_m = 1;
    glm::dvec2 flow_mps{};
    double width_m = 0; // of a river
};

class Shape {
public:
    virtual ~Shape() = default;

    /// Empty on land further from the shore than BakeGround::sample_reach_m.
    [[nodiscard]] virtual std::optional<ShapeSample> sample(glm::dvec2 place) const = 0;

    /// Names boxes that together hold everything that needs the bake's full resolution.
    virtual void detailed_parts(const std::function<void(const Box&)>& name) const = 0;

    /// A box around any water that the detailed parts leave out.
    [[nodiscard]] virtual Box open_water() const { return {}; }

    Body body;
};

std::unique_ptr<Shape> make_lake(const BakeGround& ground, const Lake& lake);
std::unique_ptr<Shape> make_sea(const BakeGround& ground, const Ocean& ocean);

/// Each river meets the level of the lakes and sea in `still`, and of any river that it ends in.
Result<std::vector<std::unique_ptr<Shape>>> make_rivers(const BakeGround& ground,
                                                        std::span<const River> rivers,
                                                        std::span<const std::unique_ptr<Shape>> still);

/// Off the terrain the sea bed sinks to this depth, and reaches it this far out.
inline constexpr double open_sea_depth_m = 40;
inline constexpr double sea_margin_m = 256;

} // namespace tarn
