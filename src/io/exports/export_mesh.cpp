#include "io/exports/export_mesh.hpp"

#include "core/try.hpp"
#include "io/exports/gltf_writer.hpp"
#include "io/exports/sampler.hpp"
#include "world/state.hpp"
#include "world/tile_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace tarn::io {
namespace {

constexpr double usual_triangles = 1e6;
constexpr double most_triangles = 2e7;
constexpr double even_cells = 4; // the side of a tile's quads, before they are simplified

/// Its x and z are cells from the terrain's corner, where halving is exact.
using Point = glm::dvec3;
using Corners = std::array<Point, 3>;
using PointKey = std::tuple<double, double, double>;

struct Face {
    Corners corners{};
    std::uint16_t body = 0;
};

PointKey key_of(Point point) {
    return {point.x, point.z, point.y};
}

glm::dvec2 flat(Point point) {
    return {point.x, point.z};
}

glm::dvec2 middle_of(const Corners& corners) {
    return flat(corners[0] + corners[1] + corners[2]) / 3.0;
}

/// Up, for a triangle that is anticlockwise from above, and twice as long as its area.
glm::dvec3 normal_of(const Corners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/// The renderer's quads of open water overlap their neighbours, which another engine would blend twice.
Triangle within_its_tile(Triangle triangle) {
    for (const auto axis : {&MeshVertex::column, &MeshVertex::row}) {
        const auto [low, high] =
            std::ranges::minmax({triangle[0].*axis, triangle[1].*axis, triangle[2].*axis});
        const int first = static_cast<int>(std::floor((low + high) / 2.0 / tile_cells)) * tile_cells;
        for (MeshVertex& vertex : triangle) {
            vertex.*axis = std::clamp(vertex.*axis, first, first + tile_cells);
        }
    }
    return triangle;
}

Corners corners_of(const Triangle& triangle) {
    Corners corners{};
    std::ranges::transform(within_its_tile(triangle), corners.begin(), [](const MeshVertex& vertex) {
        return Point(vertex.column, vertex.level_m, vertex.row);
    });
    return corners;
}

/// What the export covers, in cells.
struct Region {
    glm::dvec2 low{};
    glm::dvec2 high{};

    [[nodiscard]] bool meets(const Corners& corners) const {
        return glm::all(glm::lessThan(flat(glm::min(corners[0], glm::min(corners[1], corners[2]))), high)) &&
               glm::all(glm::greaterThan(flat(glm::max(corners[0], glm::max(corners[1], corners[2]))), low));
    }
};

/// An artist's triangles may face either way.
std::vector<Face> layer_faces(const Resident& resident) {
    std::vector<Face> faces;
    for (const LayerEntry& layer : resident.index.layers) {
        for (std::size_t first = 0; first + 2 < layer.triangles.size(); first += 3) {
            Corners& corners = faces.emplace_back(Face{.body = layer.body}).corners;
            std::transform(&layer.triangles[first], &layer.triangles[first] + 3, corners.begin(),
                           [&](DVec3 at) {
                               const glm::dvec2 cells = resident.cells_of({at.x, at.z});
                               return Point(cells.x, at.y, cells.y);
                           });
            if (normal_of(corners).y < 0) {
                std::swap(corners[1], corners[2]);
            }
        }
    }
    return faces;
}

/// In square cells, of the triangles that meet the region.
double water_area(const Resident& resident, const Region& region) {
    double area = 0;
    const auto add = [&](const Corners& corners) {
        area += region.meets(corners) ? normal_of(corners).y / 2 : 0;
    };
    for (const Sector& sector : resident.sectors) {
        for (const Triangle& triangle : sector.mesh) {
            add(corners_of(triangle));
        }
    }
    for (const Face& face : layer_faces(resident)) {
        add(face.corners);
    }
    return std::min(area, (region.high.x - region.low.x) * (region.high.y - region.low.y));
}

/// In cells: a power of two, since edges are halved.
Result<double> choose_spacing(const Resident& resident, const ExportDesc& desc, const Region& region) {
    const double area = water_area(resident, region);
    const auto triangles_at = [&](double cells) { return 2 * area / (cells * cells); };
    if (!desc.spacing_m) {
        double cells = 1;
        while (triangles_at(cells) > usual_triangles * tiles_of(desc).x * tiles_of(desc).y ||
               triangles_at(cells) > most_triangles) {
            cells *= 2;
        }
        return cells;
    }
    const double cells = std::exp2(std::floor(std::log2(*desc.spacing_m / resident.index.info.cell_m)));
    if (triangles_at(cells) > most_triangles) {
        return Error{fmt::format("would have {:.3g} triangles, and may have {:.0f} million; choose a larger "
                                 "spacing or a smaller area",
                                 triangles_at(cells), most_triangles / 1e6),
                     utf8(desc.path)};
    }
    return cells;
}

/// A sector's own mesh is simplified to slivers, which make poor small triangles; so for those, tiles are
/// meshed again.
std::vector<Triangle> sector_triangles(const WorldState& world, const Sector& sector, double spacing) {
    std::vector<Triangle> triangles = sector.mesh;
    if (spacing > even_cells) {
        return triangles;
    }
    const glm::dvec2 first_tile = glm::dvec2(sector.place.column, sector.place.row) * double{sector_tiles};
    std::erase_if(triangles, [&](const Triangle& triangle) {
        const glm::ivec2 tile(glm::clamp(middle_of(corners_of(triangle)) / double{tile_cells} - first_tile,
                                         0.0, sector_tiles - 1.0));
        return sector.tiles[tile.y * sector_tiles + tile.x] != absent;
    });
    const FileIndex& index = world.resident->index;
    for (const std::int32_t tile : sector.tiles) {
        if (tile != absent) {
            std::ranges::copy(even_tile_mesh(*world.tiles[tile], index.tiles[tile].place, index.info.cell_m),
                              std::back_inserter(triangles));
        }
    }
    return triangles;
}

Result<std::vector<Face>> gather_faces(World& world, const Region& region, double spacing,
                                       const Tasks& tasks) {
    const Snapshot start = world.snapshot();
    const WorldInfo& info = start.info();
    std::vector<Face> faces = layer_faces(*start.state().resident);
    for (const Sector& sector : start.state().resident->sectors) {
        const Point first(sector.place.column * sector_cells, 0, sector.place.row * sector_cells);
        if (!region.meets({first, first, first + double{sector_cells}})) {
            continue;
        }
        TARN_ASSIGN(const Snapshot loaded, load_sector(world, sector.place, tasks));
        for (const Triangle& triangle : sector_triangles(loaded.state(), sector, spacing)) {
            const Corners corners = corners_of(triangle);
            const glm::dvec2 middle = to_glm(info.terrain_origin_m) + middle_of(corners) * info.cell_m;
            faces.push_back({corners, sample_field(loaded.state(), middle).texel.body});
        }
    }
    std::erase_if(faces,
                  [](const Face& face) { return face.body == no_body || normal_of(face.corners).y <= 0; });
    return faces;
}

/// Halves triangles until they are small enough, and welds them by part and body.
class Mesher {
public:
    Mesher(const WorldInfo& info, const Exported& grid, std::span<const Part> parts, Region region,
           double spacing)
        : info_(info), grid_(grid), parts_(parts), region_(region), spacing_(spacing) {}

    /// For each part.
    std::vector<std::vector<WaterMesh>> mesh(std::span<const Face> faces) && {
        for (const Face& face : faces) {
            std::ranges::transform(face.corners, std::inserter(corners_, corners_.end()), key_of);
        }
        for (const Face& face : faces) {
            divide(face.corners, face.body);
        }
        std::vector<std::vector<WaterMesh>> meshes(parts_.size());
        for (auto& [key, welded] : welded_) {
            const Body& body = info_.bodies[key.second];
            welded.mesh.name = body.name;
            welded.mesh.water = info_.waters[body.water].name;
            meshes[key.first].push_back(std::move(welded.mesh));
        }
        return meshes;
    }

private:
    struct Welded {
        std::map<PointKey, std::uint32_t> known{};
        WaterMesh mesh{};
    };

    /// A corner of other triangles that lies on this edge, as a tile's do on the long edges of open water.
    [[nodiscard]] std::optional<Point> corner_on(Point from, Point to) const {
        constexpr double same_level_m = 0.05;
        const double steps = glm::distance(flat(from), flat(to)) / even_cells;
        for (int step = 1; (from.x == to.x || from.z == to.z) && step < steps; ++step) {
            const Point on = from + (to - from) * static_cast<double>(step) / steps;
            const auto found = corners_.lower_bound({on.x, on.z, on.y - same_level_m});
            if (found != corners_.end() && *found < PointKey(on.x, on.z, on.y + same_level_m)) {
                return Point(on.x, std::get<2>(*found), on.z);
            }
        }
        return std::nullopt;
    }

    /// Where an edge is cut depends on it alone, so the triangle beyond it agrees and no crack opens.
    void divide(const Corners& corners, std::uint16_t body) {
        if (!region_.meets(corners)) {
            return;
        }
        std::pair longest(spacing_, HUGE_VAL);
        std::optional<std::pair<std::size_t, Point>> cut;
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const Point& from = corners[edge];
            const Point& to = corners[(edge + 1) % 3];
            const glm::dvec2 span = glm::abs(flat(to - from));
            const std::pair length(std::max(span.x, span.y), span.x + span.y);
            if (length > longest) {
                longest = length;
                cut = {edge, (from + to) / 2.0};
            }
            if (const std::optional<Point> corner =
                    spacing_ > even_cells ? corner_on(from, to) : std::nullopt) {
                cut = {edge, *corner};
                break;
            }
        }
        if (!cut) {
            weld(corners, body);
            return;
        }
        const auto [edge, point] = *cut;
        divide({corners[edge], point, corners[(edge + 2) % 3]}, body);
        divide({point, corners[(edge + 1) % 3], corners[(edge + 2) % 3]}, body);
    }

    [[nodiscard]] glm::dvec3 position_of(Point point) const {
        return {info_.terrain_origin_m.x + point.x * info_.cell_m, point.y,
                info_.terrain_origin_m.z + point.z * info_.cell_m};
    }

    void weld(const Corners& corners, std::uint16_t body) {
        const Corners positions{position_of(corners[0]), position_of(corners[1]), position_of(corners[2])};
        const glm::dvec2 pixels(grid_.columns, grid_.rows);
        const glm::ivec2 last = parts_.back().tile;
        const glm::dvec2 pixel = (middle_of(positions) - to_glm(grid_.origin_m)) / to_glm(grid_.cell_m) - 0.5;
        const glm::ivec2 tile(
            glm::clamp(pixel / glm::max(pixels - 1.0, 1.0), glm::dvec2(0), glm::dvec2(last)));
        const std::size_t part = tile.y * (last.x + 1) + tile.x;
        auto& [known, mesh] = welded_[{part, body}];
        for (const glm::dvec3& position : positions) {
            const auto [found, is_new] =
                known.emplace(key_of(position), static_cast<std::uint32_t>(mesh.positions.size()));
            if (is_new) {
                mesh.positions.push_back(position);
                mesh.normals.emplace_back(0);
                mesh.uvs.emplace_back((flat(position) - to_glm(parts_[part].origin_m(grid_))) /
                                      (pixels * to_glm(grid_.cell_m)));
            }
            mesh.normals[found->second] += normal_of(positions);
            mesh.indices.push_back(found->second);
        }
    }

    const WorldInfo& info_;
    const Exported& grid_;
    std::span<const Part> parts_;
    Region region_;
    double spacing_; // in cells
    std::set<PointKey> corners_;
    std::map<std::pair<std::size_t, std::uint16_t>, Welded> welded_; // by part and body
};

} // namespace

