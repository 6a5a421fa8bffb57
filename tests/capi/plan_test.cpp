// tarn_plan.h, driven from plan_host.c and held to planner.hpp.
#include "capi/plan_host.h"
#include "render/view/uniforms.hpp"
#include "support/support.hpp"

#include <tarn/planner.hpp>

#include <gmock/gmock.h>

#include <cstring>
#include <sstream>

namespace {
long allocations_made = 0;
}

// Not inlined, or the compiler takes malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations_made;
    void* memory = std::malloc(std::max<std::size_t>(size, 1));
    return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

long allocations() {
    return allocations_made;
}

uint64_t digest(const void* bytes, size_t count) {
    const auto hash = [](const void* first, std::size_t size) {
        return std::hash<std::string_view>{}({static_cast<const char*>(first), size});
    };
    tarn::render::Uniforms block;
    if (count != sizeof block) {
        return hash(bytes, count);
    }
    std::memcpy(static_cast<void*>(&block), bytes, count);
    const auto sum = [&](const auto&... members) { return (hash(&members, sizeof members) + ...); };
    return sum(block.globals.CameraBlockPos, block.globals.ScreenSize, block.projection, // and no padding
               block.transforms.ModelViewMat, block.frame, block.fog.FogEnvironmentalEnd);
}

const void* zeros(size_t* count) {
    static const std::array<std::byte, 1 << 16> bytes{};
    *count = bytes.size();
    return bytes.data();
}

/// The half-precision lighting, in place of the other.
TarnHostShader replacement() {
    const auto& half =
        *std::ranges::find(tarn::plan::shaders(), "lighting_half.comp", &tarn::plan::Shader::name);
    return {"lighting.comp", half.spirv.data(), half.spirv.size()};
}

namespace tarn::test {
namespace {

using testing::Each, testing::HasSubstr;

constexpr const char* brook = TARN_SOURCE_DIR "/tests/world/version-1.tarn";

/// Writes what plan_host.c does, from the C++ structs.
class Transcriber : public plan::Executor {
public:
    std::stringstream log;

    void note(const char* what, const auto&... values) {
        const auto word = [&]<class T>(const T& value) {
            if constexpr (std::is_enum_v<T>) {
                log << ' ' << static_cast<int>(value);
            } else {
                log << ' ' << value;
            }
        };
        log << what;
        (word(values), ...);
        log << '\n';
    }

