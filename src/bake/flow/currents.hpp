// What rivers do to the lakes and the sea that they run through.
#pragma once

#include "bake/flow/lake_flow.hpp"
#include "bake/network/course.hpp"

#include <map>
#include <mutex>

namespace tarn {

/// A lake is solved when it is first asked for. Any number of threads may ask.
class Currents {
public:
    /// The rivers' shapes follow the still waters', from `first_river` on.
    Currents(const BakeGround& ground, const Shapes& shapes, const ShapeIndex& index,
             std::span<const Course> courses, std::size_t first_river, const Cache& cache);

    /// In m/s, at a place in the still water of that shape, which is `depth_m` deep there.
    [[nodiscard]] glm::dvec2 flow_at(std::uint32_t shape, glm::dvec2 place, double depth_m) const;

    /// Adds all that its flow in `box` depends on.
    void describe(std::uint32_t shape, const Box& box, Digest& digest) const;

private:
    struct Stirred {
        std::vector<Jet> jets{};
        Segments boxes{};                    // of those
        std::vector<std::uint32_t> shapes{}; // that give a lake its depths
        Digest beds{};                       // of the rivers in it
        Key key{};                           // of a lake's flow
        mutable std::once_flag solved{};
        mutable LakeFlow flow{};
    };

    void add_river(const Course& course, std::uint32_t shape);
    void add_jet(const Course& course, std::size_t at, bool flows_in);
    void solve(std::uint32_t shape, const Stirred& lake) const;
    [[nodiscard]] Box on_terrain(std::uint32_t lake) const;

    const BakeGround& ground_;
    const Shapes& shapes_;
    const Cache& cache_;
    std::map<std::uint32_t, Stirred> waters_;
};

} // namespace tarn
