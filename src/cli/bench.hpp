// Benchmarks. Each group measures its rows beside their baselines, in one run.
#pragma once

#include <tarn/result.hpp>

#include <algorithm>
#include <chrono>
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
};

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

Result<void> bench_waves(std::vector<BenchRow>& rows);
Result<void> bench_flow(std::vector<BenchRow>& rows);
Result<void> bench_bake(std::vector<BenchRow>& rows);
Result<void> bench_queries(std::vector<BenchRow>& rows);

/// `device` comes in as the choice of device, and leaves as its name.
Result<void> bench_passes(std::vector<BenchRow>& rows, std::string& device);

} // namespace tarn::cli
