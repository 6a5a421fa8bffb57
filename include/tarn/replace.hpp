// What an output may do to a file that is there already. docs/outputs.md has the rule.
#pragma once

#include <cstdint>

namespace tarn {

enum class Replace : std::uint8_t {
    own, // only an earlier output of Tarn's, of the same kind, that nothing has changed since
    anything,
};

} // namespace tarn
