// The renderer's promises about memory, failure and queues, on a device that can be made to fail.
#include "core/try.hpp"
#include "render/null_device.hpp"
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>

#include <algorithm>
#include <new>

namespace {

struct Heap {
    long made = 0;
    long fail_at = -1;
    long alive = 0;
} heap;

} // namespace

void* operator new(std::size_t size) {
    void* block = heap.made++ == heap.fail_at ? nullptr : std::malloc(std::max<std::size_t>(size, 1));
    if (block == nullptr) {
        throw std::bad_alloc();
    }
    ++heap.alive;
    return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
    heap.alive -= block != nullptr ? 1 : 0;
    std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}

namespace tarn::test {
namespace {

using null::handle, null::ledger;

const SplitCommands parts{handle<VkCommandBuffer>(0), handle<VkCommandBuffer>(1), handle<VkCommandBuffer>(2)};

class Contract : public testing::Test {
protected:
    void SetUp() override {
        ledger = {};
        must(world.load_all());
    }

    static ViewFrame frame() {
        return {.globals = {.CameraBlockPos = {16, 2, 16}},
                .projection = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F, 0}}},
                .transforms = {.ModelViewMat = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}},
                .surroundings = handle<VkImageView>(0),
                .scene_color = handle<VkImageView>(1),
                .scene_depth = {handle<VkImageView>(2)},
                .target_color = handle<VkImageView>(3),
                .target_depth = {handle<VkImageView>(4)},
                .surroundings_position = DVec3{16, 2, 16}};
    }

    /// A boat that has moved, under a wind that is changing.
    Snapshot moment(int number) {
        must(world.advance(number / 60.0));
        must(world.set_hulls(std::array{Hull{boat, {{16, 0, 10 - 0.01 * number}}}}));
        return world.snapshot();
    }

    static Result<void> play(Renderer& renderer, View& view, const Snapshot& now, int number,
                             std::span<const Splash> splashes = {}) {
        const Wake wake{.position = {16, 0, 10}};
        TARN_TRY(renderer.update(parts.before, now, number / 60.0));
        TARN_TRY(renderer.stir(parts.before, {.centre = {16, 0, 16},
                                              .splashes = splashes,
                                              .wakes = {&wake, 1},
                                              .read_back = ReadBack::ripples}));
        return number % 2 == 0 ? renderer.draw(parts.before, view, frame())
                               : renderer.draw_split(parts, view, frame());
    }

    /// Everything that a host can ask for, once. Each call that fails is made a second time.
    Result<void> live(const std::array<Snapshot, 3>& moments, int& failures) const {
        const auto twice = [&](const auto& call) {
            auto outcome = call();
            failures += outcome ? 0 : 1;
            return outcome ? std::move(outcome) : call();
        };
        TARN_ASSIGN(Renderer renderer, twice([&] { return Renderer::create(desc); }));
        TARN_ASSIGN(View view, twice([&] {
                        return renderer.create_view(
                            {.width = 32, .height = 32, .timestamps = true, .veil = true});
                    }));
        for (int number = 0; number < 3; ++number) {
            TARN_TRY(twice([&] { return renderer.resize(view, 32 + number / 2, 32); }));
            TARN_TRY(twice([&] { return play(renderer, view, moments[number], number); }));
        }
        return {};
    }

    World world = must(World::open_bytes(
        must(bake({.terrain = {2, 2, {16, 16}, {}, {-9, -9, -9, 2}}, .bake_cell_m = 4, .ocean = Ocean{}}))));
    Solid boat = must(Solid::box({2, 1, 4}));
    RendererDesc desc{.host = null::host(), .ripples = {.side = 16}};
};

TEST_F(Contract, ASteadyFrameAllocatesNothing) {
    must(world.change_wind(12, 90, 10));
    WaterType changed = world.info().waters[0];
    changed.absorption_per_m.x *= 2;
    must(world.change_water(0, changed, 10));
    Renderer renderer = must(Renderer::create(desc));
    View view = must(renderer.create_view({.width = 64, .height = 64, .timestamps = true}));
    const Splash splash{.position = {16, 0, 10}, .radius_m = 1, .speed_mps = 5}; // it outlives the test
    for (int number = 0; number < 30; ++number) {
        const Snapshot now = moment(number);
        const long on_heap = heap.made;
        const long on_device = ledger.made - ledger.reads;
        must(play(renderer, view, now, number, std::span(&splash, number == 0 ? 1 : 0)));
        if (number >= 6) {
            ASSERT_EQ(heap.made, on_heap) << number;
            ASSERT_EQ(ledger.made - ledger.reads, on_device) << number;
            ASSERT_NE(renderer.readback(), nullptr);
        }
    }
}

