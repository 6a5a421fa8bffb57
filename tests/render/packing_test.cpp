// Resources share memory only where they cannot meet.
#include "executors/vulkan/packing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tarn::vulkan {
namespace {

TEST(Packing, KeepsApartWhatLivesAtOnceAndMeetsEveryNeed) {
    constexpr VkDeviceSize granularity = 1024;
    constexpr std::uint32_t local_types = 0b0110;
    for (unsigned seed = 0; seed < 200; ++seed) {
        std::mt19937 random(seed);
        std::vector<Tenant> tenants(30);
        for (Tenant& tenant : tenants) {
            const auto first = static_cast<std::uint32_t>(random() % 40);
            tenant = {{1 + random() % (1U << random() % 24), 1U << random() % 16,
                       random() % 2 == 0 ? 0b0011U : 0b1101U},
                      first,
                      first + static_cast<std::uint32_t>(random() % 10)};
        }
        const auto blocks = pack(tenants, granularity, local_types);
        for (const Tenant& a : tenants) {
            const VkMemoryRequirements& block = blocks.at(a.block);
            ASSERT_LE(a.offset + a.needs.size, block.size);
            ASSERT_EQ((block.alignment + a.offset) % a.needs.alignment, 0U);
            ASSERT_EQ(block.memoryTypeBits & ~a.needs.memoryTypeBits, 0U);
            ASSERT_NE(block.memoryTypeBits & local_types, 0U);
            for (const Tenant& b : tenants) {
                if (&a != &b && a.block == b.block && a.first_use <= b.last_use &&
                    b.first_use <= a.last_use && a.offset <= b.offset) {
                    ASSERT_LT((a.offset + a.needs.size - 1) / granularity, b.offset / granularity) << seed;
                }
            }
        }
    }
}

TEST(Packing, PutsTwoHalvesWhereAWholeHasBeen) {
    std::vector<Tenant> tenants{{{512, 1, 1}, 2, 3}, {{1024, 1, 1}, 0, 1}, {{512, 1, 1}, 3, 4}};
    const auto blocks = pack(tenants, 1, 1);
    ASSERT_EQ(blocks.size(), 1U);
    EXPECT_EQ(blocks[0].size, 1024U);
}

} // namespace
} // namespace tarn::vulkan
