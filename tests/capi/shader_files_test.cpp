// Every pipeline's slots, against SPIRV-Cross's reflection and the bindings in its HLSL and MSL files.
#include "support/support.hpp"

#include <tarn/planner.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <spirv_cross_c.h>

#include <map>
#include <set>

namespace tarn::test {
namespace {

using plan::SlotKind;
using testing::ContainsRegex, testing::HasSubstr;

struct StageOfPipeline {
    plan::Shader shader;
    std::array<std::uint32_t, 3> group_size{};
    std::vector<plan::Slot> slots{};
};

/// Keeps what four views and the ripples make, which is every pipeline.
class Collector : public plan::Executor {
public:
    Collector() {
        World world = must(World::open_file(TARN_SOURCE_DIR "/tests/world/version-1.tarn"));
        planner_ = must(plan::Planner::create(
            {.features = {true, true, true}, .target_motion = true, .target_reactive = true}, *this));
        must(planner_->create_view({.width = 64, .height = 64}));
        must(planner_->create_view({.width = 64, .height = 64, .quality = Quality::high, .veil = true}));
        must(planner_->create_view({.width = 64, .height = 64, .quality = Quality::reference}));
        balloting_ = must(plan::Planner::create({.features = {.subgroup_ballot = true}}, *this));
        must(balloting_->create_view({.width = 64, .height = 64}));
        must(planner_->update(world.snapshot(), 0));
        must(planner_->stir({}));
    }
    ~Collector() override {
        planner_.reset();
        balloting_.reset();
    }

    Result<void> create(const plan::Pipeline& pipeline) override {
        for (const auto& [shader, stage] : {std::pair{pipeline.compute, plan::Stage::compute},
                                            {pipeline.vertex, plan::Stage::vertex},
                                            {pipeline.fragment, plan::Stage::fragment}}) {
            if (!shader.spirv.empty()) {
                std::ranges::copy_if(
                    pipeline.slots,
                    std::back_inserter(stages.emplace_back(shader, pipeline.group_size).slots),
                    [wanted = stage](const plan::Slot& slot) { return slot.stage == wanted; });
            }
        }
        return {};
    }
    Result<void> create(std::span<const plan::Resource> /*resources*/) override { return {}; }
    void destroy(plan::ResourceId /*resource*/) noexcept override {}
    Result<void> run(const plan::Plan& /*plan*/) override { return {}; }
    std::span<const std::byte> contents(plan::ResourceId /*readback*/) override { return {}; }

    std::vector<StageOfPipeline> stages;

private:
    std::optional<plan::Planner> planner_, balloting_; // which own the slots' names
};

/// A block's name is in snake case in a slot, so case and underscores are left out.
std::string describe(const plan::Slot& slot) {
    std::string name;
    for (const unsigned char letter : slot.name) {
        name.append(letter != '_' ? 1 : 0, static_cast<char>(std::tolower(letter)));
    }
    return fmt::format("{} at {}: kind {}, shape {}, unsigned {}, filtered {}, format {}", name, slot.binding,
                       static_cast<int>(slot.kind), static_cast<int>(slot.shape), slot.unsigned_texels,
                       slot.filtered, static_cast<int>(slot.format));
}

class CrossReflection {
public:
    explicit CrossReflection(std::span<const std::uint32_t> spirv) {
        spvc_parsed_ir parsed = nullptr;
        spvc_set active = nullptr;
        spvc_variable_id dummy_sampler = 0;
        check(spvc_context_create(&context_));
        check(spvc_context_parse_spirv(context_, spirv.data(), spirv.size(), &parsed));
        check(spvc_context_create_compiler(context_, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_COPY,
                                           &code_));
        check(spvc_compiler_get_active_interface_variables(code_, &active));
        check(spvc_compiler_create_shader_resources_for_active_variables(code_, &resources_, active));

        const spvc_combined_image_sampler* pairs = nullptr;
        std::size_t count = 0;
        check(spvc_compiler_build_dummy_sampler_for_combined_images(code_, &dummy_sampler));
        check(spvc_compiler_build_combined_image_samplers(code_));
        check(spvc_compiler_get_combined_image_samplers(code_, &pairs, &count));
        for (const spvc_combined_image_sampler& pair : std::span(pairs, count)) {
            const std::string_view sampler = spvc_compiler_get_name(code_, pair.sampler_id);
            if (sampler == "linear_sampler" || sampler == "repeating_sampler") {
                filtered_.insert(pair.image_id);
            }
        }
    }
    CrossReflection(const CrossReflection&) = delete;
    CrossReflection& operator=(const CrossReflection&) = delete;
    ~CrossReflection() { spvc_context_destroy(context_); }

    [[nodiscard]] std::span<const spvc_reflected_resource> list(spvc_resource_type type) const {
        const spvc_reflected_resource* first = nullptr;
        std::size_t count = 0;
        check(spvc_resources_get_resource_list_for_type(resources_, type, &first, &count));
        return {first, count};
    }

