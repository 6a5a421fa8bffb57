// What a game does to its water while it runs.
#include <tarn/floating.hpp>

#include "core/try.hpp"
#include "world/changes/pools.hpp"
#include "world/live/live.hpp"
#include "world/parts.hpp"
#include "world/queries/query_checks.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr std::size_t most_wave_changes = 8; // under way at once; every query pays for each
constexpr double most_wind_mps = 60;

Result<void> check_duration(double over_s) {
    return check_range("over_s", over_s, 0, most_time_s);
}

Result<void> check_water(const WaterType& type) {
    if (!makes_sense(type)) {
        return Error{"must be finite and not negative, with a scale above 0 and a backscatter_share up to 1",
                     "", 0, "type"};
    }
    return {};
}

WaterType mix(const WaterType& from, WaterType to, float share) {
    const auto move = [&](float start, float& end) { end = std::lerp(start, end, share); };
    for (const auto member : {&WaterType::absorption_per_m, &WaterType::scattering_per_m}) {
        for (const auto channel : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            move(from.*member.*channel, to.*member.*channel);
        }
    }
    move(from.backscatter_share, to.backscatter_share);
    const float speed = share < 0.5F ? from.look.speed : to.look.speed;
    const bool changes_speed = from.look.speed != to.look.speed;
    for (const LookParameter& parameter : look_parameters) {
        move(from.look.*parameter.member, to.look.*parameter.member);
    }
    // A new speed moves every crest, so it comes while the water is flat.
    to.look.speed = speed;
    if (changes_speed) {
        to.look.amplitude *= glm::smoothstep(0.0F, 0.5F, std::abs(share - 0.5F));
    }
    return to;
}

/// Sets the state's waters and waves to the changes' time, and forgets those that have ended.
void update(Changes& changes, WorldState& state) {
    if (!changes.waters.empty()) {
        std::vector<WaterType> waters = *state.waters;
        for (const auto& [water, change] : changes.waters) {
            waters[water] =
                mix(change.from, change.to, static_cast<float>(change.when.share(changes.tides.time_s)));
        }
        state.waters = std::make_shared<const std::vector<WaterType>>(std::move(waters));
    }
    const auto ended = [&](const auto& entry) { return entry.second.when.share(changes.tides.time_s) == 1; };
    std::erase_if(changes.waters, ended);
    for (auto at = std::ssize(state.waves) - 1; at > 0; --at) {
        state.waves[at].share = static_cast<float>(changes.waves[at].share(changes.tides.time_s));
        if (state.waves[at].share == 1) {
            state.waves.erase(state.waves.begin(), state.waves.begin() + at);
            changes.waves.erase(changes.waves.begin(), changes.waves.begin() + at);
            break;
        }
    }
    state.blended_waves = state.waves.front().bank;
    state.shelter = state.waves.front().shelter;
    for (const WaveShare& next : std::span(state.waves).subspan(1)) {
        state.blended_waves = std::make_shared<const WaveBank>(*state.blended_waves, *next.bank, next.share);
        state.shelter = blend(state.shelter, next.shelter, next.share);
    }
}

auto bits_of(const WaveBank& bank) {
    return std::bit_cast<std::array<std::byte, sizeof(WaveTable)>>(bank.table());
}

/// Starts the change to the waves that a weather and some waters make. `shelter` is null if the weather
/// stays.
Result<void> change_waves(Changes& changes, WorldState& state, const Weather& weather,
                          std::shared_ptr<const Shelter> shelter, std::span<const WaterType> waters,
                          Transition when) {
    const WaveShare& last = state.waves.back();
    shelter = shelter ? shelter : last.shelter;
    auto bank = std::make_shared<const WaveBank>(weather, wave_setting(*state.resident, *shelter), waters);
    if (shelter == last.shelter && bits_of(*bank) == bits_of(*last.bank)) {
        return {};
    }
    if (state.waves.size() > 1 && changes.waves.back() == when) {
        state.waves.pop_back();
        changes.waves.pop_back();
    } else if (state.waves.size() > most_wave_changes && when.over_s > 0) {
        return Error{
            fmt::format("{} changes of the waves are under way; wait for one to end", most_wave_changes)};
    }
    state.waves.push_back({std::move(bank), std::move(shelter)});
    changes.waves.push_back(when);
    return {};
}

/// The waters as they will be when their changes have ended.
std::vector<WaterType> final_waters(const Changes& changes, const WorldState& state) {
    std::vector<WaterType> waters = *state.waters;
    for (const auto& [water, change] : changes.waters) {
        waters[water] = change.to;
    }
    return waters;
}

