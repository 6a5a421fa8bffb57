#include "io/numbers.hpp"

#include "io/files.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>
#include <string>

namespace tarn::io {
namespace {

/// Turns typographic signs and spaces into ASCII ones.
std::string plain(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> replacements[] = {
        {"\xE2\x88\x92", "-"}, // minus sign
        {"\xE2\x80\x93", "-"}, // dash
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

std::optional<double> metres_per(const std::string& unit) {
    constexpr double foot_m = 0.3048;
    constexpr double us_survey_foot_m = 1200.0 / 3937.0;
    constexpr std::pair<std::string_view, double> units[] = {{"km", 1000},
                                                             {"m", 1},
                                                             {"metre", 1},
                                                             {"metres", 1},
                                                             {"meter", 1},
                                                             {"meters", 1},
                                                             {"dm", 0.1},
                                                             {"cm", 0.01},
                                                             {"mm", 0.001},
                                                             {"ft", foot_m},
                                                             {"'", foot_m},
                                                             {"yd", 3 * foot_m},
                                                             {"foot", foot_m},
                                                             {"feet", foot_m},
                                                             {"international foot", foot_m},
                                                             {"us-ft", us_survey_foot_m},
                                                             {"ftus", us_survey_foot_m},
                                                             {"foot_us", us_survey_foot_m},
                                                             {"us survey foot", us_survey_foot_m},
                                                             {"us survey feet", us_survey_foot_m}};
    const std::string name = lower_case(unit);
    for (const auto& [known, metres] : units) {
        if (known == name) {
            return metres;
        }
    }
    return std::nullopt;
}

NumberReadings read_number(std::string_view text) {
    const std::string ascii = plain(text);
    return {parse(ascii, '.'), parse(ascii, ',')};
}

std::optional<double> read_measure(std::string_view text, bool is_length) {
    static const std::regex feet_and_inches(R"((\d+) ?' ?(\d+(?:\.\d+)?) ?")");
    static const std::regex measure(
        R"((?:~|<|>|ca\.?|c\.|approx\.?|about)? *([-+]?[\d.,][\d., ]*?(?:e[-+]?\d+)?) *)"
        R"((?:[a-z]{0,2} *(?:-|to|;|\.\.) *([\d.,]+) *)?([a-z'][^.]*)?\.?)");
    constexpr std::size_t longest = 60;
    constexpr double inches_per_foot = 12;
    const std::string words = lower_case(plain(text.substr(0, longest)));
    std::smatch parts;
    if (is_length && std::regex_match(words, parts, feet_and_inches)) {
        return (*parse(parts.str(1), '.') + *parse(parts.str(2), '.') / inches_per_foot) * *metres_per("ft");
    }
    if (!std::regex_match(words, parts, measure)) {
        return std::nullopt;
    }
    const auto number = [](const std::string& digits) {
        const NumberReadings readings = read_number(digits);
        const bool in_doubt = readings.ambiguous() && digits.find(',') != std::string::npos;
        return in_doubt ? std::nullopt : readings.with_point ? readings.with_point : readings.with_comma;
    };
    const std::string unit = parts.str(3);
    double scale = unit.empty() ? 1 : metres_per(unit).value_or(NAN);
    if (!is_length && !unit.empty()) {
        const bool is_metric = unit == "m3/s" || unit == "m³/s" || unit == "cms" || unit == "cumecs";
        scale = is_metric ? 1 : unit == "cfs" ? std::pow(*metres_per("ft"), 3) : NAN;
    }
    const std::optional<double> low = number(parts.str(1));
    const std::optional<double> high = parts[2].matched ? number(parts.str(2)) : low;
    return low && high && !std::isnan(scale) ? std::optional(scale * (*low + *high) / 2) : std::nullopt;
}

} // namespace tarn::io
