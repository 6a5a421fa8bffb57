// The terrains that a scene can ask for by name.
#include <tarn/terrain.hpp>

#include <array>

namespace tarn {

std::span<const std::string_view> generated_terrain_names() {
    static constexpr std::array<std::string_view, 1> names{"valley"};
    return names;
}

Result<Terrain> generate_terrain(std::string_view name, std::uint64_t seed, const Tasks& tasks) {
    if (name == "valley") {
        return generate_valley(seed, tasks);
    }
    return Error{"unknown terrain \"" + std::string(name) + "\""};
}

} // namespace tarn
