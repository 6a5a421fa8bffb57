#include "bake/flow/currents.hpp"

#include "bake/tiles/field.hpp"

namespace tarn {

Currents::Currents(const BakeGround& ground, const Shapes& shapes, const ShapeIndex& index,
                   std::span<const Course> courses, std::size_t first_river, const Cache& cache)
    : ground_(ground), shapes_(shapes), cache_(cache) {
    for (std::size_t river = 0; river < courses.size(); ++river) {
        add_river(courses[river], static_cast<std::uint32_t>(first_river + river));
    }
    std::erase_if(waters_, [](const auto& entry) { return entry.second.jets.empty(); });
    for (auto& [shape, water] : waters_) {
        std::vector<Segment> boxes(water.jets.size());
        for (std::uint32_t number = 0; number < boxes.size(); ++number) {
            boxes[number] = {water.jets[number].bounds().low, water.jets[number].bounds().high, number};
        }
        water.boxes = Segments(std::move(boxes));
        if (shapes[shape]->body.kind == BodyKind::ocean) {
            continue;
        }
        const Box box = on_terrain(shape);
        Digest& digest = water.beds.add(ground.cell_m, box).add_all(water.jets);
        for (const std::uint32_t other : index.reaching(box)) {
            if (other < first_river) {
                water.shapes.push_back(other);
                shapes[other]->describe(box, digest);
            }
        }
        if (cache.in_use()) {
            describe_terrain(ground.terrain, box, digest);
        }
        water.key = digest.key();
    }
    for (auto& [shape, water] : waters_) {
        add_plumes(shape, water);
    }
}

void Currents::add_plumes(std::uint32_t shape, Stirred& water) const {
    const auto current_at = [&](glm::dvec2 place) -> std::optional<glm::dvec2> {
        const std::optional<ShapeSample> still = shapes_[shape]->draft(place);
        if (!still || still->shore_m <= 0) {
            return std::nullopt;
        }
        // The silt rides near the surface, in a layer as deep as any of the rivers.
        return flow_at(shape, place, water.mouths.front().first.depth_m);
    };
    for (const auto& [jet, river_water] : water.mouths) {
        water.plumes.emplace_back(jet, river_water, ground_.cell_m, current_at);
    }
}

Box Currents::on_terrain(std::uint32_t lake) const {
    const Box box = shapes_[lake]->open_water();
    return {glm::max(box.low, ground_.bounds().low), glm::min(box.high, ground_.bounds().high)};
}

/// A jet stands wherever the river's line crosses a shore, and at an end that only touches one.
void Currents::add_river(const Course& course, std::uint32_t shape) {
    const std::size_t last = course.stations.size() - 1;
    const auto inside = [&](std::size_t at) {
        return course.stills[at].touches && course.stills[at].shore_m > 0 ? course.stills[at].body : no_still;
    };
    bool entered = false; // during the present touch
    bool from_head = true;
    for (std::size_t at = 0; at <= last; ++at) {
        if (!course.stills[at].touches) {
            if (from_head && at > 0 && !entered) {
                add_jet(course, shape, 0, false);
            }
            entered = from_head = false;
            continue;
        }
        Stirred& water = waters_[course.stills[at].body];
        if (water.shapes.empty() || water.shapes.back() != shape) {
            water.shapes.push_back(shape);
        }
        water.beds.add(course.stations[at - (at > 0 ? 1 : 0)], course.stations[at],
                       course.stations[std::min(at + 1, last)], course.river->section, course.river->carve,
                       course.river->smooth);
        entered = entered || inside(at) != no_still;
        if (inside(at) != no_still && at > 0 && inside(at - 1) != inside(at)) {
            add_jet(course, shape, at, true);
        }
        if (inside(at) != no_still && at < last && inside(at + 1) != inside(at)) {
            add_jet(course, shape, at, false);
        }
    }
    if (course.stills[last].touches && !entered && !from_head) {
        add_jet(course, shape, last, true);
    }
}

void Currents::add_jet(const Course& course, std::uint32_t shape, std::size_t at, bool flows_in) {
    constexpr double widths_at_sea = 25;
    constexpr double widths_in_lake = 12;
    constexpr double widths_at_outlet = 3;
    const Station& station = course.stations[at];
    const Shape& still = *shapes_[course.stills[at].body];
    if (station.discharge_m3s <= 0) {
        return;
    }
    const bool at_sea = still.body.kind == BodyKind::ocean;
    const double speed_mps = std::clamp(station.mean_speed_mps, 1e-6, fastest_flow_mps);
    Jet jet{.mouth = station.place,
            .heading = flows_in ? station.heading : -station.heading,
            .width_m = station.width_m,
            .depth_m = station.discharge_m3s / (speed_mps * station.width_m),
            .discharge_m3s = flows_in ? station.discharge_m3s : -station.discharge_m3s,
            .length_m = 2 * station.width_m,
            .buoyant = at_sea && flows_in ? 1.0 : 0.0};
    const double longest_m = station.width_m * (!flows_in ? widths_at_outlet
                                                : at_sea  ? widths_at_sea
                                                          : widths_in_lake);
    for (; jet.length_m < longest_m; jet.length_m += station.width_m / 2) { // it ends at the first land
        if (const auto met = still.sample(jet.mouth + jet.heading * jet.length_m);
            !met || met->shore_m <= 0) {
            break;
        }
    }
    waters_[course.stills[at].body].jets.push_back(jet);
    if (const std::uint16_t water = shapes_[shape]->body.water;
        flows_in && water != still.body.water && !course.river->blend_m) {
        waters_[course.stills[at].body].mouths.emplace_back(jet, water);
    }
}

void Currents::solve(std::uint32_t shape, const Stirred& lake) const {
    LakeFlow& flow = lake.flow;
    if (const auto bytes = cache_.load(lake.key)) {
        Unpacker unpacker(*bytes);
        unpacker.take(flow.corner, flow.cell_m, flow.size);
        unpacker.take_all(flow.cells);
        return;
    }
    Field field(ground_, shapes_, lake.shapes, nullptr);
    flow = solve_lake_flow(on_terrain(shape), ground_.cell_m, lake.jets, [&](glm::dvec2 place) {
        const Site site = field.site_at(place);
        return site.shape == shape && site.texel.shore_m > 0 ? site.texel.level_m - site.texel.bed_m : 0;
    });
    if (const auto& paged = ground_.terrain.paged; !paged || paged->status()) {
        cache_.store(lake.key, Packer().add(flow.corner, flow.cell_m, flow.size).add_all(flow.cells).bytes());
    }
}

glm::dvec2 Currents::flow_at(std::uint32_t shape, glm::dvec2 place, double depth_m) const {
    const auto found = waters_.find(shape);
    if (found == waters_.end()) {
        return {};
    }
    const Stirred& water = found->second;
    glm::dvec2 flow{};
    if (shapes_[shape]->body.kind != BodyKind::ocean) {
        std::call_once(water.solved, [&] { solve(shape, water); });
        flow = water.flow.flow_at(place, depth_m);
    }
    for (const std::uint32_t jet : water.boxes.meeting({place, place})) {
        flow += water.jets[jet].flow_at(place, depth_m);
    }
    return flow * (fastest_flow_mps / std::max(glm::length(flow), fastest_flow_mps));
}

std::optional<Plume::Share> Currents::plume_at(std::uint32_t shape, glm::dvec2 place) const {
    std::optional<Plume::Share> greatest;
    if (const auto found = waters_.find(shape); found != waters_.end()) {
        for (const Plume& plume : found->second.plumes) {
            if (const Plume::Share here = plume.at(place); here.share > (greatest ? greatest->share : 0)) {
                greatest = here;
            }
        }
    }
    return greatest;
}

void Currents::detailed_parts(const std::function<void(const Box&)>& name) const {
    for (const auto& [shape, water] : waters_) {
        for (const Plume& plume : water.plumes) {
            if (plume.finest_m() < sector_tiles * ground_.cell_m) {
                name(plume.bounds());
            }
        }
    }
}

void Currents::describe(std::uint32_t shape, const Box& box, Digest& digest) const {
    if (const auto found = waters_.find(shape); found != waters_.end()) {
        const Stirred& water = found->second;
        if (shapes_[shape]->body.kind != BodyKind::ocean) {
            digest.add(water.key);
        }
        for (const std::uint32_t jet : water.boxes.meeting(box)) {
            digest.add(water.jets[jet]);
        }
        for (const Plume& plume : water.plumes) {
            if (plume.bounds().meets(box)) {
                digest.add(plume.key());
            }
        }
    }
}

} // namespace tarn
