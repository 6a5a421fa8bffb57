// Live water in the editor: placing a gate, and letting the baked world's water run.
#pragma once

#include "editor/document.hpp"
#include "editor/navigator.hpp"

namespace tarn::editor {

/// It is as high as its lower end. Where no live region holds it, it brings one.
Edit add_gate(Xz from, Xz to, const Land& land);

class Flood {
public:
    /// Another world starts at the time 0. It may be null.
    void follow(std::shared_ptr<World> world);

    /// False if the world has no live water.
    Result<bool> run(double seconds, const Tasks& tasks);
    Result<void> restart();

    /// `gate` is an index into the scene's.
    [[nodiscard]] bool is_shut(std::size_t gate) const;
    Result<void> move_gate(std::size_t gate, bool opens, double over_s);

    [[nodiscard]] double time_s() const { return time_s_; }

private:
    void keep_start();

    std::shared_ptr<World> world_;
    std::vector<std::byte> start_; // saved before the first change
    std::vector<std::optional<bool>> told_to_open_;
    double time_s_ = 0;
};

} // namespace tarn::editor
