#include "io/vectors/river_banks.hpp"

#include "bake/bodies/segments.hpp"
#include "core/groups.hpp"
#include "io/vectors/medial_axis.hpp"
#include "io/vectors/outline_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::io {
namespace {

constexpr double least_river_widths = 4; // long, for a polygon to be taken as banks
constexpr double least_doubt_widths = 8; // long, for one that was given as a lake
constexpr double points_per_width = 4;   // along the edge
constexpr double most_edge_points = 200'000;
constexpr double seam_m = 0.05; // between pieces, which reprojection opens

/// The median height of the lower or the higher bank in each quarter of the channel's part on the terrain.
std::optional<std::array<double, 4>> bank_heights_m(const Channel& channel, bool higher,
                                                    const Terrain& terrain) {
    std::vector<double> heights_m;
    for (std::size_t at = 0; at + 1 < channel.points.size(); ++at) {
        const glm::dvec2 place = to_glm(channel.points[at]);
        const glm::dvec2 heading = glm::normalize(to_glm(channel.points[at + 1]) - place);
        const glm::dvec2 aside = glm::dvec2(-heading.y, heading.x) * (channel.widths_m[at] / 2);
        if (terrain.contains(channel.points[at])) {
            const auto [low_m, high_m] = std::minmax(
                {terrain.height_at(to_api(place + aside)), terrain.height_at(to_api(place - aside))});
            heights_m.push_back(higher ? high_m : low_m);
        }
    }
    std::array<double, 4> quarters{};
    if (heights_m.size() < quarters.size()) {
        return std::nullopt;
    }
    for (std::ptrdiff_t quarter = 0; quarter < 4; ++quarter) {
        const auto first = heights_m.begin() + std::ssize(heights_m) * quarter / 4;
        const auto end = heights_m.begin() + std::ssize(heights_m) * (quarter + 1) / 4;
        std::sort(first, end);
        quarters[quarter] = first[(end - first) / 2];
    }
    return quarters;
}

/// Whether much of a ring lies at one height, as a lake's shore does.
bool is_contour(std::span<const Xz> ring, double noise_m, const Terrain& terrain) {
    constexpr int samples = 200;
    const Geometry line = as_line(ring);
    const double length_m = OGR_G_Length(line.get());
    std::vector<double> heights_m;
    for (int sample = 0; sample < samples; ++sample) {
        const Geometry point(OGR_G_Value(line.get(), length_m * (sample + 0.5) / samples));
        heights_m.push_back(terrain.height_at({OGR_G_GetX(point.get(), 0), OGR_G_GetY(point.get(), 0)}));
    }
    std::ranges::sort(heights_m);
    constexpr int level_samples = samples * 2 / 5;
    for (int first = 0; first + level_samples < samples; ++first) {
        if (heights_m[first + level_samples] - heights_m[first] < noise_m / 4) {
            return true;
        }
    }
    return false;
}

void trace_channels(Outline& outline, OutlineKind kind, const Terrain& terrain) {
    const bool is_closed =
        outline.is_area ||
        (outline.points.size() > 3 && to_glm(outline.points.front()) == to_glm(outline.points.back()));
    if (!is_closed) {
        return;
    }
    const Geometry polygon = as_polygon(outline.points, outline.islands);
    const double area_m2 = OGR_G_Area(polygon.get());
    const double round_m = OGR_G_Length(as_line(outline.points).get());
    const double least_widths = outline.tag == WaterTag::flowing ? 1
                                : kind == OutlineKind::river     ? least_river_widths
                                                                 : least_doubt_widths;
    // A long shape's edge is twice its length.
    if (!(area_m2 > 0) || round_m * round_m / 4 < least_widths * area_m2) {
        return;
    }
    const double mean_width_m = 2 * area_m2 / round_m;
    std::vector<Channel> channels = medial_channels(
        outline, std::max(mean_width_m / points_per_width, round_m / most_edge_points), terrain);
    double length_m = 0;
    for (const Channel& channel : channels) {
        length_m += length_of(channel);
    }
    if (channels.empty() || length_m * length_m < least_widths * area_m2) {
        return;
    }
    const double noise_m = std::max(0.5, std::max(terrain.cell_m.x, terrain.cell_m.z) / 4);
    for (Channel& channel : channels) {
        if (const auto banks_m = bank_heights_m(channel, false, terrain);
            banks_m && banks_m->front() < banks_m->back()) {
            std::ranges::reverse(channel.points);
            std::ranges::reverse(channel.widths_m);
        }
    }
    const auto falls = [&](bool higher) {
        const auto banks_m = bank_heights_m(channels.front(), higher, terrain);
        return banks_m && std::ranges::is_sorted(*banks_m, std::greater()) &&
               banks_m->front() - banks_m->back() > noise_m;
    };
    outline.slopes = falls(false) && falls(true) && !is_contour(outline.points, noise_m, terrain);
    outline.channels = std::move(channels);
}

/// Groups the polygons that touch and could be pieces of one river: alike in their tags, and about as wide.
std::map<std::size_t, std::vector<std::size_t>> touching_pieces(std::span<const Outline> outlines,
                                                                std::span<const Geometry> polygons) {
    constexpr double most_width_ratio = 2.5;
    std::vector<Segment> boxes;
    std::vector<double> widths_m(outlines.size());
    for (std::uint32_t number = 0; number < outlines.size(); ++number) {
        if (polygons[number]) {
            OGREnvelope box;
            OGR_G_GetEnvelope(polygons[number].get(), &box);
            boxes.push_back({{box.MinX, box.MinY}, {box.MaxX, box.MaxY}, number});
            widths_m[number] =
                2 * OGR_G_Area(polygons[number].get()) / OGR_G_Length(as_line(outlines[number].points).get());
        }
    }
    const Segments index(boxes);
    Groups groups(outlines.size());
    for (const Segment& box : boxes) {
        for (const std::uint32_t other : index.meeting(Box{box.from, box.to}.grown(seam_m))) {
            const auto [narrow_m, wide_m] = std::minmax(widths_m[other], widths_m[box.number]);
            if (other < box.number && outlines[other].tag == outlines[box.number].tag &&
                wide_m < most_width_ratio * narrow_m &&
                OGR_G_Distance(polygons[other].get(), polygons[box.number].get()) <= seam_m) {
                groups.join(other, box.number);
            }
        }
    }
    std::map<std::size_t, std::vector<std::size_t>> pieces;
    for (const Segment& box : boxes) {
        pieces[groups.of(box.number)].push_back(box.number);
    }
    std::erase_if(pieces, [](const auto& group) { return group.second.size() < 2; });
    return pieces;
}

} // namespace

