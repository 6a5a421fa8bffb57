// Benchmarks. Each group measures its rows beside their baselines, in one run.
#pragma once

#include <tarn/result.hpp>
#include <tarn/scene.hpp>
#include <tarn/view.hpp>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace tarn::cli {

/// Value and baseline are costs.
struct BenchRow {
    std::string name;
    std::string unit;
    double value = 0;
    double baseline = 0;
    std::string compares;
    double spread = 0; // of the value: the distance between its quartiles, over its median
};

/// One side's cost in each round. The sides of a row take turns, and the first round only warms them up.
using Rounds = std::vector<double>;

struct Bench {
    std::string device; // comes in as the choice of device, and leaves as its name
    std::vector<BenchRow> rows{};

    void add(std::string name, std::string unit, Rounds value, Rounds baseline, std::string compares);
};

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A fresh place for a bake's cache, removed with all that is in it.
struct ScratchFolder {
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    std::filesystem::path path;
};

Result<void> bench_waves(Bench& bench);
Result<void> bench_flow(Bench& bench);
Result<void> bench_flow_growth(Bench& bench);
Result<void> bench_live(Bench& bench);
Result<void> bench_bake_threads(Bench& bench);
Result<void> bench_bake_sizes(Bench& bench);
Result<void> bench_queries(Bench& bench);
Result<void> bench_edit(Bench& bench);
Result<void> bench_edit_frame(Bench& bench);
Result<void> bench_record(Bench& bench);
Result<void> bench_arrangements(Bench& bench);
Result<void> bench_floor(Bench& bench);
Result<void> bench_sharing(Bench& bench);
Result<void> bench_shares(Bench& bench);
Result<void> bench_worlds(Bench& bench);
Result<void> bench_sizes(Bench& bench);
Result<void> bench_memory(Bench& bench);

/// Prints each pass's instructions, samples and registers, where the driver gives them, and its bytes.
Result<void> report_shaders(const std::string& device, Quality quality, bool json);

/// Square lakes in a grid, from the terrain's corner on. The first is around (50, 50), at a level of 0.
Scene lakes_scene(int count);

/// The milliseconds of one pass that takes 16 bilinear RGBA16F samples at each pixel. The other side takes
/// its turn in `after_each` round.
Result<Rounds> time_sampling(const std::string& device, int width, int height, int rounds,
                             const std::function<Result<void>()>& after_each);

} // namespace tarn::cli
