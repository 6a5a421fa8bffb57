// How high waves are after they have passed land and reefs.
#pragma once

#include "world/shelter/basin.hpp"

namespace tarn {

struct Shadows {
    NodeValues share{};   // of the open sea's height
    NodeValues fetch_m{}; // over which the wind has raised new waves in the lee
};

/// `spread_deg` are the headings, about its own, that each carry an equal part of its energy.
Shadows cast_shadows(const Basin& basin, const Swell& waves, std::span<const double> spread_deg);

/// Of a basin with land all round it.
NodeValues measure_fetch(const Basin& basin, double from_deg);

} // namespace tarn
