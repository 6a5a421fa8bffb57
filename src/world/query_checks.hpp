// What every batched query asks of its arguments.
#pragma once

#include <tarn/result.hpp>

#include <fmt/core.h>

#include <cmath>

namespace tarn {

inline Result<void> check_query(std::size_t asked, std::size_t room, double time_s = 0) {
    if (room < asked) {
        return Error{fmt::format("`out` has room for {} answers, and {} were asked for", room, asked)};
    }
    if (!(std::abs(time_s) <= 1e10)) { // three centuries; a double still holds a wave's phase there
        return Error{fmt::format("the time is {}, and must be within 1e10 s of 0", time_s)};
    }
    return {};
}

} // namespace tarn
