// The plan, with no graphics API: what it declares, and that it keeps to what WebGPU allows by default.
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>
#include <tarn/planner.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

namespace tarn::test {
namespace {

using namespace plan;
using testing::HasSubstr;

/// Keeps what it is given, and checks each plan against that.
class Recorder final : public Executor {
public:
    struct Made {
        Pipeline pipeline;
        std::vector<Slot> slots;
    };
    struct Ran {
        std::string_view pass;
        StepKind kind;
        bool indirect;
    };

    Result<void> create(std::span<const Resource> batch) override {
        ++batches;
        for (const Resource& resource : batch) {
            EXPECT_TRUE(resources.emplace(resource.id, resource).second);
            batch_of[resource.id] = batches;
        }
        return {};
    }
    void destroy(ResourceId resource) noexcept override { resources.erase(resource); }
    Result<void> create(const Pipeline& pipeline) override {
        pipelines[pipeline.id] = {pipeline, {pipeline.slots.begin(), pipeline.slots.end()}};
        return {};
    }
    std::span<const std::byte> contents(ResourceId /*readback*/) override { return {}; }

    Result<void> run(const Plan& plan) override {
        std::map<ResourceId, std::pair<std::size_t, std::size_t>> lives;
        for (std::size_t at = 0; const Step& step : plan.steps) {
            SCOPED_TRACE(plan.passes[step.pass]);
            ran.push_back({plan.passes[step.pass], step.kind, step.find(Use::arguments) != nullptr});
            uploaded_bytes += step.kind == StepKind::upload ? step.bytes.size() : 0;
            check_bindings(step);
            for (const ResourceUse& use : step.uses) {
                if (use.resource != 0) {
                    check_use(step, use);
                    lives.try_emplace(use.resource, at, at).first->second.second = at;
                }
            }
            ++at;
        }
        for (const auto& [a, life_a] : lives) {
            for (const auto& [b, life_b] : lives) {
                const Resource &early = resources.at(a), &late = resources.at(b);
                if (early.transient && late.transient && batch_of[a] == batch_of[b] &&
                    early.last_use < late.first_use) {
                    EXPECT_LT(life_a.second, life_b.first)
                        << early.name << " may share memory with " << late.name;
                }
            }
        }
        return {};
    }

