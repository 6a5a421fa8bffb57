// An artist's mesh as water meets it: in level slices, which need no watertight mesh.
#pragma once

#include "bake/dressing/slice.hpp"
#include "bake/jobs/cache.hpp"

#include <tarn/props.hpp>

#include <map>
#include <mutex>
#include <shared_mutex>

namespace tarn {

/// In the model's own units. A slice is cut when it is first asked for, and serves every prop of the model.
/// Any number of threads may ask.
class SolidModel {
public:
    /// `model` must outlive this.
    explicit SolidModel(const Model& model);

    /// Of all that its slices depend on.
    [[nodiscard]] const Key& key() const { return key_; }

    [[nodiscard]] const Box& footprint() const { return footprint_; }
    [[nodiscard]] double reach() const { return reach_; } // from its y axis
    [[nodiscard]] double bottom() const { return bottom_; }
    [[nodiscard]] double top() const { return top_; }

    [[nodiscard]] const Slice& slice_at(double height, double grain) const;

private:
    struct Face {
        float bottom = 0;
        float top = 0;
        std::uint32_t first_vertex = 0;
    };
    struct Slot {
        std::once_flag cut{};
        std::optional<Slice> slice{};
    };

    [[nodiscard]] Slot& slot_at(double height, double grain) const;
    [[nodiscard]] std::vector<Segment> cuts_at(double height) const;

    std::span<const ModelVertex> vertices_;
    std::vector<Face> faces_; // those that can stop water
    Box footprint_{{0, 0}, {0, 0}};
    double reach_ = 0;
    double bottom_ = 0;
    double top_ = 0;
    Key key_{};

    mutable std::shared_mutex slots_lock_;
    mutable std::map<std::pair<double, double>, Slot> slots_;
};

/// A model where a prop puts it. In world space.
class StandingModel {
public:
    StandingModel(const SolidModel& model, const Prop& prop);

    [[nodiscard]] double bottom_m() const { return foot_m_ + scale_ * model_->bottom(); }

    /// False only if all of it is further than `distance_m` from `place`, seen from above.
    [[nodiscard]] bool is_within(glm::dvec2 place, double distance_m) const {
        const double reach_m = reach_m_ + distance_m;
        return glm::dot(place - place_, place - place_) < reach_m * reach_m;
    }

    /// As Slice::edge_near, of its slice at a height.
    [[nodiscard]] std::optional<Slice::Edge> edge_near(glm::dvec2 place, double height_m,
                                                       double reach_m) const;

    /// The bed of the cell around `place`, raised by as much of the water's depth as the model fills. Where
    /// it fills all, this is the height at which water would spill over it.
    [[nodiscard]] double raised_bed_m(glm::dvec2 place, double bed_m, double level_m, double cell_m) const;

private:
    [[nodiscard]] glm::dvec2 in_model(glm::dvec2 offset_m) const;

    const SolidModel* model_;
    glm::dvec2 place_;
    double foot_m_;
    double scale_;
    double reach_m_;
    glm::dvec2 forward_; // its x axis
    double grain_;       // in the model's units; a power of two, so that props of like size share slices
};

} // namespace tarn
