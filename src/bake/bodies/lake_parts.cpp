#include "bake/bodies/lake_parts.hpp"

#include "bake/bodies/spline.hpp"
#include "core/groups.hpp"

#include <fmt/core.h>

namespace tarn {
namespace {

std::vector<glm::dvec2> ring_through(const std::vector<Xz>& given, bool smooth, double cell_m) {
    Box box;
    std::vector<glm::dvec2> points;
    for (const Xz point : given) {
        box.add(points.emplace_back(to_glm(point)));
    }
    if (smooth) {
        const double size_m = glm::distance(box.low, box.high);
        const double spacing_m = std::clamp(size_m / 200, cell_m / 2, std::max(4 * cell_m, size_m / 5000));
        return spline_through(given, Ends::closed, spacing_m).points;
    }
    points.push_back(points.front());
    return points;
}

} // namespace

Segments outline_of(const Lake& lake, double cell_m) {
    std::vector<Segment> segments;
    const auto add = [&](const std::vector<Xz>& given) {
        const std::vector<glm::dvec2> ring = ring_through(given, lake.smooth, cell_m);
        for (std::size_t at = 1; at < ring.size(); ++at) {
            segments.push_back({ring[at - 1], ring[at]});
        }
    };
    add(lake.shore);
    std::ranges::for_each(lake.islands, add);
    return Segments(std::move(segments));
}

Segments boxes_of(std::span<const LakePart> parts) {
    std::vector<Segment> boxes(parts.size());
    for (std::uint32_t number = 0; number < parts.size(); ++number) {
        boxes[number] = {parts[number].outline.bounds().low, parts[number].outline.bounds().high, number};
    }
    return Segments(std::move(boxes));
}

std::vector<std::size_t> find_leads(const BakeGround& ground, std::span<const LakePart> parts,
                                    std::vector<BakeNote>& notes) {
    const Segments index = boxes_of(parts);
    Groups groups(parts.size());
    std::vector<std::optional<std::size_t>> stating(parts.size()); // by group
    for (const LakePart& part : parts) {
        stating[part.number] = part.lake->level_m ? std::optional(part.number) : std::nullopt;
    }
    for (const LakePart& part : parts) {
        for (const std::uint32_t other :
             index.meeting(part.outline.bounds().grown(LakePart::gap_m(ground)))) {
            if (other >= part.number || groups.of(other) == groups.of(part.number) ||
                !(part.runs_into(parts[other], ground) || parts[other].runs_into(part, ground))) {
                continue;
            }
            const std::optional<std::size_t> own = stating[groups.of(part.number)];
            const std::optional<std::size_t> theirs = stating[groups.of(other)];
            const double step_m =
                own && theirs ? std::abs(*parts[*own].lake->level_m - *parts[*theirs].lake->level_m) : 0;
            if (step_m > unseen_step_m) {
                notes.push_back(
                    {part.lake->name, part.lake->shore.front(),
                     fmt::format("touches \"{}\", and their stated levels make a step of {:.2f} m",
                                 parts[other].lake->name, step_m)});
            } else {
                groups.join(other, part.number);
                stating[groups.of(other)] = theirs ? theirs : own;
            }
        }
    }
    std::vector<std::size_t> leads;
    for (const LakePart& part : parts) {
        leads.push_back(stating[groups.of(part.number)].value_or(groups.of(part.number)));
    }
    return leads;
}

} // namespace tarn
