// A polygon's middle is its medial axis: the centres of the circles through three points of its edge that
// hold no other, which are those of its Delaunay triangles (Brandt and Algazi 1992).
#include "io/river_banks.hpp"

#include "bake/segments.hpp"
#include "io/outline_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace tarn::io {
namespace {

constexpr double least_river_widths = 4;  // long, for a polygon to be taken as banks
constexpr double least_doubt_widths = 8;  // long, for one that was given as a lake
constexpr double least_branch_widths = 2; // a shorter one is a bay
constexpr double points_per_width = 4;    // along the edge
constexpr double most_edge_points = 200'000;
constexpr double corner_taper =
    0.35; // the axis narrows by 0.71 into a right angle, and by little along a river
constexpr std::size_t none = SIZE_MAX;

struct Node {
    glm::dvec2 place{};
    double radius_m = 0;
    std::vector<std::size_t> next{};
};

using Path = std::vector<std::size_t>;

Segments edges_of(const Outline& outline) {
    std::vector<Segment> edges;
    const auto add = [&](const std::vector<Xz>& ring) {
        for (std::size_t at = 0; at < ring.size(); ++at) {
            const Segment edge{to_glm(ring[at]), to_glm(ring[(at + 1) % ring.size()])};
            if (edge.from != edge.to) {
                edges.push_back(edge);
            }
        }
    };
    add(outline.points);
    std::ranges::for_each(outline.islands, add);
    return Segments(std::move(edges));
}

class MedialAxis {
public:
    MedialAxis(const Outline& outline, OGRGeometryH polygon, double spacing_m) : edges_(edges_of(outline)) {
        OGR_G_Segmentize(polygon, spacing_m);
        const Geometry triangles(OGR_G_DelaunayTriangulation(polygon, 0, FALSE));
        std::map<std::array<double, 4>, std::size_t> sides;
        for (int index = 0; triangles && index < OGR_G_GetGeometryCount(triangles.get()); ++index) {
            const std::vector<Xz> corners =
                points_of(OGR_G_GetGeometryRef(OGR_G_GetGeometryRef(triangles.get(), index), 0));
            if (!add_node(to_glm(corners[0]), to_glm(corners[1]), to_glm(corners[2]))) {
                continue;
            }
            const std::size_t node = nodes_.size() - 1;
            for (std::size_t side = 0; side < 3; ++side) {
                const Xz a = corners[side];
                const Xz b = corners[side + 1];
                const auto key = std::min(std::array{a.x, a.z, b.x, b.z}, std::array{b.x, b.z, a.x, a.z});
                if (const auto [other, is_new] = sides.emplace(key, node); !is_new) {
                    nodes_[node].next.push_back(other->second);
                    nodes_[other->second].next.push_back(node);
                }
            }
        }
        parents_.assign(nodes_.size(), none);
        distances_m_.assign(nodes_.size(), HUGE_VAL);
    }

    /// The longest first. A neck that is narrower than the edge's spacing parts the axis.
    std::vector<Channel> channels() {
        std::vector<bool> traced(nodes_.size());
        std::vector<Channel> found;
        for (std::size_t start = 0; start < nodes_.size(); ++start) {
            if (distances_m_[start] < HUGE_VAL) {
                continue;
            }
            const std::size_t end = spread_from({start}, {}).back();
            Path reached = spread_from({end}, spread_);
            const Path main = path_from(reached.back(), traced);
            add_channel(main, false, found);
            reached = spread_from(main, spread_);
            for (auto tip = reached.rbegin(); tip != reached.rend(); ++tip) {
                if (!traced[*tip]) {
                    add_channel(path_from(*tip, traced), true, found);
                }
            }
        }
        std::ranges::stable_sort(found, std::greater(), length_of);
        return found;
    }

