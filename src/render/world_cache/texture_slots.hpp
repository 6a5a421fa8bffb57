// The water types' own foam and algae, in an array whose slots follow the loaded tiles.
#pragma once

#include "render/world_cache/patterns.hpp"

#include <bitset>
#include <vector>

namespace tarn::render {

using WaterSet = std::bitset<most_waters>;

class TextureSlots {
public:
    /// `desc` must outlast it.
    static Result<TextureSlots> create(Resources& resources, const plan::PlannerDesc& desc);

    /// Adds the upload of Tarn's own patterns.
    void upload_own(Steps& steps) const;

    /// Forgets what it knows of the waters, as for another world.
    void clear();

    /// Frees the slots of waters that are not `wanted`, and adds the upload of one that is. Returns
    /// whether any water's slot has changed.
    bool update(Steps& steps, std::span<const WaterType> waters, const WaterSet& wanted);

    [[nodiscard]] bool streams() const { return !owners_.empty(); }

    /// 0 holds Tarn's own patterns.
    [[nodiscard]] std::uint32_t slot_of(std::size_t water) const;
    [[nodiscard]] const Ref& array() const { return *array_; }

private:
    static constexpr std::size_t vacant = most_waters;

    const plan::PlannerDesc* desc_ = nullptr;
    Owned array_;
    std::vector<std::uint8_t> loaded_; // the two chains that the host filled last
    std::vector<std::size_t> owners_;  // of slots 1 and up
    WaterSet without_;                 // those that the host has no textures for
    std::size_t next_asked_ = 0;
    bool warned_ = false;
};

} // namespace tarn::render
