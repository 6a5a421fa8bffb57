// The wall that keeps std::bad_alloc from crossing the public API.
#pragma once

#include <tarn/result.hpp>

#include <new>

namespace tarn {

/// The message is short enough to need no memory itself.
template <class Work>
auto unless_out_of_memory(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Error{"out of memory"};
    }
}

} // namespace tarn
