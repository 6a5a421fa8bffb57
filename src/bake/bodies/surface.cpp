// Water whose surface is an artist's mesh.
#include "bake/bodies/surface_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace tarn {
namespace {

constexpr double least_open_share = 0.01; // of a surface that is not in a cave
constexpr int block_cells = 16;

glm::dvec2 from_above(DVec3 vertex) {
    return {vertex.x, vertex.z};
}

class SurfaceShape final : public Shape {
public:
    SurfaceShape(const BakeGround& ground, const Surface& surface)
        : motion(ground, surface), ground_(ground), surface_(surface),
          key_(Digest()
                   .add(surface.depth_m, surface.flow_mps.kind, surface.flow_mps.mps,
                        surface.speed_mps.value_or(-1))
                   .add_all(surface.vertices)
                   .add_all(surface.vertex_flows)
                   .key()) {
        const auto [lowest, highest] = std::ranges::minmax(surface.vertices, {}, &DVec3::y);
        body = {.name = surface.name,
                .kind = BodyKind::surface,
                .lowest_level_m = lowest.y,
                .highest_level_m = highest.y};
        // An edge is a shore unless triangles lie on both sides of it.
        using Corner = std::array<double, 3>;
        std::map<std::pair<Corner, Corner>, unsigned> sides;
        std::vector<Segment> boxes;
        for (std::uint32_t first = 0; first + 2 < surface.vertices.size(); first += 3) {
            const DVec3* corners = &surface.vertices[first];
            const double area = turn(from_above(corners[0]), from_above(corners[1]), from_above(corners[2]));
            if (std::abs(area) < 1e-9) {
                for (int at = 0; at < 3 && motion.is_fall(first);
                     ++at) { // the water goes on down a sheer face
                    sides[std::minmax(std::bit_cast<Corner>(corners[at]),
                                      std::bit_cast<Corner>(corners[(at + 1) % 3]))] |= 4U;
                }
                continue;
            }
            Box box;
            for (int at = 0; at < 3; ++at) {
                const auto from = std::bit_cast<Corner>(corners[at]);
                const auto to = std::bit_cast<Corner>(corners[(at + 1) % 3]);
                sides[std::minmax(from, to)] |= (from < to) == (area > 0) ? 1U : 2U;
                box.add(from_above(corners[at]));
            }
            boxes.push_back({box.low, box.high, first});
        }
        std::vector<Segment> edges;
        for (const auto& [edge, covered] : sides) {
            if (covered < 3) {
                const auto& [from, to] = edge;
                edges.push_back(
                    {{from[0], from[2]}, {to[0], to[2]}, static_cast<std::uint32_t>(edges.size())});
                edge_levels_m_.emplace_back(from[1], to[1]);
            }
        }
        triangles_ = Segments(std::move(boxes));
        outline_ = Segments(std::move(edges));
        bounds = outline_.bounds();
    }

    SurfaceMotion motion;
    Box bounds;
    double open_m2 = 0;   // above the ground
    double buried_m2 = 0; // under it
    glm::dvec2 buried_at{};
    double shallow_m2 = 0; // where the ground is its bed
    double deepest_m = 0;  // down to the ground

    /// Its shore is the edge of its mesh, where no `neighbours` carry the water on, and the ground's
    /// waterline.
    void find_shore(std::span<const SurfaceShape* const> neighbours) {
        std::vector<Segment> shore;
        std::vector<glm::dvec2> levels_m;
        const auto add = [&](glm::dvec2 from, glm::dvec2 to, glm::dvec2 ends_m) {
            shore.push_back({from, to, static_cast<std::uint32_t>(shore.size())});
            levels_m.push_back(ends_m);
        };
        for (const Segment& edge : outline_.all()) {
            const glm::dvec2 ends_m = edge_levels_m_[edge.number];
            const double length_m = glm::distance(edge.from, edge.to);
            const int pieces = neighbours.empty() ? 1 : 1 + static_cast<int>(length_m / ground_.cell_m);
            const glm::dvec2 aside = glm::dvec2(edge.from.y - edge.to.y, edge.to.x - edge.from.x) *
                                     (ground_.cell_m / 2 / length_m);
            for (int piece = 0; piece < pieces; ++piece) {
                const glm::dvec2 shares = glm::dvec2(piece, piece + 1) / static_cast<double>(pieces);
                const glm::dvec2 piece_m = glm::mix(glm::dvec2(ends_m.x), glm::dvec2(ends_m.y), shares);
                const glm::dvec2 from = glm::mix(edge.from, edge.to, shares.x);
                const glm::dvec2 to = glm::mix(edge.from, edge.to, shares.y);
                const auto carries_on = [&](const SurfaceShape* other) {
                    const glm::dvec2 middle = (from + to) / 2.0;
                    const auto beyond_m =
                        other->top_at(top_at(middle + aside) ? middle - aside : middle + aside);
                    return beyond_m && std::abs(*beyond_m - (piece_m.x + piece_m.y) / 2) < same_level_m;
                };
                if (std::ranges::none_of(neighbours, carries_on)) {
                    add(from, to, piece_m);
                }
            }
        }
        trace_waterline(add);
        Digest digest;
        for (const Segment& piece : shore) {
            digest.add(piece.from, piece.to);
        }
        shore_key_ = digest.key();
        shore_lines_ = shore;
        shore_ = Segments(std::move(shore));
        shore_levels_m_ = std::move(levels_m);
    }

