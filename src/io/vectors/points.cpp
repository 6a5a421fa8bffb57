// Points from CSV files as spreadsheets save them.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/gdal.hpp"
#include "io/numbers.hpp"

#include <tarn/io.hpp>
#include <tarn/query.hpp>

#include <cpl_csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr int most_rows_above_header = 100;
constexpr std::ptrdiff_t most_lines = 10'000'000;

struct Row {
    std::vector<std::string> cells{}; // trimmed
    int line = 0;
    bool runs_on = false; // a stray quote has pulled the following lines into it
};

/// GDAL's CSV parser over text in memory, with line numbers.
class RowReader {
public:
    RowReader(std::string& text, char separator)
        : text_(text), separator_(separator),
          file_(VSIFileFromMemBuffer(memory_.name(), reinterpret_cast<GByte*>(text.data()), text.size(),
                                     FALSE)) {}

    std::optional<Row> next() {
        if (start_ >= text_.size()) {
            return std::nullopt;
        }
        const Owned<char**, CSLDestroy> cells(CSVReadParseLine2L(file_.get(), separator_));
        const auto end = cells ? static_cast<std::size_t>(VSIFTellL(file_.get())) : text_.size();
        const std::string_view raw = text_.substr(start_, end - start_);
        Row row{.line = line_, .runs_on = !cells || runs_on(raw)};
        start_ = end;
        line_ +=
            static_cast<int>(std::ranges::count(raw, raw.find('\n') == std::string_view::npos ? '\r' : '\n'));
        for (char** cell = cells.get(); cell != nullptr && *cell != nullptr; ++cell) {
            if (separator_ != ' ' || **cell != '\0') {
                row.cells.emplace_back(trimmed(*cell));
            }
        }
        return row;
    }

private:
    /// A row may span lines only inside quotes that enclose a whole cell.
    [[nodiscard]] bool runs_on(std::string_view raw) const {
        raw = trimmed(raw);
        const std::size_t line_end = raw.find_first_of("\r\n");
        if (line_end == std::string_view::npos) {
            return false;
        }
        const std::size_t quote = raw.find('"');
        return std::ranges::count(raw, '"') % 2 != 0 ||
               (quote > 0 && quote < line_end && raw[quote - 1] != separator_);
    }

    std::string_view text_;
    char separator_;
    MemoryFile memory_;
    Owned<VSILFILE*, VSIFCloseL> file_;
    std::size_t start_ = 0;
    int line_ = 1;
};

/// "# X (m)" and "x_m" are both "x".
std::string column_name(std::string_view cell) {
    std::string name = lower_case(std::string(cell));
    std::erase_if(
        name, [](char letter) { return std::string_view(" #_()[]").find(letter) != std::string_view::npos; });
    for (const std::string_view degrees : {"degrees", "deg", "dd", "°"}) {
        if ((name.starts_with("lat") || name.starts_with("lon")) && name.ends_with(degrees)) {
            name.resize(name.size() - degrees.size());
        }
    }
    if (name == "longitude" || name == "long" || name == "lng" || name == "decimallongitude") {
        return "lon";
    }
    if (name == "latitude" || name == "decimallatitude") {
        return "lat";
    }
    for (const std::string_view metric : {"xm", "ym", "zm", "eastingm", "northingm"}) {
        if (name == metric) {
            name.pop_back();
        }
    }
    return name;
}

/// "113.26° W" is "-113.26".
std::string signed_degrees(std::string_view cell) {
    const bool has_side = cell.size() > 1 &&
                          std::string_view("NSEW").find(cell.back()) != std::string_view::npos &&
                          cell != "NAN" && cell != "NaN";
    const bool negative = has_side && (cell.back() == 'S' || cell.back() == 'W');
    std::string_view number = trimmed(cell.substr(0, cell.size() - (has_side ? 1 : 0)));
    constexpr std::string_view degree = "°";
    number.remove_suffix(number.ends_with(degree) ? degree.size() : 0);
    return (negative ? "-" : "") + std::string(number);
}

struct Header {
    char separator = ',';
    Row row{};
    std::vector<std::string> names{};
    std::vector<std::size_t> columns{}; // of x, z and, if there, the height
    bool in_degrees = false;
    bool y_may_be_northing = false;

    [[nodiscard]] bool has(std::string_view name) const {
        return std::ranges::find(names, name) != names.end();
    }
    void use(std::string_view name) { columns.push_back(std::ranges::find(names, name) - names.begin()); }
};

