#include "render/plan/pipelines.hpp"

#include "core/suggest.hpp"
#include "core/try.hpp"
#include "render/plan/name.hpp"
#include "render/shaderlib/frame_shared.glsl"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::render {
namespace {

std::string frames_served(uint features) {
    constexpr std::array names{"pools",
                               "hulls",
                               "ripples",
                               "rain",
                               "lamps",
                               "a wet lens",
                               "algae",
                               "a host's ambient light",
                               "an unusual camera",
                               "paint",
                               "changed levels",
                               "rapids"};
    static_assert(with_any_frame + 1 == 1U << names.size());
    std::string lacking;
    for (uint bit = 1; const char* name : names) {
        if ((features & bit) == 0) {
            lacking.append(lacking.empty() ? "frames without " : " or ").append(name);
        }
        bit *= 2;
    }
    return lacking.empty() ? "any frame" : lacking;
}

plan::Stage stage_of(std::string_view name) {
    return name.ends_with(".comp")   ? plan::Stage::compute
           : name.ends_with(".vert") ? plan::Stage::vertex
                                     : plan::Stage::fragment;
}

} // namespace

Result<void> Pipelines::replace_shaders(std::span<const HostShader> shaders) {
    for (const HostShader& given : shaders) {
        const auto own = std::ranges::find(plan::shaders(), given.name, &plan::Shader::name);
        if (own == plan::shaders().end()) {
            std::vector<std::string_view> names;
            std::ranges::transform(plan::shaders(), std::back_inserter(names), &plan::Shader::name);
            return Error{fmt::format("Tarn has no shader \"{}\"; {}", given.name, suggest(given.name, names)),
                         "", 0, "host_shaders"};
        }
        Code& code = code_[own->name];
        code.replacement.assign(given.spirv.begin(), given.spirv.end());
        TARN_ASSIGN(code.reflection, reflect({own->name, code.replacement}, stage_of(own->name)));
    }
    return {};
}

Result<plan::Shader> Pipelines::add_stage(const plan::Shader& shader, plan::Stage stage,
                                          KnownPipeline& pipeline) {
    Code& code = code_[shader.name];
    if (!code.reflection) {
        TARN_ASSIGN(code.reflection, reflect(shader, stage));
    }
    for (const auto& [name, slot] : code.reflection->bindings) {
        if (const auto taken = std::ranges::find(pipeline.slots, slot.binding, &plan::Slot::binding);
            taken != pipeline.slots.end()) {
            return Error{fmt::format("has \"{}\" and \"{}\" at one binding; let the compiler number them",
                                     taken->name, name),
                         "", 0, std::string(shader.name)};
        }
        pipeline.slots.push_back(slot);
        pipeline.slots.back().name = name;
        pipeline.slot_hashes.push_back(hash_of(name));
    }
    pipeline.has_parameters |= code.reflection->has_parameters;
    pipeline.has_host_bindings |= code.reflection->has_host_bindings;
    pipeline.group_size = code.reflection->group_size;
    pipeline.has_host_shader |= !code.replacement.empty();
    return code.replacement.empty() ? shader : plan::Shader{shader.name, code.replacement};
}

Result<const KnownPipeline*> Pipelines::find(const PipelineKey& key, std::string_view pass) {
    for (const auto& known : known_) {
        if (known->key == key) {
            return known.get();
        }
    }
    known_.reserve(known_.size() + 1);
    auto known = std::make_unique<KnownPipeline>(key, static_cast<plan::PipelineId>(known_.size() + 1),
                                                 frames_served(key.features));
    plan::Pipeline pipeline{.id = known->id,
                            .pass = pass,
                            .serves = known->serves,
                            .features = key.features,
                            .color = key.color,
                            .depth = key.depth,
                            .depth_test = key.depth_test,
                            .blend = key.blend};
    if (key.fragment == nullptr) {
        TARN_ASSIGN(pipeline.compute, add_stage(*key.first, plan::Stage::compute, *known));
    } else {
        TARN_ASSIGN(pipeline.vertex, add_stage(*key.first, plan::Stage::vertex, *known));
        TARN_ASSIGN(pipeline.fragment, add_stage(*key.fragment, plan::Stage::fragment, *known));
    }
    pipeline.slots = known->slots;
    pipeline.has_host_bindings = known->has_host_bindings;
    pipeline.has_host_shader = known->has_host_shader;
    pipeline.group_size = known->group_size;
    TARN_TRY(executor_.create(pipeline));
    return known_.emplace_back(std::move(known)).get();
}

} // namespace tarn::render
