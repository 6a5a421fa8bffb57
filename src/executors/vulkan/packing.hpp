// Lays resources into as little memory as their lifetimes allow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include <vulkan/vulkan_core.h>

namespace tarn::vulkan {

struct Tenant {
    VkMemoryRequirements needs{};
    std::uint32_t first_use = 0;
    std::uint32_t last_use = 0;
    // Where it goes.
    std::size_t block = 0;
    VkDeviceSize offset = 0;

    [[nodiscard]] bool shares_memory_with(const Tenant& other) const {
        return block == other.block && offset < other.offset + other.needs.size &&
               other.offset < offset + needs.size;
    }
};

/// Gives each its place, and returns the blocks. None is larger than its largest tenant, so a host's
/// allocator is asked for no more at once than without sharing. `granularity` keeps buffers and images apart,
/// and `local_types` has a bit for each type of memory on the device.
std::vector<VkMemoryRequirements> pack(std::span<Tenant> tenants, VkDeviceSize granularity,
                                       std::uint32_t local_types);

} // namespace tarn::vulkan
