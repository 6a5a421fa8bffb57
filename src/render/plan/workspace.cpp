#include "render/plan/workspace.hpp"

#include "core/try.hpp"

#include <algorithm>

namespace tarn::render {

Ref Workspace::declare(Name name, const plan::Resource& resource, Keep keep) {
    if (settled_) { // a null is refused by name where it is bound
        const bool same = next_ < entries_.size() && entries_[next_].owned->name.hash == name.hash;
        return same ? *entries_[next_++].owned : Ref{name};
    }
    Entry entry{{}, resource, keep};
    entry.resource.transient = keep != Keep::between_frames;
    entry.owned = resources_->reserve(name, entry.resource);
    return *entries_.emplace_back(std::move(entry)).owned;
}

Result<void> Workspace::settle(const plan::Plan& rehearsal) {
    std::vector<plan::Resource> batch;
    for (Entry& entry : entries_) {
        plan::Resource& resource = entry.resource;
        bool seen = false;
        for (std::uint32_t number = 0; const plan::Step& step : rehearsal.steps) {
            for (const plan::ResourceUse& use : step.uses) {
                if (use.resource == resource.id) {
                    resource.uses |= plan::bit_of(use.use);
                    resource.first_use = std::exchange(seen, true) ? resource.first_use : number;
                    resource.last_use = number;
                }
            }
            ++number;
        }
        entry.created = seen && entry.keep != Keep::if_ever_used;
        if (entry.created) {
            batch.push_back(resource);
        }
    }
    settled_ = true;
    return resources_->create(batch);
}

Result<void> Workspace::provide(const plan::Plan& plan) {
    for (Entry& entry : entries_) {
        const auto uses_it = [&](const plan::Step& step) {
            return std::ranges::count(step.uses, entry.resource.id, &plan::ResourceUse::resource) > 0;
        };
        if (!entry.created && std::ranges::any_of(plan.steps, uses_it)) {
            TARN_TRY(resources_->create({&entry.resource, 1}));
            entry.created = true;
        }
    }
    return {};
}

Ref Workspace::find(Name name) const {
    const auto found =
        std::ranges::find(entries_, name.hash, [](const Entry& entry) { return entry.owned->name.hash; });
    return found != entries_.end() ? *found->owned : Ref{};
}

void Workspace::forget_uses() noexcept {
    for (const Entry& entry : entries_) {
        resources_->forget_uses(entry.resource.id);
    }
}

} // namespace tarn::render
