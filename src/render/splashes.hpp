// The splashes that are alive, and the records of them and of wakes that shaders read.
#pragma once

#include "render/shared.hpp"

#include <tarn/ripples.hpp>

#include <array>
#include <deque>
#include <functional>

namespace tarn::render {

struct StirBlock {
    std::array<SplashRecord, shown_splashes> splashes;
    std::array<WakeRecord, simulated_wakes> wakes;
};

Result<void> check_stirring(const Stirring& stirring);

class Splashes {
public:
    /// Each enters the simulation in the first step from `next_step` on that does not end before it.
    void add(std::span<const Splash> splashes, std::int64_t next_step, double step_s);

    /// Forgets those that were over at `time_s`, and have entered the simulation.
    void retire(double time_s, std::int64_t next_step);

    /// Writes the nearest to `origin` of those that have begun and that `wanted` accepts, and returns their
    /// count. Steps are counted from `first_step`.
    int write(glm::dvec3 origin, double time_s, std::int64_t first_step,
              const std::function<bool(const SplashRecord&)>& wanted, StirBlock& block) const;

private:
    struct Alive {
        Splash splash{};
        std::int64_t step = 0;
        std::int32_t seed = 0;
    };

    std::deque<Alive> alive_;
    std::int32_t next_seed_ = 0;
};

WakeRecord record_of(const Wake& wake, glm::dvec3 origin, double cell_m);

} // namespace tarn::render