    static double length_of(const Channel& channel) {
        double length_m = 0;
        for (std::size_t at = 1; at < channel.points.size(); ++at) {
            length_m += glm::distance(to_glm(channel.points[at - 1]), to_glm(channel.points[at]));
        }
        return length_m;
    }

private:
    bool add_node(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
        const glm::dvec2 u = b - a;
        const glm::dvec2 v = c - a;
        const glm::dvec2 centre =
            a + (glm::dot(u, u) * glm::dvec2(v.y, -v.x) + glm::dot(v, v) * glm::dvec2(-u.y, u.x)) /
                    (2 * turn(a, b, c));
        if (!std::isfinite(centre.x + centre.y) || !edges_.encloses(centre) ||
            !edges_.encloses((a + b + c) / 3.0)) {
            return false;
        }
        const auto nearest = edges_.nearest(centre, 2 * glm::distance(centre, a));
        nodes_.push_back({centre, nearest ? nearest->distance : 0});
        return true;
    }

    [[nodiscard]] double gap_m(std::size_t a, std::size_t b) const {
        return glm::distance(nodes_[a].place, nodes_[b].place);
    }

    /// Dijkstra's algorithm over one part of the axis. Gives its nodes, the nearest first.
    Path spread_from(const Path& sources, const Path& reached_before) {
        for (const std::size_t node : reached_before) {
            distances_m_[node] = HUGE_VAL;
            parents_[node] = none;
        }
        using Entry = std::pair<double, std::size_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
        for (const std::size_t source : sources) {
            front.emplace(distances_m_[source] = 0, source);
        }
        Path reached;
        while (!front.empty()) {
            const auto [distance_m, node] = front.top();
            front.pop();
            if (distance_m > distances_m_[node]) {
                continue;
            }
            reached.push_back(node);
            for (const std::size_t next : nodes_[node].next) {
                if (const double onwards_m = distance_m + gap_m(node, next); onwards_m < distances_m_[next]) {
                    front.emplace(distances_m_[next] = onwards_m, next);
                    parents_[next] = node;
                }
            }
        }
        return spread_ = reached;
    }

    /// Back to a source, or to the first node that another path has.
    Path path_from(std::size_t tip, std::vector<bool>& traced) const {
        Path path{tip};
        while (!traced[path.back()]) {
            traced[path.back()] = true;
            if (parents_[path.back()] != none) {
                path.push_back(parents_[path.back()]);
            }
        }
        return path;
    }

    /// At a blunt end the axis turns off into a corner. Takes that off the path's start.
    void trim_start(Path& path) const {
        const auto tapers = [&](std::size_t from) {
            for (std::size_t to = from + 1; to < path.size(); ++to) {
                const double gap = gap_m(path[from], path[to]);
                if (gap > nodes_[path[to]].radius_m / 8) {
                    return nodes_[path[to]].radius_m - nodes_[path[from]].radius_m > corner_taper * gap;
                }
            }
            return false;
        };
        // The corner lies within a width of the first place that is as wide as those after it.
        std::size_t first = 0;
        for (std::size_t at = 0; at + 1 < path.size(); ++at) {
            if (gap_m(path[0], path[at]) > 3 * nodes_[path[at]].radius_m + gap_m(path[0], path[1])) {
                break;
            }
            first = tapers(at) ? at + 1 : first;
        }
        path.erase(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(first));
    }

    /// Carries the channel's start straight on to the polygon's end, if that is near.
    void reach_edge(Channel& channel) const {
        const glm::dvec2 tip = to_glm(channel.points[0]);
        const glm::dvec2 ahead = glm::normalize(tip - to_glm(channel.points[1]));
        if (const double gap = edges_.first_crossing(tip, ahead); gap < 2 * channel.widths_m[0]) {
            channel.points.insert(channel.points.begin(), to_api(tip + gap * ahead));
            channel.widths_m.insert(channel.widths_m.begin(), double{channel.widths_m[0]});
        }
    }

