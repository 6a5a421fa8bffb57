// Turns a scene into the bytes of a world file.
#pragma once

#include <tarn/result.hpp>
#include <tarn/scene.hpp>
#include <tarn/tasks.hpp>

#include <cstddef>
#include <vector>

namespace tarn {

/// The same scene gives the same bytes on any number of threads.
Result<std::vector<std::byte>> bake(const Scene& scene, const Tasks& tasks = {});

} // namespace tarn
