// What rivers do to the lakes and the sea that they run through.
#pragma once

#include "bake/flow/lake_flow.hpp"
#include "bake/flow/plume.hpp"
#include "bake/network/course.hpp"

#include <map>
#include <mutex>

namespace tarn {

/// A lake without a plume is solved when it is first asked for. Any number of threads may ask.
class Currents {
public:
    /// The rivers' shapes follow the still waters', from `first_river` on.
    Currents(const BakeGround& ground, const Shapes& shapes, const ShapeIndex& index,
             std::span<const Course> courses, std::size_t first_river, const Cache& cache);

    /// In m/s, at a place in the still water of that shape, which is `depth_m` deep there.
    [[nodiscard]] glm::dvec2 flow_at(std::uint32_t shape, glm::dvec2 place, double depth_m) const;

    /// The river that has the greatest share of that still water there, if any has one.
    [[nodiscard]] std::optional<Plume::Share> plume_at(std::uint32_t shape, glm::dvec2 place) const;

    /// Names boxes around the plumes that an overview is too coarse for.
    void detailed_parts(const std::function<void(const Box&)>& name) const;

    /// Adds all that its flow and its plumes in `box` depend on.
    void describe(std::uint32_t shape, const Box& box, Digest& digest) const;

private:
    struct Stirred {
        std::vector<Jet> jets{};
        std::vector<std::pair<Jet, std::uint16_t>> mouths{}; // of rivers of another water, and that water
        std::vector<Plume> plumes{};
        Segments boxes{};                    // of those
        std::vector<std::uint32_t> shapes{}; // that give a lake its depths
        Digest beds{};                       // of the rivers in it
        Key key{};                           // of a lake's flow
        mutable std::once_flag solved{};
        mutable LakeFlow flow{};
    };

    void add_river(const Course& course, std::uint32_t shape);
    void add_plumes(std::uint32_t shape, Stirred& water) const;
    void add_jet(const Course& course, std::uint32_t shape, std::size_t at, bool flows_in);
    void solve(std::uint32_t shape, const Stirred& lake) const;
    [[nodiscard]] Box on_terrain(std::uint32_t lake) const;

    const BakeGround& ground_;
    const Shapes& shapes_;
    const Cache& cache_;
    std::map<std::uint32_t, Stirred> waters_;
};

} // namespace tarn