/// The shelter is worked out before the state is locked, so other changes need not wait for it.
template <class Alter>
Result<void> change_weather(World::Parts& parts, double over_s, const Alter& alter) {
    TARN_TRY(check_duration(over_s));
    const std::scoped_lock lock(parts.forecasting);
    Weather weather = parts.changes.weather; // which changes only under that lock
    alter(weather);
    if (weather == parts.changes.weather) {
        return {};
    }
    const std::shared_ptr<const Shelter> shelter = parts.shelter_finder->shelter_in(weather);
    return parts.edit([&](WorldState& state) -> Result<void> {
        Changes& changes = parts.changes;
        TARN_TRY(change_waves(changes, state, weather, shelter, final_waters(changes, state),
                              {changes.tides.time_s, over_s}));
        changes.weather = weather;
        update(changes, state);
        return {};
    });
}

Result<void> check_wind(const Wind& wind) {
    TARN_TRY(check_range("speed_mps", wind.speed_mps, 0, most_wind_mps));
    TARN_TRY(check_range("from_deg", wind.from_deg, -720, 720));
    TARN_TRY(check_range("fetch_m", wind.fetch_m, 1e-3, world_reach_m));
    return check_stated_sea(wind);
}

/// Lets `replace` alter the pool of that name, or remove it by leaving nothing.
template <class Replace>
Result<void> replace_pool(World::Parts& parts, PoolId id, const Replace& replace) {
    return parts.edit([&](WorldState& state) -> Result<void> {
        PoolTree::Pools pools = state.pools ? state.pools->pools() : PoolTree::Pools{};
        const auto found = std::ranges::find(pools, id, &Pool::id);
        if (id == PoolId::none || found == pools.end()) {
            return Error{"names no pool of this world; it may have been removed", "", 0, "pool"};
        }
        std::optional<Pool> pool = **found;
        TARN_TRY(replace(pool));
        if (pool) {
            pool->id = id;
            pool->revision = ++parts.changes.last_revision;
            *found = std::make_shared<const Pool>(*std::move(pool));
        } else {
            pools.erase(found);
        }
        state.pools = pools.empty() ? nullptr : std::make_shared<const PoolTree>(std::move(pools));
        return {};
    });
}

} // namespace

Result<void> set_tides(World::Parts& parts, Tides tides, const Tasks& tasks) {
    Changes& changes = parts.changes;
    const std::shared_ptr<const WorldState> before = parts.current();
    const bool moves = !tides.rises_m.empty() || tides.risen_m != changes.tides.risen_m;
    const auto levels = moves ? tides.levels_at(*parts.resident, tides.time_s) : before->levels;
    tides.settle();
    const LiveShown live = live_at(parts, tides.time_s, levels, tasks);
    if (const std::scoped_lock lock(parts.editing);
        !moves && live == before->live && changes.waters.empty() && changes.waves.size() == 1) {
        changes.tides = std::move(tides);
        return {};
    }
    return parts.edit([&](WorldState& state) -> Result<void> {
        changes.tides = std::move(tides);
        state.levels = levels;
        state.open_sea = parts.resident->open_sea;
        if (state.open_sea && levels) {
            state.open_sea->level_m += levels->bodies[state.open_sea->body].rise_m;
        }
        state.set_live(live);
        update(changes, state);
        return {};
    });
}

Result<PoolId> World::add_pool(const PoolDesc& desc) {
    TARN_ASSIGN(Pool pool, Pool::create(desc, snapshot().waters().size()));
    PoolId id{};
    TARN_TRY(parts_->edit([&](WorldState& state) -> Result<void> {
        PoolTree::Pools pools = state.pools ? state.pools->pools() : PoolTree::Pools{};
        if (pools.size() == most_pools) {
            return Error{fmt::format("the world has {} pools, which is the most; remove one", most_pools)};
        }
        id = pool.id = PoolId{++parts_->changes.last_pool};
        pool.revision = ++parts_->changes.last_revision;
        pools.push_back(std::make_shared<const Pool>(std::move(pool)));
        state.pools = std::make_shared<const PoolTree>(std::move(pools));
        return {};
    }));
    return id;
}

Result<void> World::change_pool(PoolId pool, const PoolDesc& desc) {
    return replace_pool(*parts_, pool, [&](std::optional<Pool>& found) -> Result<void> {
        TARN_ASSIGN(found, Pool::create(desc, snapshot().waters().size()));
        return {};
    });
}

Result<void> World::move_pool(PoolId pool, DVec3 by_m) {
    return replace_pool(*parts_, pool, [&](std::optional<Pool>& found) { return found->move(to_glm(by_m)); });
}

Result<void> World::remove_pool(PoolId pool) {
    return replace_pool(*parts_, pool, [](std::optional<Pool>& found) -> Result<void> {
        found.reset();
        return {};
    });
}

Result<std::uint16_t> World::add_water(const WaterType& type) {
    TARN_TRY(check_water(type));
    std::size_t index = 0;
    TARN_TRY(parts_->edit([&](WorldState& state) -> Result<void> {
        Changes& changes = parts_->changes;
        index = state.waters->size();
        if (index == most_waters) {
            return Error{fmt::format("the world has {} waters, which is the most; change one", most_waters)};
        }
        std::vector<WaterType> waters = *state.waters;
        waters.push_back(type);
        state.waters = std::make_shared<const std::vector<WaterType>>(std::move(waters));
        Result<void> changed = change_waves(changes, state, changes.weather, nullptr,
                                            final_waters(changes, state), {changes.tides.time_s});
        update(changes, state);
        return changed;
    }));
    return static_cast<std::uint16_t>(index);
}

