// Bare samples from terrain editors. Such a file says nothing of its layout, but ground is smooth and any
// wrong reading of it is not, so the layout is the one that gives the smoothest heights.
#include "core/try.hpp"
#include "io/rasters/raster.hpp"

#include <cpl_conv.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace tarn::io {
namespace {

constexpr std::size_t trial_bytes = std::size_t{4} << 20U; // from the middle of the file
constexpr std::size_t most_probes = 50'000;
constexpr std::size_t least_trial_samples = 256; // fewer show nothing, and are read the usual way
constexpr std::uint64_t most_aspect = 64;
constexpr double clearly_smoother = 3; // times
constexpr double most_roughness = 0.5; // noise has 2 or more

struct SampleType {
    std::size_t bytes = 2; // 4 is a float
    bool big_endian = false;
    bool is_signed = false;

    [[nodiscard]] float read(const char* from) const {
        std::uint32_t bits = 0;
        for (std::size_t at = 0; at < bytes; ++at) {
            bits = bits << 8U | static_cast<unsigned char>(from[big_endian ? at : bytes - 1 - at]);
        }
        if (bytes == 4) {
            return std::bit_cast<float>(bits);
        }
        return is_signed ? static_cast<float>(static_cast<std::int16_t>(bits)) : static_cast<float>(bits);
    }
};

// The likeliest first.
constexpr SampleType sample_types[] = {{2},       {2, true}, {2, false, true}, {2, true, true}, {4},
                                       {4, true}, {1}};

bool fits_ending(SampleType type, const std::string& ending) {
    return ending == ".raw" || ending == fmt::format(".r{}", 8 * type.bytes);
}

/// Some of the file, read as one type.
class Trial {
public:
    /// `offset` is that of the bytes in the file.
    Trial(std::string_view bytes, std::uint64_t offset, SampleType type) : first_(offset / type.bytes) {
        constexpr float largest = 1e6F;
        constexpr float smallest = 1e-20F;
        std::size_t absurd = 0;
        for (std::size_t at = 0; at + type.bytes <= bytes.size(); at += type.bytes) {
            const float value = type.read(&bytes[at]);
            const bool is_height = std::abs(value) < largest;
            absurd +=
                (is_height ? value != 0 && std::abs(value) < smallest : std::abs(value) < 1e38F) ? 1 : 0;
            values_.push_back(is_height ? value : void_height);
        }
        is_absurd_ = absurd > values_.size() / 20;
        const double mean = mean_of(0, [&](std::size_t at) { return values_[at]; });
        spread_ = mean_of(0, [&](std::size_t at) { return std::abs(values_[at] - mean); });
    }

    /// The mean second difference between samples `step` apart, as a share of their spread.
    [[nodiscard]] double roughness(std::size_t step) const {
        const double bend = mean_of(2 * step, [&](std::size_t at) {
            return std::abs(values_[at] - 2.0 * values_[at + step] + values_[at + 2 * step]);
        });
        return is_absurd_ ? HUGE_VAL : spread_ > 0 ? bend / spread_ : 0;
    }

    [[nodiscard]] double spread() const { return spread_; }

    /// Whether the heights jump every `columns` samples inside rows of `side`, as where two rows are read as
    /// one.
    [[nodiscard]] bool has_seams(std::uint64_t columns, std::uint64_t side) const {
        const auto jump = [&](std::size_t at) { return std::abs(values_[at + 1] - values_[at]); };
        double sum = 0;
        double count = 0;
        for (std::size_t at = columns - first_ % columns; at < values_.size(); at += columns) {
            if ((first_ + at) % side != 0 && !std::isnan(jump(at - 1))) {
                sum += jump(at - 1);
                ++count;
            }
        }
        return sum > count * clearly_smoother * mean_of(1, jump);
    }

private:
    template <class Term>
    [[nodiscard]] double mean_of(std::size_t reach, const Term& term) const {
        double sum = 0;
        double count = 0;
        // At the golden ratio's steps, which keep in step with no width.
        const std::size_t starts = values_.size() > reach ? values_.size() - reach : 0;
        for (std::size_t probe = 0; probe < std::min(starts, most_probes); ++probe) {
            const double share = std::fmod(static_cast<double>(probe) * std::numbers::phi, 1.0);
            const double value =
                term(starts <= most_probes ? probe
                                           : static_cast<std::size_t>(share * static_cast<double>(starts)));
            sum += std::isnan(value) ? 0 : value;
            count += std::isnan(value) ? 0 : 1;
        }
        return count > 0 ? sum / count : 0;
    }