    Result<void> create(std::span<const plan::Resource> resources) override {
        for (const plan::Resource& r : resources) {
            note("resource", r.id, r.name, r.kind, r.uses, r.bytes, r.format, r.width, r.height, r.levels,
                 r.layers, r.transient, r.first_use, r.last_use);
        }
        return {};
    }
    void destroy(plan::ResourceId resource) noexcept override { note("destroy", resource); }
    Result<void> create(const plan::Pipeline& p) override {
        note("pipeline", p.id, p.pass, p.serves, p.features, p.has_host_bindings, p.color, p.depth,
             p.depth_test, p.blend);
        for (const plan::Shader& s : {p.compute, p.vertex, p.fragment}) {
            note("shader", s.name, digest(s.spirv.data(), s.spirv.size_bytes()));
        }
        for (const plan::Slot& s : p.slots) {
            note("slot", s.name, s.binding, s.stage, s.kind, s.shape, s.unsigned_texels, s.filtered,
                 s.format);
        }
        return {};
    }
    Result<void> run(const plan::Plan& plan) override {
        note("plan", plan.passes.size(), plan.host_bindings);
        for (const plan::Step& s : plan.steps) {
            const plan::ResourceUse* arguments = s.find(plan::Use::arguments);
            note("step", s.kind, s.part, plan.passes[s.pass], s.pipeline,
                 digest(s.bytes.data(), s.bytes.size()), s.counts[0], s.counts[1], s.counts[2], s.region.x,
                 s.region.y, s.region.width, s.region.height, s.region.level, s.region.layer,
                 arguments != nullptr ? arguments->resource : 0);
            for (const plan::ResourceUse& u : s.uses) {
                note("use", u.resource, u.host, u.use, u.slot, u.offset, u.bytes);
            }
        }
        return {};
    }
    std::span<const std::byte> contents(plan::ResourceId readback) override {
        note("contents", readback);
        std::size_t count = 0;
        const auto* bytes = static_cast<const std::byte*>(zeros(&count));
        return {bytes, count};
    }
};

plan::ViewFrame full_frame() {
    static const LocalLight lamp{{160, 14, 32}, {9, 8, 7}, 30, {0, -1, 0}, 0.5F};
    static const std::array<Vec3, 9> harmonics{{{1, 2, 3}, {}, {}, {}, {}, {}, {}, {}, {0.25F, 0, 0}}};
    return {.globals = {.CameraBlockPos = {160, 12, 40}},
            .projection = {{{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.125F, 0}}},
            .fog = {.FogEnvironmentalEnd = 500},
            .clip_y_up = false,
            .sun = {.irradiance = {3, 2, 1}, .shadow_depth = 101},
            .surroundings = 102,
            .pre_exposure = 0.5F,
            .scene_color = 103,
            .scene_depth = {104},
            .target_color = 105,
            .target_depth = {106},
            .surface_positions = 107,
            .lights = {&lamp, 1},
            .rain = 0.25F,
            .target_motion = 108,
            .target_reactive = 109,
            .jitter_pixels = {0.25F, -0.5F},
            .render_width = 80,
            .render_height = 40,
            .ambient_harmonics = harmonics,
            .ambient_image = 110,
            .host_bindings = UINT64_MAX,
            .surroundings_position = DVec3{150, 11, 35},
            .planar_reflection = {111, 112, 10, {{1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, -1, 0, 0, 0.125F, 0}}}};
}

/// What plan_frames does, in C++.
void plan_the_same_frames(Transcriber& executor, const TarnPlanViewInfo& info) {
    World world = must(World::open_file(brook));
    must(world.load_all());
    const auto load = [](std::size_t water, const WaterType& type, auto foam, auto algae) {
        foam[0] = static_cast<std::uint8_t>(water);
        algae[0] = type.name[0];
        return TextureLoad::done;
    };
    const std::array<Vec2, 4> shape{{{1, 0}, {0.5F, 1}}};
    const HostShader shader{replacement().name, {replacement().spirv, replacement().word_count}};
    auto planner =
        must(plan::Planner::create({.frames_in_flight = 1,
                                    .features = {.int64_atomics = true, .conditional_rendering = true},
                                    .target_motion = true,
                                    .target_reactive = true,
                                    .ripples = {.side = 32},
                                    .water_textures = {load, 3},
                                    .splash_shape = {2, shape},
                                    .host_shaders = {&shader, 1}},
                                   executor));
    auto view =
        must(planner.create_view({.width = 16, .height = 16, .quality = Quality::high, .veil = true}));
    must(planner.resize(view, 96, 48));
    const Splash splash{{160, 10, 30}, 1, 0.5F, 3};
    const Wake wake{{161, 10, 31}, {1, 0}, {1, 0}, 4, 2, 0.25F};
    for (int number = 0; number < FRAMES; ++number) {
        must(planner.update(world.snapshot(), 1 + number / 64.0));
        must(
            planner.stir({splash.position, {&splash, number == 0 ? 1U : 0U}, {&wake, 1}, ReadBack::ripples}));
        must(planner.draw(view, full_frame(), number % 2 == 1));
    }
    EXPECT_EQ(info.clusters_drawn, view.clusters_drawn());
    EXPECT_EQ(info.veil, view.veil());
    for (const std::string_view pass : view.passes()) {
        executor.note("pass", pass);
    }
}

TEST(PlanInC, IsThePlanOfCpp) {
    const Scratch scratch;
    Recorder recorder{.log = std::fopen((scratch / "log").string().c_str(), "wb")};
    TarnError error{};
    EXPECT_EQ(plan_frames(&recorder, brook, &error), TARN_OK) << error.message;
    ASSERT_EQ(std::fclose(recorder.log), 0);
    Transcriber expected;
    plan_the_same_frames(expected, recorder.info);

    std::istringstream found(read_file(scratch / "log"));
    int steps = 0;
    for (std::string wanted, line; std::getline(expected.log, wanted);
         steps += line.starts_with("step") ? 1 : 0) {
        std::getline(found, line);
        ASSERT_EQ(line, wanted) << "after " << steps << " steps";
    }
    EXPECT_EQ(found.peek(), EOF);
    EXPECT_GT(steps, 20 * FRAMES);
    EXPECT_GT(recorder.textures_asked, 0);
    EXPECT_EQ(recorder.readback_side, 32);
    EXPECT_EQ(recorder.info.width, 96);
    EXPECT_EQ(recorder.info.height, 48);
    EXPECT_EQ(recorder.info.tessellation, TARN_TESSELLATION_COMPUTE);
    EXPECT_THAT(recorder.alive, Each(0));
}

TEST(PlanInC, ASteadyFrameAllocatesNothing) {
    Recorder recorder{.steady_allocations = -1};
    ASSERT_EQ(plan_frames(&recorder, brook, nullptr), TARN_OK);
    EXPECT_GT(allocations(), 0);
    EXPECT_EQ(recorder.steady_allocations, 0);
}

TEST(PlanInC, EachCallbacksErrorComesOutOfTheCallWhichMayBeMadeAgain) {
    Recorder sound{};
    ASSERT_EQ(plan_frames(&sound, brook, nullptr), TARN_OK);
    for (int call = 1; call <= sound.calls; ++call) {
        Recorder recorder{.failing_call = call};
        TarnError error{};
        ASSERT_EQ(plan_frames(&recorder, brook, &error), TARN_OK) << "call " << call << ": " << error.message;
        ASSERT_EQ(recorder.errors, 1) << "call " << call;
        ASSERT_THAT(recorder.alive, Each(0)) << "call " << call;
    }
}

class PlannerInC : public testing::Test {
protected:
    PlannerInC() { tarn_init_planner_desc(&desc, sizeof desc); }
    ~PlannerInC() override { tarn_planner_destroy(planner); }

