// What the driver's compiler makes of each pipeline. Nothing is allocated or drawn, so a driver that only
// pretends to have a GPU can answer too.
#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/try.hpp"
#include "executors/vulkan/programs.hpp"
#include "host/context.hpp"

#include <tarn/planner.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace tarn::cli {
namespace {

/// Makes pipelines, and nothing else.
class Compiler final : public plan::Executor {
public:
    struct Made {
        std::string_view pass, serves;
        VkPipeline pipeline;
    };

    explicit Compiler(vulkan::Programs programs) : programs_(std::move(programs)) {}

    Result<void> create(std::span<const plan::Resource> /*resources*/) override { return {}; }
    void destroy(plan::ResourceId /*resource*/) noexcept override {}
    Result<void> run(const plan::Plan& /*plan*/) override { return {}; }
    std::span<const std::byte> contents(plan::ResourceId /*readback*/) override { return {}; }
    Result<void> create(const plan::Pipeline& pipeline) override {
        TARN_TRY(programs_.add(pipeline));
        made.push_back({pipeline.pass, pipeline.serves, programs_[pipeline.id].pipeline});
        return {};
    }

    std::vector<Made> made;

private:
    vulkan::Programs programs_;
};

} // namespace

Result<void> report_shaders(const std::string& device, bool json) {
    TARN_ASSIGN(const auto context, host::Context::create({.device = device}, host::Statistics::captured));
    const RendererDesc desc{context->host()};
    TARN_ASSIGN(vulkan::Programs programs, vulkan::Programs::create(context->device(), desc));
    Compiler compiler(std::move(programs));
    TARN_ASSIGN(plan::Planner planner, plan::Planner::create({.features = desc.host.enabled}, compiler));
    TARN_TRY(planner.create_view({1920, 1080}));
    auto listed = nlohmann::ordered_json::array();
    std::string text = fmt::format("Device: {}\n", context->device_name());
    for (const auto& [pass, serves, pipeline] : compiler.made) {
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