    std::uint64_t first_; // its first sample, among the file's
    std::vector<float> values_;
    double spread_ = 0;
    bool is_absurd_ = false;
};

struct Layout {
    SampleType type{};
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    double along_rows = 0; // roughness
    double across_rows = 0;
    double spread = 0;
};

/// A square unless another shape is clearly smoother. Without a square, one shape has to stand out.
std::optional<Layout> find_shape(const Trial& trial, SampleType type, std::uint64_t count) {
    std::vector<Layout> shapes; // the narrowest first
    const auto side = static_cast<std::uint64_t>(std::llround(std::sqrt(static_cast<double>(count))));
    const auto widest = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(count * most_aspect)));
    for (std::uint64_t columns = std::max<std::uint64_t>(widest / most_aspect, 2); columns <= widest;
         ++columns) {
        if (count % columns == 0 &&
            (columns == side || (count >= least_trial_samples && count / columns > 2))) {
            shapes.push_back({type, columns, count / columns, trial.roughness(1), trial.roughness(columns),
                              trial.spread()});
        }
    }
    if (shapes.empty()) {
        return std::nullopt;
    }
    const Layout best = std::ranges::min(shapes, {}, &Layout::across_rows);
    const auto square =
        std::ranges::find_if(shapes, [](const Layout& one) { return one.columns == one.rows; });
    if (square != shapes.end() && best.columns < side && trial.has_seams(best.columns, side)) {
        return best;
    }
    if (square != shapes.end() && square->across_rows <= clearly_smoother * best.across_rows) {
        return *square;
    }
    const bool stands_out = std::ranges::all_of(shapes, [&](const Layout& other) {
        return other.columns % best.columns == 0 || other.across_rows > clearly_smoother * best.across_rows;
    });
    if (stands_out && count >= least_trial_samples && best.across_rows < most_roughness) {
        return best;
    }
    return square != shapes.end() ? std::optional(*square) : std::nullopt;
}

/// Whether a less likely layout is to be preferred all the same.
bool beats(const Layout& unlikely, const Layout& likely) {
    const auto is_sound_square = [](const Layout& one) {
        return one.columns == one.rows && one.along_rows + one.across_rows < most_roughness;
    };
    if (is_sound_square(unlikely) != is_sound_square(likely) && unlikely.type.bytes != likely.type.bytes) {
        return is_sound_square(unlikely);
    }
    // Read without its sign, a height that crosses 0 leaps, which swells the spread as well.
    if (unlikely.type.is_signed && !likely.type.is_signed &&
        unlikely.type.big_endian == likely.type.big_endian) {
        return clearly_smoother * unlikely.along_rows * unlikely.spread < likely.along_rows * likely.spread;
    }
    return clearly_smoother * (unlikely.along_rows + unlikely.across_rows) <
           likely.along_rows + likely.across_rows;
}

Result<Layout> find_layout(const InputFile& input, const std::optional<std::array<int, 2>>& size) {
    TARN_ASSIGN(const std::uint64_t length, size_of(input));
    const std::uint64_t offset = length > trial_bytes ? (length - trial_bytes) / 8 * 4 : 0;
    TARN_ASSIGN(const std::string bytes,
                read_part(input, offset, std::min<std::uint64_t>(length, trial_bytes)));
    std::optional<Layout> chosen;
    for (const SampleType type : sample_types) {
        const std::uint64_t count = length / type.bytes;
        if (!fits_ending(type, input.ending()) || length % type.bytes != 0 ||
            (size && count != static_cast<std::uint64_t>(size->front()) * size->back())) {
            continue;
        }
        const Trial trial(bytes, offset, type);
        const std::optional<Layout> layout = size ? Layout{type,
                                                           static_cast<std::uint64_t>(size->front()),
                                                           static_cast<std::uint64_t>(size->back()),
                                                           trial.roughness(1),
                                                           trial.roughness(size->front()),
                                                           trial.spread()}
                                                  : find_shape(trial, type, count);
        if (layout && (!chosen || (count >= least_trial_samples && beats(*layout, *chosen)))) {
            chosen = layout;
        }
    }
    if (chosen) {
        return *chosen;
    }
    return Error{
        size ? fmt::format(
                   "has {} bytes, which are not {} x {} samples; check that it is whole, or correct size",
                   length, size->front(), size->back())
             : fmt::format("has {} bytes, which make no square of samples; check that it is whole, or set "
                           "size = [columns, rows]",
                           length)};
}

} // namespace

bool is_raw(const InputFile& input) {
    const std::string ending = input.ending();
    const bool has_header =
        exists(CPLResetExtension(input.name.c_str(), "hdr")) || exists(input.name + ".hdr");
    return ending == ".r8" || ending == ".r16" || ending == ".r32" || (ending == ".raw" && !has_header);
}

Result<Raster> read_raw(const InputFile& input, const TerrainFile& keys, std::vector<std::string>& doubts) {
    TARN_ASSIGN(const Layout layout, find_layout(input, keys.size));
    TARN_TRY(check_raster_size(static_cast<double>(layout.columns), static_cast<double>(layout.rows)));
    if (!keys.size && layout.columns != layout.rows) {
        doubts.push_back(fmt::format(
            "is not square, and its heights show it to be {} x {} samples; set size to say otherwise",
            layout.columns, layout.rows));
    }
    const SampleType type = layout.type;
    Raster raster{.columns = static_cast<int>(layout.columns),
                  .rows = static_cast<int>(layout.rows),
                  .white = type.bytes == 4 || type.is_signed
                               ? 0
                               : std::exp2(8.0 * static_cast<double>(type.bytes)) - 1};
    const Owned<VSILFILE*, VSIFCloseL> stream(VSIFOpenL(input.name.c_str(), "rb"));
    std::string bytes(type.bytes * layout.columns, '\0');
    TARN_TRY(collect_rows(raster, keys.memory, [&](int /*row*/, std::span<float> values) -> Result<void> {
        if (!stream || VSIFReadL(bytes.data(), bytes.size(), 1, stream.get()) != 1) {
            return Error{"cannot be read to its end; check that it is whole"};
        }
        for (std::size_t column = 0; column < values.size(); ++column) {
            values[column] = type.read(&bytes[type.bytes * column]);
        }
        return {};
    }));
    return raster;
}

} // namespace tarn::io
