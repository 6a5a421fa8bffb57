// The executor's resources as the planner holds them: ids that free themselves, once no frame in flight uses
// them.
#pragma once

#include "render/plan/name.hpp"

#include <tarn/planner.hpp>

#include <utility>
#include <vector>

namespace tarn::render {

using plan::Format, plan::Use;

/// A resource, or part of a buffer, under the name that a shader knows it by. It may be null.
struct Ref {
    Name name{};
    plan::ResourceId id = 0;
    plan::HostHandle host = 0;
    Format format = Format::none;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;

    explicit operator bool() const { return id != 0 || host != 0; }

    [[nodiscard]] Ref as(Name other) const { return {other, id, host, format, offset, bytes}; }
    [[nodiscard]] Ref part(std::uint64_t from, std::uint64_t size) const {
        return {name, id, host, format, offset + from, size};
    }
    [[nodiscard]] Ref from(std::uint64_t start) const { return part(start, bytes - start); }
};

template <class... Uses>
constexpr std::uint32_t bits_of(Uses... uses) {
    return (plan::bit_of(uses) | ...);
}

class Resources;

class Owned {
public:
    Owned() = default;
    Owned(Resources& resources, const Ref& ref) : resources_(&resources), ref_(ref) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(resources_, other.resources_);
        std::swap(ref_, other.ref_);
        return *this;
    }
    ~Owned();

    const Ref& operator*() const { return ref_; }
    const Ref* operator->() const { return &ref_; }

private:
    Resources* resources_ = nullptr;
    Ref ref_{};
};

class Resources {
public:
    Resources(plan::Executor& executor, const plan::PlannerDesc& desc) : executor_(executor), desc_(desc) {}
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;
    ~Resources();

    [[nodiscard]] plan::Executor& executor() const { return executor_; }
    [[nodiscard]] const plan::Limits& limits() const { return desc_.limits; }
    /// From 1. It is 0 before the first.
    [[nodiscard]] std::uint64_t frame() const { return frame_; }

    /// Destroys what the frames that have now finished were the last to use.
    void begin_frame();

    /// Gives `resource` an id and its name. The executor does not know of it yet.
    Owned reserve(Name name, plan::Resource& resource);
    Result<void> create(std::span<const plan::Resource> reserved);

    Result<Owned> create(Name name, plan::Resource resource);
    Result<Owned> create_buffer(Name name, std::uint64_t bytes, std::uint32_t uses);

    /// Notes that this frame's steps use it.
    void touch(plan::ResourceId id) { entries_[id - 1].last_frame = frame_; }
    /// For an owner that knows the GPU to be done with it.
    void forget_uses(plan::ResourceId id) noexcept { entries_[id - 1].last_frame = 0; }
    void release(plan::ResourceId id) noexcept;

private:
    struct Entry {
        bool owned = false;
        bool created = false;
        std::uint64_t last_frame = 0;
    };

    void destroy_if_unused(plan::ResourceId id) noexcept;

    plan::Executor& executor_;
    const plan::PlannerDesc& desc_;
    std::vector<Entry> entries_;
    std::uint64_t frame_ = 0;
};

} // namespace tarn::render
