// Guided flow is a stream function on a grid that follows the channel. It runs from 0 on one bank to 1 on the
// other, so every section carries the whole discharge, and takes the way of least resistance between them.
// Sheltered water is driven backwards, which closes into eddies.
#include "bake/flow/sections.hpp"
#include "core/noise.hpp"

#include <bit>
#include <mutex>

namespace tarn {
namespace {

constexpr int fewest_strips = 12;
constexpr int most_strips = 48;         // the solve costs their cube
constexpr double dry_conveyance = 1e-6; // of the reach's largest; keeps the equations definite
constexpr double plain_channel = 1e-3;  // sections whose stream functions differ by less need no solve
constexpr double margin_widths = 2;     // a disturbance fades as exp(-pi distance / width)
constexpr std::size_t joint_margins = 3;

/// A symmetric positive definite band matrix.
class Band {
public:
    Band(std::size_t size, std::size_t reach) : size_(size), reach_(reach), entries_(size * (reach + 1)) {}

    /// The entry `ahead` places right of the diagonal.
    double& at(std::size_t row, std::size_t ahead) { return entries_[row * (reach_ + 1) + ahead]; }

    /// Gaussian elimination, which leaves the solution in `values` and spoils the matrix.
    void solve(std::span<double> values) {
        for (std::size_t row = 0; row < size_; ++row) {
            const double* pivot = &at(row, 0);
            for (std::size_t below = 1; below <= reach_ && row + below < size_; ++below) {
                const double factor = pivot[below] / pivot[0];
                double* changed = &at(row + below, 0);
                for (std::size_t ahead = below; ahead <= reach_; ++ahead) {
                    changed[ahead - below] -= factor * pivot[ahead];
                }
                values[row + below] -= factor * values[row];
            }
        }
        for (std::size_t row = size_; row-- > 0;) {
            for (std::size_t ahead = 1; ahead <= reach_ && row + ahead < size_; ++ahead) {
                values[row] -= at(row, ahead) * values[row + ahead];
            }
            values[row] /= at(row, 0);
        }
    }

private:
    std::size_t size_;
    std::size_t reach_;
    std::vector<double> entries_;
};

/// Rows of cells across a stretch of channel. The stream function lives at the cells' corners.
struct ChannelGrid {
    struct Row {
        double length_m = 0;
        double strip_m = 0;
        double widening = 0; // metres of width gained in a metre
    };
    std::size_t strips = 0;
    std::vector<Row> rows{};
    std::vector<double> conveyance{};      // depth^(5/3) of each cell
    std::vector<double> bare_conveyance{}; // the same without its drowned rock
    double dry = 0;                        // the conveyance of a cell with no water

    [[nodiscard]] std::size_t corner(std::size_t row, std::size_t strip) const {
        return row * (strips + 1) + strip;
    }

    /// The stream function if each row shared out its water without regard to its neighbours.
    [[nodiscard]] std::vector<double> stream_by_sections() const {
        std::vector<double> stream(corner(rows.size() + 1, 0));
        for (std::size_t row = 0; row <= rows.size(); ++row) {
            const double* cells = &conveyance[std::min(row, rows.size() - 1) * strips];
            double* sums = &stream[corner(row, 0)];
            for (std::size_t strip = 0; strip < strips; ++strip) {
                sums[strip + 1] = sums[strip] + cells[strip];
            }
            for (std::size_t strip = 1; strip <= strips; ++strip) {
                sums[strip] /= sums[strips];
            }
        }
        return stream;
    }

