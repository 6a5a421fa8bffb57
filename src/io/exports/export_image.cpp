#include "io/exports/export_image.hpp"

#include "io/exports/sampler.hpp"
#include "io/exports/splat_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

bool is_flow_map(const ExportDesc& desc) {
    return desc.layer == Layer::flow && ending_of(desc) == ".png";
}

double fastest_mps(Range flow_mps) {
    return std::max(-flow_mps.low, flow_mps.high);
}

void fit_scale(const ExportDesc& desc, Range values, Exported& grid) {
    if (is_16_bit(desc)) {
        const double floor_m = std::floor(values.low);
        grid.height_range_m = {floor_m, std::max(std::ceil(values.high), floor_m + 1)};
    } else {
        grid.max_speed_mps = std::max(std::ceil(10 * fastest_mps(values)), 1.0) / 10;
    }
}

void warn_of_scale(Range values, Exported& grid) {
    if (const auto& range_m = grid.height_range_m;
        range_m && (values.low < range_m->front() || values.high > range_m->back())) {
        grid.warnings.push_back(
            fmt::format("heights run from {:.2f} to {:.2f} m, and are cut off at the range given", values.low,
                        values.high));
    }
    if (grid.max_speed_mps && fastest_mps(values) > *grid.max_speed_mps) {
        grid.warnings.push_back(fmt::format(
            "flow reaches {:.2f} m/s along an axis, and is slowed to the most given", fastest_mps(values)));
    }
}

Strips height_codes(Sampler& heights, std::array<double, 2> range_m) {
    return heights.codes([range_m](std::span<const float> height_m) {
        const double share = std::clamp((height_m[0] - range_m[0]) / (range_m[1] - range_m[0]), 0.0, 1.0);
        return std::array{static_cast<std::uint16_t>(std::lround(share * UINT16_MAX))};
    });
}

Strips flow_codes(Sampler& flow, double full_mps, bool green_north) {
    return flow.codes([=](std::span<const float> flow_mps) {
        const double red = flow_mps[0];
        const double green = green_north ? -flow_mps[1] : flow_mps[1];
        const double unit_mps = std::max({full_mps, std::abs(red), std::abs(green)}); // keeps the direction
        return std::array{static_cast<std::uint8_t>(128 + std::lround(127 * red / unit_mps)),
                          static_cast<std::uint8_t>(128 + std::lround(127 * green / unit_mps)),
                          std::uint8_t{0}};
    });
}

Strips foam_codes(Sampler& foam) {
    return foam.codes([](std::span<const float> shares) {
        return std::array{static_cast<std::uint8_t>(std::lround(UINT8_MAX * shares[0])),
                          static_cast<std::uint8_t>(std::lround(UINT8_MAX * shares[1])), std::uint8_t{0}};
    });
}

Result<void> write_part(const ExportDesc& desc, const Part& part, const MapFrame& map, const Exported& grid,
                        Sampler& sampler) {
    const std::string ending = ending_of(desc);
    if (ending == ".tif") {
        const double unit_m = map.metres_per_unit;
        const Xz origin_m = part.origin_m(grid);
        const Georeference place{{map.easting + origin_m.x / unit_m, grid.cell_m.x / unit_m, 0.0,
                                  map.northing - origin_m.z / unit_m, 0.0, -grid.cell_m.z / unit_m},
                                 map.crs,
                                 bands_of(desc.layer)};
        return write_as_tiff(part.output, sampler.floats(), &place);
    }
    if (ending == ".exr") {
        return write_as_exr(part.output, sampler.floats());
    }
    if (grid.height_range_m) {
        const Strips codes = height_codes(sampler, *grid.height_range_m);
        return ending == ".png" ? write_as_png(part.output, codes) : write_as_r16(part.output, codes);
    }
    if (grid.max_speed_mps) {
        return write_as_png(part.output, flow_codes(sampler, *grid.max_speed_mps, desc.green_north));
    }
    return write_as_png(part.output,
                        desc.layer == Layer::foam ? foam_codes(sampler) : splat_map_of(sampler.floats()));
}

} // namespace

Result<void> export_images(World& world, const Terrain* terrain, const ExportDesc& desc,
                           std::span<const Part> parts, const Tasks& tasks, Exported& grid) {
    if (desc.layer == Layer::terrain && terrain == nullptr) {
        constexpr std::string_view cause = "a world file holds only the ground in and beside water";
        if (is_16_bit(desc)) {
            return Error{fmt::format("needs the whole terrain, and {}; export from the scene", cause),
                         utf8(desc.path)};
        }
        grid.warnings.push_back(
            fmt::format("{}, so the rest has no data; export from the scene for all of it", cause));
    }
    grid.height_range_m = desc.height_range_m;
    grid.max_speed_mps = desc.max_speed_mps;
    std::optional<Sampler> sampler; // the last to be measured keeps its strips for writing
    Range values = no_values;
    if ((is_16_bit(desc) && !desc.height_range_m) || (is_flow_map(desc) && !desc.max_speed_mps)) {
        for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
            TARN_TRY(
                sampler.emplace(world, terrain, desc.layer, grid, part->first_pixel(grid), tasks).measure());
            values = values.with(sampler->range());
        }
        fit_scale(desc, values, grid);
    }
    for (const Part& part : parts) {
        if (!sampler) {
            sampler.emplace(world, terrain, desc.layer, grid, part.first_pixel(grid), tasks);
        }
        TARN_TRY(write_part(desc, part, world.info().map, grid, *sampler));
        values = values.with(sampler->range());
        sampler.reset();
        grid.files.push_back(part.output.path);
    }
    warn_of_scale(values, grid);
    return {};
}

} // namespace tarn::io
