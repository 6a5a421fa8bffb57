// The images that are uploaded once.
#pragma once

#include "render/plan/steps.hpp"

namespace tarn::render {

class FixedImages {
public:
    static Result<FixedImages> create(Resources& resources, const SplashShape& shape);

    void upload(Steps& steps) const;

    Owned foam, algae;
    Owned blank;        // one texel, in the place of an image that a frame lacks and its shaders leave unread
    Owned splash_shape; // one texel, unless the host has given one

private:
    std::uint32_t shape_side_ = 1;
    std::vector<std::uint32_t> shape_texels_; // two half floats each
};

} // namespace tarn::render
