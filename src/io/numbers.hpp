// Numbers as people and spreadsheets write them, whatever the process's locale.
#pragma once

#include <optional>
#include <string>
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

/// A map's length in metres, or its discharge in m³/s: "5", "2,5 m", "12 feet", "~3", or "2-3" for the mean.
std::optional<double> read_measure(std::string_view text, bool is_length);

/// Of a unit of length, by any of its usual names.
std::optional<double> metres_per(const std::string& unit);

} // namespace tarn::io
