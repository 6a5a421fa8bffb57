#include "cli/commands.hpp"
#include "cli/workbench.hpp"
#include "core/try.hpp"

#include <tarn/bake.hpp>
#include <tarn/io.hpp>

namespace tarn::cli {

Result<void> run_bake(const BakeOptions& options) {
    TARN_TRY(check_output(options.output, options.scene));
    const Tasks tasks = make_tasks(options.threads);
    TARN_ASSIGN(const Scene scene, read_scene(options.scene, tasks));
    TARN_ASSIGN(const auto bytes, bake(scene, tasks));
    TARN_TRY(write_file(options.output, bytes));
    TARN_ASSIGN(const World world, World::open_bytes(bytes));
    print_world(world.info(), options.json);
    return {};
}

} // namespace tarn::cli
