// Projects each splash onto the still water in a box around it. Where they overlap, the highest wins.
#pragma once

#include "render/passes/still/still.hpp"

namespace tarn::render {

struct Splashes {
    Ref records;
    std::array<Ref, 2> stirred; // as stirred.glsl reads them
};

Splashes add_splashes(const Frame& frame, const Ref& materials, const Planes& planes, const Hits& hits);

} // namespace tarn::render