    [[nodiscard]] double depth_m() const { return surface_.depth_m; }

    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 place) const override {
        const std::optional<MeshPlace> top = locate(place);
        const bool wet = top && top->level_m > ground_.height_at(place);
        const auto nearest = shore_.nearest(place, wet ? shore_reach_m : ground_.sample_reach_m());
        if (!wet && !nearest) {
            return std::nullopt;
        }
        const double distance_m = nearest ? std::max(nearest->distance, 0.002) : shore_reach_m;
        const glm::dvec2 size = glm::max(bounds.high - bounds.low, 0.0);
        const glm::dvec2 edge_m = nearest ? shore_levels_m_[nearest->number] : glm::dvec2();
        ShapeSample water{.shore_m = wet ? distance_m : -distance_m,
                          .level_m = top ? top->level_m : glm::mix(edge_m.x, edge_m.y, nearest->share),
                          .vessel_depth_m = surface_.depth_m,
                          .fetch_m = std::min(size.x, size.y) / 2};
        // The texels just past the mesh's edge blend into its water.
        const bool by_edge = !top && motion.flows() && distance_m < edge_cells * ground_.cell_m;
        const Segment* edge = by_edge ? &shore_lines_[nearest->number] : nullptr;
        if (const auto on_mesh = by_edge
                                     ? locate(glm::mix(place, glm::mix(edge->from, edge->to, nearest->share),
                                                       1 + 1e-3 / distance_m))
                                     : top) {
            motion.move(*on_mesh, place, std::min(surface_.depth_m, water.level_m - ground_.height_at(place)),
                        water);
        }
        return water;
    }

    void detailed_parts(const std::function<void(const Box&)>& name) const override {
        for (const Segment& box : triangles_.all()) {
            name(Box{box.from, box.to}.grown(ground_.sample_reach_m()));
        }
    }

    void describe(const Box& /*box*/, Digest& digest) const override { digest.add(key_, shore_key_); }

    [[nodiscard]] std::optional<double> top_at(glm::dvec2 place) const {
        const std::optional<MeshPlace> top = locate(place);
        return top ? std::optional(top->level_m) : std::nullopt;
    }

private:
    /// On the highest triangle there.
    [[nodiscard]] std::optional<MeshPlace> locate(glm::dvec2 place) const {
        std::optional<MeshPlace> top;
        for (const std::uint32_t first : triangles_.meeting({place, place})) {
            const DVec3* corners = &surface_.vertices[first];
            const glm::dvec2 a = from_above(corners[0]);
            const glm::dvec2 b = from_above(corners[1]);
            const glm::dvec2 c = from_above(corners[2]);
            const glm::dvec3 shares =
                glm::dvec3(turn(place, b, c), turn(a, place, c), turn(a, b, place)) / turn(a, b, c);
            if (std::min({shares.x, shares.y, shares.z}) >= -1e-9) {
                const double level_m = glm::dot(shares, {corners[0].y, corners[1].y, corners[2].y});
                top = top && top->level_m >= level_m ? *top : MeshPlace{first, shares, level_m};
            }
        }
        return top;
    }

