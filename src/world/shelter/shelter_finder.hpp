// Works out a world's shelter for each weather. It remembers its last results, and its answers never depend
// on what it remembers.
#pragma once

#include "world/shelter/refraction.hpp"
#include "world/shelter/shadows.hpp"

namespace tarn {

class ShelterFinder {
public:
    explicit ShelterFinder(std::shared_ptr<const Resident> resident) : resident_(std::move(resident)) {}

    std::shared_ptr<const Shelter> shelter_in(const Weather& weather, const Tasks& tasks = {});

private:
    /// A result, and the rounded waves that it is for.
    template <class Value>
    struct Kept {
        std::array<double, 3> waves{-1};
        Value value{};

        template <class Solve>
        void renew(const Swell& wanted, const Solve& solve) {
            if (const auto key = std::bit_cast<std::array<double, 3>>(wanted); key != waves) {
                value = solve(wanted);
                waves = key;
            }
        }
    };

    [[nodiscard]] std::shared_ptr<const ShelterGrid> sea_grid(const Weather& weather, double longest_fetch_m,
                                                              const Tasks& tasks);
    [[nodiscard]] Shelter lake_grids(double from_deg) const;

    std::shared_ptr<const Resident> resident_;
    std::optional<Basin> sea_;
    Kept<Shadows> wind_, leading_, crossing_;
    Kept<Refraction> surf_;
    Kept<Shelter> lakes_;
};

WaveSetting wave_setting(const Resident& resident, const Shelter& shelter);

} // namespace tarn