    [[nodiscard]] std::vector<plan::Slot> slots() const {
        std::vector<plan::Slot> found;
        for (const spvc_resource_type type :
             {SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
              SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
              SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS}) {
            std::ranges::transform(list(type), std::back_inserter(found),
                                   [&](const spvc_reflected_resource& one) { return slot_of(type, one); });
        }
        return found;
    }

    [[nodiscard]] std::array<std::uint32_t, 3> group_size() const {
        const auto side = [&](unsigned axis) {
            return spvc_compiler_get_execution_mode_argument_by_index(code_, SpvExecutionModeLocalSize, axis);
        };
        return {side(0), side(1), side(2)};
    }

private:
    void check(spvc_result result) const {
        if (result != SPVC_SUCCESS) {
            throw std::runtime_error(spvc_context_get_last_error_string(context_));
        }
    }

    [[nodiscard]] plan::Slot slot_of(spvc_resource_type type, const spvc_reflected_resource& resource) const {
        using enum plan::Format;
        static const std::map<SpvImageFormat, plan::Format> formats{
            {SpvImageFormatUnknown, none},         {SpvImageFormatRgba8, rgba8_unorm},
            {SpvImageFormatRgba16f, rgba16_float}, {SpvImageFormatR32f, r32_float},
            {SpvImageFormatRg32f, rg32_float},     {SpvImageFormatRgba32f, rgba32_float},
            {SpvImageFormatRg32ui, rg32_uint},     {SpvImageFormatRgba32ui, rgba32_uint}};
        static const std::map<std::string_view, SlotKind> samplers{
            {"nearest_sampler", SlotKind::nearest_sampler},
            {"linear_sampler", SlotKind::linear_sampler},
            {"repeating_sampler", SlotKind::repeating_sampler}};
        plan::Slot slot{resource.name,
                        spvc_compiler_get_decoration(code_, resource.id, SpvDecorationBinding)};
        if (type == SPVC_RESOURCE_TYPE_STORAGE_BUFFER) {
            const SpvDecoration* first = nullptr;
            std::size_t count = 0;
            check(spvc_compiler_get_buffer_block_decorations(code_, resource.id, &first, &count));
            const bool read_only = std::count(first, first + count, SpvDecorationNonWritable) > 0;
            slot.kind = read_only ? SlotKind::read_buffer : SlotKind::written_buffer;
        } else if (type == SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS) {
            slot.kind = samplers.at(resource.name);
        } else if (type != SPVC_RESOURCE_TYPE_UNIFORM_BUFFER) {
            spvc_type image = spvc_compiler_get_type_handle(code_, resource.base_type_id);
            spvc_type texel = spvc_compiler_get_type_handle(code_, spvc_type_get_image_sampled_type(image));
            slot.kind = type != SPVC_RESOURCE_TYPE_STORAGE_IMAGE ? SlotKind::texture
                        : spvc_compiler_has_decoration(code_, resource.id, SpvDecorationNonWritable) != 0
                            ? SlotKind::read_image
                            : SlotKind::written_image;
            slot.shape = spvc_type_get_image_dimension(image) == SpvDimCube ? plan::TextureShape::cube
                         : spvc_type_get_image_arrayed(image) != 0          ? plan::TextureShape::array
                                                                            : plan::TextureShape::flat;
            slot.unsigned_texels = spvc_type_get_basetype(texel) == SPVC_BASETYPE_UINT32;
            slot.filtered = filtered_.contains(resource.id);
            slot.format = formats.at(spvc_type_get_image_storage_format(image));
        }
        return slot;
    }

