// Each triangle is cut into convex pieces along the lines where others meet it, so that a piece is wholly
// inside or wholly outside the rest. A ray from its middle then counts the parts that lie round it.
#include "world/floating/outer_skin.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace tarn::floating {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t most_pieces = 20 * most_solid_triangles;
constexpr std::size_t most_pieces_of_one = 20'000;

using Piece = std::vector<glm::dvec3>; // a convex polygon

struct Box {
    glm::dvec3 low{infinity};
    glm::dvec3 high{-infinity};

    void add(const Corners& corners) {
        for (const glm::dvec3& corner : corners) {
            low = glm::min(low, corner);
            high = glm::max(high, corner);
        }
    }
};

/// Boxes round halves of the triangles, and round halves of those.
class BoxTree {
public:
    BoxTree(std::span<const Corners> triangles, double margin_m) : order_(triangles.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        nodes_.push_back({.end = order_.size()});
        for (std::size_t at = 0; at < nodes_.size(); ++at) {
            const std::size_t first = nodes_[at].first;
            const std::size_t end = nodes_[at].end;
            const std::span members = std::span(order_).subspan(first, end - first);
            Box box;
            for (const std::size_t member : members) {
                box.add(triangles[member]);
            }
            nodes_[at].box = {box.low - margin_m, box.high + margin_m};
            if (members.size() > 1) {
                const glm::dvec3 size = box.high - box.low;
                const int axis =
                    size.x > std::max(size.y, size.z) ? 0 : 1 + static_cast<int>(size.z > size.y);
                std::ranges::sort(members, {}, [&](std::size_t member) {
                    const auto& [a, b, c] = triangles[member];
                    return std::pair(a[axis] + b[axis] + c[axis], member);
                });
                nodes_[at].halves = nodes_.size();
                nodes_.push_back({.first = first, .end = (first + end) / 2});
                nodes_.push_back({.first = (first + end) / 2, .end = end});
            }
        }
    }

    /// Calls `visit` with the number of each triangle whose box `meets` accepts.
    template <class Meets, class Visit>
    void search(const Meets& meets, const Visit& visit, std::size_t at = 0) const {
        const Node& node = nodes_[at];
        if (!meets(node.box)) {
            return;
        }
        if (node.halves == 0) {
            visit(order_[node.first]);
        } else {
            search(meets, visit, node.halves);
            search(meets, visit, node.halves + 1);
        }
    }

private:
    struct Node {
        Box box{};
        std::size_t first = 0; // into order_
        std::size_t end = 0;
        std::size_t halves = 0; // the first of two nodes; 0 in a leaf
    };
    std::vector<std::size_t> order_;
    std::vector<Node> nodes_;
};

class Skinner {
public:
    /// Faces nearer to each other than `touch_m` touch.
    Skinner(std::span<const Corners> triangles, double touch_m)
        : triangles_(triangles), touch_m_(touch_m), tree_(triangles, touch_m) {}

    [[nodiscard]] std::optional<std::vector<Corners>> skin() const {
        std::vector<Corners> kept;
        std::size_t count = 0;
        for (std::size_t at = 0; at < triangles_.size(); ++at) {
            const glm::dvec3 area = area_vector(triangles_[at]);
            if (glm::length(area) <= touch_m_ * touch_m_) {
                continue;
            }
            const std::vector<Piece> pieces = pieces_of(at, glm::normalize(area));
            count += pieces.size();
            if (count > most_pieces || pieces.size() > most_pieces_of_one) {
                return std::nullopt;
            }
            keep_outer(at, glm::normalize(area), pieces, kept);
        }
        return kept;
    }

private:
    enum class Facing : std::uint8_t { hidden, outwards, inwards };

    [[nodiscard]] int side_of(double distance_m) const {
        return (distance_m > touch_m_ ? 1 : 0) - (distance_m < -touch_m_ ? 1 : 0);
    }

