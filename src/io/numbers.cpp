#include "io/numbers.hpp"

#include "io/files.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace tarn::io {
namespace {

/// Turns typographic signs and spaces into ASCII ones.
std::string plain(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"\xE2\x88\x92", "-"}, // minus sign
        {"\xC2\xA0", " "},     // no-break space
        {"\xE2\x80\xAF", " "}, // narrow no-break space
        {"\xE2\x80\x99", "'"}, // apostrophe
    };
    std::string result(text);
    for (const auto& [typographic, ascii] : replacements) {
        for (std::size_t at = 0; (at = result.find(typographic, at)) != std::string::npos;) {
            result.replace(at, typographic.size(), ascii);
        }
    }
    return std::string(trimmed(result));
}

/// Whether this is one to three digits, and then groups of three after one kind of mark.
bool is_grouped(std::string_view whole, std::size_t first_mark) {
    if (first_mark == 0 || first_mark > 3 || whole.front() == '0' || (whole.size() - first_mark) % 4 != 0) {
        return false;
    }
    for (std::size_t at = first_mark; at < whole.size(); ++at) {
        if ((at - first_mark) % 4 == 0 ? whole[at] != whole[first_mark]
                                       : whole[at] < '0' || whole[at] > '9') {
            return false;
        }
    }
    return true;
}

std::optional<double> parse(std::string_view text, char decimal_mark) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    const std::size_t decimal_at = std::min(text.find(decimal_mark), text.size());
    std::string digits(text.substr(0, decimal_at));
    if (const std::size_t first_mark = digits.find_first_of("., '"); first_mark != std::string::npos) {
        if (!is_grouped(digits, first_mark)) {
            return std::nullopt;
        }
        std::erase(digits, char{digits[first_mark]});
    }
    if (decimal_at < text.size()) {
        digits.append(".").append(text.substr(decimal_at + 1));
    }
    double value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, failure] = std::from_chars(digits.data(), end, value);
    if (failure != std::errc{} || stop != end || digits.starts_with('-')) {
        return std::nullopt;
    }
    return negative ? -value : value;
}

} // namespace

bool NumberReadings::ambiguous() const {
    return with_point && with_comma && *with_point != *with_comma && !std::isnan(*with_point);
}

NumberReadings read_number(std::string_view text) {
    const std::string ascii = plain(text);
    return {parse(ascii, '.'), parse(ascii, ',')};
}

} // namespace tarn::io
