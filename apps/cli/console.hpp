// Threads, and what the commands say while they work.
#pragma once

#include <tarn/bake.hpp>
#include <tarn/world.hpp>

#include <nlohmann/json_fwd.hpp>

namespace tarn::cli {

/// `threads` is 0 for one on each core. A step reports its progress once it has taken a second.
Tasks make_tasks(int threads = 0);

/// On standard error.
void print_notes(std::span<const BakeNote> notes);

/// Prints the bake's notes.
Result<World> bake_world(const Scene& scene, const Tasks& tasks);

void print_json(const nlohmann::ordered_json& value);

} // namespace tarn::cli
