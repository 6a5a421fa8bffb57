#include "core/try.hpp"
#include "io/exports/export_mesh.hpp"
#include "io/exports/gltf_writer.hpp"
#include "world/falls/sheet.hpp"

#include <fmt/format.h>

#include <map>

namespace tarn::io {
namespace {

constexpr std::uint32_t sheet_columns = 8;
constexpr std::uint32_t sheet_rows = 16;

/// The path of thrown water. Its u runs from the left bank to the right, and its v is seconds since the lip.
void add_sheet(const Fall& fall, double speed_mps, WaterMesh& mesh) {
    const glm::dvec3 ahead(fall.heading.x, 0, fall.heading.y);
    const glm::dvec3 right(-ahead.z, 0, ahead.x);
    const glm::dvec3 down(0, -gravity_mps2, 0);
    const glm::dvec3 thrown = ahead * speed_mps;
    const double flight_s = std::sqrt(2 * fall.drop_m / gravity_mps2);
    for (std::uint32_t row = 0; row <= sheet_rows; ++row) {
        const double time_s = flight_s * row / sheet_rows;
        for (std::uint32_t column = 0; column <= sheet_columns; ++column) {
            const double across = 1.0 * column / sheet_columns;
            const auto at = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(to_glm(fall.lip) + right * ((across - 0.5) * fall.width_m) +
                                     (thrown + down * (time_s / 2)) * time_s);
            mesh.normals.push_back(glm::cross(right, thrown + down * time_s));
            mesh.uvs.emplace_back(across, time_s);
            if (const std::uint32_t below = at + sheet_columns + 1;
                row < sheet_rows && column < sheet_columns) {
                mesh.indices.insert(mesh.indices.end(), {at, at + 1, below, at + 1, below + 1, below});
            }
        }
    }
}

} // namespace

Result<std::size_t> export_falls(const WorldInfo& info, const ExportDesc& desc, const Output& output) {
    std::vector<WaterMesh> sheets;
    std::map<std::uint32_t, int> counts; // by body
    for (const Fall& fall : info.falls) {
        const Body& body = info.bodies[fall.body];
        const std::optional<falling::Sheet> sheet = falling::sheet_of(fall, info.cell_m);
        if (const int number = ++counts[fall.body]; sheet && is_in_area(desc, fall.lip)) {
            sheets.push_back({.name = fmt::format("{} fall {}", body.name, number),
                              .water = info.waters[body.water].name,
                              .two_sided = true,
                              .extras = {{"discharge_m3s", fall.discharge_m3s},
                                         {"width_m", fall.width_m},
                                         {"drop_m", fall.drop_m}}});
            add_sheet(fall, sheet->speed_mps, sheets.back());
        }
    }
    if (sheets.empty()) {
        return Error{"would hold no triangles, as there is no fall in the area; place one, or move the area",
                     utf8(output.path)};
    }
    TARN_TRY(write_gltf(output, sheets));
    return sheets.size();
}

} // namespace tarn::io
