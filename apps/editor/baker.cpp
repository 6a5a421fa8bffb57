#include "editor/baker.hpp"

#include "core/math.hpp"
#include "core/try.hpp"
#include "io/files.hpp"

#include <algorithm>
#include <chrono>

namespace tarn::editor {
namespace {

constexpr std::string_view solving_step = "Solving the flow";
constexpr double loaded_cells = 6000;
constexpr double refocus_cells = 600;
constexpr std::size_t tile_budget_bytes = std::size_t{256} << 20U;
constexpr int bakes_a_trim = 300;

/// Thrown from a bake's callbacks to leave it. Its cache takes only finished jobs, so nothing is left half
/// made.
struct Interrupted {};

} // namespace

Result<World> open_shared(const std::shared_ptr<const std::vector<std::byte>>& bytes, const Tasks& tasks) {
    const auto read = [bytes](std::uint64_t offset, std::span<std::byte> out) {
        std::copy_n(bytes->data() + offset, out.size(), out.data());
        return true;
    };
    return World::open({bytes->size(), read, "the baked world"}, tasks);
}

Baker::Baker(Services services) : services_(std::move(services)) {
    services_.tasks.progress = {};
    thread_ = std::thread([this] { run(); });
}

Baker::~Baker() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Baker::post() {
    ordered_ = status_.busy = wanted_ != nullptr;
    changed_.notify_all();
}

void Baker::request(std::shared_ptr<const Version> version, bool passing) {
    const std::scoped_lock lock(mutex_);
    const bool same = version == wanted_;
    const bool came_to_rest = std::exchange(passing_, passing) && !passing;
    if (!same || (came_to_rest && (status_.busy || (status_.baked && status_.baked->provisional)))) {
        wanted_ = std::move(version);
        post();
    }
}

void Baker::look_at(Xz place) {
    const std::scoped_lock lock(mutex_);
    focus_ = place;
    if (const Baked* baked = status_.baked.get();
        baked != nullptr && baked->world->snapshot().loaded_tile_count() < baked->world->info().tile_count &&
        glm::distance(to_glm(place), to_glm(loaded_focus_)) > refocus_cells * baked->world->info().cell_m) {
        refocus_ = true;
        changed_.notify_all();
    }
}

void Baker::allow_solving(bool allowed) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(status_.solve_cancelled, !allowed) == allowed) {
        post();
    }
}

BakeStatus Baker::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

BakeStatus Baker::wait() const {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !status_.busy; });
    return status_;
}

void Baker::announce(const std::function<void(BakeStatus&)>& change) {
    {
        const std::scoped_lock lock(mutex_);
        change(status_);
    }
    changed_.notify_all();
    if (services_.wake) {
        services_.wake();
    }
}

void Baker::run() {
    while (true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stopping_ || ordered_ || refocus_; });
        if (stopping_) {
            return;
        }
        refocus_ = false;
        const Order order{ordered_.exchange(false) ? wanted_ : nullptr,
                          !passing_ && !status_.solve_cancelled};
        const std::shared_ptr<const Baked> last = status_.baked;
        lock.unlock();
        if (order.version) {
            serve(order);
        } else if (last && load_tiles(*last->world)) {
            announce([&](BakeStatus& status) { status.baked = std::make_shared<const Baked>(*last); });
        }
        announce([&](BakeStatus& status) {
            status.busy = ordered_;
            status.solving = false;
        });
        if (++bakes_ % bakes_a_trim == 0 && services_.trim_cache) {
            services_.trim_cache();
        }
    }
}

void Baker::serve(const Order& order) {
    if (!attempt(order, Flow::cached)) {
        attempt(order, Flow::guided);
        if (order.may_solve && !ordered_) {
            attempt(order, Flow::solved);
        }
    }
    // A scene that has never baked still needs its terrain shown, to be mended on.
    if (const BakeStatus now = status();
        now.error && (!now.baked || now.baked->version->terrain != order.version->terrain)) {
        attempt(order, Flow::none);
    }
}

/// False if it was interrupted.
bool Baker::attempt(const Order& order, Flow flow) {
    const auto start = std::chrono::steady_clock::now();
    const auto check = [&] {
        if (stopping_ || (flow == Flow::solved && ordered_)) {
            throw Interrupted{};
        }
    };
    const auto parallel_for = [&](std::size_t count, const std::function<void(std::size_t)>& job) {
        check();
        services_.tasks.run(count, job);
    };
    const auto progress = [&](std::string_view step, double fraction) {
        if (step == solving_step && flow == Flow::cached) {
            throw Interrupted{};
        }
        check();
        announce([&](BakeStatus& status) {
            status.solving = flow == Flow::solved;
            status.fraction = fraction;
        });
    };

    Scene scene = flow == Flow::none ? Scene{.bake_cell_m = 16} : order.version->scene;
    if (std::exchange(terrain_source_, order.version->terrain) != order.version->terrain) {
        terrain_ = *terrain_source_;
    }
    std::swap(scene.terrain, terrain_);
    for (River& river : scene.rivers) {
        river.flow = flow == Flow::guided ? FlowModel::guided : river.flow;
    }
    std::optional<Result<std::shared_ptr<const Baked>>> outcome;
    try {
        outcome = io::without_exceptions("", [&]() -> Result<std::shared_ptr<const Baked>> {
            Baked baked{.version = order.version, .provisional = flow == Flow::guided};
            TARN_ASSIGN(auto bytes,
                        bake(scene, {parallel_for, progress}, {services_.cache_folder, &baked.notes}));
            TARN_TRY(open(baked, std::move(bytes)));
            baked.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            return std::make_shared<const Baked>(std::move(baked));
        });
    } catch (const Interrupted&) {
        outcome.reset();
    }
    std::swap(scene.terrain, terrain_);
    if (outcome) {
        announce([&](BakeStatus& status) {
            if (flow != Flow::none) {
                status.error = *outcome ? std::nullopt : std::optional(outcome->error());
            }
            status.baked = *outcome ? **outcome : status.baked;
        });
    }
    return outcome.has_value();
}

Result<void> Baker::open(Baked& baked, std::vector<std::byte> bytes) {
    // A camera or the weather changes no water, and the stage then keeps what it has built.
    const std::shared_ptr<const Baked> last = status().baked;
    if (last && *last->bytes == bytes) {
        baked.bytes = last->bytes;
        baked.world = last->world;
        return {};
    }
    baked.bytes = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
    TARN_ASSIGN(World world, open_shared(baked.bytes, services_.tasks));
    if (last) {
        TARN_TRY(world.share_tiles(last->world->snapshot()));
    }
    baked.world = std::make_shared<World>(std::move(world));
    return load_tiles(*baked.world);
}

Result<void> Baker::load_tiles(World& world) {
    Interest interest{.radius_m = loaded_cells * world.info().cell_m};
    {
        const std::scoped_lock lock(mutex_);
        interest.centre = loaded_focus_ = focus_;
    }
    TARN_TRY(world.stream({{&interest, 1}, tile_budget_bytes, SIZE_MAX}, services_.tasks));
    return {};
}

} // namespace tarn::editor
