// Bakes the newest version of a scene on a thread of its own.
#pragma once

#include "editor/document.hpp"

#include <tarn/bake.hpp>
#include <tarn/world.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace tarn::editor {

/// What the editor takes from the program that runs it.
struct Services {
    Tasks tasks{};
    std::filesystem::path cache_folder{}; // empty for none, which makes every bake a full one
    std::function<void()> trim_cache{};
    std::function<void()> wake{};                  // called on any thread when there is something new to show
    std::function<void(const std::string&)> log{}; // called on the window's thread
};

struct Baked {
    std::shared_ptr<const Version> version{};
    std::shared_ptr<const std::vector<std::byte>> bytes{};
    std::shared_ptr<World> world{};
    std::vector<BakeNote> notes{};
    bool provisional = false; // guided flow stands in for a hydraulic solve
    double seconds = 0;
};

struct BakeStatus {
    std::shared_ptr<const Baked> baked{}; // the last that succeeded
    std::optional<Error> error{};         // of the last bake
    bool busy = false;
    bool solving = false;
    bool solve_cancelled = false;
    double fraction = 0;
};

/// Its calls return at once. A version that a newer one overtakes while it waits is never baked.
class Baker {
public:
    explicit Baker(Services services);
    Baker(const Baker&) = delete;
    Baker& operator=(const Baker&) = delete;
    ~Baker();

    /// While a `passing` version follows another, as in a drag, no hydraulic solve starts.
    void request(std::shared_ptr<const Version> version, bool passing = false);

    /// Where the tiles are wanted first, if not all of them fit in memory.
    void look_at(Xz place);

    /// False cancels the solve, and starts none until it is allowed again.
    void allow_solving(bool allowed);

    [[nodiscard]] BakeStatus status() const;

    /// The one call that waits: until there is nothing left to do.
    BakeStatus wait() const;

private:
    struct Order {
        std::shared_ptr<const Version> version{};
        bool may_solve = true;
    };
    enum class Flow : std::uint8_t { cached, guided, solved, none };

    void run();
    void serve(const Order& order);
    bool attempt(const Order& order, Flow flow);
    Result<void> open(Baked& baked, std::vector<std::byte> bytes);
    Result<void> load_tiles(World& world);
    void post();
    void announce(const std::function<void(BakeStatus&)>& change);

    Services services_;
    std::shared_ptr<const Terrain> terrain_source_;
    Terrain terrain_; // a copy of it, lent to each scene in turn, as a bake reads plain heights fastest
    int bakes_ = 0;

    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    std::shared_ptr<const Version> wanted_;
    bool passing_ = false;
    Xz focus_{}, loaded_focus_{};
    bool refocus_ = false;
    BakeStatus status_;
    std::atomic<bool> ordered_ = false;
    std::atomic<bool> stopping_ = false;
    std::thread thread_;
};

/// Opens a world that shares these bytes.
Result<World> open_shared(const std::shared_ptr<const std::vector<std::byte>>& bytes, const Tasks& tasks);

} // namespace tarn::editor
