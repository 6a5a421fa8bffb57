#include "render/world_cache/texture_slots.hpp"

#include "core/try.hpp"

#include <algorithm>
#include <cstring>

namespace tarn::render {
namespace {

constexpr std::uint32_t most_slots = 127;                          // every device has 256 layers
constexpr std::array slot_patterns{Pattern::foam, Pattern::algae}; // a layer each

/// Makes each level of a chain from the one before.
void fill_levels(std::uint8_t* from) {
    for (std::size_t side = water_texture_side / 2; side > 0; side /= 2) {
        const std::size_t row_bytes = 8 * side;
        std::uint8_t* to = from + 2 * side * row_bytes;
        for (std::size_t at = 0; at < 4 * side * side; ++at) {
            const std::uint8_t* first =
                from + at / (4 * side) * 2 * row_bytes + at % (4 * side) / 4 * 8 + at % 4;
            to[at] = static_cast<std::uint8_t>(
                (first[0] + first[4] + first[row_bytes] + first[row_bytes + 4] + 2) / 4);
        }
        from = to;
    }
}

} // namespace

Result<TextureSlots> TextureSlots::create(Resources& resources, const plan::PlannerDesc& desc) {
    TextureSlots made;
    made.desc_ = &desc;
    plan::Resource array{.kind = plan::ResourceKind::image_array,
                         .uses = bits_of(Use::sampled, Use::copy_destination),
                         .format = Format::rgba8_unorm};
    if (const auto& [load, slots] = desc.water_textures; load) {
        if (slots < 1 || slots > most_slots) {
            return Error{"must be from 1 to 127", "", 0, "water_textures.slots"};
        }
        array.width = array.height = water_texture_side;
        array.levels = pattern_levels;
        array.layers = 2 * (slots + 1);
        made.owners_.assign(slots, vacant);
        made.loaded_.resize(slot_patterns.size() * chain_bytes);
    }
    TARN_ASSIGN(made.array_, resources.create("water_textures", array));
    return made;
}

void TextureSlots::upload_own(Steps& steps) const {
    if (!streams()) {
        steps.upload(*array_, chain_of(Pattern::foam).last(sizeof(std::uint32_t)), {0, 0, 1, 1});
        return;
    }
    for (std::uint32_t layer = 0; const Pattern pattern : slot_patterns) {
        upload_chain(steps, chain_of(pattern), *array_, layer++);
    }
}

void TextureSlots::clear() {
    std::ranges::fill(owners_, vacant);
    without_.reset();
}

bool TextureSlots::update(Steps& steps, std::span<const WaterType> waters, const WaterSet& wanted) {
    if (!streams()) {
        return false;
    }
    bool changed = false;
    WaterSet waiting = wanted & ~without_;
    for (std::size_t& owner : owners_) {
        if (owner != vacant && !wanted[owner]) {
            owner = vacant;
            changed = true;
        } else if (owner != vacant) {
            waiting.reset(owner);
        }
    }
    const auto free = std::ranges::find(owners_, vacant);
    if (waiting.any() && free == owners_.end() && !std::exchange(warned_, true) && desc_->warn) {
        desc_->warn(
            "more water types are loaded than water_textures.slots; the rest have Tarn's own textures");
    }
    if (waiting.none() || free == owners_.end()) {
        return changed;
    }
    // One a frame and in turn, so that a frame stays short and a slow one holds up no other.
    for (std::size_t tried = 0; tried < waters.size(); ++tried) {
        const std::size_t water = next_asked_++ % waters.size();
        if (!waiting[water]) {
            continue;
        }
        const std::array chains{std::span(loaded_).first(chain_bytes), std::span(loaded_).last(chain_bytes)};
        for (std::size_t layer = 0; layer < chains.size(); ++layer) {
            std::memcpy(chains[layer].data(), chain_of(slot_patterns[layer]).data(), chain_bytes);
        }
        const TextureLoad answer = desc_->water_textures.load(
            water, waters[water], chains[0].first(pattern_bytes), chains[1].first(pattern_bytes));
        without_[water] = answer == TextureLoad::none;
        if (answer == TextureLoad::done) {
            *free = water;
            for (std::uint32_t layer = 0; layer < chains.size(); ++layer) {
                if (std::memcmp(chains[layer].data(), chain_of(slot_patterns[layer]).data(), pattern_bytes) !=
                    0) {
                    fill_levels(chains[layer].data());
                }
                upload_chain(steps, std::as_bytes(chains[layer]), *array_, 2 * slot_of(water) + layer);
            }
            changed = true;
        }
        break;
    }
    return changed;
}

std::uint32_t TextureSlots::slot_of(std::size_t water) const {
    const auto found = std::ranges::find(owners_, water);
    return found == owners_.end() ? 0 : static_cast<std::uint32_t>(found - owners_.begin()) + 1;
}

} // namespace tarn::render
