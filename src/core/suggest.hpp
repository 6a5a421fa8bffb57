// The way out of a misspelt name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tarn {

/// `did you mean "width_m"?` when one of `known` is close to `typed`, and otherwise `choose from a, b, c`.
std::string suggest(std::string_view typed, std::span<const std::string_view> known);

} // namespace tarn
