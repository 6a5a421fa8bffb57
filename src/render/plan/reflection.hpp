// What a compiled shader binds. It is read from the SPIR-V, so that no list beside it can disagree.
#pragma once

#include <tarn/plan.hpp>

#include <string>
#include <vector>

namespace tarn::render {

struct Reflection {
    struct Binding {
        std::string name;
        plan::Slot slot{}; // without its name
    };

    std::vector<Binding> bindings{}; // of set 0, that its code uses
    bool has_host_bindings = false;
    bool has_parameters = false;
    std::array<std::uint32_t, 3> group_size{};
};

/// A host may have compiled it, so any words give a result or an error.
Result<Reflection> reflect(const plan::Shader& shader, plan::Stage stage);

} // namespace tarn::render
