// Where water would stand and run on a bare terrain.
#pragma once

#include <tarn/starter.hpp>

#include <memory>

namespace tarn::io {

struct FoundLake {
    std::vector<Xz> shore{};
    std::vector<std::vector<Xz>> islands{};
    double level_m = 0;
    double area_m2 = 0;
    bool is_flat = false; // the terrain shows its surface, and not its bed
    Xz middle{};          // furthest from the shore
};

/// As a scene has it.
Lake lake_of(const FoundLake& found, std::string name);

struct FoundStream {
    std::vector<Xz> points{};            // upstream first
    std::vector<double> discharge_m3s{}; // at each point
    double tributaries_m3s = 0;          // the part of the last that other found streams bring
    double catchment_m2 = 0;
    double length_m = 0;
    bool is_fed = false; // it leaves a lake that another found stream enters
};

struct FoundSea {
    double level_m = 0;
    double coast_length_m = 0;
    Xz middle_of_coast{};
    bool has_bed = true;
    bool is_marsh = false; // its water stands among the land, and not around it
};

/// Each list has its largest first.
struct FoundWater {
    std::optional<FoundSea> sea{};
    std::vector<FoundLake> lakes{};
    std::vector<FoundStream> streams{};
};

/// `voids` marks the samples to keep off, by rows, and may be empty.
FoundWater find_water(const Terrain& terrain, const std::vector<bool>& voids, const StarterDesc& desc);

/// The same, for one place at a time. Making it routes the whole terrain; the answers are then quick.
class Watershed {
public:
    explicit Watershed(std::shared_ptr<const Terrain> terrain);
    Watershed(Watershed&&) noexcept;
    Watershed& operator=(Watershed&&) noexcept;
    ~Watershed();

    /// Its main streams and lakes.
    [[nodiscard]] const FoundWater& found() const;

    /// The hollow or the lake's flat at a place or a little below it, filled to its outlet.
    std::optional<FoundLake> lake_at(Xz place);

    /// The way that water takes from a spring to the terrain's edge, or to the first place that is `wet`.
    /// Empty where it would have fewer than two points.
    [[nodiscard]] std::vector<Xz> path_from(Xz spring, const std::function<bool(Xz)>& wet) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tarn::io
