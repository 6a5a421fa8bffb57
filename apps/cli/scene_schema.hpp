// The JSON Schema of scene files.
#pragma once

#include <string>

namespace tarn::cli {

/// Draft 7. It says all that one key can be judged by; shapes, names and other files are left to the reader.
std::string scene_schema();

} // namespace tarn::cli