    [[nodiscard]] std::vector<Piece> pieces_of(std::size_t number, glm::dvec3 normal) const {
        const Corners& own = triangles_[number];
        std::vector<Piece> pieces{{own.begin(), own.end()}};
        Box box;
        box.add(own);
        const auto overlaps = [&](const Box& other) {
            return glm::all(glm::lessThanEqual(glm::max(box.low, other.low), glm::min(box.high, other.high)));
        };
        tree_.search(overlaps, [&](std::size_t other) {
            if (other == number || pieces.size() > most_pieces_of_one) {
                return;
            }
            std::array<glm::dvec3, 3> met; // where the other's edges meet this one's plane
            std::size_t count = 0;
            for (int edge = 0; edge < 3; ++edge) {
                const glm::dvec3 from = triangles_[other][edge];
                const glm::dvec3 to = triangles_[other][(edge + 1) % 3];
                const double from_m = glm::dot(from - own[0], normal);
                const double to_m = glm::dot(to - own[0], normal);
                if (side_of(from_m) == 0) {
                    met[count++] = from;
                } else if (side_of(from_m) == -side_of(to_m)) {
                    met[count++] = glm::mix(from, to, from_m / (from_m - to_m));
                }
            }
            for (std::size_t to = 1; to < count; ++to) {
                for (std::size_t from = 0; from < to; ++from) {
                    cut(pieces, normal, met[from], met[to]);
                }
            }
        });
        return pieces;
    }

    /// Splits each piece that a segment in their plane passes through.
    void cut(std::vector<Piece>& pieces, glm::dvec3 normal, glm::dvec3 from, glm::dvec3 to) const {
        const double length_m = glm::length(glm::cross(normal, to - from));
        if (length_m <= touch_m_) {
            return;
        }
        const glm::dvec3 across = glm::cross(normal, to - from) / length_m;
        const glm::dvec3 along = glm::cross(across, normal);
        const auto off_m = [&](glm::dvec3 point) { return glm::dot(point - from, across); };
        for (std::size_t at = 0, count = pieces.size(); at < count; ++at) {
            const Piece& piece = pieces[at];
            const auto reaches = [&](int side) {
                return std::ranges::any_of(piece,
                                           [&](glm::dvec3 point) { return side_of(off_m(point)) == side; });
            };
            if (!reaches(1) || !reaches(-1)) {
                continue;
            }
            Piece left;
            Piece right;
            double first_m = infinity; // where the line enters and leaves the piece
            double last_m = -infinity;
            const auto add_to_both = [&](glm::dvec3 point) {
                left.push_back(point);
                right.push_back(point);
                first_m = std::min(first_m, glm::dot(point - from, along));
                last_m = std::max(last_m, glm::dot(point - from, along));
            };
            for (std::size_t corner = 0; corner < piece.size(); ++corner) {
                const glm::dvec3 a = piece[corner];
                const glm::dvec3 b = piece[(corner + 1) % piece.size()];
                const int side = side_of(off_m(a));
                if (side == 0) {
                    add_to_both(a);
                    continue;
                }
                (side > 0 ? left : right).push_back(a);
                if (side == -side_of(off_m(b))) {
                    add_to_both(glm::mix(a, b, off_m(a) / (off_m(a) - off_m(b))));
                }
            }
            if (last_m > touch_m_ && first_m < length_m - touch_m_) {
                pieces[at] = std::move(left);
                pieces.push_back(std::move(right));
            }
        }
    }

