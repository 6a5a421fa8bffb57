#include "bake/dressing/solid_model.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double coarsest_grain_m = 1.0 / 64; // the grain is from half of this up
constexpr double thinnest_layer_grains = 4;
constexpr double most_layers = 16; // in the depth of one cell

/// A flat foot seldom fits the bed. A gap under it lets no water by while it is within both of these.
constexpr double sealed_gap_m = 0.15;
constexpr double sealed_gap_share = 0.25; // of the depth

using Corners = std::span<const ModelVertex, 3>;

/// Whether the texture's alpha cuts holes in a triangle, as in leaves, reeds or a net.
bool is_cut_out(const Model& model, Corners corners) {
    constexpr int steps = 6; // gives ten places inside it
    const auto columns = static_cast<std::size_t>(model.texture_width);
    const auto texel_of = [](double place, std::size_t count) {
        const double share = std::isfinite(place) ? place - std::floor(place) : 0;
        return std::min(static_cast<std::size_t>(share * static_cast<double>(count)), count - 1);
    };
    const auto uv_of = [&](int corner) { return glm::dvec2(corners[corner].uv.x, corners[corner].uv.y); };
    for (int first = 1; first < steps; ++first) {
        for (int second = 1; first + second < steps; ++second) {
            const glm::dvec2 uv = uv_of(0) + (uv_of(1) - uv_of(0)) * (double{1} * first / steps) +
                                  (uv_of(2) - uv_of(0)) * (double{1} * second / steps);
            const std::size_t row = texel_of(uv.y, model.texture.size() / columns);
            if (model.texture[row * columns + texel_of(uv.x, columns)][3] < 128) {
                return true;
            }
        }
    }
    return false;
}

/// The top of a solid that `is_solid` at `height` and ends by `top`. Its strides double and then halve, and
/// fall on the same heights from any start, so that a tall model needs few slices.
template <class Test>
double crest_above(double height, double top, double least_stride, const Test& is_solid) {
    const auto climb = [&](double stride) {
        const double next = (std::floor(height / stride) + 1) * stride;
        const bool solid = next < top && is_solid(next);
        height = solid ? next : height;
        return solid;
    };
    double stride = least_stride;
    while (climb(stride)) {
        stride *= 2;
    }
    while (stride > least_stride) {
        stride /= 2;
        climb(stride);
    }
    return std::min((std::floor(height / least_stride) + 1) * least_stride, top);
}

} // namespace

SolidModel::SolidModel(const Model& model) : vertices_(model.vertices) {
    constexpr std::size_t digested_together = 1 << 16; // bytes
    const bool has_holes =
        std::ranges::any_of(model.texture, [](const auto& texel) { return texel[3] < 128; });
    Digest digest;
    for (std::uint32_t first = 0; first + 2 < vertices_.size(); first += 3) {
        const Corners corners = vertices_.subspan(first).first<3>();
        const auto is_finite = [](const ModelVertex& corner) {
            return std::isfinite(corner.position.x + corner.position.y + corner.position.z);
        };
        if (!std::ranges::all_of(corners, is_finite) || (has_holes && is_cut_out(model, corners))) {
            continue;
        }
        const auto [low, high] =
            std::minmax({corners[0].position.y, corners[1].position.y, corners[2].position.y});
        bottom_ = faces_.empty() ? low : std::min<double>(bottom_, low);
        top_ = faces_.empty() ? high : std::max<double>(top_, high);
        faces_.push_back({low, high, first});
        for (const ModelVertex& corner : corners) {
            const glm::dvec2 place(corner.position.x, corner.position.z);
            footprint_.add(place);
            reach_ = std::max(reach_, glm::length(place));
            digest.add(corner.position);
        }
        if (digest.bytes().size() > digested_together) {
            digest = Digest().add(digest.key());
        }
    }
    key_ = digest.key();
}

SolidModel::Slot& SolidModel::slot_at(double height, double grain) const {
    {
        const std::shared_lock reading(slots_lock_);
        if (const auto found = slots_.find({grain, height}); found != slots_.end()) {
            return found->second;
        }
    }
    const std::unique_lock writing(slots_lock_);
    return slots_[{grain, height}];
}

const Slice& SolidModel::slice_at(double height, double grain) const {
    Slot& slot = slot_at(height, grain);
    std::call_once(slot.cut, [&] { slot.slice.emplace(join_cuts(cuts_at(height), grain), grain); });
    return *slot.slice;
}

