// From a raster and the keys of [terrain] to heights in metres on a north-up grid.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/map_frame.hpp"
#include "io/raster.hpp"

#include <tarn/io.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr double foot_m = 0.3048;
constexpr double us_survey_foot_m = 1200.0 / 3937.0;
constexpr double highest_m = 25000; // Olympus Mons fits; 16-bit greys taken as metres seldom do
constexpr double finest_cell_m = 0.01;
constexpr double coarsest_cell_m = 10000;

std::optional<double> metres_per(const std::string& unit) {
    constexpr std::pair<std::string_view, double> units[] = {{"m", 1},
                                                             {"metre", 1},
                                                             {"metres", 1},
                                                             {"meter", 1},
                                                             {"meters", 1},
                                                             {"dm", 0.1},
                                                             {"cm", 0.01},
                                                             {"mm", 0.001},
                                                             {"ft", foot_m},
                                                             {"foot", foot_m},
                                                             {"feet", foot_m},
                                                             {"international foot", foot_m},
                                                             {"us-ft", us_survey_foot_m},
                                                             {"ftus", us_survey_foot_m},
                                                             {"foot_us", us_survey_foot_m},
                                                             {"us survey foot", us_survey_foot_m},
                                                             {"us survey feet", us_survey_foot_m}};
    const std::string name = lower_case(unit);
    for (const auto& [known, metres] : units) {
        if (known == name) {
            return metres;
        }
    }
    return std::nullopt;
}

class TerrainLoader {
public:
    TerrainLoader(const TerrainFile& file, std::vector<std::string>* warnings, std::vector<bool>* voids)
        : file_(file), warnings_(warnings), voids_(voids) {}

    Result<Terrain> load() {
        TARN_TRY(check_keys());
        Result<Raster> raster = read();
        if (!raster) {
            return about_file(raster.error().message);
        }
        TARN_TRY(convert_to_metres(*raster));
        if (raster->void_count > 0) {
            warn(warnings_,
                 about_file(fmt::format(
                     "{} of {} samples have no data, and are filled smoothly from their surroundings",
                     raster->void_count, std::int64_t{raster->columns} * raster->rows)));
        }

        Terrain terrain{.origin_m = file_.origin_m};
        TARN_TRY(raster->placement ? place_on_map(*raster, terrain) : place_by_keys(terrain));
        terrain.columns = raster->columns;
        terrain.rows = raster->rows;
        if (raster->lowest > raster->highest) {
            return about_file("has no heights left once resampled; project it with gdalwarp");
        }
        if (!raster->on_disk) {
            keep_in_memory(*raster, terrain);
        } else if (const Result<void> kept = keep_on_disk(*raster, terrain); !kept) {
            return about_file(kept.error().message);
        }
        return terrain;
    }

private:
    void note_voids(std::span<const float> heights_m) const {
        for (std::size_t index = 0; voids_ != nullptr && index < heights_m.size(); ++index) {
            voids_->push_back(std::isnan(heights_m[index]));
        }
    }

    void keep_in_memory(Raster& raster, Terrain& terrain) const {
        note_voids(raster.values);
        fill_voids(raster.values, raster.columns, raster.rows);
        terrain.heights_m = std::move(raster.values);
    }

    Result<void> keep_on_disk(Raster& raster, Terrain& terrain) const {
        if (raster.void_count > 0) {
            std::vector<float> values(raster.columns);
            for (int row = 0; voids_ != nullptr && row < raster.rows; ++row) {
                TARN_TRY(raster.on_disk->read({0, row, raster.columns, 1}, values));
                note_voids(values);
            }
            TARN_ASSIGN(auto filled, ScratchGrid::create(raster.columns, raster.rows));
            TARN_TRY(fill_voids(*raster.on_disk, *filled));
            raster.on_disk = std::move(filled);
        }
        terrain.paged = page_heights(std::move(raster.on_disk), file_.memory.most_bytes);
        return {};
    }

    [[nodiscard]] Error about_file(const std::string& message, std::string_view key = "file") const {
        return file_.source.error(key, fmt::format("{}: {}", utf8(file_.path), message));
    }