    spvc_context context_ = nullptr;
    spvc_compiler code_ = nullptr;
    spvc_resources resources_ = nullptr;
    std::set<spvc_variable_id> filtered_;
};

std::multiset<std::string> describe(std::span<const plan::Slot> slots) {
    std::multiset<std::string> lines;
    for (const plan::Slot& slot : slots) {
        lines.insert(describe(slot));
    }
    return lines;
}

TEST(ShaderFiles, SlotsAreWhatSpirvCrossFinds) {
    const Collector made;
    std::set<std::string_view> seen;
    for (const auto& [shader, group_size, slots] : made.stages) {
        EXPECT_EQ(group_size, CrossReflection(shader.spirv).group_size()) << shader.name;
        EXPECT_EQ(describe(slots), describe(CrossReflection(shader.spirv).slots())) << shader.name;
        seen.insert(shader.name);
    }
    for (const plan::Shader& shader : plan::shaders()) {
        EXPECT_TRUE(seen.contains(shader.name)) << "no pipeline has " << shader.name;
    }
}

std::string file_of(const plan::Shader& shader, const char* folder, const char* ending) {
    return read_file(fmt::format("{}/{}/{}.{}", TARN_SHADER_DIR, folder, shader.name, ending));
}

TEST(ShaderFiles, SpirvIsTheLibrarys) {
    for (const plan::Shader& shader : plan::shaders()) {
        const std::string_view words(reinterpret_cast<const char*>(shader.spirv.data()),
                                     shader.spirv.size_bytes());
        EXPECT_TRUE(file_of(shader, "spirv", "spv") == words) << shader.name;
    }
}

/// The lines of HLSL, or the arguments in MSL, that have `mark`.
std::vector<std::string> declarations(const std::string& code, std::string_view mark, const char* ends) {
    std::vector<std::string> found;
    for (std::size_t at = code.find(mark); at != std::string::npos; at = code.find(mark, at + 1)) {
        const std::size_t start = code.find_last_of(ends, at) + 1;
        found.push_back(code.substr(start, code.find(')', at) + 1 - start));
    }
    return found;
}

/// Calls `check` for each shader that has no 64-bit atomics and no ballot.
void for_each_translated(const auto& check) {
    for (const plan::Shader& shader : plan::shaders()) {
        if (shader.name != "small_quads.comp" && shader.name != "large_quads.comp" &&
            shader.name != "tiles_ballot.comp") {
            SCOPED_TRACE(shader.name);
            check(shader, CrossReflection(shader.spirv));
        }
    }
}

TEST(ShaderFiles, HlslHasTheRegistersOfTheManual) {
    for_each_translated([](const plan::Shader& shader, const CrossReflection& reflection) {
        const std::string code = file_of(shader, "hlsl", "hlsl");
        ASSERT_THAT(code, HasSubstr(" main(")) << "the tests need spirv-cross";
        std::vector<testing::Matcher<std::string>> wanted;
        for (const plan::Slot& slot : reflection.slots()) {
            constexpr std::array forms{"cbuffer {} : register.b{}",
                                       "ByteAddressBuffer .* : register.t{1}",
                                       "RWByteAddressBuffer .* : register.u{1}",
                                       "Texture.* {} : register.t{}",
                                       "RWTexture.* {} : register.u{}",
                                       "RWTexture.* {} : register.u{}",
                                       "SamplerState {} : register.s{}"};
            const char* form = forms.at(std::min(static_cast<std::size_t>(slot.kind), forms.size() - 1));
            wanted.emplace_back(
                ContainsRegex(fmt::format(fmt::runtime(form), slot.name, slot.binding).append(", space0")));
        }
        if (!reflection.list(SPVC_RESOURCE_TYPE_PUSH_CONSTANT).empty()) {
            wanted.emplace_back(ContainsRegex("^cbuffer .* : register.b0, space2"));
        }
        EXPECT_THAT(declarations(code, "register(", "\n"), testing::UnorderedElementsAreArray(wanted));
        EXPECT_THAT(code, testing::Not(ContainsRegex("\ncbuffer \\w+\n")));
        EXPECT_EQ(code.find("gl_Position.y = -gl_Position.y") != std::string::npos,
                  shader.name.ends_with(".vert"));
    });
}

TEST(ShaderFiles, MslHasTheIndicesOfTheManual) {
    constexpr std::uint32_t parameters = 30;
    constexpr std::uint32_t metals_samplers = 16;
    for_each_translated([&](const plan::Shader& shader, const CrossReflection& reflection) {
        const std::string code = file_of(shader, "msl", "metal");
        ASSERT_THAT(code, HasSubstr(" main0(")) << "the tests need spirv-cross";
        std::map<std::string, std::vector<testing::Matcher<std::string>>> wanted{
            {"[[buffer(", {}}, {"[[texture(", {}}, {"[[sampler(", {}}};
        for (const plan::Slot& slot : reflection.slots()) {
            const std::uint32_t index = slot.binding % 32;
            if (slot.kind <= SlotKind::written_buffer) {
                EXPECT_LT(index, parameters);
                wanted["[[buffer("].emplace_back(
                    ContainsRegex(fmt::format(" {}& .*buffer.{}.$", slot.name, index)));
            } else if (slot.kind <= SlotKind::written_image) {
                wanted["[[texture("].emplace_back(
                    HasSubstr(fmt::format(" {} [[texture({})", slot.name, index)));
            } else {
                EXPECT_LT(index, metals_samplers);
                wanted["[[sampler("].emplace_back(
                    HasSubstr(fmt::format(" {} [[sampler({})", slot.name, index)));
            }
        }
        if (!reflection.list(SPVC_RESOURCE_TYPE_PUSH_CONSTANT).empty()) {
            wanted["[[buffer("].emplace_back(HasSubstr(fmt::format("[[buffer({})", parameters)));
        }
        for (const auto& [mark, matchers] : wanted) {
            EXPECT_THAT(declarations(code, mark, ",\n"), testing::UnorderedElementsAreArray(matchers));
        }
        EXPECT_EQ(code.find("gl_Position.y = -(") != std::string::npos, shader.name.ends_with(".vert"));
    });
}

} // namespace
} // namespace tarn::test
