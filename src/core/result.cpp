#include <tarn/result.hpp>
#include <tarn/scene.hpp>

#include <fmt/core.h>

namespace tarn {

std::string Error::text() const {
    std::string place;
    if (!file.empty()) {
        place = line > 0 ? fmt::format("{}:{}: ", file, line) : file + ": ";
    }
    return place + (field.empty() ? "" : field + ": ") + message;
}

Error Source::error(std::string_view key, std::string message) const {
    const auto found = key_lines.find(key);
    return {std::move(message), file, found == key_lines.end() ? line : found->second,
            fmt::format("{}{}{}", table, table.empty() || key.empty() ? "" : ".", key)};
}

} // namespace tarn