    /// Marching squares, over the blocks of cells that the mesh has triangles in. It measures the areas too.
    template <class Add>
    void trace_waterline(const Add& add) {
        const glm::dvec2 size = bounds.high - bounds.low;
        const double terrain_cell_m = std::min(ground_.terrain.cell_m.x, ground_.terrain.cell_m.z);
        const double step_m =
            std::min(std::max(ground_.cell_m, terrain_cell_m / 4), std::min(size.x, size.y) / 4);
        const double block_m = block_cells * std::max(step_m, ground_.cell_m / 4);
        const glm::ivec2 blocks(glm::ceil(size / block_m));
        for (int block = 0; size.x > 0 && block < blocks.x * blocks.y; ++block) {
            const glm::dvec2 corner = bounds.low + glm::dvec2(block % blocks.x, block / blocks.x) * block_m;
            if (!triangles_.meeting({corner, corner + block_m}).empty()) {
                trace_block(corner, block_m / block_cells, add);
            }
        }
    }

    template <class Add>
    void trace_block(glm::dvec2 corner, double step_m, const Add& add) {
        struct Sounding {
            glm::dvec2 place{};
            double level_m = 0; // NaN off the mesh
            double depth_m = 0;
        };
        constexpr int side = block_cells + 1;
        std::vector<Sounding> soundings;
        for (int index = 0; index < side * side; ++index) {
            const glm::dvec2 place = corner + glm::dvec2(index % side, index / side) * step_m;
            const double level_m = top_at(place).value_or(NAN);
            soundings.push_back({place, level_m, level_m - ground_.height_at(place)});
        }
        for (int cell = 0; cell < block_cells * block_cells; ++cell) {
            const int first = cell / block_cells * side + cell % block_cells;
            const std::array ring{first, first + 1, first + side + 1, first + side, first};
            if (const Sounding& here = soundings[first]; !std::isnan(here.depth_m)) {
                (here.depth_m > 0 ? open_m2 : buried_m2) += step_m * step_m;
                shallow_m2 += here.depth_m > 0 && here.depth_m < surface_.depth_m ? step_m * step_m : 0;
                deepest_m = std::max(deepest_m, here.depth_m);
                buried_at = here.depth_m > 0 ? buried_at : here.place;
            }
            std::optional<Sounding> start;
            for (std::size_t at = 0; at < 4; ++at) {
                const Sounding& a = soundings[ring[at]];
                const Sounding& b = soundings[ring[at + 1]];
                if (std::isnan(a.depth_m + b.depth_m) || (a.depth_m > 0) == (b.depth_m > 0)) {
                    continue;
                }
                const double share = a.depth_m / (a.depth_m - b.depth_m);
                const Sounding point{glm::mix(a.place, b.place, share),
                                     glm::mix(a.level_m, b.level_m, share)};
                if (start) {
                    add(start->place, point.place, {start->level_m, point.level_m});
                }
                start = start ? std::nullopt : std::optional(point);
            }
        }
    }

    const BakeGround& ground_;
    const Surface& surface_;
    Key key_;
    Segments triangles_; // their boxes, numbered by their first vertices
    Segments outline_;
    std::vector<glm::dvec2> edge_levels_m_; // at the start and the end of each edge of the outline
    Segments shore_;
    std::vector<glm::dvec2> shore_levels_m_; // likewise
    std::vector<Segment> shore_lines_;       // by number
    Key shore_key_{};
};

/// Whether there is a place where one water's bed is above the other's surface. `other_at` gives the other's
/// level, and the depth of its vessel if it has one.
template <class OtherAt>
bool is_stacked(const BakeGround& ground, const SurfaceShape& surface, const Box& box,
                const OtherAt& other_at) {
    constexpr double most_steps = 512;
    const glm::dvec2 low = glm::max(box.low, surface.bounds.low);
    const glm::dvec2 high = glm::min(box.high, surface.bounds.high);
    const glm::ivec2 steps(glm::clamp(glm::ceil((high - low) / ground.cell_m), 1.0, most_steps));
    for (int step = 0; low.x < high.x && low.y < high.y && step < steps.x * steps.y; ++step) {
        const glm::dvec2 place =
            glm::mix(low, high, (glm::dvec2(step % steps.x, step / steps.x) + 0.5) / glm::dvec2(steps));
        const std::optional<double> own_m = surface.top_at(place);
        const std::optional<ShapeSample> other = own_m ? other_at(place) : std::nullopt;
        if (!other || other->shore_m <= 0) {
            continue;
        }
        // Water in a vessel that dips into another is one with it, and the higher surface is the one that
        // shows.
        const double above_m = *own_m - other->level_m;
        // A lake is left as it is under a basin that stands free, but not under one that lies on the ground.
        const bool on_ground = 2 * surface.shallow_m2 > surface.open_m2 && other->width_m == 0;
        const double vessel_m = above_m < 0                          ? other->vessel_depth_m.value_or(0)
                                : other->vessel_depth_m || on_ground ? surface.depth_m()
                                                                     : 0;
        if (std::abs(above_m) > std::max(vessel_m, same_level_m)) {
            return true;
        }
    }
    return false;
}

