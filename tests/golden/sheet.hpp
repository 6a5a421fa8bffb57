// One picture that shows what changed: before, after and their difference, side by side.
#pragma once

#include "golden/difference.hpp"

namespace tarn::test {

struct Change {
    std::string label;
    Srgb before;
    Srgb after;
};

/// All the pictures have one size. A difference is black at 0, red at 5 and white at 15.
Srgb sheet_of(std::span<const Change> changes);

} // namespace tarn::test
