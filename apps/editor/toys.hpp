// Stones and boats, to try the water with. They are no part of the scene.
#pragma once

#include "editor/navigator.hpp"
#include "stage/setting.hpp"

#include <tarn/ripples.hpp>

#include <glm/gtc/quaternion.hpp>

namespace tarn::editor {

enum class Toy : std::uint8_t { stone, boat };

class Toys {
public:
    /// In the order of Toy.
    static std::vector<Model> models();

    /// A stone flies in from the side of `eye`, and a boat drops from just above.
    Result<void> add(Toy toy, glm::dvec3 target, glm::dvec3 eye, const Land& land);
    void clear() { *this = {}; }

    /// `land` must have a world.
    Result<void> advance(const Land& land, double time_s, double seconds);

    /// Whether there are ripples to simulate. They outlast the last stone by some seconds.
    [[nodiscard]] bool stirring() const { return !boats_.empty() || !stones_.empty() || calm_in_s_ > 0; }

    /// What happened in the last `advance`. It is valid until the next.
    [[nodiscard]] Stirring disturbances() const { return {to_api(centre_), splashes_, wakes_}; }
    [[nodiscard]] std::vector<stage::Mover> movers() const;
    [[nodiscard]] std::vector<Hull> hulls() const;

    /// Each boat's rod, and its line down to a float on the waves.
    [[nodiscard]] std::vector<std::vector<glm::dvec3>> fishing_lines(const Land& land, double time_s) const;

private:
    struct Stone {
        glm::dvec3 position;
        glm::dvec3 velocity_mps;
    };
    struct Boat {
        [[nodiscard]] Pose pose() const { return {to_api(position), {turn.x, turn.y, turn.z, turn.w}}; }

        Solid solid;
        Floater floater;
        glm::dvec3 position;
        glm::dquat turn;
        glm::dvec3 velocity_mps{};
        glm::dvec3 spin_radps{};
        bool afloat = false;
    };

    Result<void> step(Boat& boat, const Land& land, double time_s, double step_s);

    std::vector<Stone> stones_;
    std::vector<Boat> boats_;
    std::vector<Splash> splashes_;
    std::vector<Wake> wakes_;
    glm::dvec3 centre_{};
    double calm_in_s_ = 0;
};

} // namespace tarn::editor
