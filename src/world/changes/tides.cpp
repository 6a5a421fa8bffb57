#include "world/changes/tides.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

double rise_at(const Change<double>& rise, double time_s) {
    const double share = rise.when.share(time_s);
    return share == 1 ? rise.to : rise.from + share * (rise.to - rise.from);
}

} // namespace

std::shared_ptr<const LevelChanges> Tides::levels_at(const Resident& resident, double at_s) const {
    const std::vector<Body>& bodies = resident.index.info.bodies;
    const auto rise_of = [&](std::size_t body) {
        if (const auto moving = rises_m.find(body); moving != rises_m.end()) {
            return static_cast<float>(rise_at(moving->second, at_s));
        }
        const auto found = risen_m.find(body);
        return found != risen_m.end() ? static_cast<float>(found->second) : 0;
    };
    LevelChanges levels{std::vector<LevelChange>(bodies.size())};
    for (std::size_t body = 0; body < bodies.size(); ++body) {
        const bool is_lagoon = bodies[body].kind == BodyKind::lake && resident.mouths[body] != no_body;
        const float rise_m = levels.bodies[body].rise_m = rise_of(is_lagoon ? resident.mouths[body] : body);
        levels.rises_m = {std::min<double>(levels.rises_m.low, rise_m),
                          std::max<double>(levels.rises_m.high, rise_m)};
    }
    for (std::size_t body = 0; body < bodies.size(); ++body) {
        const std::uint16_t mouth = resident.mouths[body];
        if (bodies[body].kind == BodyKind::river && mouth != no_body && levels.bodies[mouth].rise_m > 0) {
            levels.bodies[body].backed_up_to_m =
                static_cast<float>(bodies[mouth].lowest_level_m) + levels.bodies[mouth].rise_m;
        }
    }
    const bool as_baked = levels.rises_m.low == 0 && levels.rises_m.high == 0;
    return as_baked ? nullptr : std::make_shared<const LevelChanges>(std::move(levels));
}

void Tides::settle() {
    for (const auto& [body, rise] : rises_m) {
        risen_m[body] = rise_at(rise, time_s);
    }
    std::erase_if(rises_m, [&](const auto& entry) { return entry.second.when.share(time_s) == 1; });
}

} // namespace tarn
