// The options --level and --wind.
#pragma once

#include "cli/commands.hpp"

#include <tarn/world.hpp>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace tarn::cli {

void add_conditions(CLI::App& command, Conditions& conditions);
Result<void> set_conditions(const Conditions& conditions, World& world);

/// Steps live water to what --time says.
Result<void> step_to(double time_s, World& world, const Tasks& tasks);

} // namespace tarn::cli
