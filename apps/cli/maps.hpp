// The ways in and out: tarn init and tarn export.
#pragma once

#include <tarn/export.hpp>
#include <tarn/starter.hpp>

namespace tarn::cli {

struct InitOptions : StarterDesc {
    Replace replace = Replace::own;
    bool json = false;
};
Result<void> run_init(const InitOptions& options);

struct ExportOptions : ExportDesc {
    std::filesystem::path input{};
    std::optional<double> time_s{};
    bool json = false;
};
Result<void> run_export(const ExportOptions& options);

} // namespace tarn::cli
