// The commands of `tarn`. main.cpp fills their options.
#pragma once

#include <tarn/renderer.hpp>
#include <tarn/replace.hpp>
#include <tarn/result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tarn::cli {

struct BakeOptions {
    std::filesystem::path scene{};
    std::filesystem::path output{};
    int threads = 0;               // 0 for all
    std::filesystem::path cache{}; // empty for the user's own
    bool no_cache = false;
    bool json = false;
    Replace replace = Replace::own;
};
Result<void> run_bake(const BakeOptions& options);

struct InfoOptions {
    std::filesystem::path world{};
    bool json = false;
};
Result<void> run_info(const InfoOptions& options);

/// What --level and --wind change, once the world is open.
struct Conditions {
    std::vector<std::pair<std::string, double>> levels_m{}; // by a body's name
    std::optional<std::pair<double, double>> wind{};        // m/s, and its bearing
};

struct QueryOptions {
    std::filesystem::path input{};
    std::filesystem::path points{};
    std::filesystem::path pools{};
    double time_s = 0;
    bool map = false;
    bool keep = false;
    bool motion = false;
    Conditions conditions{};
    bool json = false;
};
Result<void> run_query(const QueryOptions& options);

struct PictureOptions {
    std::pair<int, int> size{1280, 720};
    std::optional<double> time_s{};
    std::optional<int> samples{};
    std::string device{};
    bool validate = false;
    bool json = false;
    Quality quality = Quality::medium;
    Replace replace = Replace::own;
};

struct RenderOptions : PictureOptions {
    std::filesystem::path scene{};
    std::filesystem::path output{};
    std::string camera{};
    int frames = 1;
    double exposure_stops = 0;
    std::string view = "picture";
    Tessellation tessellation = Tessellation::automatic;
    Conditions conditions{};
};
Result<void> run_render(const RenderOptions& options);

struct DemoOptions : PictureOptions {
    std::string name = "valley";
    bool pictures = false; // even where there is a display
};
Result<void> run_demo(const DemoOptions& options);

struct BenchOptions {
    std::string only{};
    std::string device{};
    bool json = false;
    std::filesystem::path chart{};
    bool shaders = false;
    Quality quality = Quality::medium; // of the shaders
    Replace replace = Replace::own;
};
Result<void> run_bench(const BenchOptions& options);

/// As `run_bench`, without the chart.
struct Bench;
Result<Bench> run_benchmarks(const BenchOptions& options);

} // namespace tarn::cli
