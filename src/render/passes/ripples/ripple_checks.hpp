// Whether what a host says of ripples and splashes will do.
#pragma once

#include <tarn/ripples.hpp>
#include <tarn/view.hpp>

namespace tarn::render {

Result<void> check_ripple_desc(const RippleDesc& desc);
Result<void> check_splash_shape(const SplashShape& shape);
Result<void> check_stirring(const Stirring& stirring);

} // namespace tarn::render
