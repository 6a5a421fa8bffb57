// Meshopt compression. What KHR_meshopt_compression adds to the older extension, version 1 of the attribute
// stream and the colour filter, is decoded here from its appendices: Debian's meshoptimizer 0.18 has neither.
#include "io/meshes/codecs.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace tarn::io::gltf {
namespace {

constexpr unsigned char version_1_header = 0xA1;
constexpr std::size_t widest_element = 256;    // bytes
constexpr std::size_t highest_ratio = 1024;    // of version 1, for values that never change
constexpr std::size_t group_size = 16;         // elements
constexpr std::size_t longest_block = 256;     // elements
constexpr std::size_t most_block_bytes = 8192; // decoded
constexpr std::size_t shortest_tail = 24;      // bytes

/// Reads the differences between elements. Past its end it gives zeros, and is not `finished`.
class DeltaReader {
public:
    explicit DeltaReader(Bytes bytes) : bytes_(bytes) {}

    [[nodiscard]] bool finished() const { return at_ == bytes_.size(); }

    /// `out` gets those of one block, element after element.
    void read_block(std::size_t stride, std::span<unsigned char> out) {
        const std::size_t count = out.size() / stride;
        const std::size_t controls = skip(stride / 4);
        for (std::size_t byte = 0; byte < stride; ++byte) {
            const std::array<unsigned char, longest_block> column =
                read_column(two_bits(controls, byte), count);
            for (std::size_t element = 0; element < count; ++element) {
                out[element * stride + byte] = column[element];
            }
        }
    }

private:
    std::size_t skip(std::size_t count) { return (at_ += count) - count; }
    [[nodiscard]] unsigned char byte_at(std::size_t at) const { return at < bytes_.size() ? bytes_[at] : 0; }
    [[nodiscard]] unsigned two_bits(std::size_t start, std::size_t number) const {
        return byte_at(start + number / 4) >> 2 * (number % 4) & 3U;
    }

    /// One byte of each element.
    std::array<unsigned char, longest_block> read_column(unsigned control, std::size_t count) {
        constexpr unsigned all_zero = 2;
        constexpr unsigned verbatim = 3;
        constexpr std::array widths{0U, 1U, 2U, 4U, 8U};
        std::array<unsigned char, longest_block> column{};
        if (control == verbatim) {
            std::generate_n(column.begin(), count, [&] { return byte_at(skip(1)); });
        } else if (control != all_zero) {
            const std::size_t groups = (count + group_size - 1) / group_size;
            const std::size_t header = skip((groups + 3) / 4);
            for (std::size_t group = 0; group < groups; ++group) {
                read_group(widths[control + two_bits(header, group)], &column[group * group_size]);
            }
        }
        return column;
    }

    /// A value whose bits are all set stands for a whole byte, which follows the group.
    void read_group(unsigned bits, unsigned char* out) {
        const std::size_t start = skip(group_size * bits / 8);
        const unsigned all_set = (1U << bits) - 1;
        for (unsigned number = 0; bits > 0 && number < group_size; ++number) {
            const unsigned shift = bits == 1 ? number % 8 : 8 - bits - number * bits % 8;
            const auto value =
                static_cast<unsigned char>(byte_at(start + number * bits / 8) >> shift & all_set);
            out[number] = bits < 8 && value == all_set ? byte_at(skip(1)) : value;
        }
    }

    Bytes bytes_;
    std::size_t at_ = 0;
};

/// The four bytes that follow `before`, in a channel of this mode.
std::uint32_t after_delta(std::uint32_t before, std::uint32_t delta, unsigned mode) {
    if (mode % 16 == 2) {
        return before ^ std::rotr(delta, static_cast<int>(mode / 16));
    }
    const unsigned bits = mode == 0 ? 8 : 16;
    const std::uint32_t mask = (1U << bits) - 1;
    std::uint32_t after = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t zigzag = delta >> shift & mask;
        after |= (((before >> shift) + (zigzag % 2 == 1 ? ~(zigzag / 2) : zigzag / 2)) & mask) << shift;
    }
    return after;
}

