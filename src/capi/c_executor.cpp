// tarn_plan.h: the plan as C sees it, and the executor.
#include "capi/c_executor.hpp"

#include <iterator>

namespace tarn::capi {

using PlanUse = plan::ResourceUse;
using PlanRegion = plan::Region;
TARN_TWINS(PlanUse, resource, host, use, slot, offset, bytes);
TARN_TWINS(PlanRegion, x, y, width, height, level, layer);

TARN_COPIED(plan::Resource, 13);
TARN_COPIED(plan::Slot, 8);
TARN_COPIED(plan::Shader, 2);
TARN_COPIED(plan::Pipeline, 15);
TARN_COPIED(plan::Step, 8);
TARN_COPIED(plan::Plan, 3);

TARN_SAME_VALUES(plan::Format, (none, TARN_FORMAT_NONE), (rgba8_unorm, TARN_FORMAT_RGBA8_UNORM),
                 (rg16_float, TARN_FORMAT_RG16_FLOAT), (rgba16_float, TARN_FORMAT_RGBA16_FLOAT),
                 (r32_float, TARN_FORMAT_R32_FLOAT), (rg32_float, TARN_FORMAT_RG32_FLOAT),
                 (rgba32_float, TARN_FORMAT_RGBA32_FLOAT), (rg32_uint, TARN_FORMAT_RG32_UINT),
                 (rgba32_uint, TARN_FORMAT_RGBA32_UINT), (depth32_float, TARN_FORMAT_DEPTH32_FLOAT),
                 (host_color, TARN_FORMAT_HOST_COLOR), (host_depth, TARN_FORMAT_HOST_DEPTH),
                 (host_motion, TARN_FORMAT_HOST_MOTION), (host_reactive, TARN_FORMAT_HOST_REACTIVE));
TARN_SAME_VALUES(plan::Use, (uniform, TARN_USE_UNIFORM), (storage_read, TARN_USE_STORAGE_READ),
                 (storage_write, TARN_USE_STORAGE_WRITE), (sampled, TARN_USE_SAMPLED),
                 (color_target, TARN_USE_COLOR_TARGET), (depth_target, TARN_USE_DEPTH_TARGET),
                 (arguments, TARN_USE_ARGUMENTS), (indices, TARN_USE_INDICES),
                 (condition, TARN_USE_CONDITION), (copy_source, TARN_USE_COPY_SOURCE),
                 (copy_destination, TARN_USE_COPY_DESTINATION), (query, TARN_USE_QUERY));
TARN_SAME_VALUES(plan::ResourceKind, (buffer, TARN_RESOURCE_BUFFER), (readback, TARN_RESOURCE_READBACK),
                 (image, TARN_RESOURCE_IMAGE), (image_array, TARN_RESOURCE_IMAGE_ARRAY),
                 (queries, TARN_RESOURCE_QUERIES));
TARN_SAME_VALUES(plan::Stage, (vertex, TARN_STAGE_VERTEX), (fragment, TARN_STAGE_FRAGMENT),
                 (compute, TARN_STAGE_COMPUTE));
TARN_SAME_VALUES(plan::SlotKind, (uniform_buffer, TARN_SLOT_UNIFORM_BUFFER),
                 (read_buffer, TARN_SLOT_READ_BUFFER), (written_buffer, TARN_SLOT_WRITTEN_BUFFER),
                 (texture, TARN_SLOT_TEXTURE), (read_image, TARN_SLOT_READ_IMAGE),
                 (written_image, TARN_SLOT_WRITTEN_IMAGE), (nearest_sampler, TARN_SLOT_NEAREST_SAMPLER),
                 (linear_sampler, TARN_SLOT_LINEAR_SAMPLER),
                 (repeating_sampler, TARN_SLOT_REPEATING_SAMPLER));
TARN_SAME_VALUES(plan::TextureShape, (flat, TARN_SHAPE_FLAT), (array, TARN_SHAPE_ARRAY),
                 (cube, TARN_SHAPE_CUBE));
TARN_SAME_VALUES(plan::DepthTest, (greater, TARN_DEPTH_GREATER), (always, TARN_DEPTH_ALWAYS));
TARN_SAME_VALUES(plan::Blend, (replace, TARN_BLEND_REPLACE), (over, TARN_BLEND_OVER),
                 (highest, TARN_BLEND_HIGHEST));
TARN_SAME_VALUES(plan::StepKind, (upload, TARN_STEP_UPLOAD), (clear, TARN_STEP_CLEAR), (copy, TARN_STEP_COPY),
                 (dispatch, TARN_STEP_DISPATCH), (draw, TARN_STEP_DRAW));
TARN_SAME_VALUES(plan::Part, (before, TARN_PART_BEFORE), (compute, TARN_PART_COMPUTE),
                 (after, TARN_PART_AFTER));
static_assert(TARN_MOST_PARAMETER_BYTES == plan::most_parameter_bytes && TARN_NO_SLOT == plan::no_slot);

namespace {

TarnPlanResource resource_of(const plan::Resource& from) {
    TarnPlanResource to{.name = name_of(from.name)};
    TARN_COPY(id, kind, uses, bytes, format, width, height, levels, layers, transient, first_use, last_use);
    return to;
}

TarnPlanSlot slot_of(const plan::Slot& from) {
    TarnPlanSlot to{.name = name_of(from.name)};
    TARN_COPY(binding, stage, kind, shape, unsigned_texels, filtered, format);
    return to;
}

TarnPlanShader shader_of(const plan::Shader& from) {
    return {name_of(from.name), from.spirv.data(), from.spirv.size()};
}

TarnPlanStep step_of(const plan::Step& from) {
    TarnPlanStep to{.uses = array_of<TarnPlanUse>(from.uses),
                    .use_count = from.uses.size(),
                    .bytes = from.bytes.data(),
                    .byte_count = from.bytes.size()};
    std::ranges::copy(from.counts, to.counts);
    TARN_COPY(kind, part, pass, pipeline, region);
    return to;
}

template <class C, class Cpp>
void convert(std::vector<C>& to, std::span<const Cpp> from, const auto& one) {
    to.resize(from.size());
    std::ranges::transform(from, to.begin(), one);
}

/// A callback may have filled it to its end.
template <std::size_t Size>
std::string text_of(const char (&text)[Size]) {
    return {std::begin(text), std::ranges::find(text, '\0')};
}

} // namespace

CallbackExecutor::CallbackExecutor(const TarnExecutor* callbacks)
    : callbacks_(read_sized(callbacks, tarn_init_executor, "executor")) {
    required(callbacks_.create_resources, "create_resources");
    required(callbacks_.destroy_resource, "destroy_resource");
    required(callbacks_.create_pipeline, "create_pipeline");
    required(callbacks_.run, "run");
}

Result<void> CallbackExecutor::outcome(TarnStatus status, const TarnError& error, std::string_view callback) {
    if (status == TARN_OK) {
        return {};
    }
    status_ = status;
    return Error{error.message[0] != '\0' ? text_of(error.message)
                                          : fmt::format("the executor's {} failed", callback),
                 "", 0, text_of(error.field)};
}

Result<void> CallbackExecutor::create(std::span<const plan::Resource> resources) {
    std::vector<TarnPlanResource> converted;
    convert(converted, resources, resource_of);
    TarnError error{};
    return outcome(callbacks_.create_resources(callbacks_.user, converted.data(), converted.size(), &error),
                   error, "create_resources");
}

void CallbackExecutor::destroy(plan::ResourceId resource) noexcept {
    callbacks_.destroy_resource(callbacks_.user, resource);
}

Result<void> CallbackExecutor::create(const plan::Pipeline& pipeline) {
    const plan::Pipeline& from = pipeline;
    std::vector<TarnPlanSlot> slots;
    convert(slots, from.slots, slot_of);
    TarnPlanPipeline to{.struct_size = sizeof to,
                        .pass = name_of(from.pass),
                        .serves = name_of(from.serves),
                        .compute = shader_of(from.compute),
                        .vertex = shader_of(from.vertex),
                        .fragment = shader_of(from.fragment),
                        .slots = slots.data(),
                        .slot_count = slots.size()};
    TARN_COPY(id, features, has_host_bindings, color, depth, depth_test, blend, has_host_shader);
    std::ranges::copy(from.group_size, to.group_size);
    TarnError error{};
    return outcome(callbacks_.create_pipeline(callbacks_.user, &to, &error), error, "create_pipeline");
}

Result<void> CallbackExecutor::run(const plan::Plan& plan) {
    convert(passes_, plan.passes, name_of);
    convert(steps_, plan.steps, step_of);
    const TarnPlan converted{sizeof converted, passes_.data(), passes_.size(),
                             steps_.data(),    steps_.size(),  plan.host_bindings};
    TarnError error{};
    return outcome(callbacks_.run(callbacks_.user, &converted, &error), error, "run");
}

std::span<const std::byte> CallbackExecutor::contents(plan::ResourceId readback) {
    std::size_t count = 0;
    const void* bytes =
        callbacks_.contents != nullptr ? callbacks_.contents(callbacks_.user, readback, &count) : nullptr;
    return {static_cast<const std::byte*>(bytes), bytes != nullptr ? count : 0};
}

} // namespace tarn::capi

using namespace tarn;
using namespace tarn::capi;

size_t tarn_plan_shader_count() {
    return plan::shaders().size();
}

TarnStatus tarn_plan_shader(size_t index, TarnPlanShader* shader, TarnError* error) {
    return guarded(
        error, [&] { required(shader, "shader") = shader_of(element(plan::shaders(), index, "shaders")); });
}

const TarnPlanUse* tarn_plan_find_use(const TarnPlanStep* step, uint8_t use) {
    for (std::size_t at = 0; step != nullptr && at < step->use_count; ++at) {
        if (step->uses[at].use == use) {
            return &step->uses[at];
        }
    }
    return nullptr;
}

void tarn_init_executor(TarnExecutor* executor, size_t size) {
    initialise(executor, size, {});
}
