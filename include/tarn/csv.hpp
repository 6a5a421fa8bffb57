// Names in CSV files. It needs no library, so that a server's logs can use it too.
#pragma once

#include <string>
#include <string_view>

namespace tarn {

/// A CSV cell that a spreadsheet reads as this text, and never as a formula.
inline std::string csv_text(std::string_view text) {
    // OWASP's advice on CSV injection: an apostrophe before anything that can start a formula.
    const std::size_t first = text.find_first_not_of(' ');
    const bool is_formula = first != std::string_view::npos &&
                            std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
    const bool needs_quotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    std::string cell = needs_quotes ? "\"" : "";
    cell += is_formula ? "'" : "";
    for (const char letter : text) {
        cell.append(letter == '"' ? 2 : 1, letter);
    }
    return needs_quotes ? cell + '"' : cell;
}

} // namespace tarn
