// Hydraulic solutions in the bake's cache.
#pragma once

#include "bake/flow/flow.hpp"

namespace tarn {

struct KeptSolution {
    Key key{};
    std::vector<HydraulicCell> cells{};
    std::string report{};
    bool overflows = false;
};

/// From the cache, or else from `solve`. `key_of` gives the key of all that a solve reads in a corridor of so
/// many widenings.
Result<KeptSolution> kept_solution(const Cache& cache, const std::function<Key(int widenings)>& key_of,
                                   const std::function<Result<HydraulicSolution>()>& solve);

} // namespace tarn