    std::map<ResourceId, Resource> resources;
    std::map<PipelineId, Made> pipelines;
    std::vector<Ran> ran;
    std::size_t uploaded_bytes = 0;
    std::map<std::string_view, std::uint64_t> cleared_bytes; // of buffers, and four for each texel

private:
    void check_bindings(const Step& step) {
        EXPECT_TRUE(step.part != Part::compute || step.kind == StepKind::dispatch);
        if (step.pipeline == 0) {
            return;
        }
        EXPECT_LE(step.bytes.size(), most_parameter_bytes);
        EXPECT_TRUE(step.kind != StepKind::dispatch || std::ranges::max(step.counts) <= 65'535);
        for (std::uint32_t at = 0; const Slot& slot : pipelines.at(step.pipeline).slots) {
            EXPECT_EQ(std::ranges::count(step.uses, at++, &ResourceUse::slot),
                      slot.kind < SlotKind::nearest_sampler ? 1 : 0)
                << slot.name;
        }
    }

    void check_use(const Step& step, const ResourceUse& use) {
        const Resource& resource = resources.at(use.resource);
        const bool is_buffer = resource.bytes > 0;
        EXPECT_NE(resource.uses & bit_of(use.use), 0U) << resource.name;
        EXPECT_TRUE(!is_buffer ||
                    (use.offset + use.bytes <= resource.bytes && use.offset % 4 == 0 && use.bytes % 4 == 0))
            << resource.name;
        if (use.slot != no_slot) {
            const Slot& slot = pipelines.at(step.pipeline).slots[use.slot];
            EXPECT_EQ(use.offset % 256, 0U) << resource.name;
            EXPECT_TRUE(use.use != Use::uniform || use.bytes <= 65'536) << resource.name;
            EXPECT_TRUE((slot.kind != SlotKind::written_image && slot.kind != SlotKind::read_image) ||
                        slot.format == resource.format)
                << resource.name;
            EXPECT_EQ(slot.shape == TextureShape::array, resource.kind == ResourceKind::image_array)
                << resource.name;
            EXPECT_TRUE(!slot.filtered || resource.format <= Format::rgba16_float) << resource.name;
        }
        if (use.use == Use::storage_write || use.use == Use::color_target || use.use == Use::depth_target) {
            EXPECT_EQ(std::ranges::count(step.uses, use.resource, &ResourceUse::resource), 1)
                << resource.name;
        }
        if (step.kind == StepKind::clear) {
            cleared_bytes[resource.name] +=
                is_buffer ? use.bytes : 4ULL * step.region.width * step.region.height;
        }
    }

    int batches = 0;
    std::map<ResourceId, int> batch_of;
};

/// Calls `visit` with each instruction's opcode and operands.
template <class Visit>
void each_instruction(std::span<const std::uint32_t> words, const Visit& visit) {
    for (words = words.subspan(5); !words.empty(); words = words.subspan(words[0] >> 16)) {
        visit(words[0] & 0xFFFF, words.subspan(1, (words[0] >> 16) - 1));
    }
}

// The numbers are those of the SPIR-V specification.
void expect_only_what_webgpu_has(const Shader& shader) {
    SCOPED_TRACE(shader.name);
    std::set<std::uint32_t> integer_types;
    std::set<std::uint32_t> storage_images, one_way; // types and variables
    each_instruction(shader.spirv, [&](std::uint32_t op, std::span<const std::uint32_t> words) {
        constexpr std::uint32_t mode = 16, capability = 17, integer = 21, vector = 23, gather = 96,
                                local_size = 17;
        constexpr std::array shader_and_image_query{1U, 50U};
        if (op == integer || (op == vector && integer_types.contains(words[1]))) {
            integer_types.insert(words[0]);
        }
        EXPECT_TRUE(op != capability || std::ranges::count(shader_and_image_query, words[0]) == 1)
            << words[0];
        EXPECT_TRUE(op != mode || words[1] != local_size || words[2] * words[3] * words[4] <= 256);
        constexpr std::uint32_t image = 25, pointer = 32, variable = 59, decorate = 71, non_writable = 24,
                                non_readable = 25;
        if ((op == image && words[6] == 2) || (op == pointer && storage_images.contains(words[2]))) {
            storage_images.insert(words[0]);
        } else if (op == decorate && (words[1] == non_writable || words[1] == non_readable)) {
            one_way.insert(words[0]);
        }
        EXPECT_TRUE(op != variable || !storage_images.contains(words[0]) || one_way.contains(words[1]));
        EXPECT_FALSE(op == gather && integer_types.contains(words[0]));
    });
}

const Shader& shader_named(std::string_view name) {
    return *std::ranges::find(shaders(), name, &Shader::name);
}

class Plans : public testing::Test {
protected:
    /// A sea, and a river that drops into it by `falls` steps.
    static World coast(int falls) {
        constexpr int side = 96;
        Scene scene{.terrain = {side, side, {4, 4}},
                    .bake_cell_m = 2,
                    .ocean = Ocean{},
                    .rivers = {{.name = "river", .points = {{370, 190}, {200, 190}, {30, 190}}}}};
        for (int at = 0; at < side * side; ++at) {
            const int column = at % side;
            scene.terrain.heights_m.push_back(
                column < 12 ? -5.0F : 1 + 12 * static_cast<float>(std::min(column / 20, falls)));
        }
        World world = must(World::open_bytes(must(bake(scene))));
        must(world.load_all());
        return world;
    }

    static plan::ViewFrame frame(const PlannerDesc& desc = {}) {
        return {.globals = {.CameraBlockPos = {20, 2, 200}},
                .projection = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}}},
                .transforms = {.ModelViewMat = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}},
                .surroundings = 1,
                .scene_color = 2,
                .scene_depth = {3},
                .target_color = 4,
                .target_depth = {5},
                .target_motion = desc.target_motion ? 6U : 0U,
                .target_reactive = desc.target_reactive ? 7U : 0U};
    }

