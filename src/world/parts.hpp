// What a World holds beside its snapshot.
#pragma once

#include "world/changes/tides.hpp"
#include "world/shelter/shelter_finder.hpp"

#include <atomic>
#include <map>
#include <mutex>

namespace tarn {

/// What the changes are on their way to.
struct Changes {
    Tides tides{};                                     // changed only while `simulating` is held too
    std::map<std::size_t, Change<WaterType>> waters{}; // by water
    std::vector<Transition> waves{};                   // as the state's
    Weather weather{};
    std::uint32_t last_pool = 0;
    std::uint64_t last_revision = 0;
};

struct FailedTile {
    Error error{};
    std::uint64_t wait = 0;     // in calls of `stream`
    std::uint64_t next_try = 0; // likewise
};

struct Loader {
    WorldReader reader{};
    std::vector<std::int32_t> loaded{}; // ascending
    std::map<std::int32_t, FailedTile> failed{};
    std::uint64_t calls = 0;
};

struct Live;

/// The locks are taken in the order in which they stand here.
struct World::Parts {
    std::shared_ptr<const Resident> resident;
    std::size_t resident_bytes = 0;
    std::shared_ptr<std::atomic<std::size_t>> live_tiles = std::make_shared<std::atomic<std::size_t>>(0);

    std::mutex simulating;      // held from stepping or changing live water to publishing it
    std::shared_ptr<Live> live; // null until there is some
    std::uint64_t last_live_tile = 0;

    std::mutex loading;
    Loader loader;

    std::mutex forecasting; // held from reading the weather to changing it
    std::optional<ShelterFinder> shelter_finder;

    std::mutex editing; // never held while the reader or the host's tasks run
    Changes changes;

    std::mutex publishing; // held only to copy the pointer
    std::shared_ptr<const WorldState> state;

    [[nodiscard]] std::shared_ptr<const WorldState> current() {
        const std::scoped_lock lock(publishing);
        return state;
    }

    /// Lets `change` alter a copy of the state, and publishes the copy unless that fails.
    template <class Edit>
    Result<void> edit(const Edit& change) {
        const std::scoped_lock edit_lock(editing);
        WorldState copy = *state;
        Result<void> result = change(copy);
        if (result) {
            auto other = std::make_shared<const WorldState>(std::move(copy));
            const std::scoped_lock publish_lock(publishing);
            state.swap(other);
        }
        return result;
    }
};

/// With `simulating` held: publishes all changes, and live water, as they are at the time of `tides`.
Result<void> set_tides(World::Parts& parts, Tides tides, const Tasks& tasks);

} // namespace tarn
