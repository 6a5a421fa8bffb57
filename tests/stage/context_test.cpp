#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"
#include "support/support.hpp"

#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>

namespace tarn::stage {
namespace {

using test::error_text;
using test::must;
using testing::HasSubstr;

TEST(StageContext, ChoosesADeviceByNameOrPlace) {
    const std::string name = must(Context::create())->device_name();
    EXPECT_EQ(must(Context::create({.device = name.substr(1, 6)}))->device_name(), name);
    const std::string first = must(Context::create({.device = "0"}))->device_name();
    for (const char* unknown : {"abacus", "99"}) {
        EXPECT_THAT(error_text(Context::create({.device = unknown})), HasSubstr("0: " + first));
    }
}

TEST(StageContext, WithoutADriverNamesOneToInstall) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto start_without_drivers = [] {
        setenv("VK_DRIVER_FILES", "no-such-driver.json", 1);
        setenv("VK_ICD_FILENAMES", "no-such-driver.json", 1);
        std::fputs(error_text(Context::create()).c_str(), stderr);
        std::_Exit(0);
    };
    EXPECT_EXIT(start_without_drivers(), testing::ExitedWithCode(0), "mesa-vulkan-drivers");
}

TEST(StageContext, AMissingBarrierFailsTheSubmission) {
    const auto context = must(Context::create({.validate = true}));
    const gpu::Device& device = context->device();
    auto buffer = must(gpu::Buffer::create(device, 64, 0, gpu::Memory::device));
    const auto fill_twice = [&](bool with_barriers) {
        return context->submit([&](VkCommandBuffer commands) -> Result<void> {
            for (std::uint32_t value = 0; value < 2; ++value) {
                if (with_barriers) {
                    gpu::use(device, commands, buffer, gpu::Use::transfer_write);
                }
                vkCmdFillBuffer(commands, buffer.handle, 0, buffer.size, value);
            }
            return {};
        });
    };
    EXPECT_THAT(error_text(fill_twice(false)), HasSubstr("SYNC-HAZARD"));
    must(fill_twice(true));
}

} // namespace
} // namespace tarn::stage