    /// Each quality, plain and with all that a frame can have.
    void draw_everything(const OptionalFeatures& features) {
        World world = coast(1);
        const Solid boat = must(Solid::box({2, 1, 4}));
        const std::array<Vec2, 4> shape{};
        const std::array lamps{LocalLight{}};
        const std::array splashes{Splash{.position = {20, 0, 190}}};
        const PlannerDesc desc{
            .features = features, .target_motion = true, .target_reactive = true, .splash_shape = {2, shape}};
        Planner planner = must(Planner::create(desc, recorder));
        for (const Quality quality : {Quality::low, Quality::medium, Quality::high, Quality::reference}) {
            plan::View view =
                must(planner.create_view({.width = 3840, .height = 2160, .quality = quality, .veil = true}));
            must(planner.update(world.snapshot(), 0));
            must(planner.stir(
                {.centre = {20, 0, 190}, .splashes = splashes, .read_back = ReadBack::ripples_and_waves}));
            const std::size_t pipelines = recorder.pipelines.size();
            must(planner.draw(view, frame(desc)));
            must(world.set_hulls(std::array{Hull{boat, {{20, 0, 190}}}}));
            for (const std::string_view debug_view : debug_views()) {
                plan::ViewFrame full = frame(desc);
                full.debug_view = debug_view;
                full.lights = lamps;
                full.surface_positions = 8;
                full.globals.CameraBlockPos.y = debug_view.size() % 2 == 0 ? 0 : 2;
                full.culling = debug_view.size() % 3 != 0;
                must(planner.update(world.snapshot(), 0));
                must(planner.draw(view, full, true));
            }
            EXPECT_EQ(recorder.pipelines.size(), pipelines) << "a draw waited for a pipeline";
        }
        check_pipelines(!features.int64_atomics);
    }

    void check_pipelines(bool plain) {
        for (const auto& [id, made] : recorder.pipelines) {
            SCOPED_TRACE(made.pipeline.pass);
            for (const Stage stage : {Stage::vertex, Stage::fragment, Stage::compute}) {
                std::map<SlotKind, int> counts;
                for (const Slot& slot : made.slots) {
                    counts[slot.kind] += slot.stage == stage ? 1 : 0;
                }
                EXPECT_LE(counts[SlotKind::uniform_buffer], 3); // WebGPU has 12, and frame.glsl says why not
                EXPECT_LE(counts[SlotKind::read_buffer] + counts[SlotKind::written_buffer], 8);
                // WebGPU takes an image that is only read for a texture.
                EXPECT_LE(counts[SlotKind::texture] + counts[SlotKind::read_image], 16);
                EXPECT_LE(counts[SlotKind::read_image] + counts[SlotKind::written_image],
                          stage == Stage::vertex ? 0 : 4);
                EXPECT_TRUE(stage == Stage::compute ||
                            counts[SlotKind::written_buffer] + counts[SlotKind::written_image] == 0);
            }
            EXPECT_TRUE(made.pipeline.blend == Blend::replace ||
                        made.pipeline.color <= Format::rgba16_float ||
                        made.pipeline.color >= Format::host_color);
            for (const Shader& shader :
                 {made.pipeline.compute, made.pipeline.vertex, made.pipeline.fragment}) {
                if (!shader.name.empty() && used.insert(shader.name).second && plain) {
                    expect_only_what_webgpu_has(shader);
                }
            }
        }
    }

    std::string refusal_of(const HostShader& shader) {
        Result<Planner> planner = Planner::create({.host_shaders = {&shader, 1}}, recorder);
        return planner ? error_text(planner->create_view({8, 8})) : planner.error().text();
    }

    Recorder recorder;
    std::set<std::string_view> used;
};