bool decode_version_1(Bytes packed, std::size_t stride, std::span<unsigned char> out) {
    const std::size_t tail = stride + stride / 4;
    const std::size_t padded_tail = std::max(tail, shortest_tail);
    if (packed.size() <= padded_tail) {
        return false;
    }
    DeltaReader reader(packed.subspan(1, packed.size() - 1 - padded_tail));
    const std::size_t block_bytes =
        stride * std::min(most_block_bytes / stride / group_size * group_size, longest_block);
    for (std::size_t first = 0; first < out.size(); first += block_bytes) {
        reader.read_block(stride, out.subspan(first, std::min(block_bytes, out.size() - first)));
    }
    for (std::size_t channel = 0; channel < stride / 4; ++channel) {
        const unsigned mode = packed.last(stride / 4)[channel];
        if (mode > 1 && mode % 16 != 2) {
            return false;
        }
        std::uint32_t value = 0;
        std::memcpy(&value, &packed.last(tail)[4 * channel], 4);
        for (std::size_t at = 4 * channel; at < out.size(); at += stride) {
            std::uint32_t delta = 0;
            std::memcpy(&delta, &out[at], 4);
            value = after_delta(value, delta, mode);
            std::memcpy(&out[at], &value, 4);
        }
    }
    return reader.finished();
}

/// From YCoCg, in as many bits as the highest that is set in alpha.
template <class Channel>
void unfilter_colors(std::span<unsigned char> bytes) {
    constexpr double full = std::numeric_limits<Channel>::max();
    std::array<Channel, 4> color{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof color) {
        std::memcpy(color.data(), &bytes[at], sizeof color);
        const int highest = (1 << std::max<int>(std::bit_width(color[3]), 1)) - 1;
        const int luma = color[0];
        const int orange =
            static_cast<std::make_signed_t<Channel>>(color[1]); // NOLINT(bugprone-signed-char-misuse)
        const int green =
            static_cast<std::make_signed_t<Channel>>(color[2]); // NOLINT(bugprone-signed-char-misuse)
        const int alpha = color[3] & highest / 2;
        const std::array rgba{luma + orange - green, luma + green, luma - orange - green,
                              2 * alpha + alpha % 2};
        std::ranges::transform(rgba, color.begin(), [&](int value) {
            return static_cast<Channel>(std::lround(std::clamp(value, 0, highest) * full / highest));
        });
        std::memcpy(&bytes[at], color.data(), sizeof color);
    }
}

bool unfilter(const MeshoptLayout& layout, std::span<unsigned char> bytes) {
    const auto& [count, stride, mode, filter] = layout;
    if (filter == "OCTAHEDRAL" && stride <= 8) {
        meshopt_decodeFilterOct(bytes.data(), count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(bytes.data(), count, stride);
    } else if (filter == "COLOR" && stride <= 8) {
        (stride == 4 ? unfilter_colors<std::uint8_t> : unfilter_colors<std::uint16_t>)(bytes);
    } else {
        return filter == "NONE";
    }
    return true;
}

} // namespace

std::optional<std::vector<unsigned char>> decode_meshopt(Bytes packed, const MeshoptLayout& layout) {
    const auto& [count, stride, mode, filter] = layout;
    // The library asserts these, and would end the process.
    const bool fits =
        mode == "ATTRIBUTES"
            ? stride > 0 && stride % 4 == 0 && stride <= widest_element
            : (stride == 2 || stride == 4) && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
    if (!fits || count == 0 || count > highest_ratio * packed.size() / stride) {
        return std::nullopt;
    }
    std::vector<unsigned char> out(count * stride);
    const auto decoded_by =
        [&](int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t)) {
            return decode(out.data(), layout.count, layout.stride, packed.data(), packed.size()) == 0;
        };
    const bool decoded = mode == "TRIANGLES"             ? decoded_by(meshopt_decodeIndexBuffer)
                         : mode == "INDICES"             ? decoded_by(meshopt_decodeIndexSequence)
                         : packed[0] == version_1_header ? decode_version_1(packed, stride, out)
                                                         : decoded_by(meshopt_decodeVertexBuffer);
    return decoded && (mode != "ATTRIBUTES" || unfilter(layout, out)) ? std::optional(std::move(out))
                                                                      : std::nullopt;
}

} // namespace tarn::io::gltf