Result<void> World::change_level(std::size_t body, double level_m, double over_s) {
    const std::vector<Body>& bodies = info().bodies;
    if (body >= bodies.size() ||
        (bodies[body].kind != BodyKind::lake && bodies[body].kind != BodyKind::ocean)) {
        return Error{fmt::format("is {}, which is not a lake or the sea", body), "", 0, "body"};
    }
    body = parts_->resident->mouths[body] != no_body ? parts_->resident->mouths[body] : body; // of a lagoon
    const Body& moved = bodies[body];
    const double baked_m = moved.lowest_level_m;
    const double rise_m = level_m - baked_m;
    TARN_TRY(
        check_range("level_m", level_m, baked_m + Body{}.lowest_tide_m, baked_m + Body{}.highest_tide_m));
    constexpr double rounding_m = 1e-4;
    if (rise_m < moved.lowest_tide_m - rounding_m || rise_m > moved.highest_tide_m + rounding_m) {
        const bool too_low = rise_m < 0;
        return Error{
            fmt::format("is {} m, and \"{}\" was baked for levels {} to {:.2f} m; give {} a tide_m that "
                        "reaches {:g}, and bake it again",
                        level_m, moved.name, too_low ? "down" : "up",
                        baked_m + (too_low ? moved.lowest_tide_m : moved.highest_tide_m),
                        moved.kind == BodyKind::ocean ? "[ocean]" : "its [[lake]]", rise_m),
            "", 0, "level_m"};
    }
    TARN_TRY(check_duration(over_s));
    const std::scoped_lock lock(parts_->simulating);
    Tides tides = parts_->changes.tides;
    tides.rises_m[body] = {tides.risen_m[body], rise_m, {tides.time_s, over_s}};
    return set_tides(*parts_, std::move(tides), {});
}

Result<void> World::change_water(std::size_t water, const WaterType& type, double over_s) {
    return alter_water(water, [&](WaterType& goal) { goal = type; }, over_s);
}

Result<void> World::alter_water(std::size_t water, const std::function<void(WaterType&)>& alter,
                                double over_s) {
    if (const std::size_t count = snapshot().waters().size(); water >= count) {
        return Error{fmt::format("is {}, and the world has {} waters", water, count), "", 0, "water"};
    }
    TARN_TRY(check_duration(over_s));
    return parts_->edit([&](WorldState& state) -> Result<void> {
        Changes& changes = parts_->changes;
        const Transition when{changes.tides.time_s, over_s};
        std::vector<WaterType> waters = final_waters(changes, state);
        alter(waters[water]);
        TARN_TRY(check_water(waters[water]));
        TARN_TRY(change_waves(changes, state, changes.weather, nullptr, waters, when));
        changes.waters[water] = {(*state.waters)[water], waters[water], when};
        update(changes, state);
        return {};
    });
}

Result<void> World::change_wind(double speed_mps, double from_deg, double over_s) {
    TARN_TRY(check_wind({speed_mps, from_deg}));
    return change_weather(*parts_, over_s, [&](Weather& weather) {
        weather.wind = {speed_mps, from_deg, weather.wind.fetch_m};
    });
}

Result<void> World::change_wind_sea(const Wind& wind, double over_s) {
    TARN_TRY(check_wind(wind));
    return change_weather(*parts_, over_s, [&](Weather& weather) { weather.wind = wind; });
}

Result<void> World::change_swell(std::size_t swell, const Swell& waves, double over_s) {
    if (swell >= most_swells) {
        return Error{fmt::format("is {}, must be 0 or 1", swell), "", 0, "swell"};
    }
    TARN_TRY(check_swell(waves));
    return change_weather(*parts_, over_s, [&](Weather& weather) { weather.swells[swell] = waves; });
}

Result<void> World::advance(double time_s, const Tasks& tasks) {
    TARN_TRY(check_query(0, 0, time_s));
    const std::scoped_lock lock(parts_->simulating);
    TARN_TRY(parts_->live ? step_live(*parts_, time_s, tasks) : Result<void>{});
    Tides tides = parts_->changes.tides;
    tides.time_s = time_s;
    return set_tides(*parts_, std::move(tides), tasks);
}

Result<void> World::set_hulls(std::span<const Hull> hulls) {
    for (const Hull& hull : hulls) {
        TARN_TRY(check_pose(hull.pose));
    }
    return parts_->edit([&](WorldState& state) -> Result<void> {
        state.hulls =
            hulls.empty() ? nullptr : std::make_shared<const std::vector<Hull>>(hulls.begin(), hulls.end());
        return {};
    });
}

} // namespace tarn