/// Each runs from where its triangle's rim goes up through the plane to where it comes down.
std::vector<Segment> SolidModel::cuts_at(double height) const {
    const auto crossing = [&](Vec3 below, Vec3 above) {
        return glm::mix(glm::dvec2(below.x, below.z), glm::dvec2(above.x, above.z),
                        (height - below.y) / (double{above.y} - below.y));
    };
    std::vector<Segment> cuts;
    for (const Face& face : faces_) {
        if (face.bottom > height || face.top <= height) {
            continue;
        }
        Segment& cut = cuts.emplace_back();
        for (std::uint32_t corner = 0; corner < 3; ++corner) {
            const Vec3 from = vertices_[face.first_vertex + corner].position;
            const Vec3 to = vertices_[face.first_vertex + (corner + 1) % 3].position;
            if (from.y <= height && to.y > height) {
                cut.from = crossing(from, to);
            } else if (from.y > height && to.y <= height) {
                cut.to = crossing(to, from);
            }
        }
    }
    return cuts;
}

StandingModel::StandingModel(const SolidModel& model, const Prop& prop)
    : model_(&model), place_(prop.position.x, prop.position.z), foot_m_(prop.position.y), scale_(prop.size_m),
      reach_m_(scale_ * model.reach()),
      forward_(std::cos(glm::radians(double{prop.yaw_deg})), std::sin(glm::radians(double{prop.yaw_deg}))),
      grain_(std::ldexp(1.0, std::ilogb(coarsest_grain_m / scale_))) {}

glm::dvec2 StandingModel::in_model(glm::dvec2 offset_m) const {
    return glm::dvec2(glm::dot(offset_m, forward_), turn({0, 0}, forward_, offset_m)) / scale_;
}

std::optional<Slice::Edge> StandingModel::edge_near(glm::dvec2 place, double height_m, double reach_m) const {
    const double height = std::round((height_m - foot_m_) / scale_ / grain_) * grain_;
    if (!is_within(place, reach_m) || height < model_->bottom() || height >= model_->top()) {
        return std::nullopt;
    }
    const auto edge = model_->slice_at(height, grain_).edge_near(in_model(place - place_), reach_m / scale_);
    if (!edge || edge->distance * scale_ >= reach_m) {
        return std::nullopt;
    }
    const glm::dvec2 sideways(-forward_.y, forward_.x);
    return Slice::Edge{edge->distance * scale_, forward_ * edge->outwards.x + sideways * edge->outwards.y,
                       edge->radius * scale_};
}

double StandingModel::raised_bed_m(glm::dvec2 place, double bed_m, double level_m, double cell_m) const {
    if (!is_within(place, cell_m)) {
        return bed_m;
    }
    const glm::dvec2 middle = in_model(place - place_);
    const glm::dvec2 step = in_model({cell_m, 0});
    if (model_->footprint().distance_squared(middle) > glm::dot(step, step)) {
        return bed_m;
    }
    const auto closed_at = [&](double height) {
        height = std::max(std::min(height, model_->top() - grain_), model_->bottom());
        return model_->slice_at(height, grain_).closed_share(middle, step);
    };
    const double low = std::max((bed_m - foot_m_) / scale_, model_->bottom());
    const double high = std::min((level_m - foot_m_) / scale_, model_->top());
    const double thinnest = thinnest_layer_grains * grain_;
    double layer = thinnest;
    while (layer * most_layers < high - low) {
        layer *= 2;
    }
    double filled_m = 0;
    for (int number = 0; low < high && number <= most_layers; ++number) {
        const double base = (std::floor(low / layer) + number) * layer;
        if (const double within = std::min(base + layer, high) - std::max(base, low); within > 0) {
            filled_m += scale_ * within * closed_at(base + layer / 2);
        }
    }
    const double depth_m = std::max(level_m - bed_m, 0.0);
    if (depth_m - filled_m <= std::min(sealed_gap_m, sealed_gap_share * depth_m)) {
        const double start_m = depth_m > 0 ? level_m : bed_m + sealed_gap_m;
        const double start = std::ceil((start_m - foot_m_) / scale_ / thinnest) * thinnest;
        const auto is_solid = [&](double height) { return closed_at(height) == 1; };
        if (start >= model_->bottom() && start < model_->top() && is_solid(start)) {
            return foot_m_ + scale_ * crest_above(start, model_->top(), thinnest, is_solid);
        }
    }
    return bed_m + filled_m;
}

} // namespace tarn
