// A height grid as its file has it, before units, projection and voids are settled. Errors here hold only a
// message.
#pragma once

#include "io/archives.hpp"
#include "io/rasters/terrain_pages.hpp"

#include <tarn/io.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace tarn::io {

inline constexpr float void_height = std::numeric_limits<float>::quiet_NaN();

/// GDAL's affine map from a column and row, counted from the first cell's outer corner, to the map.
struct GeoTransform {
    double easting = 0, east_per_column = 1, east_per_row = 0;
    double northing = 0, north_per_column = 0, north_per_row = -1;
};

struct Raster {
    int columns = 0;
    int rows = 0;
    std::vector<float> values{}; // row by row, with the file's scale and offset applied; NaN in voids
    double white = 0;            // the largest value of an unsigned format without a scale; otherwise 0
    std::optional<GeoTransform> placement{};
    std::string crs{};                      // WKT, or empty
    std::string unit{};                     // of the values, in the file's own words, or empty
    std::shared_ptr<ScratchGrid> on_disk{}; // in place of `values`
    float lowest = std::numeric_limits<float>::infinity();
    float highest = -std::numeric_limits<float>::infinity();
    std::size_t void_count = 0;

    /// For the values: on disk if they are too many for `memory`.
    Result<void> make_room(TerrainMemory memory);

    /// `part` holds the window by rows.
    Result<void> read(Window window, std::span<float> part) const;
    Result<void> write(Window window, std::span<const float> part);

    using RowWork = std::function<void(int row, std::span<float> values)>;

    /// Both go from the first row to the last. The second keeps the changes, and surveys the values again.
    Result<void> visit_rows(const RowWork& visit) const;
    Result<void> change_rows(const RowWork& change);
};

/// Of the corner of a cell.
inline Xz map_point(const GeoTransform& placement, double column, double row) {
    return {placement.easting + column * placement.east_per_column + row * placement.east_per_row,
            placement.northing + column * placement.north_per_column + row * placement.north_per_row};
}

inline bool is_rotated(const GeoTransform& placement) {
    return placement.east_per_row != 0 || placement.north_per_column != 0;
}

/// Fills a raster that has its size and placement, asking for each row once and in order. Unless it is
/// rotated, it ends with its rows from north to south and its columns from west to east.
Result<void> collect_rows(Raster& raster, TerrainMemory memory,
                          const std::function<Result<void>(int row, std::span<float> values)>& read_row);

/// Turns infinities into voids, and counts the values into the raster's range and voids.
void survey(Raster& raster, std::span<float> values);

/// Refuses a grid that is empty or past the limit.
Result<void> check_raster_size(double columns, double rows);

/// Whether three channels are one grey, give or take what lossy compression does to a range of `white`.
bool is_grey(float red, float green, float blue, double white);
Error colour_refusal();

/// A dataset's size, placement and system, without its values.
Raster describe_raster(GDALDatasetH dataset, const InputFile& input, const TerrainFile& keys);
Result<Raster> read_gdal_raster(GdalScope& gdal, GDALDatasetH dataset, const InputFile& input,
                                const TerrainFile& keys);

/// Whether this is bare samples, with no header.
bool is_raw(const InputFile& input);
Result<Raster> read_raw(const InputFile& input, const TerrainFile& keys, std::vector<std::string>& doubts);
Result<Raster> read_exr(const InputFile& input);

/// What reading a terrain showed, beside its heights.
struct TerrainFindings {
    bool wants_voids = false;
    bool guesses_sea = false;  // at 0, for a terrain whose scene is still to be written
    std::vector<bool> voids{}; // the samples that were filled, by rows; may stay empty if none were
    bool voids_are_sea = false;
    bool heeds_sea_level = false;               // another could give other heights
    std::vector<std::filesystem::path> parts{}; // every file that was read
};

/// Reads the file, or joins the tiles, that the keys name. Errors name the file.
Result<Raster> read_tiles(const TerrainFile& keys, std::vector<std::filesystem::path>& parts,
                          std::vector<std::string>& doubts);

/// Stretches a membrane over the NaN cells. At least one cell must hold a value.
void fill_voids(std::vector<float>& values, int columns, int rows);

/// As `fill_voids` and with the same result, holding a sixteenth of the grid and one window of it at a time.
Result<void> fill_voids(const ScratchGrid& from, ScratchGrid& to);

Result<Terrain> load_terrain(const TerrainFile& file, std::vector<std::string>* warnings,
                             TerrainFindings& findings);

} // namespace tarn::io
