#include <tarn/terrain.hpp>

#include <algorithm>
#include <cmath>

namespace tarn {

bool Terrain::contains(Xz point) const {
    const Xz size = size_m();
    return point.x >= origin_m.x && point.x <= origin_m.x + size.x && point.z >= origin_m.z &&
           point.z <= origin_m.z + size.z;
}

float Terrain::at(int column, int row) const {
    column = std::clamp(column, 0, columns - 1);
    row = std::clamp(row, 0, rows - 1);
    return heights_m.empty() ? paged->at(column, row)
                             : heights_m[static_cast<std::size_t>(row) * columns + column];
}

double Terrain::height_at(Xz point) const {
    const double u = std::clamp((point.x - origin_m.x) / cell_m.x - 0.5, 0.0, columns - 1.0);
    const double v = std::clamp((point.z - origin_m.z) / cell_m.z - 0.5, 0.0, rows - 1.0);
    const int i = static_cast<int>(u);
    const int j = static_cast<int>(v);
    const auto along_row = [&](int row) { return at(i, row) + (u - i) * (at(i + 1, row) - at(i, row)); };
    const double north = along_row(j);
    return north + (v - j) * (along_row(j + 1) - north);
}

} // namespace tarn
