// The loaded tiles, in three images behind a page table.
#pragma once

#include "render/world_cache/texture_slots.hpp"
#include "world/drawing.hpp"
#include <map>

namespace tarn::render {

class Atlas {
public:
    /// Of `atlas_kind`, past its first; 0 for none. The last is that of the rapids.
    struct Layers {
        std::uint32_t paint = 0;
        std::uint32_t rapids = 0;

        bool operator==(const Layers&) const = default;
    };

    explicit Atlas(Resources& resources) : resources_(resources) {}

    /// Runs the upload of the tiles that it does not hold, and of the page table. With `notes_waters`,
    /// `waters` follows them.
    Result<void> update(Steps& steps, const Drawing& drawing, bool notes_waters);
    void clear() { slots_.clear(); }

    /// Those of its wet texels near the camera.
    [[nodiscard]] WaterSet waters() const;
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] std::array<Ref, 4> images() const {
        return {pages_->as("pages"), level_->as("atlas_level"), water_->as("atlas_water"),
                kind_->as("atlas_kind")};
    }

private:
    struct Slot {
        std::int32_t number = 0;
        WaterSet waters{};
    };

    Result<void> grow(std::size_t least_slots, Layers extra);
    /// Frees the slots of tiles that left, and returns the tiles that were given one.
    std::vector<DrawnTile> place_tiles(const Drawing& drawing);
    Result<void> upload_pages(Steps& steps, const Drawing& drawing);

    Resources& resources_;
    Owned pages_, level_, water_, kind_;
    int columns_ = 0;
    Layers layers_;
    std::uint32_t page_rows_ = 0;
    std::map<DrawnTile, Slot> slots_;
};

} // namespace tarn::render
