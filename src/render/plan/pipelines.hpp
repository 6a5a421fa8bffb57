// The pipelines that the executor has made, found again by what they are made of.
#pragma once

#include "render/plan/reflection.hpp"

#include <tarn/planner.hpp>

#include <map>

namespace tarn::render {

struct PipelineKey {
    const plan::Shader* first = nullptr; // compute, or else vertex
    const plan::Shader* fragment = nullptr;
    std::uint32_t features = 0;
    plan::Format color = plan::Format::none;
    plan::Format depth = plan::Format::none;
    plan::DepthTest depth_test = plan::DepthTest::greater;
    plan::Blend blend = plan::Blend::replace;

    bool operator==(const PipelineKey&) const = default;
};

struct KnownPipeline {
    PipelineKey key{};
    plan::PipelineId id = 0;
    std::string serves{};
    std::vector<plan::Slot> slots{};
    std::vector<std::uint64_t> slot_hashes{}; // of their names
    bool has_parameters = false;
    bool has_host_bindings = false;
    bool has_host_shader = false;
    std::array<std::uint32_t, 3> group_size{};
};

class Pipelines {
public:
    explicit Pipelines(plan::Executor& executor) : executor_(executor) {}

    /// Before any pipeline is made.
    Result<void> replace_shaders(std::span<const HostShader> shaders);

    /// Makes it the first time.
    Result<const KnownPipeline*> find(const PipelineKey& key, std::string_view pass);

private:
    struct Code {
        std::vector<std::uint32_t> replacement{};
        std::optional<Reflection> reflection{};
    };

    Result<plan::Shader> add_stage(const plan::Shader& shader, plan::Stage stage, KnownPipeline& pipeline);

    plan::Executor& executor_;
    std::map<std::string_view, Code> code_;
    std::vector<std::unique_ptr<KnownPipeline>> known_;
};

} // namespace tarn::render
