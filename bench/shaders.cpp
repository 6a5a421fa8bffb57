// What the driver's compiler makes of each pipeline. Nothing is allocated or drawn, so a driver that only
// pretends to have a GPU can answer too.
#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/try.hpp"
#include "host/context.hpp"
#include "render/program.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tarn::cli {

Result<void> report_shaders(const std::string& device, bool json) {
    TARN_ASSIGN(const auto context, stage::Context::create({.device = device}, stage::Statistics::captured));
    const RendererDesc desc{context->host()};
    const ViewDesc view{.tessellation =
                            desc.host.enabled.int64_atomics ? Tessellation::compute : Tessellation::raster};
    TARN_ASSIGN(const gpu::Layout layout, render::create_layout(context->device()));
    TARN_ASSIGN(const auto program, render::Program::create(context->device(), layout, desc, view));
    auto listed = nlohmann::ordered_json::array();
    std::string text = fmt::format("Device: {}\n", context->device_name());
    for (const auto& [pass, serves, pipeline] : program.pipelines()) {
        TARN_ASSIGN(const auto shaders, gpu::statistics_of(context->device(), pipeline));
        for (const auto& [shader, figures] : shaders) {
            auto named = nlohmann::ordered_json::object();
            text += fmt::format("{}, {}, {}\n ", pass, shader, serves);
            for (const auto& [name, value] : figures) {
                named[name] = value;
                text += fmt::format(" {}: {:g};", name, value);
            }
            text += '\n';
            listed.push_back({{"pass", pass}, {"shader", shader}, {"serves", serves}, {"statistics", named}});
        }
    }
    if (json) {
        print_json({{"device", context->device_name()}, {"shaders", listed}});
    } else {
        fmt::print("{}", text);
    }
    return {};
}

} // namespace tarn::cli
