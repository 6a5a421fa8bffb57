// Rivers, from a scene's lines to shapes.
#pragma once

#include "bake/network/course.hpp"

namespace tarn {

class Dresser;

/// Mends and joins the scene's rivers, and gives them levels that meet the lakes and sea in `still`.
Result<std::vector<Course>> plan_rivers(const BakeGround& ground, const Scene& scene, const Shapes& still,
                                        const Tasks& tasks);

class RiverShape : public Shape {
public:
    /// A box around all that the river could flood.
    [[nodiscard]] virtual Box corridor() const = 0;

    /// Empty far from the river.
    [[nodiscard]] virtual std::optional<double> level_at(glm::dvec2 place) const = 0;

    /// Gives points on its line the level, depth and speed that were solved there.
    virtual void take_solved(std::span<RiverPoint> points) const = 0;

    /// For a hydraulic river, replaces the drafted water by the solver's, and says how that went. `sources`
    /// is the key of everything in its corridor.
    virtual Result<std::vector<BakeNote>> solve(std::optional<double> mouth_level_m, const Key& sources,
                                                const Cache& cache, const Tasks& tasks) = 0;
};

/// `first_river` is the number of the world's first river among its bodies.
std::unique_ptr<RiverShape> make_river(const BakeGround& ground, const Course& course,
                                       std::size_t first_river, bool natural, const Dresser& dresser);

} // namespace tarn
