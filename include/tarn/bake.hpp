// Turns a scene into the bytes of a world file.
#pragma once

#include <tarn/api.h>
#include <tarn/result.hpp>
#include <tarn/scene.hpp>
#include <tarn/tasks.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace tarn {

/// Ground that the bake took away, or added.
struct Earthwork {
    double volume_m3 = 0;
    double most_m = 0; // its greatest depth or height
    Xz place{};        // of that
};

/// Something that the bake repaired, could not repair, or measured.
struct BakeNote {
    std::string body{};
    Xz place{};
    std::string message{};
    Earthwork cut{}, fill{}; // of the one note for each body that changes the ground
};

struct BakeDesc {
    std::filesystem::path cache_folder{}; // empty for no cache
    std::vector<BakeNote>* notes = nullptr;
};

/// The same scene gives the same bytes on any number of threads.
TARN_API Result<std::vector<std::byte>> bake(const Scene& scene, const Tasks& tasks = {},
                                             const BakeDesc& desc = {});

} // namespace tarn
