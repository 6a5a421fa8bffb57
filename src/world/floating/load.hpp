// What the water does to a body in a given stance, summed over its wet skin.
#pragma once

#include "world/floating/wetting.hpp"

namespace tarn::floating {

/// The part of a body that is between bed and surface.
struct Immersion {
    double volume_m3 = 0;
    glm::dvec3 moment_m4{}; // about the centre of mass
    double wet_m2 = 0;
};

struct Load {
    Six force{};         // N and N m, as a mean over the step
    Inertia resisting{}; // roughly, the impulse that it loses for each unit of the body's velocity
    bool touches = false;
};

/// A vertex of the skin, or a point between some. Everything varies linearly between them.
struct SkinPoint {
    glm::dvec3 arm{};          // from the centre of mass
    double depth_m = 0;        // negative above the water
    double depth_before_m = 0; // at the start of the step
    double buried_m = 0;       // negative above the bed
    glm::dvec3 water_mps{};
    glm::dvec3 water_mps2{};
};

/// A body that bobs sends waves out, and loses energy to them. The force is that of the volume that it would
/// gain in this time, at the present rate.
double wave_damping_s(const FloaterDesc& desc, const Shape& shape);

/// One step of a body through sampled water. It refers to all that it is given.
class WaterStep {
public:
    struct Body {
        const FloaterDesc& desc;
        const Shape& shape;
        const Wetting& wetting;
        std::span<SkinPoint> points; // room for one at each of the wetting's vertices
    };

    /// At the start of the step.
    static Immersion immersion(const Body& body, const Stance& stance);

    /// `velocity` is that of the water which the body has taken along so far.
    WaterStep(const Body& body, const Stance& start, const Six& velocity, double step_s);

    /// If the body takes the step at `velocity`, and ends it so.
    [[nodiscard]] Load load(const Six& velocity) const;

private:
    Body body_;
    Stance start_;
    Six velocity_before_;
    double step_s_;
    Immersion before_;
};

} // namespace tarn::floating
