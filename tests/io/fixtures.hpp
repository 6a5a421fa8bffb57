// Small map files, written by GDAL itself, and the way from them to an answer.
#pragma once

#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_srs_api.h>
#include <tinyexr.h>

#include <functional>

namespace tarn::test {

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "\"" << part << "\" is not in \"" << text << "\"";
}

inline std::string joined(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += line + "\n";
    }
    return text;
}

struct RasterFixture {
    int columns = 4;
    int rows = 3;
    std::function<double(int column, int row, int band)> value = [](int column, int row, int) {
        return 10.0 * row + column;
    };
    int bands = 1;
    GDALDataType type = GDT_Float32;
    const char* driver = "GTiff";
    std::optional<std::array<double, 6>> placement{}; // GDAL's geotransform
    const char* crs = nullptr;
    std::function<void(GDALRasterBandH)> describe_band{};
};

inline std::filesystem::path write_raster(const std::filesystem::path& path, RasterFixture raster) {
    GDALAllRegister();
    GDALDatasetH memory = GDALCreate(GDALGetDriverByName("MEM"), "", raster.columns, raster.rows,
                                     raster.bands, raster.type, nullptr);
    std::vector<double> values;
    for (int band = 0; band < raster.bands; ++band) {
        for (int index = 0; index < raster.columns * raster.rows; ++index) {
            values.push_back(raster.value(index % raster.columns, index / raster.columns, band));
        }
    }
    EXPECT_EQ(GDALDatasetRasterIO(memory, GF_Write, 0, 0, raster.columns, raster.rows, values.data(),
                                  raster.columns, raster.rows, GDT_Float64, raster.bands, nullptr, 0, 0, 0),
              CE_None);
    if (raster.placement) {
        GDALSetGeoTransform(memory, raster.placement->data());
    }
    if (raster.crs != nullptr) {
        OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
        OSRSetFromUserInput(crs, raster.crs);
        OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
        GDALSetSpatialRef(memory, crs);
        OSRRelease(crs);
    }
    if (raster.describe_band) {
        raster.describe_band(GDALGetRasterBand(memory, 1));
    }
    GDALClose(GDALCreateCopy(GDALGetDriverByName(raster.driver), path.string().c_str(), memory, FALSE,
                             nullptr, nullptr, nullptr));
    GDALClose(memory);
    return path;
}

using Affine = std::array<double, 6>;
using Range = std::array<double, 2>;

class TerrainFiles : public testing::Test {
protected:
    Terrain load(const RasterFixture& raster, TerrainFile file = {}) {
        file.path = write_raster(scratch / "terrain", raster);
        return must(load_terrain(file, &warnings));
    }
    std::string refusal(const RasterFixture& raster, TerrainFile file = {}) {
        file.path = write_raster(scratch / "terrain", raster);
        return error_text(load_terrain(file));
    }

    Scratch scratch;
    std::vector<std::string> warnings;
};

inline Xz to_world(const Terrain& terrain, Xz map_point) {
    must(world_from_map(terrain.map, {&map_point, 1}));
    return map_point;
}

/// As tinyexr reads it.
struct ExrPixels {
    explicit ExrPixels(const std::filesystem::path& path) {
        float* pixels = nullptr;
        EXPECT_EQ(LoadEXR(&pixels, &columns, &rows, path.string().c_str(), nullptr), TINYEXR_SUCCESS);
        rgba.assign(pixels, pixels + (pixels != nullptr ? std::ptrdiff_t{4} * columns * rows : 0));
        std::free(pixels);
    }

    int columns = 0;
    int rows = 0;
    std::vector<float> rgba;
};

/// Packs files, each a name and its bytes, into a zip archive.
inline std::filesystem::path write_zip(const std::filesystem::path& path,
                                       const std::vector<std::pair<std::string, std::string>>& files) {
    for (const auto& [name, bytes] : files) {
        VSILFILE* member = VSIFOpenL(("/vsizip/" + path.string() + "/" + name).c_str(), "wb");
        VSIFWriteL(bytes.data(), 1, bytes.size(), member);
        VSIFCloseL(member);
    }
    return path;
}

/// Scenes on a flat square kilometre whose north-west corner is at (500000, 1000) in UTM zone 31 north.
class SceneFiles : public testing::Test {
protected:
    SceneFiles() {
        write_raster(scratch / "flat.tif", {.columns = 10,
                                            .rows = 10,
                                            .value = [](int, int, int) { return 50; },
                                            .placement = std::array<double, 6>{500000, 100, 0, 1000, 0, -100},
                                            .crs = "EPSG:32631"});
    }

    /// `rest` starts on line 3.
    Result<Scene> load(const std::string& rest) {
        return load_scene(scratch.write("valley.toml", "[terrain]\nfile = \"flat.tif\"\n" + rest), {},
                          &warnings);
    }

    std::string refusal(const std::string& text) {
        return error_text(parse_scene(text, scratch / "valley.toml"));
    }

    Scratch scratch;
    std::vector<std::string> warnings;
};

/// A glTF file of one node, whose triangles are in a .bin beside it. `node` is more of the node's JSON.
inline std::filesystem::path write_gltf(const Scratch& scratch, const std::string& name,
                                        const std::vector<float>& xyz, const std::string& node = "") {
    const std::string bytes(reinterpret_cast<const char*>(xyz.data()), xyz.size() * sizeof(float));
    scratch.write("corners.bin", bytes);
    const std::string length = std::to_string(bytes.size());
    return scratch.write(name, R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{)" + node + R"("mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )" +
                                   std::to_string(xyz.size() / 3) + R"(}],
        "bufferViews": [{"buffer": 0, "byteLength": )" +
                                   length + R"(}],
        "buffers": [{"uri": "corners.bin", "byteLength": )" +
                                   length + "}]}");
}

/// With every tile loaded.
inline World baked(const Scene& scene) {
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    return world;
}

inline SurfaceSample water_at(const Snapshot& world, Xz place) {
    SurfaceSample sample;
    must(sample_still_water(world, std::array{DVec3{place.x, topmost, place.z}}, {&sample, 1}));
    return sample;
}

} // namespace tarn::test