    /// For each cell, how far to the side the stream passes. That keeps its line, and spreads only slowly.
    [[nodiscard]] std::vector<double> shelters_m() const {
        std::vector<double> all(conveyance.size());
        const double middle = static_cast<double>(strips - 1) / 2;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::span<double> own(&all[row * strips], strips);
            const auto is_dry = [&](std::size_t strip) { return conveyance[row * strips + strip] <= dry; };
            double least_m = HUGE_VAL;
            for (std::size_t strip = 0; strip < strips; ++strip) {
                if (row > 0) {
                    const double* above = &all[(row - 1) * strips];
                    const double at = middle + (static_cast<double>(strip) - middle) * rows[row].strip_m /
                                                   rows[row - 1].strip_m;
                    const double within = std::clamp(at, 0.0, 2 * middle);
                    const std::size_t left = std::min(static_cast<std::size_t>(within), strips - 2);
                    own[strip] = glm::mix(above[left], above[left + 1], within - static_cast<double>(left)) +
                                 std::abs(at - within) * rows[row - 1].strip_m;
                }
                own[strip] =
                    is_dry(strip) ? HUGE_VAL : std::max(own[strip] - stream_spread * rows[row].length_m, 0.0);
                least_m = std::min(least_m, own[strip]);
            }
            for (double& shelter_m : own) { // where all of it is blocked, the stream starts afresh
                shelter_m = std::isfinite(least_m) ? shelter_m - least_m : 0;
            }
            for (std::size_t step = 1; step < strips; ++step) {
                for (const auto& [strip, beside] :
                     {std::pair{step, step - 1}, {strips - 1 - step, strips - step}}) {
                    own[strip] = std::min(own[strip], own[beside] + rows[row].strip_m);
                }
            }
        }
        return all;
    }

    /// For each cell, what drives its water besides the fall of the level: discharge a metre, over
    /// conveyance.
    [[nodiscard]] std::vector<double> back_drives() const {
        constexpr double reversal = 1.5;     // of the stream's own drive, in full shelter
        constexpr double least_share = 0.25; // of that drive, in its reckoning
        std::vector<double> drives = shelters_m();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::span<double> own(&drives[row * strips], strips);
            double carried = 0;
            for (std::size_t strip = 0; strip < strips; ++strip) {
                own[strip] = -reversal * glm::smoothstep(0.4, 1.2, own[strip] / rows[row].strip_m);
                carried += conveyance[row * strips + strip] * std::max(1 + own[strip], least_share) *
                           rows[row].strip_m;
            }
            for (double& drive : own) {
                drive /= carried;
            }
        }
        return drives;
    }

    /// Solves div(grad(stream) / conveyance) = the curl of the drives, between the banks, which keep their
    /// values.
    void relax(std::vector<double>& stream, std::span<const double> drives) const {
        const std::size_t inner = strips - 1;
        Band matrix((rows.size() + 1) * inner, inner);
        std::vector<double> values((rows.size() + 1) * inner);
        const auto link_across = [&](std::size_t row, std::size_t strip, double weight) {
            const std::size_t after = row * inner + strip;
            if (strip > 0) {
                matrix.at(after - 1, 0) += weight;
                (strip < inner ? matrix.at(after - 1, 1) : values[after - 1]) +=
                    strip < inner ? -weight : weight;
            }
            if (strip < inner) {
                matrix.at(after, 0) += weight;
            }
        };
        const auto link_along = [&](std::size_t row, std::size_t strip, double weight) {
            if (strip > 0 && strip < strips) {
                const std::size_t upper = row * inner + strip - 1;
                matrix.at(upper, 0) += weight;
                matrix.at(upper + inner, 0) += weight;
                matrix.at(upper, inner) -= weight;
            }
        };
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const double aspect = rows[row].length_m / rows[row].strip_m;
            for (std::size_t strip = 0; strip < strips; ++strip) {
                const double resistance = 1 / conveyance[row * strips + strip];
                for (std::size_t side = 0; side < 2; ++side) {
                    link_across(row + side, strip, resistance * aspect);
                    link_along(row, strip + side, resistance / aspect);
                    const double push = drives[row * strips + strip] * rows[row].length_m;
                    if (strip > 0) {
                        values[(row + side) * inner + strip - 1] -= push;
                    }
                    if (strip < inner) {
                        values[(row + side) * inner + strip] += push;
                    }
                }
            }
        }
        matrix.solve(values);
        for (std::size_t row = 0; row <= rows.size(); ++row) {
            std::copy_n(&values[row * inner], inner, &stream[corner(row, 1)]);
        }
    }

    [[nodiscard]] std::vector<double> stream_function() const {
        std::vector<double> stream = stream_by_sections();
        const std::vector<double> drives = back_drives();
        bool plain = true;
        for (std::size_t at = 0; plain && at < stream.size(); ++at) {
            plain = std::abs(stream[at] - stream[at % (strips + 1)]) <= plain_channel;
        }
        for (std::size_t cell = 0; plain && cell < drives.size(); ++cell) {
            plain = drives[cell] == 0 || conveyance[cell] <= dry;
        }
        if (!plain) {
            relax(stream, drives);
        }
        return stream;
    }
};

