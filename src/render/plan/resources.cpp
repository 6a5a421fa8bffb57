#include "render/plan/resources.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::render {
namespace {

constexpr std::uint64_t buffer_granule =
    16; // no API takes an empty buffer, and a uniform block is a multiple

Result<void> check_limits(const plan::Resource& resource, const plan::Limits& limits) {
    if (std::max(resource.width, resource.height) > limits.image_side) {
        return Error{fmt::format("an image of {}x{} is past this device's limit of {} a side", resource.width,
                                 resource.height, limits.image_side)};
    }
    const bool stored = (resource.uses & bits_of(Use::storage_read, Use::storage_write)) != 0;
    if (stored && resource.bytes > limits.storage_buffer_bytes) {
        return Error{fmt::format("the buffer \"{}\" of {} bytes is past this device's limit of {}",
                                 resource.name, resource.bytes, limits.storage_buffer_bytes)};
    }
    return {};
}

} // namespace

Owned::~Owned() {
    if (resources_ != nullptr) {
        resources_->release(ref_.id);
    }
}

Resources::~Resources() {
    for (plan::ResourceId id = 1; id <= entries_.size(); ++id) {
        forget_uses(id);
        release(id);
    }
}

void Resources::begin_frame() {
    ++frame_;
    for (plan::ResourceId id = 1; id <= entries_.size(); ++id) {
        destroy_if_unused(id);
    }
}

Owned Resources::reserve(Name name, plan::Resource& resource) {
    auto vacant =
        std::ranges::find_if(entries_, [](const Entry& entry) { return !entry.owned && !entry.created; });
    if (vacant == entries_.end()) {
        vacant = entries_.emplace(vacant);
    }
    *vacant = {.owned = true};
    resource.id = static_cast<plan::ResourceId>(vacant - entries_.begin() + 1);
    resource.name = name.text;
    if (resource.kind == plan::ResourceKind::buffer || resource.kind == plan::ResourceKind::readback) {
        resource.bytes =
            std::max((resource.bytes + buffer_granule - 1) / buffer_granule * buffer_granule, buffer_granule);
    }
    return {*this, {name, resource.id, 0, resource.format, 0, resource.bytes}};
}

Result<void> Resources::create(std::span<const plan::Resource> reserved) {
    for (const plan::Resource& resource : reserved) {
        TARN_TRY(check_limits(resource, desc_.limits));
    }
    TARN_TRY(executor_.create(reserved));
    for (const plan::Resource& resource : reserved) {
        entries_[resource.id - 1].created = true;
    }
    return {};
}

Result<Owned> Resources::create(Name name, plan::Resource resource) {
    Owned made = reserve(name, resource);
    TARN_TRY(create({&resource, 1}));
    return made;
}

Result<Owned> Resources::create_buffer(Name name, std::uint64_t bytes, std::uint32_t uses) {
    return create(name, {.uses = uses, .bytes = bytes});
}

void Resources::release(plan::ResourceId id) noexcept {
    entries_[id - 1].owned = false;
    destroy_if_unused(id);
}

void Resources::destroy_if_unused(plan::ResourceId id) noexcept {
    Entry& entry = entries_[id - 1];
    if (entry.created && !entry.owned &&
        (entry.last_frame == 0 || entry.last_frame + desc_.frames_in_flight <= frame_)) {
        executor_.destroy(id);
        entry.created = false;
    }
}

} // namespace tarn::render
