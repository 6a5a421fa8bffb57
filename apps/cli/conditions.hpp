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

} // namespace tarn::cli
