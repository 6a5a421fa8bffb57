// Numbers as people and spreadsheets write them, whatever the process's locale.
#pragma once

#include <optional>
#include <string_view>

namespace tarn::io {

/// A cell read both ways. "1.5" has only the first reading, "1,5" only the second, and "1,500" both.
struct NumberReadings {
    std::optional<double> with_point{}; // a decimal point, and commas between thousands
    std::optional<double> with_comma{}; // a decimal comma, and points between thousands

    /// Whether the two readings are different numbers.
    [[nodiscard]] bool ambiguous() const;
};

NumberReadings read_number(std::string_view text);

} // namespace tarn::io
