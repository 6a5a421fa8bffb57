#include "cli/conditions.hpp"

#include "cli/command_line.hpp"
#include "core/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::cli {

void add_conditions(CLI::App& command, Conditions& conditions) {
    const auto keep_levels = [&conditions](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            const std::size_t sign = text.rfind('=');
            double level_m = 0;
            if (sign == std::string::npos || !CLI::detail::lexical_cast(text.substr(sign + 1), level_m)) {
                throw CLI::ValidationError("--level", "must be like ocean=1.5");
            }
            conditions.levels_m.emplace_back(text.substr(0, sign), level_m);
        }
    };
    command
        .add_option_function<std::vector<std::string>>("--level", keep_levels,
                                                       "Move a lake, or the sea as \"ocean\", to this level")
        ->allow_extra_args(false)
        ->type_name("NAME=M");
    const auto keep_wind = [&conditions](const std::string& text) {
        const std::size_t comma = text.find(',');
        auto& [speed_mps, from_deg] = conditions.wind.emplace();
        if (comma == std::string::npos || !CLI::detail::lexical_cast(text.substr(0, comma), speed_mps) ||
            !CLI::detail::lexical_cast(text.substr(comma + 1), from_deg)) {
            throw CLI::ValidationError("--wind", "must be like 12,270");
        }
    };
    command.add_option_function<std::string>("--wind", keep_wind, "In place of the scene's")
        ->type_name("MPS,FROM_DEG");
}

Result<void> set_conditions(const Conditions& conditions, World& world) {
    const std::vector<Body>& bodies = world.info().bodies;
    const auto is_still = [](const Body& body) {
        return body.kind == BodyKind::lake || body.kind == BodyKind::ocean;
    };
    for (const auto& [name, level_m] : conditions.levels_m) {
        const auto found = std::ranges::find_if(
            bodies, [&, &wanted = name](const Body& body) { return body.name == wanted && is_still(body); });
        if (found == bodies.end()) {
            std::vector<std::string_view> names;
            for (const Body& body : bodies) {
                if (is_still(body)) {
                    names.emplace_back(body.name);
                }
            }
            return Error{fmt::format("no lake or sea is named \"{}\"; {}", name,
                                     names.empty() ? "this world has none" : suggest(name, names)),
                         "", 0, "--level"};
        }
        if (const auto changed = world.change_level(found - bodies.begin(), level_m); !changed) {
            return Error{changed.error().message, "", 0, "--level"};
        }
    }
    if (conditions.wind) {
        if (const auto changed = world.change_wind(conditions.wind->first, conditions.wind->second);
            !changed) {
            return Error{changed.error().text(), "", 0, "--wind"};
        }
    }
    return {};
}

Result<void> step_to(double time_s, World& world, const Tasks& tasks) {
    const Result<void> stepped = world.advance(time_s, tasks);
    return stepped ? stepped : Error{stepped.error().message, "", 0, "--time"};
}

} // namespace tarn::cli
