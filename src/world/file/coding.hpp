// Values to bytes and back, for world files and saved states.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace tarn {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

inline constexpr std::uint64_t most_array_bytes =
    PTRDIFF_MAX; // a file's sizes have 64 bits, and memory's may not

std::vector<std::byte> compress(std::span<const std::byte> bytes);
std::optional<std::vector<std::byte>> decompress(std::span<const std::byte> packed, std::uint64_t most_bytes);
std::uint64_t checksum_of(std::span<const std::byte> bytes, std::uint64_t seed = 0);

struct Encoder {
    std::vector<std::byte> bytes;

    void copy(const void* value, std::size_t size) {
        const auto* first = static_cast<const std::byte*>(value);
        bytes.insert(bytes.end(), first, first + size);
    }
};

struct Decoder {
    std::span<const std::byte> bytes;
    bool intact = true;

    void copy(void* value, std::size_t size) {
        intact = intact && size <= bytes.size();
        if (intact && size > 0) {
            std::memcpy(value, bytes.data(), size);
            bytes = bytes.subspan(size);
        }
    }
};

/// Writes or reads, so that a layout is stated once. A type with padding or lists states its own, as
/// `code_members`. A list is its 32-bit length and then its items.
template <class Coder, class T>
void code(Coder& coder, T& value) {
    if constexpr (requires { code_members(coder, value); }) {
        code_members(coder, value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        coder.copy(&value, sizeof value);
    } else {
        auto count = static_cast<std::uint32_t>(value.size());
        code(coder, count);
        for (std::uint32_t at = 0; at < count; ++at) {
            if constexpr (std::is_same_v<Coder, Decoder>) {
                if (!coder.intact) { // the list grows by what is there, whatever its length says
                    break;
                }
                value.push_back({});
            }
            code(coder, value[at]);
        }
    }
}

void code_each(auto& coder, auto&... members) {
    (code(coder, members), ...);
}

} // namespace tarn
