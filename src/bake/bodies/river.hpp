// Rivers, from a scene's lines to shapes.
#pragma once

#include "bake/network/course.hpp"

namespace tarn {

class Dresser;

/// Mends and joins the scene's rivers, and gives them levels that meet the lakes and sea in `still`.
Result<std::vector<Course>> plan_rivers(const BakeGround& ground, const Scene& scene, const Shapes& still,
                                        const Tasks& tasks);

/// What a hydraulic river is solved among.
struct Surroundings {
    std::optional<double> mouth_level_m{};
    std::function<Key(const Box&)> key_of{}; // of everything there
    std::function<bool(glm::dvec2 place)> is_other_water{};
};

class RiverShape : public Shape {
public:
    /// Empty far from the river.
    [[nodiscard]] virtual std::optional<double> level_at(glm::dvec2 place) const = 0;

    /// Gives points on its line the level, depth and speed that were solved there.
    virtual void take_solved(std::span<RiverPoint> points) const = 0;

    /// For a hydraulic river, replaces the drafted water by the solver's, and says how that went.
    virtual Result<std::vector<BakeNote>> solve(const Surroundings& around, const Cache& cache,
                                                const Tasks& tasks) = 0;
};

/// `first_river` is the number of the world's first river among its bodies.
std::unique_ptr<RiverShape> make_river(const BakeGround& ground, const Course& course,
                                       std::size_t first_river, bool natural, const Dresser& dresser);

} // namespace tarn