Result<void> export_mesh(World& world, const ExportDesc& desc, std::span<const Part> parts,
                         const Tasks& tasks, Exported& grid) {
    const Snapshot start = world.snapshot();
    const Resident& resident = *start.state().resident;
    const glm::dvec2 far_corner =
        to_glm(parts.back().origin_m(grid)) + glm::dvec2(grid.columns, grid.rows) * to_glm(grid.cell_m);
    const Region region{resident.cells_of(to_glm(grid.origin_m)), resident.cells_of(far_corner)};
    TARN_ASSIGN(const double spacing, choose_spacing(resident, desc, region));
    TARN_ASSIGN(const std::vector<Face> faces, gather_faces(world, region, spacing, tasks));
    const auto meshes = Mesher(start.info(), grid, parts, region, spacing).mesh(faces);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        for (const WaterMesh& mesh : meshes[part]) {
            grid.count += mesh.indices.size() / 3;
        }
        if (!meshes[part].empty()) {
            TARN_TRY(write_gltf(parts[part].output, meshes[part]));
            grid.files.push_back(parts[part].output.path);
        }
    }
    if (grid.count == 0) {
        return Error{"would hold no triangles, as there is no water in the area; add some, or move the area",
                     utf8(desc.path)};
    }
    grid.spacing_m = spacing * start.info().cell_m;
    return {};
}

} // namespace tarn::io
