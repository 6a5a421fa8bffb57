// The outlines of a scene's lakes, and which of them are one water.
#pragma once

#include "bake/bodies/shape.hpp"

namespace tarn {

Segments outline_of(const Lake& lake, double cell_m);

/// Calls visit(piece) along an outline, in pieces of at most `piece_m` where it is near `box`.
template <class Visit>
void for_each_piece(const Segments& outline, const Box& box, double piece_m, const Visit& visit) {
    for (const Segment& edge : outline.all()) {
        const int pieces = Box::between(edge.from, edge.to).meets(box)
                               ? 1 + static_cast<int>(glm::distance(edge.from, edge.to) / piece_m)
                               : 1;
        for (int piece = 0; piece < pieces; ++piece) {
            visit(Segment{glm::mix(edge.from, edge.to, 1.0 * piece / pieces),
                          glm::mix(edge.from, edge.to, (piece + 1.0) / pieces), edge.number});
        }
    }
}

/// One lake of the scene.
struct LakePart {
    const Lake* lake = nullptr;
    std::uint16_t number = 0;
    Segments outline{};

    /// A gap this narrow between two outlines is a slip of the hand.
    static double gap_m(const BakeGround& ground) { return ground.cell_m / 2; }

    [[nodiscard]] bool reaches(glm::dvec2 place, double margin_m) const {
        return outline.bounds().distance_squared(place) <= margin_m * margin_m &&
               (outline.encloses(place) || outline.nearest(place, margin_m));
    }

    [[nodiscard]] bool runs_into(const LakePart& other, const BakeGround& ground) const {
        bool met = false;
        for_each_piece(outline, other.outline.bounds().grown(gap_m(ground)), ground.cell_m,
                       [&](const Segment& piece) { met = met || other.reaches(piece.from, gap_m(ground)); });
        return met;
    }
};

/// Numbered by their places in the list.
Segments boxes_of(std::span<const LakePart> parts);

/// For each part, the one that leads its water: the first that states a level, or else the first.
std::vector<std::size_t> find_leads(const BakeGround& ground, std::span<const LakePart> parts,
                                    std::vector<BakeNote>& notes);

} // namespace tarn
