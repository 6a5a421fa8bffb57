#include "executors/vulkan/packing.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace tarn::vulkan {
namespace {

/// Moves it to the lowest offset in its block that is free for its lifetime, if there is one.
bool settle(Tenant& tenant, VkDeviceSize block_bytes, VkDeviceSize alignment,
            std::span<const Tenant* const> settled) {
    const auto in_the_way = [&](const Tenant* other) {
        return other->first_use <= tenant.last_use && tenant.first_use <= other->last_use &&
               tenant.shares_memory_with(*other);
    };
    for (tenant.offset = 0; tenant.offset + tenant.needs.size <= block_bytes;) {
        const auto other = std::ranges::find_if(settled, in_the_way);
        if (other == settled.end()) {
            return true;
        }
        tenant.offset = ((*other)->offset + (*other)->needs.size + alignment - 1) / alignment * alignment;
    }
    return false;
}

} // namespace

std::vector<VkMemoryRequirements> pack(std::span<Tenant> tenants, VkDeviceSize granularity,
                                       std::uint32_t local_types) {
    std::vector<std::size_t> order(tenants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) { return std::tuple(~tenants[at].needs.size, at); });

    std::vector<VkMemoryRequirements> blocks;
    std::vector<const Tenant*> settled;
    settled.reserve(tenants.size());
    for (const std::size_t at : order) {
        Tenant& tenant = tenants[at];
        const VkDeviceSize alignment = std::max(tenant.needs.alignment, granularity);
        for (tenant.block = 0; tenant.block < blocks.size(); ++tenant.block) {
            const VkMemoryRequirements& block = blocks[tenant.block];
            if ((block.memoryTypeBits & tenant.needs.memoryTypeBits & local_types) != 0 &&
                settle(tenant, block.size, alignment, settled)) {
                break;
            }
        }
        if (tenant.block == blocks.size()) {
            tenant.offset = 0;
            blocks.push_back(tenant.needs);
        }
        VkMemoryRequirements& block = blocks[tenant.block];
        block.memoryTypeBits &= tenant.needs.memoryTypeBits;
        block.alignment = std::max(block.alignment, alignment);
        settled.push_back(&tenant);
    }
    return blocks;
}

} // namespace tarn::vulkan
