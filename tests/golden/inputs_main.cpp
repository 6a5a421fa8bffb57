// golden_inputs FOLDER writes what the bare host gives the renderer for each subject, for another executor to
// draw. subjects.json has the names of web/src/webgpu/types.ts, and each array of texels is a file beside it.
#include "golden/subjects.hpp"
#include "render/inputs.hpp"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

namespace tarn::test {
namespace {

using nlohmann::json;

json vector_of(const auto& v) {
    return {{"x", v.x}, {"y", v.y}, {"z", v.z}};
}

json level_vector_of(Vec2 v) {
    return {{"x", v.x}, {"y", v.y}};
}

json matrix_of(const glm::mat4& matrix) {
    return std::vector(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
}

json list_of(const auto& items, const auto& convert) {
    json list = json::array();
    std::ranges::transform(items, std::back_inserter(list), convert);
    return list;
}

json light_of(const LocalLight& light) {
    return {{"position", vector_of(light.position)},
            {"intensity", vector_of(light.intensity)},
            {"rangeM", light.range_m},
            {"direction", vector_of(light.direction)},
            {"coneCosine", light.cone_cosine}};
}

json splash_of(const Splash& splash) {
    return {{"position", vector_of(splash.position)},
            {"timeS", splash.time_s},
            {"radiusM", splash.radius_m},
            {"speedMps", splash.speed_mps}};
}

json wake_of(const Wake& wake) {
    return {{"position", vector_of(wake.position)},
            {"velocityMps", level_vector_of(wake.velocity_mps)},
            {"heading", level_vector_of(wake.heading)},
            {"lengthM", wake.length_m},
            {"beamM", wake.beam_m},
            {"draughtM", wake.draught_m}};
}

json stir_of(const Stir& stir) {
    return {{"timeS", stir.time_s},
            {"splashes", list_of(stir.splashes, splash_of)},
            {"wakes", list_of(stir.wakes, wake_of)}};
}

json pool_of(const Pool& pool) {
    return {
        {"water", pool.water},
        {"outline", list_of(pool.outline, [](Xz corner) { return json{{"x", corner.x}, {"z", corner.z}}; })},
        {"levelM", pool.level_m},
        {"flowMps", level_vector_of(pool.flow_mps)}};
}

json frame_of(const Take& take) {
    const ViewFrame& frame = take.frame;
    const Vec4 fog = frame.fog.FogColor;
    return {{"camera",
             {{"position", vector_of(take.eye)},
              {"view", matrix_of(glm::mat3(glm::transpose(take.world_from_view())))},
              {"projection", matrix_of(projection_of(take))}}},
            {"sun",
             {{"direction", vector_of(frame.sun.direction)},
              {"irradiance", vector_of(frame.sun.irradiance)},
              {"shadowFromCamera", matrix_of(to_glm(frame.sun.shadow_from_camera))}}},
            {"skyIrradiance", vector_of(take.sky * static_cast<float>(pi))},
            {"fog",
             {{"color", vector_of(fog)},
              {"opacity", fog.w},
              {"startM", frame.fog.FogEnvironmentalStart},
              {"endM", frame.fog.FogEnvironmentalEnd}}},
            {"lights", list_of(frame.lights, light_of)},
            {"rain", frame.rain},
            {"debugView", frame.debug_view}};
}

class Folder {
public:
    explicit Folder(std::filesystem::path path) : path_(std::move(path)) {
        std::filesystem::create_directories(path_);
    }

    void write(const std::string& name, const auto& values) const {
        std::ofstream file(path_ / name, std::ios::binary);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.write(reinterpret_cast<const char*>(values.data()),
                   static_cast<std::streamsize>(std::span(values).size_bytes()));
    }

    /// Returns the file's name, or null for no values.
    json add(const auto& values) {
        const std::string name = fmt::format("{}.bin", ++count_);
        write(name, values);
        return values.empty() ? json() : json(name);
    }

private:
    std::filesystem::path path_;
    int count_ = 0;
};

json planar_of(const Take& take, Folder& folder) {
    const Painted mirrored = painted_mirror(take);
    return {{"colors", folder.add(mirrored.colors)},
            {"depths", folder.add(mirrored.depths)},
            {"levelM", take.mirror_level_m.value_or(0)},
            {"imageFromCamera", matrix_of(mirror_from_camera(take))}};
}

json shot_of(const Shot& shot, Folder& folder) {
    const Take& take = shot.take;
    const Painted scene = painted_scene(take);
    json frame = frame_of(take);
    if (take.cube_position) {
        frame["surroundingsPosition"] = vector_of(*take.cube_position);
    }
    return {{"timeS", shot.time_s},
            {"frame", frame},
            {"colors", folder.add(scene.colors)},
            {"depths", folder.add(scene.depths)},
            {"sky", folder.add(sky_texels(take))},
            {"skySide", take.cube_side},
            {"planar", take.mirror_level_m ? planar_of(take, folder) : json()},
            {"shadow", folder.add(take.shadow_depths)},
            {"glass", take.glass ? folder.add(glass_fragments(take)) : json()}};
}

json subject_of(const Subject& subject, Folder& folder) {
    constexpr std::array outputs{"color", "glass", "motion", "reactive"};
    constexpr std::array qualities{"low", "medium", "high", "reference"};
    const Shot shot = subject.shot();
    const bool moves = subject.output == Output::motion || subject.output == Output::reactive;
    return {{"name", subject.name},
            {"output", outputs.at(static_cast<std::size_t>(subject.output))},
            {"view",
             {{"width", shot.take.width},
              {"height", shot.take.height},
              {"quality", qualities.at(static_cast<std::size_t>(shot.take.quality))},
              {"veil", static_cast<bool>(shot.take.glass)}}},
            {"ripples",
             {{"side", subjects_ripples.side},
              {"cellM", subjects_ripples.cell_m},
              {"stepS", subjects_ripples.step_s}}},
            {"world", folder.add(shot.world.file)},
            {"pools", list_of(shot.world.pools, pool_of)},
            {"liveS", shot.world.live_s},
            {"hullSizeM", shot.world.hull_size_m ? vector_of(*shot.world.hull_size_m) : json()},
            {"stirs", subject.stirs ? list_of(subject.stirs(shot.time_s), stir_of) : json::array()},
            {"shots", list_of(moves ? std::vector{shot.before(), shot} : std::vector{shot},
                              [&](const Shot& one) { return shot_of(one, folder); })}};
}

} // namespace
} // namespace tarn::test

int main(int count, char** arguments) try {
    using namespace tarn::test;
    if (count != 2) {
        throw std::invalid_argument("usage: golden_inputs FOLDER");
    }
    Folder folder(arguments[1]);
    folder.write("subjects.json", list_of(subjects(), [&](const Subject& subject) {
                                      return subject_of(subject, folder);
                                  }).dump());
    return 0;
} catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
    return 1;
}