struct NamePair {
    std::string_view east, north;
    bool in_degrees = false;
};
constexpr NamePair map_names[] = {{"easting", "northing"}, {"east", "north"},    {"e", "n"},
                                  {"pointx", "pointy"},    {"xcoord", "ycoord"}, {"lon", "lat", true}};

bool choose_columns(Header& header, bool map_columns) {
    const auto use_pair = [&](const NamePair& pair) {
        if (!header.has(pair.east) || !header.has(pair.north)) {
            return false;
        }
        header.use(pair.east);
        header.use(pair.north);
        header.in_degrees = pair.in_degrees;
        return true;
    };
    if (map_columns && std::ranges::any_of(map_names, use_pair)) {
        // Beside x, y and z are other coordinates of the same place.
        for (const std::string_view height : {"y", "z"}) {
            if (header.has(height) && !header.has("x") && header.columns.size() == 2) {
                header.use(height);
            }
        }
        return true;
    }
    if (!use_pair({"x", "z"})) {
        return map_columns && use_pair({"x", "y"});
    }
    if (header.has("y")) {
        header.use("y");
        header.y_may_be_northing = map_columns;
    }
    return true;
}

/// The first row that names the columns, under whichever separator makes it do so.
Result<Header> find_header(std::string& text, const std::string& file, bool map_columns) {
    Error missing{
        fmt::format("has no header that names the columns x and z{}; start the file with the line x,z",
                    map_columns ? ", easting and northing, or lat and lon" : ""),
        file, 1};
    std::optional<Header> first;
    for (const char separator : {',', ';', '\t', '|', ' '}) {
        // A title can hold the words x and z, so spaces separate only where nothing else does.
        if (separator == ' ' && first) {
            break;
        }
        RowReader reader(text, separator);
        std::optional<Row> row;
        for (int count = 0; count < most_rows_above_header && (row = reader.next()); ++count) {
            Header header{.separator = separator, .row = *row};
            std::ranges::transform(header.row.cells, std::back_inserter(header.names), column_name);
            if (choose_columns(header, map_columns)) {
                if (!first || header.row.line < first->row.line) {
                    first = std::move(header);
                }
                break;
            }
            if (header.has("x") && header.has("y")) {
                missing = {"has columns x and y but no z; y is the height, so name the southward coordinate "
                           "z, or add "
                           "--map if they are a map's",
                           file, header.row.line};
            } else if (choose_columns(header, true)) {
                missing = {"has map coordinates and no columns x and z; add --map to use them", file,
                           header.row.line};
            }
        }
    }
    if (!first) {
        return missing;
    }
    for (const std::size_t column : first->columns) {
        if (std::ranges::count(first->names, first->names[column]) > 1) {
            return Error{"names two columns; rename one", file, first->row.line, first->names[column]};
        }
    }
    return *std::move(first);
}

/// Gathers the numbers of a file. One such as 1,500 waits until the rest have shown their decimal mark.
class NumberColumns {
public:
    NumberColumns(const Header& header, std::string file) : header_(header), file_(std::move(file)) {}

    Result<void> add(const Row& row) {
        const auto past_header =
            row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(row.cells.size(), header_.names.size()));
        if (std::any_of(past_header, row.cells.end(),
                        [](const std::string& cell) { return !cell.empty(); })) {
            return Error{fmt::format("has {} cells, but the header has {}; name every column{}",
                                     row.cells.size(), header_.names.size(),
                                     header_.separator == ',' ? ", and write decimals with a point" : ""),
                         file_, row.line};
        }
        for (const std::size_t column : header_.columns) {
            const std::string_view cell = column < row.cells.size() ? row.cells[column] : std::string_view{};
            // A point without a height asks for the highest water.
            const bool is_height = header_.columns.size() == 3 && column == header_.columns.back();
            const NumberReadings number = is_height && cell.empty() ? NumberReadings{topmost, topmost}
                                          : header_.in_degrees && !is_height
                                              ? read_number(signed_degrees(cell))
                                              : read_number(cell);
            const auto error = [&](const std::string& message) {
                return Error{message, file_, row.line, header_.names[column]};
            };
            if (!number.with_point && !number.with_comma) {
                return error(cell.empty() ? "is empty; give a number, or remove the row"
                                          : fmt::format("is \"{:.40}\", must be a number", cell));
            }
            if (number.ambiguous()) {
                if (undecided_.empty()) {
                    ambiguity_ = error(fmt::format(
                        "\"{}\" could be {} or {}; write numbers without thousands separators, and "
                        "this one with another count of decimals",
                        cell, *number.with_point, *number.with_comma));
                }
                undecided_.emplace_back(values_.size(), *number.with_comma);
                const bool has_comma = cell.find(',') != std::string_view::npos;
                unusual_mark_ = unusual_mark_ || has_comma != (header_.separator == ';');
            }
            saw_point_ = saw_point_ || !number.with_comma;
            saw_comma_ = saw_comma_ || !number.with_point;
            values_.push_back(number.with_point ? *number.with_point : *number.with_comma);
        }
        return {};
    }

    /// Row by row, in the order of the header's chosen columns.
    Result<std::vector<double>> finish() {
        const bool shown = saw_point_ != saw_comma_;
        if (!undecided_.empty() && !shown && (unusual_mark_ || saw_point_)) {
            return ambiguity_;
        }
        if (shown ? saw_comma_ : header_.separator == ';') {
            for (const auto& [index, with_comma] : undecided_) {
                values_[index] = with_comma;
            }
        }
        return std::move(values_);
    }

