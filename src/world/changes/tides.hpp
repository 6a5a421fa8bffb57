// The levels of lakes and the sea, as a game moves them.
#pragma once

#include "world/state.hpp"

#include <map>

namespace tarn {

/// When a change runs.
struct Transition {
    double start_s = 0;
    double over_s = 0;

    /// From 0 to 1, eased at both ends.
    [[nodiscard]] double share(double time_s) const {
        return over_s > 0 ? glm::smoothstep(0.0, over_s, time_s - start_s) : 1;
    }
    bool operator==(const Transition&) const = default;
};

template <class T>
struct Change {
    T from{};
    T to{};
    Transition when{};
};

struct Tides {
    double time_s = 0;                               // the last that the world was advanced to
    std::map<std::size_t, Change<double>> rises_m{}; // by body
    std::map<std::size_t, double> risen_m{};         // by body: where those are now, ended or not

    /// Null while all are as baked.
    [[nodiscard]] std::shared_ptr<const LevelChanges> levels_at(const Resident& resident, double at_s) const;

    /// Moves `risen_m` to `time_s`, and forgets the rises that have ended.
    void settle();
};

} // namespace tarn
