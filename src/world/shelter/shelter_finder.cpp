#include "world/shelter/shelter_finder.hpp"

namespace tarn {
namespace {

constexpr int most_sea_nodes_a_side = 512;
constexpr double sea_margin = 0.12; // of the terrain's longer side; shadows fade out across it
constexpr int least_margin_nodes = 8;
constexpr double lake_nodes = 65'536; // of all together
constexpr double beach_spacings = 2.5;
constexpr double bottomless_m = 1000;
// The middles of equal shares of the energy: the wind's waves fan out by 21°, and a swell by 6°.
constexpr std::array wind_spread_deg{-27.0, -11.0, 0.0, 11.0, 27.0};
constexpr std::array swell_spread_deg{-6.0, 0.0, 6.0};

constexpr double bearing_step_deg = 5;

/// So that small changes of the weather need no new shelter.
Swell rounded(const Swell& waves) {
    const auto in_steps = [](double value, double steps_a_doubling) {
        return value > 0 ? std::exp2(std::round(std::log2(value) * steps_a_doubling) / steps_a_doubling) : 0;
    };
    return {in_steps(waves.height_m, 3), in_steps(waves.period_s, 12),
            glm::mod(bearing_step_deg * std::round(waves.from_deg / bearing_step_deg), 360.0)};
}

/// On the overviews' texels.
Lattice lattice_over(const CellBox& box, int most_a_side) {
    const glm::ivec2 cells = box.high - box.low;
    const int step = sector_tiles * (1 + std::max(cells.x, cells.y) / (sector_tiles * (most_a_side - 3)));
    const CellBox nodes = box.counted_in(step);
    return {nodes.low * step, step, nodes.high - nodes.low + 2};
}

int margin_cells(const Resident& resident) {
    const Xz size_m = resident.index.info.terrain_size_m;
    return std::max(static_cast<int>(sea_margin * std::max(size_m.x, size_m.z) * resident.cells_per_m),
                    least_margin_nodes * sector_tiles);
}

double open_depth_m(const Resident& resident) {
    return resident.index.open_sea_depth_m > 0 ? resident.index.open_sea_depth_m : bottomless_m;
}

/// The fetch that gives waves `share` of the open sea's height. A height goes as the fetch^0.556.
float sheltered_fetch_m(float share, float own_m, float open_m, float developed_m) {
    const float root_8 = std::sqrt(std::sqrt(std::sqrt(share)));
    const float root_16 = std::sqrt(root_8);
    const float left = share * share / std::max(root_8 * root_16, 1e-6F);
    const float grown_m = std::min(open_m, developed_m);
    const float left_4 = (left * left) * (left * left);
    return std::min(left * grown_m + left_4 * left_4 * (open_m - grown_m) + own_m, open_m);
}

} // namespace

std::shared_ptr<const ShelterGrid> ShelterFinder::sea_grid(const Weather& weather, double longest_fetch_m,
                                                           const Tasks& tasks) {
    constexpr float least_fetch_m = 40; // gusts ripple even the lee of a wall
    const int margin = margin_cells(*resident_);
    if (!sea_) {
        const glm::ivec2 cells(to_glm(resident_->index.info.terrain_size_m) * resident_->cells_per_m);
        sea_.emplace(resident_, resident_->open_sea->body,
                     lattice_over({glm::ivec2(-margin), cells + margin}, most_sea_nodes_a_side));
    }
    const Basin& basin = *sea_;
    const Lattice& lattice = basin.lattice;
    auto grid = std::make_shared<ShelterGrid>(
        ShelterGrid{lattice, std::min(static_cast<float>(beach_spacings * basin.spacing_m), widest_beach_m)});
    const WindSea wind(weather.wind);
    const auto shadows = [&](Kept<Shadows>& kept, const Swell& waves, std::span<const double> spread_deg) {
        kept.renew(rounded(waves), [&](const Swell& given) {
            return given.height_m > 0 ? cast_shadows(basin, given, spread_deg)
                                      : Shadows{NodeValues(lattice.count())};
        });
    };
    const std::array<std::function<void()>, 4> jobs{
        [&] {
            Swell surf = weather.surf(longest_fetch_m);
            surf.height_m = 0; // which does not matter
            surf_.renew(rounded(surf), [&](const Swell& given) {
                return refract(basin, given, open_depth_m(*resident_), grid->beach_m);
            });
        },
        [&] {
            shadows(
                wind_,
                {wind.height_m(wind.open_fetch_m), wind.period_s(wind.open_fetch_m), weather.wind.from_deg},
                wind_spread_deg);
        },
        [&] { shadows(leading_, weather.leading(), swell_spread_deg); },
        [&] { shadows(crossing_, weather.crossing(), swell_spread_deg); }};
    tasks.run(jobs.size(), [&](std::size_t job) { jobs[job](); });

    const auto open_m = static_cast<float>(wind.open_fetch_m);
    const bool has_swell = weather.leading().height_m > 0;
    std::array members{NodeValues(lattice.count(), open_m), NodeValues(lattice.count()),
                       NodeValues(lattice.count())};
    CellBox{{0, 0}, lattice.size - 1}.for_each([&](glm::ivec2 at) {
        const int node = at.y * lattice.size.x + at.x;
        if (basin.open[node] == 0) {
            return;
        }
        const glm::ivec2 to_edges = glm::min(at, lattice.size - 1 - at) * lattice.step;
        const float within = glm::smoothstep(0.0F, static_cast<float>(margin),
                                             static_cast<float>(std::min(to_edges.x, to_edges.y)));
        const auto faded = [&](float share) { return 1 + within * (share - 1); };
        const float stretched = surf_.value.share[node];
        members[node_fetch][node] =
            sheltered_fetch_m(faded(wind_.value.share[node] * (has_swell ? 1 : stretched)),
                              std::max(wind_.value.fetch_m[node], least_fetch_m), open_m,
                              static_cast<float>(wind.developed_fetch_m));
        members[node_swell][node] =
            static_cast<float>(weather.leading().height_m) * faded(leading_.value.share[node] * stretched);
        members[node_crossing][node] =
            static_cast<float>(weather.crossing().height_m) * faded(crossing_.value.share[node]);
    });
    for (NodeValues& member : members) {
        basin.spread_ashore(member);
    }
    grid->nodes.resize(lattice.count());
    for (std::size_t node = 0; node < lattice.count(); ++node) {
        grid->nodes[node] = {members[0][node], members[1][node], members[2][node], surf_.value.delay_s[node]};
    }
    return grid;
}

/// The tiles hold the fetch under the baked wind, so a node holds how much longer it is under this one.
Shelter ShelterFinder::lake_grids(double from_deg) const {
    constexpr double least_fetch = 0.08; // of a lake's breadth, as in the bake
    const WorldInfo& info = resident_->index.info;
    Shelter shelter{std::vector<std::shared_ptr<const ShelterGrid>>(info.bodies.size())};
    const auto lakes = static_cast<double>(std::ranges::count(info.bodies, BodyKind::lake, &Body::kind));
    const int most_a_side =
        static_cast<int>(std::clamp(std::sqrt(lake_nodes / std::max(lakes, 1.0)), 8.0, 96.0));
    for (std::uint16_t body = 0; body < std::ssize(info.bodies) && from_deg != info.wind.from_deg; ++body) {
        const CellBox& reach = resident_->reaches[body];
        if (info.bodies[body].kind != BodyKind::lake || reach.empty() || resident_->meets_the_sea(body)) {
            continue;
        }
        const Basin basin(resident_, body,
                          lattice_over({reach.low - sector_tiles, reach.high + sector_tiles}, most_a_side));
        const glm::ivec2 cells = reach.high - reach.low + sector_tiles;
        const auto least_m = static_cast<float>(least_fetch * std::min(cells.x, cells.y) * info.cell_m);
        const auto fetch_from = [&](double bearing_deg) {
            NodeValues fetch_m = measure_fetch(basin, bearing_deg);
            basin.spread_ashore(fetch_m);
            std::ranges::transform(fetch_m, fetch_m.begin(),
                                   [&](float own_m) { return std::max(own_m, least_m); });
            return fetch_m;
        };
        const NodeValues baked_m = fetch_from(info.wind.from_deg);
        const NodeValues turned_m = fetch_from(from_deg);
        ShelterGrid grid{basin.lattice};
        for (std::size_t node = 0; node < turned_m.size(); ++node) {
            grid.nodes.emplace_back(turned_m[node] / baked_m[node], 0, 0, 0);
        }
        shelter.longest_fetch_m = std::max<double>(shelter.longest_fetch_m, std::ranges::max(turned_m));
        shelter.grids[body] = std::make_shared<const ShelterGrid>(std::move(grid));
    }
    return shelter;
}

std::shared_ptr<const Shelter> ShelterFinder::shelter_in(const Weather& weather, const Tasks& tasks) {
    const FileIndex& index = resident_->index;
    const double baked_deg = index.info.wind.from_deg;
    const double turned_deg = rounded({.from_deg = weather.wind.from_deg - baked_deg}).from_deg;
    lakes_.renew({.from_deg = baked_deg + turned_deg},
                 [&](const Swell& given) { return lake_grids(given.from_deg); });
    Shelter shelter = lakes_.value;
    std::shared_ptr<const ShelterGrid> sea;
    if (resident_->open_sea) {
        // The baked figure is a lake's only if it is past the sea's.
        const double lakes_m = index.longest_fetch_m > index.info.wind.fetch_m ? index.longest_fetch_m : 1;
        shelter.longest_fetch_m =
            std::max({shelter.longest_fetch_m, lakes_m, WindSea(weather.wind).open_fetch_m});
        sea = sea_grid(weather, shelter.longest_fetch_m, tasks);
    } else {
        shelter.longest_fetch_m = std::max(shelter.longest_fetch_m, index.longest_fetch_m);
    }
    for (std::size_t body = 0; body < shelter.grids.size(); ++body) {
        if (resident_->meets_the_sea(static_cast<std::uint16_t>(body))) {
            shelter.grids[body] = sea;
        }
    }
    return std::make_shared<const Shelter>(std::move(shelter));
}

WaveSetting wave_setting(const Resident& resident, const Shelter& shelter) {
    const bool has_sea = resident.open_sea.has_value();
    return {shelter.longest_fetch_m, has_sea ? open_depth_m(resident) : 0,
            has_sea ? resident.index.most_runup_m : 0, resident.index.highest_wave_gain.value_or(1),
            resident.index.highest_rapids_m.value_or(0)};
}

} // namespace tarn