    [[nodiscard]] Result<void> check_keys() const {
        const Source& source = file_.source;
        if (file_.cell_m && !(*file_.cell_m >= finest_cell_m && *file_.cell_m <= coarsest_cell_m)) {
            return source.error("cell_m", fmt::format("is {}, must be from {} to {}", *file_.cell_m,
                                                      finest_cell_m, coarsest_cell_m));
        }
        if (const auto& range = file_.height_range_m;
            range &&
            !(-highest_m <= range->front() && range->front() < range->back() && range->back() <= highest_m)) {
            return source.error("height_range_m",
                                fmt::format("is [{}, {}], must be [lowest, highest] within {} m of 0",
                                            range->front(), range->back(), highest_m));
        }
        if (!file_.unit.empty() && !metres_per(file_.unit)) {
            return source.error(
                "unit", fmt::format("unknown unit \"{}\"; choose from m, dm, cm, mm, ft, us-ft", file_.unit));
        }
        if (!std::isfinite(file_.origin_m.x + file_.origin_m.z)) {
            return source.error("origin_m", "must be two finite numbers");
        }
        return {};
    }

    [[nodiscard]] Result<Raster> read() const {
        const std::string extension = lower_case(utf8(file_.path.extension()));
        if (extension == ".r16") {
            return read_r16(file_.path, file_.memory);
        }
        return extension == ".exr" ? read_exr(file_.path) : read_gdal_raster(file_.path, file_.memory);
    }

    /// The scene's word, then the file's, then the unit of the file's eastings.
    [[nodiscard]] double metres_per_value(const Raster& raster) const {
        if (const auto metres = metres_per(file_.unit.empty() ? raster.unit : file_.unit)) {
            return *metres;
        }
        const GdalScope gdal;
        const Crs crs = crs_from_wkt(raster.crs);
        char* name = nullptr;
        const double metres =
            crs && OSRIsGeographic(crs.get()) == 0 ? OSRGetLinearUnits(crs.get(), &name) : 1;
        if (metres != 1 || !raster.unit.empty()) {
            warn(warnings_, about_file(fmt::format(
                                "{}, so they are taken to be in the map's ({}); set unit to say otherwise",
                                raster.unit.empty()
                                    ? "its heights have no unit"
                                    : fmt::format("its heights have the unknown unit \"{}\"", raster.unit),
                                name != nullptr ? name : "metre")));
        }
        return metres;
    }

    Result<void> convert_to_metres(Raster& raster) const {
        const float lowest = raster.lowest;
        const float highest = raster.highest;
        if (lowest > highest) {
            return about_file("has no heights: every sample is marked as having no data");
        }

        // Filters in terrain editors overshoot 0 to 1 a little.
        const bool is_fractions = lowest >= -0.25F && highest <= 1.25F;
        const double white = raster.white > 0 ? raster.white : is_fractions ? 1 : 0;
        double scale = 1;
        double offset_m = 0;
        if (file_.height_range_m && white > 0) {
            offset_m = file_.height_range_m->front();
            scale = (file_.height_range_m->back() - offset_m) / white;
            if (!file_.unit.empty()) {
                warn(warnings_,
                     file_.source.error("unit", "is not used, because height_range_m is in metres"));
            }
        } else {
            scale = metres_per_value(raster);
            const std::string span = fmt::format("its values run from {} to {}", lowest, highest);
            if (std::max(-lowest, highest) * scale > highest_m) {
                return about_file(
                    span +
                    (white > 0
                         ? ", too much for heights; set height_range_m = [height of black, height of white]"
                         : ", too much for heights; set unit, or mark its no-data value with gdal_translate "
                           "-a_nodata"));
            }
            if (file_.height_range_m) {
                warn(warnings_, about_file(span + " and are heights already, so the range is not used",
                                           "height_range_m"));
            } else if (white > 0 && !raster.placement && file_.unit.empty()) {
                warn(
                    warnings_,
                    about_file(
                        span +
                        " and are taken as metres; set height_range_m = [height of black, height of white]"));
            }
        }
        const Rescaling to_metres{scale, offset_m};
        to_metres.apply(raster.values);
        if (raster.on_disk) {
            raster.on_disk->rescaling = to_metres;
        }
        return {};
    }

    Result<void> place_by_keys(Terrain& terrain) const {
        if (file_.cell_m) {
            terrain.cell_m = {*file_.cell_m, *file_.cell_m};
        } else {
            warn(warnings_,
                 about_file("does not say how far apart its samples are, so 1 m is assumed; set cell_m"));
        }
        return {};
    }