TEST_F(Contract, FailingEachAllocationInTurnGivesAnErrorLeaksNothingAndCanBeTriedAgain) {
    const std::array moments{moment(0), moment(1), moment(2)};
    int failures = 0;
    must(live(moments, failures)); // whatever is made once for the program
    for (const auto& [made, fail_at] :
         {std::pair{&ledger.made, &ledger.fail_at}, {&heap.made, &heap.fail_at}}) {
        *made = 0;
        must(live(moments, failures));
        const long count = *made;
        std::printf("%ld allocations\n", count);
        ASSERT_GT(count, 100);
        for (long at = 0; at < count; ++at) {
            const long before = heap.alive;
            failures = 0;
            *made = 0;
            *fail_at = at;
            const bool recovered = static_cast<bool>(live(moments, failures));
            *fail_at = -1;
            ASSERT_TRUE(recovered) << at;
            ASSERT_EQ(failures, 1) << at;
            ASSERT_EQ(ledger.alive, 0) << at;
            ASSERT_EQ(heap.alive, before) << at;
        }
    }
    EXPECT_EQ(ledger.without_callbacks, 0);
}

TEST_F(Contract, TheHostsAllocatorGetsEveryByteBack) {
    std::map<VkDeviceMemory, VkDeviceSize> held;
    desc.host.allocator = {[&](const VkMemoryRequirements& needs, VkMemoryPropertyFlags) {
                               void* block = std::calloc(1, needs.size);
                               held[static_cast<VkDeviceMemory>(block)] = needs.size;
                               return DeviceMemory{static_cast<VkDeviceMemory>(block), 0, block};
                           },
                           [&](const DeviceMemory& memory) {
                               held.erase(memory.memory);
                               std::free(memory.mapped);
                           }};
    {
        Renderer renderer = must(Renderer::create(desc));
        View view = must(renderer.create_view({64, 64}));
        must(play(renderer, view, moment(0), 0));
        VkDeviceSize sum = 0;
        for (const auto& [memory, size] : held) {
            sum += size;
        }
        EXPECT_EQ(renderer.device_bytes(), sum);
        EXPECT_GT(sum, 0U);
    }
    EXPECT_TRUE(held.empty());
}

TEST_F(Contract, ASplitFrameHandsEachResourceOverAndBackAndKeepsGraphicsOffTheComputeQueue) {
    desc.host.graphics_family = 0;
    desc.host.compute_family = 2;
    Renderer renderer = must(Renderer::create(desc));
    for (const auto& [path, hulls] : {std::pair{Tessellation::compute, false},
                                      {Tessellation::raster, false},
                                      {Tessellation::compute, true}}) {
        View view = must(renderer.create_view({64, 64, path}));
        ledger = {.keeps_commands = true};
        must(renderer.update(parts.before, hulls ? moment(0) : world.snapshot(), 0));
        must(renderer.draw_split(parts, view, frame()));
        EXPECT_EQ(ledger.draws[parts.compute], 0);
        EXPECT_GE(ledger.dispatches[parts.compute], path == Tessellation::compute && !hulls ? 7 : 2);

        std::map<const void*, std::vector<null::Barrier>> transfers;
        for (const null::Barrier& barrier : ledger.barriers) {
            if (barrier.from_family != barrier.to_family) {
                transfers[barrier.resource].push_back(barrier);
            }
            constexpr VkPipelineStageFlags2 allowed = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT |
                                                      VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT |
                                                      VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
            EXPECT_TRUE(barrier.commands != parts.compute || (barrier.stages & ~allowed) == 0);
        }
        EXPECT_GT(transfers.size(), 10U);
        for (const auto& [resource, halves] : transfers) {
            ASSERT_EQ(halves.size() % 2, 0U);
            for (std::size_t at = 0; at < halves.size(); at += 2) {
                const null::Barrier &release = halves[at], &acquire = halves[at + 1];
                const bool outward = release.to_family == 2;
                EXPECT_EQ(release.commands, outward ? parts.before : parts.compute);
                EXPECT_EQ(acquire.commands, outward ? parts.compute : parts.after);
                EXPECT_EQ(std::tie(release.to_family, release.old_layout, release.new_layout),
                          std::tie(acquire.to_family, acquire.old_layout, acquire.new_layout));
            }
        }
        ledger.bound_in.erase(nullptr);
        for (const auto& [resource, where] : ledger.bound_in) {
            const auto goes_to = [&](VkCommandBuffer queue, const void* one) {
                return std::ranges::count(transfers[one], queue, &null::Barrier::commands) > 0;
            };
            if (where.contains(parts.compute)) {
                EXPECT_TRUE(!where.contains(parts.before) || goes_to(parts.before, resource));
                EXPECT_TRUE(!where.contains(parts.after) || goes_to(parts.after, resource));
            }
        }
    }
}

TEST_F(Contract, AFrameHasAtMostFiftyBarriers) {
    Renderer renderer = must(Renderer::create(desc));
    for (const Tessellation path : {Tessellation::compute, Tessellation::raster}) {
        View view = must(renderer.create_view({64, 64, path}));
        const auto count = [&](const auto& record) {
            ledger = {.keeps_commands = true};
            record();
            std::printf("%zu barriers\n", ledger.barriers.size());
            return ledger.barriers.size();
        };
        must(world.set_hulls({}));
        must(renderer.update(parts.before, world.snapshot(), 0));
        must(renderer.draw(parts.before, view, frame())); // lasting images get their layouts, once
        must(renderer.update(parts.before, world.snapshot(), 0));
        EXPECT_LE(count([&] { must(renderer.draw(parts.before, view, frame())); }), 40U);
        // With a moving hull, a step of the ripples and their readback, as one call and as three.
        must(play(renderer, view, moment(0), 1));
        EXPECT_LE(count([&] { must(play(renderer, view, moment(2), 2)); }), 50U);
        EXPECT_LE(count([&] { must(play(renderer, view, moment(3), 3)); }), 50U);
    }
}

