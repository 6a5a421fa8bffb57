// From the files that a terrain names to one raster: picks the height grids among them, and joins them.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/numbers.hpp"
#include "io/rasters/open.hpp"
#include "io/rasters/raster.hpp"
#include "io/rasters/undeclared_voids.hpp"
#include "io/vectors/map_frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr double most_misfit_cells = 0.01; // of a tile that is copied, and not resampled
constexpr float same_ground_m = 1;

struct Tile {
    InputFile input{};
    Raster header{};
    int rank = 0; // how much like heights it looks
};

bool is_among(const std::string& word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// What belongs to another file, and the maps of quality that ASTER, ALOS, Copernicus and NASADEM ship.
bool is_companion(const InputFile& input) {
    const std::string stem = lower_case(utf8(input.shown.stem()));
    const std::size_t mark = stem.find_last_of("_-.");
    return is_among(input.ending(),
                    {".aux", ".hdr", ".msk", ".num", ".ovr", ".prj", ".rrd", ".stx", ".swb", ".xml"}) ||
           (input.ending() == ".adf" && stem != "w001001") ||
           (mark != std::string::npos && is_among(stem.substr(mark + 1), {"edm", "flm", "hem", "hillshade",
                                                                          "msk", "num", "ql", "stk", "wbm"}));
}

/// A file with such an ending is meant as a tile, so it may not be passed over if it is damaged.
bool is_meant_as_grid(const InputFile& input) {
    return input.asked_for || is_among(input.ending(), {".asc", ".bil", ".dem", ".dt0", ".dt1", ".dt2",
                                                        ".flt", ".hgt", ".img", ".tif", ".tiff"});
}

class TileReader {
public:
    TileReader(const TerrainFile& keys, std::vector<fs::path>& parts, std::vector<std::string>& doubts)
        : keys_(keys), parts_(parts), doubts_(doubts) {}

    Result<Raster> read_all() {
        std::vector<Tile> tiles;
        TARN_TRY(add_tiles(keys_.path, tiles));
        for (const fs::path& path : keys_.more_paths) {
            TARN_TRY(add_tiles(path, tiles));
        }
        if (tiles.size() == 1) {
            return about(tiles.front().input.shown, read(tiles.front().input));
        }
        for (const Tile& tile : tiles) {
            if (!tile.header.placement) {
                return Error{
                    "has no place on a map, so it cannot be joined to the other tiles; name one file, or "
                    "give each a world file",
                    utf8(tile.input.shown)};
            }
        }
        Result<Raster> whole = about(keys_.path, covering(tiles));
        for (std::size_t at = 0; whole && at < tiles.size(); ++at) {
            TARN_TRY(about(tiles[at].input.shown, paste(tiles[at].input, at == 0, *whole)));
        }
        if (whole) {
            TARN_TRY(about(keys_.path, whole->change_rows([](int /*row*/, std::span<float> /*values*/) {})));
        }
        return whole;
    }

private:
    template <class T>
    static Result<T> about(const fs::path& path, Result<T> result) {
        if (!result) {
            return Error{result.error().message, utf8(path)};
        }
        return result;
    }

    /// Nothing for a file that is no grid and need not be one.
    Result<std::optional<Tile>> look_at(const InputFile& input) {
        if (is_raw(input) || input.ending() == ".exr") {
            return std::optional(Tile{input, {}, 2});
        }
        const Result<Dataset> dataset = open_raster(gdal_, input.name, parts_);
        if (!dataset || !*dataset) {
            if (!is_meant_as_grid(input)) {
                return std::optional<Tile>();
            }
            return dataset ? Error{"is not in a format that Tarn reads; convert it to GeoTIFF with "
                                   "gdal_translate"}
                           : dataset.error();
        }
        GDALDatasetH grid = dataset->get();
        Tile tile{input, describe_raster(grid, input, keys_)};
        const int bands = GDALGetRasterCount(grid);
        const bool is_picture = bands == 0 || GDALGetRasterDataType(GDALGetRasterBand(grid, 1)) == GDT_Byte;
        // A VRT among files is most likely their mosaic.
        tile.rank = driver_of(grid) == "VRT" ? 0
                                             : 1 + (is_picture == keys_.encoding.has_value() ? 1 : 0) +
                                                   (tile.header.placement ? 2 : 0);
        return std::optional(std::move(tile));
    }

    /// Of the grids that a folder or an archive holds, those that look most like heights.
    Result<void> add_tiles(const fs::path& path, std::vector<Tile>& tiles) {
        TARN_ASSIGN(const std::vector<InputFile> inputs, about(path, files_within(gdal_, path)));
        std::vector<Tile> found;
        for (const InputFile& input : inputs) {
            if (input.asked_for || !is_companion(input)) {
                TARN_ASSIGN(std::optional<Tile> tile, about(input.shown, look_at(input)));
                if (tile) {
                    found.push_back(*std::move(tile));
                }
            }
        }
        if (found.empty()) {
            return Error{"holds no elevation model or height map", utf8(path)};
        }
        const int best = std::ranges::max(found, {}, &Tile::rank).rank;
        std::vector<std::string> others;
        for (Tile& tile : found) {
            if (tile.rank == best) {
                parts_.push_back(tile.input.on_disk);
                tiles.push_back(std::move(tile));
            } else if (tile.rank > 0) {
                others.push_back(utf8(tile.input.shown.filename()));
            }
        }
        if (!others.empty()) {
            doubts_.push_back(
                fmt::format("files that do not look like its tiles are left out: {}, the first being {}",
                            others.size(), others.front()));
        }
        return {};
    }

    Result<Raster> decode(const InputFile& input) {
        const bool is_exr = input.ending() == ".exr";
        if (keys_.size && !is_raw(input)) {
            return Error{"gives its own columns and rows; remove size"};
        }
        if (!is_exr && !is_raw(input)) {
            TARN_ASSIGN(const Dataset dataset, open_raster(gdal_, input.name, parts_));
            if (!dataset) {
                return Error{"has changed while it was read"};
            }
            return read_gdal_raster(gdal_, dataset.get(), input, keys_);
        }
        if (keys_.encoding) {
            return Error{"is not an 8-bit colour picture, so it holds no packed heights; remove encoding"};
        }
        return is_exr ? read_exr(input) : read_raw(input, keys_, doubts_);
    }

    Result<Raster> read(const InputFile& input) {
        TARN_ASSIGN(Raster raster, decode(input));
        if (raster.white > 0 && keys_.height_range_m) { // a picture uses its whole range
            return raster;
        }
        TARN_ASSIGN(const std::vector<float> markers, void_markers(raster, keys_.sea_level_m.has_value()));
        for (const float marker : markers) {
            if (markers_.insert(marker).second) {
                doubts_.push_back(
                    fmt::format("{} lies far from all its heights, and is taken to mean no data", marker));
            }
        }
        return raster;
    }

    /// A grid of voids over all tiles, in the first one's system and with the finest cells.
    Result<Raster> covering(std::span<const Tile> tiles) {
        const auto with_system =
            std::ranges::find_if(tiles, [](const Tile& tile) { return !tile.header.crs.empty(); });
        Raster whole{.crs = with_system != tiles.end() ? with_system->header.crs : ""};
        std::vector<Footprint> footprints;
        for (const Tile& tile : tiles) {
            TARN_ASSIGN(const Footprint footprint, footprint_of(tile.header, whole.crs));
            footprints.push_back(footprint);
        }
        // A header rounds its cell, so the first of the finest sets the grid.
        Footprint finest = footprints.front();
        Footprint all = finest;
        for (const Footprint& one : footprints) {
            finest = one.cell.x * one.cell.z < 0.99 * finest.cell.x * finest.cell.z ? one : finest;
            all.low = {std::min(all.low.x, one.low.x), std::min(all.low.z, one.low.z)};
            all.high = {std::max(all.high.x, one.high.x), std::max(all.high.z, one.high.z)};
        }
        const Xz cell = finest.cell;
        const auto snapped = [](double edge, double anchor, double step) {
            const double cells = (edge - anchor) / step;
            return std::abs(cells - std::round(cells)) < most_misfit_cells
                       ? edge
                       : anchor + std::round(cells) * step;
        };
        const Xz corner{snapped(all.low.x, finest.low.x, cell.x), snapped(all.high.z, finest.high.z, cell.z)};
        const double columns = std::round((all.high.x - corner.x) / cell.x);
        const double rows = std::round((corner.z - all.low.z) / cell.z);
        if (const Result<void> fits = check_raster_size(columns, rows); !fits) {
            return Error{"with its tiles joined, " + fits.error().message};
        }
        whole.columns = static_cast<int>(columns);
        whole.rows = static_cast<int>(rows);
        whole.placement = {corner.x, cell.x, 0, corner.z, 0, -cell.z};
        TARN_TRY(collect_rows(whole, keys_.memory, [](int /*row*/, std::span<float> values) {
            std::ranges::fill(values, void_height);
            return Result<void>{};
        }));
        return whole;
    }

    /// Puts a tile on the whole's grid, if it is not, and gives its place there.
    Result<Window> fit(Raster& tile, const Raster& whole) {
        const GeoTransform& grid = *whole.placement;
        TARN_ASSIGN(const Footprint footprint, footprint_of(tile, whole.crs));
        const std::array edges{(footprint.low.x - grid.easting) / grid.east_per_column,
                               (footprint.high.z - grid.northing) / grid.north_per_row,
                               (footprint.high.x - grid.easting) / grid.east_per_column,
                               (footprint.low.z - grid.northing) / grid.north_per_row};
        const auto edge = [&](std::size_t side) {
            return std::clamp(static_cast<int>(std::lround(edges[side])), 0,
                              side % 2 == 0 ? whole.columns : whole.rows);
        };
        const Window window{edge(0), edge(1), edge(2) - edge(0), edge(3) - edge(1)};
        const bool on_grid = std::ranges::all_of(
            edges, [](double cells) { return std::abs(cells - std::round(cells)) < most_misfit_cells; });
        if (!on_grid || !footprint.as_it_is || window.columns != tile.columns || window.rows != tile.rows) {
            const Xz corner = map_point(grid, window.column, window.row);
            TARN_TRY(resample_onto(gdal_, tile,
                                   {.columns = window.columns,
                                    .rows = window.rows,
                                    .placement = GeoTransform{corner.x, grid.east_per_column, 0, corner.z, 0,
                                                              grid.north_per_row},
                                    .crs = whole.crs},
                                   keys_.memory));
        }
        return window;
    }

    Result<void> paste(const InputFile& input, bool is_first, Raster& whole) {
        TARN_ASSIGN(Raster tile, read(input));
        if (!tile.unit.empty() && !whole.unit.empty() && metres_per(tile.unit) != metres_per(whole.unit)) {
            return Error{fmt::format("has heights in {}, and other tiles in {}; convert them to one unit",
                                     tile.unit, whole.unit)};
        }
        whole.unit = whole.unit.empty() ? tile.unit : whole.unit;
        whole.white = is_first || whole.white == tile.white ? tile.white : 0;
        TARN_ASSIGN(const Window window, fit(tile, whole));
        std::vector<float> given(window.columns);
        std::vector<float> kept(window.columns);
        std::size_t disagreements = 0;
        for (int row = 0; row < window.rows; ++row) {
            const Window line{window.column, window.row + row, window.columns, 1};
            TARN_TRY(tile.read({0, row, window.columns, 1}, given));
            TARN_TRY(whole.read(line, kept));
            for (std::size_t column = 0; column < kept.size(); ++column) {
                // Where tiles overlap, zeros are the collar of one.
                if (std::isnan(kept[column]) || (!std::isnan(given[column]) && given[column] != 0)) {
                    disagreements +=
                        kept[column] != 0 && std::abs(kept[column] - given[column]) > same_ground_m ? 1 : 0;
                    kept[column] = given[column];
                }
            }
            TARN_TRY(whole.write(line, kept));
        }
        if (!input.asked_for && disagreements > window.size() / 4) {
            return Error{"covers the same ground as another file there, with other heights; list the tiles "
                         "that you mean"};
        }
        return {};
    }

    GdalScope gdal_;
    const TerrainFile& keys_;
    std::vector<fs::path>& parts_;
    std::vector<std::string>& doubts_;
    std::set<float> markers_;
};

} // namespace

Result<Raster> read_tiles(const TerrainFile& keys, std::vector<fs::path>& parts,
                          std::vector<std::string>& doubts) {
    return TileReader(keys, parts, doubts).read_all();
}

} // namespace tarn::io
