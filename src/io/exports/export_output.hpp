// An export as the rule for outputs sees it.
#pragma once

#include "io/exports/outputs.hpp"

#include <tarn/export.hpp>

namespace tarn::io {

/// `from_scene` is whether the export is given the terrain, without which its terrain layer is only the beds.
inline Output output_of(const ExportDesc& desc, bool from_scene) {
    return {desc.path, desc.replace,
            desc.layer == Layer::terrain && from_scene ? OutputKind::terrain : OutputKind::result};
}

} // namespace tarn::io
