#include "world/file/coding.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>

namespace tarn {

std::vector<std::byte> compress(std::span<const std::byte> bytes) {
    constexpr int level = 3;
    std::vector<std::byte> packed(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), level);
    return {packed.begin(), packed.begin() + static_cast<std::ptrdiff_t>(size)};
}

std::optional<std::vector<std::byte>> decompress(std::span<const std::byte> packed,
                                                 std::uint64_t most_bytes) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > std::min(most_bytes, most_array_bytes)) { // zstd's two error values are the largest there are
        return std::nullopt;
    }
    std::vector<std::byte> bytes(static_cast<std::size_t>(size));
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) {
        return std::nullopt;
    }
    return bytes;
}

std::uint64_t checksum_of(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

} // namespace tarn
