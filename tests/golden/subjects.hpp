// What the golden pictures show.
#pragma once

#include "render/host.hpp"

#include <optional>

namespace tarn::test {

enum class Output : std::uint8_t { color, glass, motion, reactive };

struct Pool {
    std::string water;
    std::array<Xz, 4> outline;
    double level_m = 0;
    Vec2 flow_mps{};
};

/// A world, and how it was made, so that another host can make it too.
struct Waters {
    Snapshot snapshot;
    std::vector<std::byte> file;
    std::vector<Pool> pools;
    std::optional<Vec3> hull_size_m; // of a box around the origin
    double live_s = 0;               // to which it has been advanced
};

struct Shot {
    Waters world;
    Take take;
    double time_s = 0;

    [[nodiscard]] Moment moment() const { return {world.snapshot, take, time_s}; }
    /// The frame that motion is measured from.
    [[nodiscard]] Shot before() const;
};

/// A frame without a view.
struct Stir {
    double time_s = 0;
    std::vector<Splash> splashes{};
    std::vector<Wake> wakes{};
};

/// Drawn by the bare host.
struct Subject {
    std::string name;
    std::function<Shot()> shot;
    Output output = Output::color;
    std::function<std::vector<Stir>(double time_s)> stirs{}; // bring calm water to the shot's time
};

inline constexpr RippleDesc subjects_ripples{128, 0.15, 1.0 / 30};

/// Those that stir come last, as calming the host again costs a software driver many seconds.
const std::vector<Subject>& subjects();

/// The shared host, with no ripples or splashes left from an earlier subject.
Host& host_for(const Subject& subject);

/// Drawn by the stage.
struct StagedSubject {
    std::string name;
    std::function<Scene()> scene;
    Camera camera;
};

const std::vector<StagedSubject>& staged_subjects();

} // namespace tarn::test
