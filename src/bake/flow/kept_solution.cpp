// A corridor that proved too narrow has an entry without cells, which leads on to the next.
#include "bake/flow/kept_solution.hpp"

#include "core/try.hpp"

namespace tarn {
namespace {

void store(const Cache& cache, const KeptSolution& kept) {
    cache.store(kept.key, Packer()
                              .add_all(kept.cells)
                              .add_all(std::vector(kept.report.begin(), kept.report.end()))
                              .add(kept.overflows)
                              .bytes());
}

std::optional<KeptSolution> load(const Cache& cache, const Key& key) {
    const auto bytes = cache.load(key);
    if (!bytes) {
        return std::nullopt;
    }
    KeptSolution kept{key};
    std::vector<char> report;
    Unpacker unpacker(*bytes);
    unpacker.take_all(kept.cells);
    unpacker.take_all(report);
    unpacker.take(kept.overflows);
    kept.report.assign(report.begin(), report.end());
    return kept;
}

} // namespace

Result<KeptSolution> kept_solution(const Cache& cache, const std::function<Key(int widenings)>& key_of,
                                   const std::function<Result<HydraulicSolution>()>& solve) {
    for (int widenings = 0; auto kept = load(cache, key_of(widenings)); ++widenings) {
        if (!kept->cells.empty()) {
            return *std::move(kept);
        }
    }
    TARN_ASSIGN(HydraulicSolution solution, solve());
    const HydraulicReport& report = solution.report;
    KeptSolution kept{key_of(report.widenings), std::move(solution.cells), report.text(), report.overflows};
    store(cache, kept);
    for (int widenings = 0; widenings < report.widenings; ++widenings) {
        store(cache, {key_of(widenings)});
    }
    return kept;
}

} // namespace tarn
