#include <tarn/terrain.hpp>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

float sample(const Terrain& terrain, int column, int row) {
    return terrain.heights_m.empty()
               ? terrain.paged->at(column, row)
               : terrain.heights_m[static_cast<std::size_t>(row) * terrain.columns + column];
}

} // namespace

bool Terrain::contains(Xz point) const {
    const Xz size = size_m();
    return point.x >= origin_m.x && point.x <= origin_m.x + size.x && point.z >= origin_m.z &&
           point.z <= origin_m.z + size.z;
}

float Terrain::at(int column, int row) const {
    return sample(*this, std::clamp(column, 0, columns - 1), std::clamp(row, 0, rows - 1));
}

double Terrain::height_at(Xz point) const {
    const double u = std::clamp((point.x - origin_m.x) / cell_m.x - 0.5, 0.0, columns - 1.0);
    const double v = std::clamp((point.z - origin_m.z) / cell_m.z - 0.5, 0.0, rows - 1.0);
    const int i = u > 0 ? static_cast<int>(u) : 0; // also for NaN
    const int j = v > 0 ? static_cast<int>(v) : 0;
    const auto along_row = [&](int row) {
        const float west = sample(*this, i, row);
        return west + (u - i) * (sample(*this, std::min(i + 1, columns - 1), row) - west);
    };
    const double north = along_row(j);
    return north + (v - j) * (along_row(std::min(j + 1, rows - 1)) - north);
}

} // namespace tarn
