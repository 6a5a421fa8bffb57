// Arrays that the solver sweeps side by side.
#pragma once

#include <cstddef>
#include <vector>

namespace tarn {

void* allocate_cells(std::size_t bytes);
void free_cells(void* cells);

/// A run is then one cache line, and arrays start at different places in a page, so they do not evict each
/// other.
template <class Value>
struct CellAllocator {
    using value_type = Value;

    CellAllocator() = default;
    template <class Other>
    explicit CellAllocator(const CellAllocator<Other>& /*other*/) {}

    Value* allocate(std::size_t count) { return static_cast<Value*>(allocate_cells(count * sizeof(Value))); }
    void deallocate(Value* cells, std::size_t /*count*/) { free_cells(cells); }

    bool operator==(const CellAllocator&) const = default;
};

using CellValues = std::vector<float, CellAllocator<float>>;

} // namespace tarn
