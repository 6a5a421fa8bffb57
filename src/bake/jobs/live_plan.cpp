#include "bake/jobs/live_plan.hpp"

#include "core/try.hpp"
#include "world/live/layout.hpp"

#include <fmt/core.h>

namespace tarn {
namespace {

Result<void> placed(const Result<void>& result, Source source, std::string_view table, std::size_t index) {
    source.table = source.table.empty() ? fmt::format("{}[{}]", table, index) : source.table;
    return result ? result : source.error(result.error().field, result.error().message);
}

/// `check_more` takes each setup.
template <class Placed, class Setup>
Result<void> add_each(const std::vector<Placed>& things, std::string_view table, const auto& describe,
                      const auto& check_more, std::vector<Setup>& setups) {
    for (const Placed& thing : things) {
        const auto blame = [&, index = setups.size()](const Result<void>& result) {
            return placed(result, thing.source, table, index);
        };
        if (setups.size() == most_live_things) {
            return blame(Error{fmt::format("passes the limit of {}; merge some", most_live_things)});
        }
        Setup& setup = setups.emplace_back(setup_of(describe(thing)));
        setup.id = static_cast<decltype(setup.id)>(setups.size());
        TARN_TRY(blame(check(setup)));
        TARN_TRY(blame(check_more(setup)));
    }
    return {};
}

} // namespace

Result<LivePlan> plan_live(const Scene& scene, const WorldInfo& info) {
    const CellFrame frame(info);
    LiveSetup setup;
    TARN_TRY(add_each(
        scene.live_regions, "live",
        [](const LiveRegion& region) {
            return LiveDesc{region.outline, region.manning_n, region.edge, region.rain_mmph};
        },
        [&](const RegionSetup& region) {
            const Result<LiveLayout> alone = LiveLayout::create(frame, {&region, 1});
            return alone ? Result<void>{} : alone.error();
        },
        setup.regions));
    const Result<LiveLayout> layout = LiveLayout::create(frame, setup.regions);
    if (!layout) {
        return placed(layout.error(), scene.live_regions.back().source, "live", setup.regions.size() - 1)
            .error();
    }
    const auto is_in_place = [&](const auto& thing) { return layout->check_place(thing); };
    TARN_TRY(add_each(
        scene.gates, "gate",
        [](const PlacedGate& gate) {
            return GateDesc{gate.points, gate.crest_m, gate.opens_s, gate.opening_s};
        },
        is_in_place, setup.gates));
    TARN_TRY(add_each(
        scene.springs, "spring",
        [](const PlacedSpring& spring) { return SpringDesc{spring.at, spring.discharge_m3s}; }, is_in_place,
        setup.springs));
    const auto count = [](const auto& things) { return static_cast<std::uint32_t>(things.size()); };
    setup.last = {.region = count(setup.regions), .gate = count(setup.gates), .spring = count(setup.springs)};
    return LivePlan{std::move(setup), layout->squares};
}

} // namespace tarn
