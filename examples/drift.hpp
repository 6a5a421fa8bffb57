// A boat and three logs on a river. Bullet moves them, and Tarn gives the water's forces and the bed.
#pragma once

#include <tarn/floating.hpp>

#include <memory>
#include <stdexcept>
#include <string>

namespace drift {

inline constexpr int steps_a_second = 60;

template <class T>
T must(tarn::Result<T>&& result) {
    if (!result) {
        throw std::runtime_error(result.error().text());
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

struct Body {
    std::string name;
    tarn::Solid solid; // its length is along x
    tarn::BodyMotion motion{};
    double submerged_m3 = 0;
};

class Simulation {
public:
    /// The boat starts at `start`, and the logs behind it. Throws where there is no water.
    Simulation(tarn::World& world, tarn::Xz start);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// The tiles around `interests()` should be loaded.
    void step();

    [[nodiscard]] double time_s() const;
    [[nodiscard]] const std::vector<Body>& bodies() const; // the boat first
    [[nodiscard]] std::vector<tarn::Interest> interests() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

tarn::SurfaceSample water_at(const tarn::World& world, tarn::DVec3 point);

} // namespace drift