TEST_F(Plans, KeepToWebGpusDefaultLimitsAndBindAllThatTheirShadersUse) {
    draw_everything({});
    EXPECT_TRUE(recorder.resources.empty());
    recorder.pipelines.clear();
    draw_everything({true, true, true, true});
    EXPECT_EQ(used.size(), shaders().size());
}

TEST_F(Plans, RefuseAShaderThatUsesWhatItsStepDoesNotDeclare) {
    EXPECT_EQ(refusal_of({"lights.comp", shader_named("lights.comp").spirv}), "(no error)");
    EXPECT_EQ(refusal_of({"lights.comp", shader_named("pyramid.comp").spirv}),
              "lights.comp: reads \"scene_depth\", which its step does not declare");
    EXPECT_THAT(refusal_of({"displacement.comp", shader_named("tiles.comp").spirv}),
                HasSubstr("displacement.comp: writes \"tile_arguments\""));
    EXPECT_THAT(refusal_of({"lights.comp", shader_named("spray.vert").spirv}), HasSubstr("another stage"));
    EXPECT_THAT(refusal_of({"lihgts.comp", {}}), HasSubstr("did you mean \"lights.comp\""));
    EXPECT_THAT(refusal_of({"lights.comp", {}}), HasSubstr("is not SPIR-V"));
}

TEST_F(Plans, SurviveAHostsDamagedShader) {
    const std::span<const std::uint32_t> whole = shader_named("lights.comp").spirv;
    int refused = 0;
    for (std::uint32_t round = 0; round < 200; ++round) {
        std::mt19937 random(round);
        std::vector<std::uint32_t> words(
            whole.begin(), whole.end() - static_cast<std::ptrdiff_t>(round % 2 * (random() % whole.size())));
        for (int change = 0; change < 20; ++change) {
            words[random() % words.size()] ^= 1U << random() % 32;
        }
        const HostShader damaged{"lights.comp", words};
        refused += Planner::create({.host_shaders = {&damaged, 1}}, recorder) ? 0 : 1;
        EXPECT_TRUE(recorder.resources.empty());
    }
    EXPECT_GT(refused, 100);
}

TEST_F(Plans, ClearNothingOfTheViewsSizeButWhatDepthIsTestedAgainst) {
    Planner planner = must(Planner::create({.features = {.int64_atomics = true}}, recorder));
    plan::View view = must(planner.create_view({1920, 1080}));
    must(planner.update(coast(1).snapshot(), 0));
    must(planner.draw(view, frame()));
    std::erase_if(recorder.cleared_bytes,
                  [](const auto& cleared) { return cleared.second < 1920 * 1080 / 16; });
    EXPECT_THAT(recorder.cleared_bytes,
                testing::ElementsAre(testing::Key("atomic_hits"), testing::Key("distant"),
                                     testing::Key("plane_depth"), testing::Key("planes")));
}

TEST_F(Plans, DrawEachPartOfAllFallsByOneIndirectCall) {
    const World world = coast(4);
    ASSERT_GE(world.info().falls.size(), 4U);
    Planner planner = must(Planner::create({}, recorder));
    plan::View view = must(planner.create_view({64, 64}));
    must(planner.update(world.snapshot(), 0));
    must(planner.draw(view, frame()));
    std::erase_if(recorder.ran,
                  [](const auto& step) { return step.pass != "falls" || step.kind != StepKind::draw; });
    EXPECT_EQ(recorder.ran.size(), 4U); // wet rock, mirror image, water and mist
    EXPECT_TRUE(std::ranges::all_of(recorder.ran, [](const auto& step) { return step.indirect; }));
}

