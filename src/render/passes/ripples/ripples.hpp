// The ripples' simulation, which all views share, and its way back to the CPU.
#pragma once

#include "render/passes/ripples/ripples_shared.glsl"
#include "render/passes/splashes/live_splashes.hpp"
#include "render/view/frame.hpp"
#include <optional>

namespace tarn::render {

class Ripples {
public:
    static Result<Ripples> create(Resources& resources, Steps& steps, const plan::PlannerDesc& desc,
                                  const WorldRefs& world);

    /// Runs the steps that are due by `time_s`, once in a frame. After a failure the water starts calm.
    Result<void> stir(Steps& steps, const WorldCache& world, const Stirring& stirring, double time_s);

    /// Takes over what the frame that used this one's slot read back. That frame has finished.
    void collect();

    [[nodiscard]] const std::shared_ptr<const RippleSquare>& readback() const { return readback_; }

    /// Tells a view where the ripples are, and which splashes it can see.
    StirredWater describe(double time_s, Uniforms& uniforms, SplashRecords& shown) const;

private:
    struct Slot {
        Owned buffer;
        std::optional<RippleSquare> awaited{}; // without its texels
    };

    /// One frame's work.
    struct Round {
        Uniforms uniforms{};
        SplashRecords splashes{};
        std::array<WakeRecord, simulated_wakes> wakes{};
        RippleStep tick{};
        std::int64_t first = 0, last = 0;
        double time_s = 0;
        bool calms = false;
        bool reads_back = false;
    };

    Ripples(Resources& resources, const plan::PlannerDesc& desc)
        : resources_(&resources), desc_(desc.ripples), workspace_(resources) {}

    Slot& slot() { return slots_[resources_->frame() % slots_.size()]; }
    void add_steps(Steps& steps, const WorldRefs& world, const Round& round);

    Resources* resources_;
    RippleDesc desc_;
    Specialisation features_{};
    Workspace workspace_;
    std::vector<Slot> slots_; // one for each frame in flight
    LiveSplashes splashes_;
    std::optional<std::int64_t> last_step_; // step n ends at n × step_s
    glm::dvec2 first_cell_{};               // of the square, counted from the world's origin
    std::shared_ptr<const RippleSquare> readback_;
    std::array<std::shared_ptr<RippleSquare>, 4> recycled_; // each is filled again once nobody else holds it
};

} // namespace tarn::render
