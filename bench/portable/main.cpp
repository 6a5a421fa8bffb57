// `tarn bench` alone, without GDAL or a window, for tools/bundle.
#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"

#include <cstdio>

tarn::Result<void> tarn::cli::bench_edit(Bench& /*bench*/) {
    std::fputs("edit_latency and paint_latency need the whole program, and are left out\n", stderr);
    return {};
}

tarn::Result<void> tarn::cli::bench_edit_frame(Bench& /*bench*/) {
    std::fputs("edit_frame needs the whole program, and is left out\n", stderr);
    return {};
}

int main(int argc, char** argv) try {
    if (argc > 3 || (argc > 1 && argv[1][0] == '-')) {
        std::fputs(
            "usage: tarn-bench [ROW|shaders [DEVICE]], as tarn bench --only ROW|--shaders --device DEVICE\n",
            stderr);
        return 2;
    }
    const std::string only = argc > 1 ? argv[1] : "";
    const auto outcome = tarn::cli::run_benchmarks(
        {.only = only, .device = argc > 2 ? argv[2] : "", .shaders = only == "shaders"});
    if (!outcome) {
        tarn::cli::print_error(outcome.error());
    }
    return outcome ? 0 : 1;
} catch (const std::exception& failure) {
    tarn::cli::print_error({failure.what()});
    return 1;
}