TEST_F(Contract, PassTimesAreThoseOfTheNewestFrameThatHasFinished) {
    Renderer renderer = must(Renderer::create(desc));
    View view = must(renderer.create_view({.width = 8, .height = 8, .timestamps = true}));
    ledger = {.keeps_commands = true, .finished_frames = 0};
    for (std::size_t number = 1; number < 7; ++number) {
        must(play(renderer, view, moment(0), 0));
        ledger.finished_frames = number - 1;
        const std::span<const PassTime> times = view.pass_times();
        EXPECT_EQ(times.empty() ? 0 : std::round(times.back().milliseconds), number - 1);
    }
    ++ledger.finished_frames;
    EXPECT_EQ(std::round(view.pass_times().back().milliseconds), 6);
}

TEST_F(Contract, WhatTheCpuReadsIsInCachedMemory) {
    VkDeviceSize cached_bytes = 0;
    desc.host.allocator = {[&](const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
                               cached_bytes +=
                                   (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) != 0 ? needs.size : 0;
                               void* block = std::calloc(1, needs.size);
                               return DeviceMemory{static_cast<VkDeviceMemory>(block), 0, block};
                           },
                           [](const DeviceMemory& memory) { std::free(memory.mapped); }};
    Renderer renderer = must(Renderer::create(desc));
    must(renderer.update(parts.before, world.snapshot(), 0));
    must(renderer.stir(parts.before, {.read_back = ReadBack::ripples}));
    EXPECT_EQ(cached_bytes,
              sizeof(RippleTexel) * desc.ripples.side * desc.ripples.side * desc.frames_in_flight);
}

TEST_F(Contract, ADeviceWithTooFewBindingsIsToldWhich) {
    ledger.storage_buffers = 3;
    EXPECT_EQ(error_text(must(Renderer::create(desc)).create_view({8, 8})),
              "Tarn needs 4 storage buffers in a shader of the visibility pass, and the device allows 3");
}

TEST_F(Contract, ALostDeviceIsNamed) {
    Renderer renderer = must(Renderer::create(desc));
    View view = must(renderer.create_view({.width = 8, .height = 8, .timestamps = true}));
    must(play(renderer, view, moment(0), 0));
    ledger.failure = VK_ERROR_DEVICE_LOST;
    ledger.fail_at = ledger.made;
    EXPECT_NE(error_text(renderer.create_view({8, 8})).find("device was lost"), std::string::npos);
    ledger.fail_at = ledger.made;
    EXPECT_TRUE(view.pass_times().empty());
    EXPECT_NE(error_text(play(renderer, view, moment(1), 1)).find("device was lost"), std::string::npos);
}

TEST_F(Contract, AMissingFeatureAndAFormatThatCannotBeDrawnAreNamed) {
    desc.host.enabled.float16 = true;
    EXPECT_EQ(Renderer::create(desc).error().field, "enabled.float16");
    ledger.has_int64 = false;
    EXPECT_EQ(Renderer::create(desc).error().field, "enabled.int64_atomics");
    desc.host.enabled = {};
    desc.motion_format = VK_FORMAT_R8G8B8_UINT;
    EXPECT_EQ(Renderer::create(desc).error().field, "motion_format");
}

TEST_F(Contract, AnImageOfTheWrongFormatSizeOrUsageIsNamed) {
    Renderer renderer = must(Renderer::create(desc));
    View view = must(renderer.create_view({64, 36}));
    const auto refusal = [&](const FrameImageFacts& facts, VkImageView motion = VK_NULL_HANDLE) {
        ViewFrame given = frame();
        given.facts = facts;
        given.target_motion = motion;
        must(renderer.update(parts.before, world.snapshot(), 0));
        return error_text(renderer.draw(parts.before, view, given));
    };
    EXPECT_EQ(refusal({.target_color = {VK_FORMAT_R16G16B16A16_SFLOAT, 64, 36,
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}}),
              "(no error)");
    EXPECT_EQ(refusal({.target_color = {VK_FORMAT_R8G8B8A8_UNORM}}),
              "target_color: has VkFormat 37, and RendererDesc::color_format is 97");
    EXPECT_EQ(refusal({.scene_depth = {.width = 32, .height = 18}}),
              "scene_depth: is 32x18, and the view is 64x36; call resize");
    EXPECT_EQ(refusal({.scene_color = {.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}}),
              "scene_color: lacks the usage SAMPLED");
    EXPECT_TRUE(refusal({.scene_depth = {VK_FORMAT_R8G8B8A8_UNORM}}).starts_with("scene_depth: "));
    EXPECT_TRUE(refusal({}, handle<VkImageView>(9)).starts_with("target_motion: "));
}

} // namespace
} // namespace tarn::test