    Result<void> place_on_map(Raster& raster, Terrain& terrain) const {
        Result<MapFrame> aligned = align_to_north(raster, file_.cell_m, file_.memory);
        if (!aligned) {
            return about_file(aligned.error().message);
        }
        MapFrame& map = terrain.map = *std::move(aligned);
        const Xz step{raster.placement->east_per_column, -raster.placement->north_per_row};
        const double own_cell_m = step.x * map.metres_per_unit;
        // A cell_m that only rounds the file's own would shift far corners off the map.
        if (file_.cell_m && std::abs(*file_.cell_m / own_cell_m - 1) > 1e-3) {
            map.metres_per_unit = *file_.cell_m / step.x;
            warn(warnings_, about_file(fmt::format("has cells of {:g} m, and is stretched to cells of {:g} m",
                                                   own_cell_m, *file_.cell_m),
                                       "cell_m"));
        }
        terrain.cell_m = {step.x * map.metres_per_unit, step.z * map.metres_per_unit};
        if (map.crs.empty() && terrain.cell_m.x < finest_cell_m) {
            return about_file(fmt::format(
                "has cells of {:g}, which look like degrees, but no coordinate system; give it one "
                "with gdal_translate -a_srs EPSG:4326, or set cell_m",
                step.x));
        }
        map.easting -= file_.origin_m.x / map.metres_per_unit;
        map.northing += file_.origin_m.z / map.metres_per_unit;
        return {};
    }

    const TerrainFile& file_;
    std::vector<std::string>* warnings_;
    std::vector<bool>* voids_;
};

} // namespace

void survey(Raster& raster, std::span<float> values) {
    for (float& value : values) {
        if (std::isfinite(value)) {
            raster.lowest = std::min(raster.lowest, value);
            raster.highest = std::max(raster.highest, value);
        } else {
            value = void_height;
            ++raster.void_count;
        }
    }
}

Result<void> Raster::make_room(TerrainMemory memory) {
    const std::size_t count = static_cast<std::size_t>(columns) * rows;
    if (count * sizeof(float) > memory.most_bytes) {
        TARN_ASSIGN(on_disk, ScratchGrid::create(columns, rows));
    } else {
        values.reserve(count); // and untouched, in case the file is shorter than its header says
    }
    return {};
}

Result<void> Raster::read(Window window, std::span<float> part) const {
    if (on_disk) {
        return on_disk->read(window, part);
    }
    for (std::size_t row = 0; row < static_cast<std::size_t>(window.rows); ++row) {
        std::copy_n(&values[(window.row + row) * columns + window.column], window.columns,
                    &part[row * window.columns]);
    }
    return {};
}

Result<void> Raster::write(Window window, std::span<const float> part) {
    if (!on_disk) {
        values.resize(std::max(values.size(), Window{0, 0, columns, window.row + window.rows}.size()));
    }
    for (int row = 0; row < window.rows; ++row) {
        const auto line = part.subspan(static_cast<std::size_t>(row) * window.columns, window.columns);
        if (on_disk) {
            TARN_TRY(on_disk->write(window.column, window.row + row, line));
        } else {
            std::ranges::copy(line,
                              &values[static_cast<std::size_t>(window.row + row) * columns + window.column]);
        }
    }
    return {};
}

Result<void> collect_rows(Raster& raster, TerrainMemory memory,
                          const std::function<Result<void>(int row, std::span<float> values)>& read_row) {
    TARN_TRY(raster.make_room(memory));
    // A grid on disk is turned round on its way there.
    const bool turns = raster.on_disk && raster.placement && !needs_resampling(raster);
    const GeoTransform placement = turns ? *raster.placement : GeoTransform{};
    std::vector<float> values(raster.columns);
    for (int row = 0; row < raster.rows; ++row) {
        TARN_TRY(read_row(row, values));
        survey(raster, values);
        if (placement.east_per_column < 0) {
            std::ranges::reverse(values);
        }
        const int from_north = placement.north_per_row > 0 ? raster.rows - 1 - row : row;
        TARN_TRY(raster.write({0, from_north, raster.columns, 1}, values));
    }
    return {};
}

Result<Terrain> load_terrain(const TerrainFile& file, std::vector<std::string>* warnings,
                             std::vector<bool>& voids) {
    return TerrainLoader(file, warnings, &voids).load();
}

} // namespace tarn::io

namespace tarn {

Result<Terrain> load_terrain(const TerrainFile& file, std::vector<std::string>* warnings) {
    return io::without_exceptions(file.path,
                                  [&] { return io::TerrainLoader(file, warnings, nullptr).load(); });
}

} // namespace tarn
