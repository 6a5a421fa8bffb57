// tarn bench with its chart, which the portable program does without.
#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::cli {
namespace {

/// A bar for each row, from a ratio of 1, on a scale of doublings.
Result<void> write_chart(std::span<const BenchRow> rows, std::string device, const io::Output& output) {
    constexpr int row_height = 22;
    constexpr double even_x = 420;
    constexpr double doubling_width = 48;
    std::erase_if(device, [](char letter) { return letter == '<' || letter == '&'; });
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{}" font-family="sans-serif" font-size="13">)"
        R"(<rect width="100%" height="100%" fill="white"/><text x="10" y="20">Baseline over cost. {}</text>)",
        row_height * (rows.size() + 2), device);
    for (int y = row_height + 10; const BenchRow& row : rows) {
        const double ratio = row.baseline / row.value;
        const double x = even_x + doubling_width * std::clamp(std::log2(ratio), -4.5, 6.0);
        svg += fmt::format(
            "\n"
            R"(<text x="10" y="{}">{}</text><rect x="{:.1f}" y="{}" width="{:.1f}" height="16" fill="{}"/>)"
            R"(<text x="{:.1f}" y="{}">{:.2f}</text>)",
            y + 13, row.name, std::min(x, even_x), y, std::abs(x - even_x) + 1, ratio < 1 ? "#c80" : "#27a",
            std::max(x, even_x) + 6, y + 13, ratio);
        y += row_height;
    }
    TARN_TRY(io::write_marked(output, svg + "\n<!-- ", " -->\n</svg>\n"));
    return {};
}

} // namespace

Result<void> run_bench(const BenchOptions& options) {
    Outputs outputs;
    if (!options.chart.empty()) {
        outputs.files.push_back({options.chart, options.replace});
    }
    TARN_TRY(outputs.check_places({}));
    TARN_TRY(outputs.check_replacements());
    TARN_ASSIGN(const Bench bench, run_benchmarks(options));
    return options.chart.empty() ? Result<void>{}
                                 : write_chart(bench.rows, bench.device, outputs.files.front());
}

} // namespace tarn::cli
