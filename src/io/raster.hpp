// A height grid as its file has it, before units, orientation and voids are settled.
#pragma once

#include "io/terrain_pages.hpp"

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
    std::shared_ptr<ScratchGrid> on_disk{}; // in place of `values`; north up, unless it needs resampling
    float lowest = std::numeric_limits<float>::infinity();
    float highest = -std::numeric_limits<float>::infinity();
    std::size_t void_count = 0;

    /// For the values: on disk if they are too many for `memory`.
    Result<void> make_room(TerrainMemory memory);

    /// `part` holds the window by rows.
    Result<void> read(Window window, std::span<float> part) const;
    Result<void> write(Window window, std::span<const float> part);
};

/// Fills a raster that has its size and placement, asking for each row once and in order.
Result<void> collect_rows(Raster& raster, TerrainMemory memory,
                          const std::function<Result<void>(int row, std::span<float> values)>& read_row);

/// Turns infinities into voids, and counts the values into the raster's range and voids.
void survey(Raster& raster, std::span<float> values);

/// Refuses a grid that is empty or past the limit. The error holds only a message.
Result<void> check_raster_size(double columns, double rows);

/// Whether three channels are one grey, give or take what lossy compression does to a range of `white`.
bool is_grey(float red, float green, float blue, double white);
Error colour_refusal(const std::filesystem::path& path);

Result<Raster> read_gdal_raster(const std::filesystem::path& path, TerrainMemory memory);
Result<Raster> read_r16(const std::filesystem::path& path, TerrainMemory memory);
Result<Raster> read_exr(const std::filesystem::path& path);

/// Stretches a membrane over the NaN cells. At least one cell must hold a value.
void fill_voids(std::vector<float>& values, int columns, int rows);

/// As `fill_voids` and with the same result, holding a sixteenth of the grid and one window of it at a time.
Result<void> fill_voids(const ScratchGrid& from, ScratchGrid& to);

/// As `load_terrain`. `voids` is told which samples had no data, by rows; it may stay empty if none had.
Result<Terrain> load_terrain(const TerrainFile& file, std::vector<std::string>* warnings,
                             std::vector<bool>& voids);

} // namespace tarn::io
