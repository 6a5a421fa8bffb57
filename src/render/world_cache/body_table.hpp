// Each body's change of level and its shelter, in one image. field.glsl and exposure.glsl read it.
#pragma once

#include "render/plan/steps.hpp"
#include "world/state.hpp"

namespace tarn::render {

class BodyTable {
public:
    explicit BodyTable(Resources& resources) : resources_(resources) {}

    /// Runs the upload of the bodies' records, and with `shelter_changed` that of the nodes.
    Result<void> update(Steps& steps, const WorldState& world, bool shelter_changed);

    [[nodiscard]] Ref image() const { return image_->as("bodies"); }

private:
    Resources& resources_;
    Owned image_;
    std::uint32_t rows_ = 0;
    // Kept, so that a change under way allocates nothing.
    std::vector<glm::vec4> texels_;
    std::vector<std::pair<const ShelterGrid*, std::size_t>> starts_;
};

} // namespace tarn::render
