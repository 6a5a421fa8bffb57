#include "cli/commands.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

namespace tarn::cli {

Result<void> run_info(const InfoOptions& options) {
    TARN_ASSIGN(const World world, World::open_file(options.world));
    TARN_TRY(world.verify());
    print_world(world.info(), options.json);
    if (!options.json) {
        fmt::print("Every checksum is right\n");
    }
    return {};
}

} // namespace tarn::cli
