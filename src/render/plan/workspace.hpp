// The resources that one view's passes hand to each other. A rehearsal of the frame finds what each is used
// for, and for how long.
#pragma once

#include "render/plan/resources.hpp"

namespace tarn::render {

enum class Keep : std::uint8_t {
    for_its_passes, // it may share memory with others
    if_ever_used,   // made the first time that a frame needs it
    between_frames,
};

class Workspace {
public:
    explicit Workspace(Resources& resources) : resources_(&resources) {}

    void begin_frame() { next_ = 0; }

    /// Every frame declares the same resources in the same order. Only the rehearsal's sizes count.
    Ref declare(Name name, const plan::Resource& resource, Keep keep);

    /// Makes them.
    Result<void> settle(const plan::Plan& rehearsal);
    /// Makes those that this plan is the first to use.
    Result<void> provide(const plan::Plan& plan);

    /// Null if there is none.
    [[nodiscard]] Ref find(Name name) const;
    /// The GPU is done with all of them.
    void forget_uses() noexcept;

private:
    struct Entry {
        Owned owned;
        plan::Resource resource{};
        Keep keep = Keep::for_its_passes;
        bool created = false;
    };

    Resources* resources_;
    std::vector<Entry> entries_;
    std::size_t next_ = 0;
    bool settled_ = false;
};

} // namespace tarn::render