    /// A branch's path ends on another.
    void add_channel(Path path, bool is_branch, std::vector<Channel>& found) const {
        trim_start(path);
        if (!is_branch) {
            std::ranges::reverse(path);
            trim_start(path);
        }
        Channel channel;
        for (const std::size_t number : path) {
            const Node& node = nodes_[number];
            const double gap =
                channel.points.empty() ? HUGE_VAL : glm::distance(to_glm(channel.points.back()), node.place);
            if (node.radius_m > 0 && gap > node.radius_m * (number == path.back() ? 0.25 : 1)) {
                channel.points.push_back(to_api(node.place));
                channel.widths_m.push_back(2 * node.radius_m);
            }
        }
        if (channel.points.size() < 2) {
            return;
        }
        if (is_branch) {
            const double own_m = channel.widths_m[channel.widths_m.size() / 2];
            if (length_of(channel) < nodes_[path.back()].radius_m + least_branch_widths * own_m) {
                return;
            }
            // Towards the junction the circles are the other channel's.
            for (std::size_t at = channel.widths_m.size() / 2; at < channel.widths_m.size(); ++at) {
                const bool in_other = glm::distance(to_glm(channel.points[at]), nodes_[path.back()].place) <
                                      2 * nodes_[path.back()].radius_m;
                channel.widths_m[at] = in_other ? std::min(channel.widths_m[at], channel.widths_m[at - 1])
                                                : channel.widths_m[at];
            }
        }
        reach_edge(channel);
        if (!is_branch) {
            std::ranges::reverse(channel.points);
            std::ranges::reverse(channel.widths_m);
            reach_edge(channel);
        }
        found.push_back(std::move(channel));
    }

    Segments edges_;
    std::vector<Node> nodes_;
    Path parents_;
    std::vector<double> distances_m_;
    Path spread_; // the nodes that were reached last
};

/// The median height of the lower bank in each quarter of the channel's part on the terrain.
std::optional<std::array<double, 4>> bank_heights_m(const Channel& channel, const Terrain& terrain) {
    std::vector<double> heights_m;
    for (std::size_t at = 0; at + 1 < channel.points.size(); ++at) {
        const glm::dvec2 place = to_glm(channel.points[at]);
        const glm::dvec2 heading = glm::normalize(to_glm(channel.points[at + 1]) - place);
        const glm::dvec2 aside = glm::dvec2(-heading.y, heading.x) * (channel.widths_m[at] / 2);
        if (terrain.contains(channel.points[at])) {
            heights_m.push_back(
                std::min(terrain.height_at(to_api(place + aside)), terrain.height_at(to_api(place - aside))));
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

} // namespace

void trace_channels(Outline& outline, OutlineKind kind, const Terrain& terrain) {
    const bool is_closed =
        outline.is_area ||
        (outline.points.size() > 3 && to_glm(outline.points.front()) == to_glm(outline.points.back()));
    if (kind == OutlineKind::sea || !is_closed) {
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
    std::vector<Channel> channels =
        MedialAxis(outline, polygon.get(),
                   std::max(mean_width_m / points_per_width, round_m / most_edge_points))
            .channels();
    double length_m = 0;
    for (const Channel& channel : channels) {
        length_m += MedialAxis::length_of(channel);
    }
    if (channels.empty() || length_m * length_m < least_widths * area_m2) {
        return;
    }
    const double noise_m = std::max(0.5, std::max(terrain.cell_m.x, terrain.cell_m.z) / 4);
    for (Channel& channel : channels) {
        auto banks_m = bank_heights_m(channel, terrain);
        if (banks_m && banks_m->front() < banks_m->back()) {
            std::ranges::reverse(channel.points);
            std::ranges::reverse(channel.widths_m);
            std::ranges::reverse(*banks_m);
        }
        if (&channel == &channels.front()) {
            outline.slopes = banks_m && std::ranges::is_sorted(*banks_m, std::greater()) &&
                             banks_m->front() - banks_m->back() > noise_m;
        }
    }
    outline.channels = std::move(channels);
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