/// The flow through some stations, for a discharge of 1 m³/s.
class Reach {
public:
    Reach(std::span<const FlowStation> river, std::size_t first, std::size_t last, double cell_m,
          const GuidedFlow::Depth& depth)
        : first_(static_cast<double>(first)) {
        const ChannelGrid grid = survey(river.subspan(first, last - first + 1), cell_m, depth);
        const std::vector<double> stream = grid.stream_function();
        cells_.reserve(grid.conveyance.size());
        for (std::size_t row = 0; row < rows_; ++row) {
            const ChannelGrid::Row& size = grid.rows[row];
            for (std::size_t strip = 0; strip < strips_; ++strip) {
                const double* upper = &stream[grid.corner(row, strip)];
                const double* lower = &stream[grid.corner(row + 1, strip)];
                const double along = (upper[1] - upper[0] + lower[1] - lower[0]) / (2 * size.strip_m);
                const double sideways = (upper[0] - lower[0] + upper[1] - lower[1]) / (2 * size.length_m);
                cells_.emplace_back(along, sideways + along * side_of(strip) * size.widening,
                                    std::max(grid.conveyance[row * strips_ + strip],
                                             grid.bare_conveyance[row * strips_ + strip]));
            }
        }
    }

    /// Along and across the channel, where the water is 1 m deep. `side` runs from -0.5 to 0.5.
    [[nodiscard]] glm::dvec2 flow_at_1m(double station, double side) const {
        const auto between = [](double at, std::size_t count) {
            at = std::clamp(at - 0.5, 0.0, static_cast<double>(count - 1));
            const auto low = static_cast<std::size_t>(at);
            return std::tuple(low, std::min(low + 1, count - 1), at - static_cast<double>(low));
        };
        const auto [upper, lower, down] = between((station - first_) * rows_a_station_, rows_);
        const auto [left, right, over] = between((side + 0.5) * static_cast<double>(strips_), strips_);
        const auto cell = [&](std::size_t row, std::size_t strip) {
            return glm::dvec3(cells_[row * strips_ + strip]);
        };
        // Dividing after the blend gives dry cells no say.
        const glm::dvec3 blend = glm::mix(glm::mix(cell(upper, left), cell(upper, right), over),
                                          glm::mix(cell(lower, left), cell(lower, right), over), down);
        return glm::dvec2(blend) / blend.z;
    }

private:
    [[nodiscard]] double side_of(std::size_t strip) const {
        return (static_cast<double>(strip) + 0.5) / static_cast<double>(strips_) - 0.5;
    }

