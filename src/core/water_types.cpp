#include <tarn/water_types.hpp>

#include <algorithm>
#include <vector>

namespace tarn {

std::span<const WaterType> water_types() {
    // Jerlov's types as measured by Williamson and Hollins (2022), Applied Optics 61(33).
    static const std::vector<WaterType> types{
        {"alpine", {0.277F, 0.0724F, 0.0623F}, {0.168F, 0.177F, 0.195F}, 0.018F}, // II
        {"coastal", {0.294F, 0.0988F, 0.148F}, {0.413F, 0.427F, 0.455F}, 0.012F}, // 1C
        {"ocean", {0.273F, 0.0655F, 0.0407F}, {0.117F, 0.122F, 0.135F}, 0.012F},  // IB
        {"river", {0.314F, 0.128F, 0.2F}, {0.624F, 0.644F, 0.686F}, 0.018F},      // 3C
    };
    return types;
}

const WaterType* find_water_type(std::string_view name) {
    const auto types = water_types();
    const auto found = std::ranges::find(types, name, &WaterType::name);
    return found == types.end() ? nullptr : &*found;
}

} // namespace tarn
