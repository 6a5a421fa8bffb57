#include "cli/console.hpp"
#include "cli/terminal.hpp"
#include "core/try.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>

namespace tarn::cli {
namespace {

class ProgressPrinter {
public:
    void operator()(std::string_view step, double fraction) {
        const auto now = std::chrono::steady_clock::now();
        if (step != step_) {
            step_ = step;
            last_ = now;
        } else if (now - last_ > std::chrono::seconds(1)) {
            print_remark("{}: {:.0f}%", step, 100 * fraction);
            last_ = now;
        }
    }

private:
    std::string step_;
    std::chrono::steady_clock::time_point last_;
};

} // namespace

Tasks make_tasks(int threads) {
    const auto arena =
        std::make_shared<tbb::task_arena>(threads > 0 ? threads : int{tbb::task_arena::automatic});
    const auto parallel_for = [arena](std::size_t count, const std::function<void(std::size_t)>& job) {
        arena->execute([&] { tbb::parallel_for(std::size_t{0}, count, job); });
    };
    return {parallel_for, ProgressPrinter{}};
}

void print_notes(std::span<const BakeNote> notes) {
    for (const BakeNote& note : notes) {
        const std::string subject = note.body.empty() ? ""
                                                      : fmt::format("\"{}\" at ({:.0f}, {:.0f}): ", note.body,
                                                                    note.place.x, note.place.z);
        print_remark("note: {}{}", subject, note.message);
    }
}

Result<World> bake_world(const Scene& scene, const Tasks& tasks) {
    std::vector<BakeNote> notes;
    TARN_ASSIGN(auto bytes, bake(scene, tasks, {.notes = &notes}));
    print_notes(notes);
    return World::open_bytes(std::move(bytes));
}

void print_json(const nlohmann::ordered_json& value) {
    print_verbatim(printable_json(value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace)) +
                   '\n');
}

} // namespace tarn::cli