    ChannelGrid survey(std::span<const FlowStation> stations, double cell_m, const GuidedFlow::Depth& depth) {
        const auto gaps = static_cast<double>(stations.size() - 1);
        double length_m = 0;
        for (std::size_t at = 1; at < stations.size(); ++at) {
            length_m += glm::distance(stations[at - 1].place, stations[at].place);
        }
        const double widest_m = std::ranges::max(stations, {}, &FlowStation::width_m).width_m;
        const double strips = std::clamp<double>(std::ceil(widest_m / cell_m), fewest_strips, most_strips);
        const double row_m = std::max(cell_m, widest_m / strips);
        strips_ = static_cast<std::size_t>(strips);
        rows_ = static_cast<std::size_t>(std::max(std::ceil(length_m / row_m), 1.0));
        rows_a_station_ = static_cast<double>(rows_) / gaps;

        ChannelGrid grid{.strips = strips_};
        grid.conveyance.reserve(rows_ * strips_);
        FlowStation upper = stations.front();
        for (std::size_t row = 0; row < rows_; ++row) {
            const double station = (static_cast<double>(row) + 0.5) / rows_a_station_;
            const FlowStation middle = section_at(stations, station);
            const FlowStation lower = section_at(stations, station + 0.5 / rows_a_station_);
            const double step_m = std::max(glm::distance(upper.place, lower.place), row_m / 100);
            grid.rows.push_back(
                {step_m, std::max(middle.width_m, 1e-3) / strips, (lower.width_m - upper.width_m) / step_m});
            for (std::size_t strip = 0; strip < strips_; ++strip) {
                const double offset_m = side_of(strip) * middle.width_m;
                const auto [depth_m, rock_m] =
                    depth({middle.place + across(middle) * offset_m, first_ + station, offset_m});
                const double free_m = std::max(depth_m - rock_m, 0.0);
                grid.conveyance.push_back(free_m * manning_speed(free_m));
                grid.bare_conveyance.push_back(rock_m > 0 && free_m > 0 ? depth_m * manning_speed(depth_m)
                                                                        : grid.conveyance.back());
            }
            upper = lower;
        }
        grid.dry = dry_conveyance * std::max(std::ranges::max(grid.conveyance), 1e-6);
        for (double& conveyance : grid.conveyance) {
            conveyance = std::max(conveyance, grid.dry);
        }
        return grid;
    }

    double first_;
    double rows_a_station_ = 1;
    std::size_t rows_ = 0;
    std::size_t strips_ = 0;
    std::vector<glm::vec3> cells_; // discharge a metre along and across, and conveyance
};

} // namespace

/// Reaches run from joint to joint, are solved a margin further, and fade into each other.
struct GuidedFlow::State {
    struct Slot {
        std::once_flag once;
        std::optional<Reach> reach;
    };

    std::vector<FlowStation> stations;
    double cell_m;
    Depth depth;
    std::vector<std::size_t> joints{}; // with the first and last stations
    std::vector<Slot> slots{};

    [[nodiscard]] std::size_t last() const { return stations.size() - 1; }

    /// In stations.
    [[nodiscard]] std::size_t margin(std::size_t station) const {
        const std::size_t gap = std::min(station, last() - 1);
        const double gap_m = std::max(glm::distance(stations[gap].place, stations[gap + 1].place), 1e-6);
        return static_cast<std::size_t>(
            std::clamp(margin_widths * stations[station].width_m / gap_m, 4.0, 256.0));
    }

    [[nodiscard]] std::pair<std::size_t, std::size_t> around(std::size_t station, std::size_t count) const {
        return {station - std::min(station, count), std::min(station + count, last())};
    }

    /// A joint has the least hash in its neighbourhood, so an edit moves no joint that is far from it.
    void find_joints() {
        std::vector<std::uint64_t> hashes;
        hashes.reserve(stations.size());
        for (const FlowStation& station : stations) {
            hashes.push_back(mix_bits(mix_bits(std::bit_cast<std::uint64_t>(station.place.x)) +
                                      std::bit_cast<std::uint64_t>(station.place.y)));
        }
        joints = {0};
        for (std::size_t station = 0; station <= last(); ++station) {
            const auto [begin, end] = around(station, joint_margins * margin(station));
            bool least = begin > 0 && end < last();
            for (std::size_t other = begin; least && other <= end; ++other) {
                least = other == station || hashes[other] > hashes[station];
            }
            if (least) {
                joints.push_back(station);
            }
        }
        joints.push_back(last());
        slots = std::vector<Slot>(joints.size() - 1);
    }