TEST_F(Plans, UploadLittleMoreThanARebakeChanged) {
    Scene scene{.terrain = {2, 2, {600, 600}, {}, {10, 10, 10, 10}},
                .lakes = {{.shore = {{50, 50}, {1150, 50}, {1150, 1150}, {50, 1150}}}}};
    Planner planner = must(Planner::create({}, recorder));
    const auto uploaded_bytes = [&] {
        World world = must(World::open_bytes(must(bake(scene))));
        must(world.load_all());
        recorder.uploaded_bytes = 0;
        for (int frame = 0; frame < 40; ++frame) {
            must(planner.update(world.snapshot(), 0));
        }
        return recorder.uploaded_bytes;
    };
    const std::size_t at_first = uploaded_bytes();
    const std::size_t for_no_change = uploaded_bytes();
    scene.paints = {{.points = {{600, 600}, {610, 600}}, .flow_mps = Xz{1, 0}}};
    const std::size_t for_a_stroke = uploaded_bytes();
    EXPECT_GT(for_a_stroke, for_no_change);
    EXPECT_LT(for_a_stroke, at_first / 20);
}

TEST_F(Plans, UploadNoTileForATide) {
    World world = must(
        World::open_bytes(must(bake({.terrain = {2, 2, {300, 300}, {}, {-6, 6, -6, 6}}, .ocean = Ocean{}}))));
    must(world.load_all());
    Planner planner = must(Planner::create({}, recorder));
    must(planner.update(world.snapshot(), 0));
    for (const double level_m : {0.4, 0.41, 1.9, -1.0, 0.0}) {
        must(world.change_level(0, level_m));
        recorder.ran.clear();
        must(planner.update(world.snapshot(), 0));
        EXPECT_FALSE(recorder.ran.empty());
        EXPECT_EQ(std::ranges::count(recorder.ran, "atlas", &Recorder::Ran::pass), 0) << level_m;
    }
}

TEST_F(Plans, KeepAResizedViewsImagesUntilItsFramesHaveFinished) {
    const World world = coast(1);
    Planner planner = must(Planner::create({.frames_in_flight = 3}, recorder));
    plan::View view = must(planner.create_view({64, 64}));
    const auto has_old_images = [&] {
        return std::ranges::any_of(recorder.resources, [](const auto& one) {
            return one.second.name == "surface" && one.second.width == 64;
        });
    };
    must(planner.update(world.snapshot(), 0));
    must(planner.draw(view, frame()));
    must(planner.resize(view, 80, 80));
    for (int later = 0; later < 3; ++later) {
        EXPECT_TRUE(has_old_images()) << later;
        must(planner.update(world.snapshot(), 0));
    }
    EXPECT_FALSE(has_old_images());
}

TEST_F(Plans, RefuseWhatAHostGetsWrongByName) {
    const std::array<Vec2, 5> texels{};
    const std::array too_high{Vec2{2, 0}};
    EXPECT_EQ(Planner::create({.splash_shape = {2, texels}}, recorder).error().field, "splash_shape");
    EXPECT_EQ(Planner::create({.splash_shape = {0, texels}}, recorder).error().field, "splash_shape");
    EXPECT_EQ(Planner::create({.splash_shape = {1, too_high}}, recorder).error().field,
              "splash_shape.texels");

    const World world = coast(1);
    Planner planner = must(Planner::create({}, recorder));
    EXPECT_THAT(error_text(planner.create_view({8193, 8})), HasSubstr("limit of 8192"));
    plan::View view = must(planner.create_view({64, 64}));
    const auto refusal = [&](const auto& change) {
        plan::ViewFrame given = frame();
        change(given);
        must(planner.update(world.snapshot(), 0));
        return error_text(planner.draw(view, given));
    };
    const std::array<Vec3, 4> harmonics{};
    EXPECT_THAT(refusal([](auto& given) { given.render_width = given.render_height = 65; }),
                HasSubstr("render_width: "));
    EXPECT_THAT(refusal([](auto& given) { given.render_height = 8; }), HasSubstr("render_width: "));
    EXPECT_THAT(refusal([&](auto& given) { given.ambient_harmonics = harmonics; }),
                HasSubstr("ambient_harmonics: "));
    EXPECT_THAT(refusal([](auto& given) {
                    given.projection.ProjMat = {{1, 0.01F, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}};
                }),
                HasSubstr("projection.ProjMat: "));
}

} // namespace
} // namespace tarn::test
