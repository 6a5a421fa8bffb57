#include <tarn/tasks.hpp>

namespace tarn {

void Tasks::run(std::size_t count, const std::function<void(std::size_t)>& job) const {
    if (parallel_for) {
        parallel_for(count, job);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) {
        job(index);
    }
}

void Tasks::report(std::string_view step, double fraction) const {
    if (progress) {
        progress(step, fraction);
    }
}

} // namespace tarn