    [[nodiscard]] std::size_t reach_of(std::size_t station) const {
        return std::upper_bound(joints.begin(), joints.end() - 1, station) - joints.begin() - 1;
    }

    /// Of a joint between two reaches.
    [[nodiscard]] std::size_t fade(std::size_t joint) const {
        return std::min(
            {margin(joints[joint]), joints[joint] - joints[joint - 1], joints[joint + 1] - joints[joint]});
    }

    [[nodiscard]] std::pair<std::size_t, std::size_t> solved_stations(std::size_t number) const {
        return {around(joints[number], margin(joints[number])).first,
                around(joints[number + 1], margin(joints[number + 1])).second};
    }

    const Reach& reach(std::size_t number) {
        Slot& slot = slots[number];
        std::call_once(slot.once, [&] {
            const auto [from, to] = solved_stations(number);
            slot.reach.emplace(stations, from, to, cell_m, depth);
        });
        return *slot.reach;
    }

    [[nodiscard]] glm::dvec2 flow_at_1m(double station, double side) {
        const std::size_t own = reach_of(static_cast<std::size_t>(station));
        const bool upper_half = 2 * station < static_cast<double>(joints[own] + joints[own + 1]);
        const std::size_t joint = upper_half ? own : own + 1;
        if (joint > 0 && joint < slots.size()) {
            const double past =
                (station - static_cast<double>(joints[joint])) / static_cast<double>(fade(joint));
            if (std::abs(past) < 0.5) {
                return glm::mix(reach(joint - 1).flow_at_1m(station, side),
                                reach(joint).flow_at_1m(station, side), glm::smoothstep(-0.5, 0.5, past));
            }
        }
        return reach(own).flow_at_1m(station, side);
    }
};

GuidedFlow::GuidedFlow(std::vector<FlowStation> stations, double cell_m, Depth depth)
    : state_(new State{std::move(stations), cell_m, std::move(depth)}) {
    state_->find_joints();
}

GuidedFlow::~GuidedFlow() = default;

glm::dvec2 GuidedFlow::flow_at(glm::dvec2 place, double station, double depth_m) const {
    if (depth_m <= 0) {
        return {};
    }
    station = std::clamp(station, 0.0, static_cast<double>(state_->last()));
    const FlowStation section = section_at(state_->stations, station);
    const double side = glm::dot(place - section.place, across(section)) / std::max(section.width_m, 1e-3);
    const glm::dvec2 local =
        state_->flow_at_1m(station, side) * section.discharge_m3s * manning_speed(depth_m);
    return (section.heading * local.x + across(section) * local.y) *
           (fastest_flow_mps / std::max(glm::length(local), fastest_flow_mps));
}

std::vector<GuidedFlow::Joint> GuidedFlow::joints() const {
    std::vector<Joint> found;
    for (std::size_t joint = 1; joint < state_->slots.size(); ++joint) {
        found.push_back({state_->joints[joint], state_->fade(joint)});
    }
    return found;
}

std::pair<std::size_t, std::size_t> GuidedFlow::solved_for(std::size_t first, std::size_t last) const {
    const State& state = *state_;
    std::size_t upper = state.reach_of(first);
    std::size_t lower = state.reach_of(last);
    upper -= upper > 0 && 2 * (first - state.joints[upper]) <= state.fade(upper) ? 1 : 0;
    lower += lower + 1 < state.slots.size() && 2 * (state.joints[lower + 1] - last) <= state.fade(lower + 1)
                 ? 1
                 : 0;
    std::pair range{first, last};
    for (std::size_t reach = upper; reach <= lower; ++reach) {
        const auto [from, to] = state.solved_stations(reach);
        range = {std::min(range.first, from), std::max(range.second, to)};
    }
    return range;
}

} // namespace tarn