void find_river_banks(std::vector<Outline>& outlines, OutlineKind kind, const Terrain& terrain) {
    std::vector<Geometry> polygons;
    for (const Outline& outline : outlines) {
        const bool could_flow =
            outline.is_area && outline.tag != WaterTag::still && !outline.attributes.contains("level_m");
        polygons.push_back(could_flow ? as_polygon(outline.points, outline.islands) : nullptr);
    }
    for (const auto& [first, pieces] : touching_pieces(outlines, polygons)) {
        const Geometry all(OGR_G_CreateGeometry(wkbMultiPolygon));
        for (const std::size_t piece : pieces) {
            OGR_G_AddGeometry(all.get(), polygons[piece].get());
        }
        bool repaired = false;
        std::vector<Outline> joined = shores_of(Geometry(OGR_G_Buffer(all.get(), seam_m, 1)).get(), repaired);
        if (joined.size() != 1) {
            continue;
        }
        Outline whole = outlines[first];
        whole.points = std::move(joined.front().points);
        whole.islands = std::move(joined.front().islands);
        trace_channels(whole, kind, terrain);
        if (!whole.channels.empty() && (whole.slopes || whole.tag == WaterTag::flowing)) {
            for (const std::size_t piece : pieces) {
                outlines[piece].points.clear();
            }
            whole.height.reset();
            outlines[first] = std::move(whole);
        }
    }
    std::erase_if(outlines, [](const Outline& outline) { return outline.points.empty(); });
    for (Outline& outline : outlines) {
        if (outline.channels.empty()) {
            trace_channels(outline, kind, terrain);
        }
    }
}

std::vector<bool> widen_to_banks(std::span<River> rivers, std::span<const Outline* const> banks) {
    std::vector<Segment> pieces;
    std::vector<std::pair<std::size_t, std::size_t>>
        owners; // a river, and the point that each piece starts at
    for (std::size_t river = 0; !banks.empty() && river < rivers.size(); ++river) {
        const std::vector<Xz>& points = rivers[river].points;
        for (std::size_t at = 0; at + 1 < points.size(); ++at) {
            pieces.push_back(
                {to_glm(points[at]), to_glm(points[at + 1]), static_cast<std::uint32_t>(owners.size())});
            owners.emplace_back(river, at);
        }
    }
    const Segments lines(std::move(pieces));
    struct Sum {
        double width_m = 0;
        double count = 0;
    };
    std::map<std::pair<std::size_t, std::size_t>, Sum> sums; // by river and point
    std::vector<bool> followed;
    for (const Outline* outline : banks) {
        const Channel& main = outline->channels.front();
        std::vector<std::pair<std::uint32_t, double>> met;
        for (std::size_t at = 0; at < main.points.size(); ++at) {
            if (const auto line = lines.nearest(to_glm(main.points[at]), main.widths_m[at] / 2)) {
                met.emplace_back(line->number, main.widths_m[at]);
            }
        }
        followed.push_back(2 * met.size() > main.points.size());
        for (std::size_t at = 0; followed.back() && at < 2 * met.size(); ++at) {
            const auto [river, point] = owners[met[at / 2].first];
            Sum& sum = sums[{river, point + at % 2}];
            sum = {sum.width_m + met[at / 2].second, sum.count + 1};
        }
    }
    for (auto sum = sums.begin(); sum != sums.end();) {
        const std::size_t number = sum->first.first;
        std::vector<double> widths_m(rivers[number].points.size(), NAN);
        double last_m = sum->second.width_m / sum->second.count;
        for (; sum != sums.end() && sum->first.first == number; ++sum) {
            widths_m[sum->first.second] = sum->second.width_m / sum->second.count;
        }
        for (double& width_m : widths_m) { // past the banks, it keeps the width that it had
            last_m = width_m = std::isnan(width_m) ? last_m : width_m;
        }
        if (rivers[number].width_m.empty()) {
            rivers[number].width_m = std::move(widths_m);
        }
    }
    return followed;
}

} // namespace tarn::io
