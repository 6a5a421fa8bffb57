#include "cli/pools_file.hpp"

#include "core/suggest.hpp"
#include "core/try.hpp"
#include "io/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tarn::cli {
namespace {

std::optional<Xz> pair_of(const nlohmann::json& value) {
    if (value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number()) {
        return Xz{value[0].get<double>(), value[1].get<double>()};
    }
    return std::nullopt;
}

Result<PoolId> add_pool(World& world, const nlohmann::json& entry) {
    if (!entry.is_object() || !entry.contains("outline") || !entry.contains("level_m")) {
        return Error{"must be an object with an outline and a level_m"};
    }
    PoolDesc desc;
    std::vector<Xz> outline;
    for (const auto& item : entry.items()) {
        const std::string& key = item.key();
        const nlohmann::json& value = item.value();
        const auto wrong = [&](std::string message) { return Error{std::move(message), "", 0, key}; };
        if (key == "level_m" || key == "depth_m") {
            if (!value.is_number()) {
                return wrong("must be a number");
            }
            (key == "level_m" ? desc.level_m : desc.depth_m) = value.get<double>();
        } else if (key == "outline") {
            if (!value.is_array() ||
                !std::ranges::all_of(value, [](const auto& one) { return pair_of(one).has_value(); })) {
                return wrong("must be a list of [x, z]");
            }
            std::ranges::transform(value, std::back_inserter(outline),
                                   [](const auto& one) { return *pair_of(one); });
        } else if (key == "flow_mps") {
            const std::optional<Xz> flow = pair_of(value);
            if (!flow) {
                return wrong("must be [x, z]");
            }
            desc.flow_mps = {static_cast<float>(flow->x), static_cast<float>(flow->z)};
        } else if (key != "name" && key != "water") {
            const std::vector<std::string_view> keys{"name",    "outline",  "level_m",
                                                     "depth_m", "flow_mps", "water"};
            return wrong("unknown key; " + suggest(key, keys));
        } else if (!value.is_string()) {
            return wrong("must be a string");
        } else if (key == "water") {
            std::vector<std::string_view> waters;
            for (const WaterType& water : world.info().waters) {
                waters.emplace_back(water.name);
            }
            const auto name = value.get<std::string>();
            const auto found = std::ranges::find(waters, name);
            if (found == waters.end()) {
                return wrong("is not a water of this world; " + suggest(name, waters));
            }
            desc.water = static_cast<std::uint16_t>(found - waters.begin());
        }
    }
    desc.outline = outline;
    return world.add_pool(desc);
}

} // namespace

Result<std::map<PoolId, std::string>> add_pools(World& world, const std::filesystem::path& path) {
    TARN_ASSIGN(const std::string text, io::read_text(path));
    nlohmann::json entries;
    try {
        entries = nlohmann::json::parse(text, nullptr, true, true); // with comments, as state files have them
    } catch (const nlohmann::json::exception& fault) {
        const std::string_view cause = fault.what();
        return Error{fmt::format("is not JSON: {}", cause.substr(cause.find(' ') + 1)), io::utf8(path)};
    }
    if (!entries.is_array()) {
        return Error{"must hold a list of pools", io::utf8(path)};
    }
    std::map<PoolId, std::string> names;
    for (const nlohmann::json& entry : entries) {
        const std::string place = fmt::format("pool[{}]", names.size());
        const Result<PoolId> pool = add_pool(world, entry);
        if (!pool) {
            const Error& error = pool.error();
            return Error{error.message, io::utf8(path), 0,
                         error.field.empty() ? place : place + "." + error.field};
        }
        names[*pool] = entry.value("name", place);
    }
    return names;
}

} // namespace tarn::cli
