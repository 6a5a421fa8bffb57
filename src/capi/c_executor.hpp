// A plan::Executor that passes each call on to a TarnExecutor's callbacks.
#pragma once

#include "capi/boundary.hpp"

#include <tarn/plan.hpp>
#include <tarn/tarn_plan.h>

#include <vector>

namespace tarn::capi {

class CallbackExecutor final : public plan::Executor {
public:
    /// Refuses one that lacks a callback.
    explicit CallbackExecutor(const TarnExecutor* callbacks);

    Result<void> create(std::span<const plan::Resource> resources) override;
    void destroy(plan::ResourceId resource) noexcept override;
    Result<void> create(const plan::Pipeline& pipeline) override;
    Result<void> run(const plan::Plan& plan) override;
    std::span<const std::byte> contents(plan::ResourceId readback) override;

    /// The value of a call to the planner. Where a callback made it fail, the Failure has that one's status.
    template <class Call>
    auto value_from(const Call& call) {
        status_ = TARN_OK;
        auto result = call();
        if (!result && status_ != TARN_OK) {
            throw Failure{result.error(), status_};
        }
        if (!result && result.error().message == "out of memory") {
            throw std::bad_alloc();
        }
        return value_of(std::move(result));
    }

private:
    Result<void> outcome(TarnStatus status, const TarnError& error, std::string_view callback);

    TarnExecutor callbacks_;
    TarnStatus status_ = TARN_OK;
    // Kept, so that a steady frame allocates nothing.
    std::vector<const char*> passes_;
    std::vector<TarnPlanStep> steps_;
};

/// The plan's names end in a null.
inline const char* name_of(std::string_view name) {
    return name.data(); // NOLINT(bugprone-suspicious-stringview-data-usage)
}

} // namespace tarn::capi
