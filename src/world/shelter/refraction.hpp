// How the bed bends a swell.
#pragma once

#include "world/shelter/basin.hpp"

namespace tarn {

struct Refraction {
    NodeValues delay_s{}; // after the time at which a crest would have come over the open sea's bed
    NodeValues share{};   // of its height that is left, as its crests have stretched
};

/// No water counts as shallower than a beach of 1 in 30 is at `beach_m`.
Refraction refract(const Basin& basin, const Swell& waves, double open_depth_m, float beach_m);

} // namespace tarn
