#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tarn {

/// Disjoint sets, each named by its lowest member.
class Groups {
public:
    explicit Groups(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    std::uint32_t of(std::size_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return parents_[member];
    }

    /// False when they were one group already.
    bool join(std::size_t a, std::size_t b) {
        const std::uint32_t first = of(a);
        const std::uint32_t second = of(b);
        parents_[std::max(first, second)] = std::min(first, second);
        return first != second;
    }

private:
    std::vector<std::uint32_t> parents_;
};

} // namespace tarn