double area_m2(const Surface& surface) {
    double sum = 0;
    for (std::size_t first = 0; first + 2 < surface.vertices.size(); first += 3) {
        const DVec3* corners = &surface.vertices[first];
        sum += std::abs(turn(from_above(corners[0]), from_above(corners[1]), from_above(corners[2]))) / 2;
    }
    return sum;
}

} // namespace

Surfaces make_surfaces(const BakeGround& ground, std::span<const Surface> surfaces, const Shapes& others,
                       const Tasks& tasks) {
    std::vector<std::unique_ptr<SurfaceShape>> shapes(surfaces.size());
    tasks.run(shapes.size(),
              [&](std::size_t at) { shapes[at] = std::make_unique<SurfaceShape>(ground, surfaces[at]); });
    std::vector<Segment> boxes;
    boxes.reserve(shapes.size());
    for (const auto& shape : shapes) {
        boxes.push_back({shape->bounds.low, shape->bounds.high, static_cast<std::uint32_t>(boxes.size())});
    }
    const Segments surface_index(std::move(boxes));
    const auto neighbours_of = [&](std::size_t at) {
        std::vector<std::uint32_t> near = surface_index.meeting(shapes[at]->bounds.grown(ground.cell_m));
        std::erase(near, at);
        return near;
    };
    tasks.run(shapes.size(), [&](std::size_t at) {
        std::vector<const SurfaceShape*> neighbours;
        std::ranges::transform(neighbours_of(at), std::back_inserter(neighbours),
                               [&](std::uint32_t other) { return shapes[other].get(); });
        shapes[at]->find_shore(neighbours);
    });

    Surfaces made{Shapes(shapes.size()), std::vector<std::optional<LayerEntry>>(shapes.size())};
    const ShapeIndex index = shapes.empty() ? ShapeIndex() : ShapeIndex(ground, others);
    for (std::size_t at = shapes.size(); at-- > 0;) { // of two that cross, the later becomes the layer
        const SurfaceShape& surface = *shapes[at];
        const auto crosses = [&](const Shape& other, const Box& box) {
            return is_stacked(ground, surface, box, [&](glm::dvec2 place) { return other.draft(place); });
        };
        const bool in_cave = surface.open_m2 < least_open_share * surface.buried_m2;
        const bool is_layer =
            in_cave ||
            std::ranges::any_of(
                index.reaching(surface.bounds),
                [&](std::uint32_t other) { return crosses(*others[other], surface.bounds); }) ||
            std::ranges::any_of(neighbours_of(at), [&](std::uint32_t other) {
                return !made.layers[other] && crosses(*shapes[other], shapes[other]->bounds);
            });
        if (is_layer) {
            const glm::vec2 flow = surface.motion.mean_flow_mps();
            made.layers[at] = {.depth_m = in_cave || surface.deepest_m == 0
                                              ? surface.depth_m()
                                              : std::min(surface.depth_m(), surface.deepest_m),
                               .triangles = surfaces[at].vertices,
                               .flow_mps = {flow.x, flow.y}};
        }
        if (in_cave) {
            made.notes.push_back({surfaces[at].name, to_api(surface.buried_at),
                                  "lies under the ground, and is baked as water in a cave"});
        } else if (!made.layers[at] && surface.buried_m2 > surface.open_m2) {
            made.notes.push_back(
                {surfaces[at].name, to_api(surface.buried_at),
                 fmt::format("has {:.0f}% of its mesh under the ground, where it is dry; if that is a cave, "
                             "make it a surface of its own",
                             100 * surface.buried_m2 / (surface.buried_m2 + surface.open_m2))});
        }
    }
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        for (const Fall& fall : shapes[at]->motion.falls()) {
            made.falls.emplace_back(fall).body = static_cast<std::uint32_t>(at);
        }
        if (made.layers[at]) {
            shapes[at]->body.area_m2 = area_m2(surfaces[at]);
        }
        made.shapes[at] = made.layers[at] ? make_placeholder(shapes[at]->body) : std::move(shapes[at]);
    }
    return made;
}

} // namespace tarn