private:
    const Header& header_;
    std::string file_;
    std::vector<double> values_;
    std::vector<std::pair<std::size_t, double>> undecided_;
    Error ambiguity_;
    bool saw_point_ = false;
    bool saw_comma_ = false;
    bool unusual_mark_ = false; // not the decimal mark that goes with the separator
};

/// A spreadsheet's row of sums starts with one of these, and its numbers are no place.
Result<void> check_not_summary(const Row& row, const std::string& file) {
    constexpr std::string_view labels[] = {"total", "totals", "subtotal", "grand total", "sum", "average"};
    const std::string& first = *std::ranges::find_if_not(row.cells, &std::string::empty);
    if (std::ranges::count(labels, lower_case(first.substr(0, first.find_last_not_of(": ") + 1))) == 0) {
        return {};
    }
    return Error{
        fmt::format("starts with \"{}\", so it sums up other rows; remove it, or rename it if it is a point",
                    first),
        file, row.line};
}

Result<PointTable> read_points(const std::filesystem::path& path, bool map_columns, bool keep_others) {
    const std::string file = utf8(path);
    TARN_ASSIGN(std::string text, read_text(path));
    if (std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > most_lines) {
        return Error{
            fmt::format("has more than the limit of {} lines; split it, or use tarn export for a grid",
                        most_lines),
            file};
    }
    const GdalScope gdal;
    TARN_ASSIGN(const Header header, find_header(text, file, map_columns));

    PointTable table{.in_degrees = header.in_degrees, .y_may_be_northing = header.y_may_be_northing};
    std::vector<std::size_t> others;
    for (std::size_t column = 0; keep_others && column < header.names.size(); ++column) {
        // A separator at the end of each line makes a last column with no name.
        const bool is_trailing =
            std::all_of(header.names.begin() + static_cast<std::ptrdiff_t>(column), header.names.end(),
                        [](const std::string& name) { return name.empty(); });
        if (column != header.columns[0] && (column != header.columns[1] || header.y_may_be_northing) &&
            !is_trailing) {
            others.push_back(column);
            table.other_names.push_back(header.row.cells[column]);
        }
    }
    NumberColumns numbers(header, file);
    RowReader reader(text, header.separator);
    while (const std::optional<Row> row = reader.next()) {
        if (row->runs_on) {
            return Error{"has a stray quote; close it, or put the cell in quotes and double it", file,
                         row->line};
        }
        const bool blank = std::ranges::all_of(row->cells, &std::string::empty);
        if (row->line <= header.row.line || blank || row->cells == header.row.cells) {
            continue;
        }
        // "#3" may be a label, and "#N/A" is a spreadsheet's failed formula.
        if (!row->cells.front().starts_with("# ") && row->cells.front() != "#") {
            TARN_TRY(check_not_summary(*row, file));
            TARN_TRY(numbers.add(*row));
            for (const std::size_t column : others) {
                table.other_cells.push_back(column < row->cells.size() ? row->cells[column] : "");
            }
        }
    }

    TARN_ASSIGN(const std::vector<double> values, numbers.finish());
    for (std::size_t at = 0; at < values.size(); at += header.columns.size()) {
        table.points.push_back({values[at], values[at + 1]});
        if (header.columns.size() == 3) {
            table.heights_m.push_back(values[at + 2]);
        }
    }
    return table;
}

} // namespace
} // namespace tarn::io

namespace tarn {

Result<PointTable> load_points(const std::filesystem::path& path, bool map_columns, bool keep_others) {
    return io::without_exceptions(path, [&] { return io::read_points(path, map_columns, keep_others); });
}

} // namespace tarn
