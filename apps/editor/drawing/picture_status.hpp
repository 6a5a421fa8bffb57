// What the panels can say of the picture.
#pragma once

#include <tarn/environment.hpp>
#include <tarn/renderer.hpp>

#include <glm/glm.hpp>

#include <optional>
#include <string>
#include <vector>

namespace tarn::editor {

/// Of the picture that the GPU finished last.
struct PictureTimes {
    std::uint64_t number = 0; // from 1
    glm::ivec2 size{};
    bool fine = false;
    double seconds = 0;
    std::vector<PassTime> passes{};
};

struct PictureStatus {
    std::string device{};
    std::optional<Error> error{};
    bool busy = false; // a newer or finer picture is on its way
    bool fine = false;
    bool toys = false;
    double time_s = 0;
    std::vector<std::vector<glm::dvec3>> fishing_lines{};
    std::optional<EnvironmentFrame> blocks{}; // only the blocks are filled; none while there is no picture
    PictureTimes times{};
};

} // namespace tarn::editor
