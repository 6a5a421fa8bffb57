// A polygon's middle is its medial axis: the centres of the circles through three points of its edge that
// hold no other, which are those of its Delaunay triangles (Brandt and Algazi 1992).
#include "io/vectors/medial_axis.hpp"

#include "bake/bodies/segments.hpp"
#include "io/vectors/outline_geometry.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace tarn::io {
namespace {

constexpr double least_branch_widths = 2; // a shorter one is a bay
constexpr double corner_taper =
    0.35; // the axis narrows by 0.71 into a right angle, and by little along a river
constexpr std::size_t none = SIZE_MAX;

struct Node {
    glm::dvec2 place{};
    double radius_m = 0;
    std::vector<std::size_t> next{};
};

using Path = std::vector<std::size_t>;

class MedialAxis {
public:
    MedialAxis(const Outline& outline, OGRGeometryH polygon, double spacing_m)
        : edges_(Segments::around(outline.points, outline.islands)) {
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

    std::vector<Channel> channels(const Terrain& terrain) {
        std::vector<Channel> found;
        traced_.assign(nodes_.size(), false);
        for (std::size_t start = 0; start < nodes_.size(); ++start) {
            if (distances_m_[start] < HUGE_VAL) {
                continue;
            }
            // From any end to find the others, and then from the lowest, which is the mouth.
            const std::size_t end = spread_from({start}, {}).back();
            std::vector<Channel> trial;
            const Path tips = trace_from(end, trial);
            const auto height_m = [&](std::size_t tip) {
                return terrain.height_at(to_api(nodes_[tip].place));
            };
            trace_from(std::ranges::min(tips, {}, height_m), found);
        }
        std::ranges::sort(found, std::greater(), [](const Channel& channel) {
            return std::tuple(length_of(channel), channel.points.front().x, channel.points.front().z);
        });
        return found;
    }

private:
    /// Adds the channels of the part that was reached last, the main one from `root`. Gives their free ends.
    Path trace_from(std::size_t root, std::vector<Channel>& found) {
        for (const std::size_t node : spread_) {
            traced_[node] = false;
        }
        const Path main = path_from(spread_from({root}, spread_).back());
        Path tips{main.front(), root};
        add_channel(main, false, found);
        const Path reached = spread_from(main, spread_);
        for (auto tip = reached.rbegin(); tip != reached.rend(); ++tip) {
            const std::size_t known = found.size();
            if (!traced_[*tip]) {
                add_channel(path_from(*tip), true, found);
            }
            tips.insert(tips.end(), found.size() - known, *tip);
        }
        return tips;
    }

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
    Path path_from(std::size_t tip) {
        Path path{tip};
        while (!traced_[path.back()]) {
            traced_[path.back()] = true;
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
    std::vector<bool> traced_;
    std::vector<double> distances_m_;
    Path spread_; // the nodes that were reached last
};

} // namespace

double length_of(const Channel& channel) {
    double length_m = 0;
    for (std::size_t at = 1; at < channel.points.size(); ++at) {
        length_m += glm::distance(to_glm(channel.points[at - 1]), to_glm(channel.points[at]));
    }
    return length_m;
}

std::vector<Channel> medial_channels(const Outline& outline, double spacing_m, const Terrain& terrain) {
    return MedialAxis(outline, as_polygon(outline.points, outline.islands).get(), spacing_m)
        .channels(terrain);
}

} // namespace tarn::io