    /// Of several faces that lie on one another, the first stands for all.
    [[nodiscard]] Facing facing(std::size_t number, glm::dvec3 normal, const Piece& piece) const {
        // Askew and off centre, so that no regular mesh has an edge in the ray's way.
        const glm::dvec3 heading = glm::normalize(normal + glm::dvec3(0.1372549, 0.0731707, -0.1081081));
        glm::dvec3 origin{};
        double weights = 0;
        for (std::size_t corner = 0; corner < piece.size(); ++corner) {
            const double weight = std::sqrt(static_cast<double>(corner) + 5);
            origin += weight * piece[corner];
            weights += weight;
        }
        origin /= weights;
        const auto on_ray = [&](const Box& box) {
            const glm::dvec3 a = (box.low - origin) / heading;
            const glm::dvec3 b = (box.high - origin) / heading;
            const glm::dvec3 enters = glm::min(a, b);
            const glm::dvec3 leaves = glm::max(a, b);
            return std::max({enters.x, enters.y, enters.z, -touch_m_}) <=
                   std::min({leaves.x, leaves.y, leaves.z});
        };
        int in_front = 0; // the winding number there
        int crossed = 1;  // what it gains behind
        bool first = true;
        tree_.search(on_ray, [&](std::size_t other) {
            const auto& [a, b, c] = triangles_[other];
            const glm::dvec3 turns(glm::dot(heading, glm::cross(a - origin, b - origin)),
                                   glm::dot(heading, glm::cross(b - origin, c - origin)),
                                   glm::dot(heading, glm::cross(c - origin, a - origin)));
            const int leaving = static_cast<int>(glm::all(glm::greaterThan(turns, glm::dvec3(0)))) -
                                static_cast<int>(glm::all(glm::lessThan(turns, glm::dvec3(0))));
            if (other == number || leaving == 0) {
                return;
            }
            const glm::dvec3 area = area_vector(triangles_[other]);
            const int side = side_of(glm::dot(a - origin, area) / glm::dot(heading, area));
            in_front += side > 0 ? leaving : 0;
            crossed += side == 0 ? leaving : 0;
            first = first && !(side == 0 && other < number);
        });
        if (!first || (in_front == 0) == (in_front + crossed == 0)) {
            return Facing::hidden;
        }
        return in_front == 0 ? Facing::outwards : Facing::inwards;
    }

    void keep_outer(std::size_t number, glm::dvec3 normal, const std::vector<Piece>& pieces,
                    std::vector<Corners>& kept) const {
        const std::size_t before = kept.size();
        bool whole = true;
        for (const Piece& piece : pieces) {
            const Facing faces = facing(number, normal, piece);
            whole = whole && faces == Facing::outwards;
            for (std::size_t last = 2; last < piece.size() && faces != Facing::hidden; ++last) {
                kept.push_back({piece[0], piece[last - 1], piece[last]});
                if (faces == Facing::inwards) {
                    std::ranges::reverse(kept.back());
                }
            }
        }
        if (whole) {
            kept.resize(before);
            kept.push_back(triangles_[number]);
        }
    }

    std::span<const Corners> triangles_;
    double touch_m_;
    BoxTree tree_;
};

/// The areas of a closed skin cancel, as vectors.
bool is_closed(std::span<const Corners> skin) {
    constexpr double allowed_gap = 1e-4; // of the area
    glm::dvec3 gap_m2{};
    double area_m2 = 0;
    for (const Corners& corners : skin) {
        gap_m2 += area_vector(corners);
        area_m2 += glm::length(area_vector(corners));
    }
    return glm::length(gap_m2) <= allowed_gap * area_m2;
}

} // namespace

std::optional<std::vector<Corners>> outer_skin(std::span<const Corners> triangles) {
    if (triangles.empty()) {
        return std::vector<Corners>();
    }
    Box box;
    for (const Corners& corners : triangles) {
        box.add(corners);
    }
    const double radius_m = glm::length(glm::max(-box.low, box.high));
    // Floats put faces that were meant to touch about 1e-7 of the radius apart. Two that are just as far
    // apart as the tolerance can each take the other for something else and leave a hole; another tolerance
    // then decides.
    for (const double touch : {2e-6, 2e-5, 2e-7}) {
        auto skin = Skinner(triangles, touch * radius_m).skin();
        if (!skin || is_closed(*skin)) {
            return skin;
        }
    }
    return std::nullopt;
}

} // namespace tarn::floating