    TarnStatus create() { return tarn_planner_create(&desc, &executor, &planner, &error); }

    Recorder recorder{};
    TarnExecutor executor = recording_executor(&recorder);
    TarnPlannerDesc desc{};
    TarnPlanner* planner = nullptr;
    TarnError error{};
};

TEST_F(PlannerInC, NamesWhatIsMissing) {
    executor.run = nullptr;
    EXPECT_EQ(create(), TARN_ERROR_ARGUMENT);
    EXPECT_STREQ(error.message, "run: is null");
    executor.struct_size = 0;
    EXPECT_EQ(create(), TARN_ERROR_ARGUMENT);
    EXPECT_STREQ(error.field, "executor");
    EXPECT_EQ(planner, nullptr);
    EXPECT_EQ(tarn_planner_update(nullptr, nullptr, 0, &error), TARN_ERROR_ARGUMENT);
}

TEST_F(PlannerInC, HasWordsForACallbackThatGivesNone) {
    executor.create_resources = [](void*, const TarnPlanResource*, size_t, TarnError*) -> TarnStatus {
        return TARN_ERROR_MEMORY;
    };
    EXPECT_EQ(create(), TARN_ERROR_MEMORY);
    EXPECT_STREQ(error.message, "the executor's create_resources failed");
}

TEST_F(PlannerInC, KeepsItsOwnErrorsApartFromTheExecutors) {
    desc.most_image_side = 2048;
    ASSERT_EQ(create(), TARN_OK) << error.message;
    TarnViewDesc size;
    tarn_init_plan_view_desc(&size, sizeof size);
    size.width = size.height = 2048;
    TarnPlanView* view = nullptr;
    recorder.failing_call = recorder.calls + 1;
    EXPECT_EQ(tarn_plan_view_create(planner, &size, &view, &error), TARN_ERROR_DEVICE_LOST);
    size.width = 2049;
    EXPECT_EQ(tarn_plan_view_create(planner, &size, &view, &error), TARN_ERROR_ARGUMENT);
    EXPECT_THAT(error.message, HasSubstr("limit of 2048"));
    EXPECT_EQ(view, nullptr);
}

TEST(PlanInC, ListsTheShadersAndTheDebugViews) {
    ASSERT_EQ(tarn_plan_shader_count(), plan::shaders().size());
    TarnPlanShader shader{};
    for (std::size_t index = 0; const plan::Shader& expected : plan::shaders()) {
        ASSERT_EQ(tarn_plan_shader(index++, &shader, nullptr), TARN_OK);
        EXPECT_EQ(shader.name, expected.name);
        EXPECT_TRUE(std::ranges::equal(std::span(shader.spirv, shader.word_count), expected.spirv));
    }
    EXPECT_EQ(tarn_plan_shader(plan::shaders().size(), &shader, nullptr), TARN_ERROR_ARGUMENT);
    EXPECT_EQ(tarn_plan_debug_view(0), debug_views()[0]);
    EXPECT_EQ(tarn_plan_debug_view(debug_views().size()), nullptr);
}

} // namespace
} // namespace tarn::test
