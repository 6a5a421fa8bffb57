// What the golden pictures show.
#pragma once

#include "render/host.hpp"

namespace tarn::test {

enum class Output : std::uint8_t { color, glass, motion, reactive };

/// Drawn by the bare host.
struct Subject {
    std::string name;
    std::function<Moment()> moment;
    Output output = Output::color;
    std::function<void(Host&, const Moment&)> stir{}; // brings calm water to the moment
};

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
