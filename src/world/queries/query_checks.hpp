// What every batched query asks of its arguments.
#pragma once

#include <tarn/floating.hpp>

#include <fmt/core.h>

#include <cmath>

namespace tarn {

inline Result<void> check_range(const char* field, double value, double low, double high) {
    if (!(value >= low && value <= high)) {
        return Error{fmt::format("is {}, must be from {} to {}", value, low, high), "", 0, field};
    }
    return {};
}

inline constexpr double most_time_s = 1e10; // three centuries; a double still holds a wave's phase there

inline Result<void> check_query(std::size_t asked, std::size_t room, double time_s = 0) {
    if (room < asked) {
        return Error{fmt::format("`out` has room for {} answers, and {} were asked for", room, asked)};
    }
    if (!(std::abs(time_s) <= most_time_s)) {
        return Error{fmt::format("the time is {}, and must be within 1e10 s of 0", time_s)};
    }
    return {};
}

inline Result<void> check_pose(const Pose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    if (!(std::abs(x * x + y * y + z * z + w * w - 1) < 1e-3)) {
        return Error{"must be a quaternion of length 1", "", 0, "pose.rotation"};
    }
    if (!std::isfinite(pose.position.x + pose.position.y + pose.position.z)) {
        return Error{"must be finite", "", 0, "pose.position"};
    }
    return {};
}

} // namespace tarn
