#include "shallow/cell_values.hpp"

#include <hwy/aligned_allocator.h>

#include <new>

namespace tarn {

void* allocate_cells(std::size_t bytes) {
    void* const cells = hwy::AllocateAlignedBytes(bytes, nullptr, nullptr);
    if (cells == nullptr) {
        throw std::bad_alloc();
    }
    return cells;
}

void free_cells(void* cells) {
    hwy::FreeAlignedBytes(cells, nullptr, nullptr);
}

} // namespace tarn
