// Mip levels for a texture whose alpha cuts holes.
#pragma once

#include "stage/setting.hpp"

namespace tarn::stage {

/// A plain mean would thin leaves away with distance, and darken them with the colour of the holes. This
/// keeps the share of the texture that shows, and the colour of that share.
class CutoutHalver {
public:
    explicit CutoutHalver(const Texels& finest);

    Texels operator()(const Texels& level) const;

private:
    double shown_share_ = 1;
};

} // namespace tarn::stage
