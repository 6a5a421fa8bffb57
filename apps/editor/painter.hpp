// Runs the stage on threads of its own, at the resolution that keeps up with the user.
#pragma once

#include "editor/baker.hpp"
#include "editor/toys.hpp"
#include "stage/stage.hpp"

namespace tarn::editor {

/// What to draw.
struct PaintOrder {
    std::shared_ptr<const Version> version{}; // for the sky and the lamps
    std::shared_ptr<const Baked> baked{};
    Camera camera{};
    glm::ivec2 size{1};
    float haze = 1;
    std::string debug_view{};
    bool playing = false; // time runs
    bool handled = false; // more changes are on their way, so a fine picture would be wasted
    bool wants_blocks = false;
    bool relief = false; // for a camera that looks straight down
};

struct Painting {
    Camera camera{};
    glm::ivec2 view_size{1}; // that it stands for
    glm::ivec2 drawn_size{1};
    RgbaImage image{}; // of either size
    double time_s = 0;
    double seconds = 0; // that it took
    std::vector<PassTime> passes{};
    std::vector<std::vector<glm::dvec3>> fishing_lines{};
    std::optional<EnvironmentFrame> blocks{}; // only the blocks are filled

    [[nodiscard]] bool fine() const { return drawn_size == view_size; }
};

/// Picks the share of the full resolution at which a frame fits its time.
class Pace {
public:
    explicit Pace(double budget_s) : budget_s_(budget_s) {}

    [[nodiscard]] glm::ivec2 size_for(glm::ivec2 full) const;
    void took(double seconds);

private:
    double budget_s_;
    int halvings_ = 4; // of the number of pixels
};

/// `fine`, with `now` in its place wherever that differs from `before`. Those two are of one smaller size,
/// and `before` shows what `fine` does.
RgbaImage patched(const RgbaImage& fine, const RgbaImage& before, const RgbaImage& now);

struct PaintStatus {
    std::shared_ptr<const Painting> painting{};
    std::string device{};
    std::optional<Error> error{};
    bool busy = false;
    bool toys = false;
};

/// One thread follows every change. Where its pictures are coarse, a second draws the view in full once it
/// rests, so that no change waits for a slow frame.
class Painter {
public:
    Painter(stage::StageDesc desc, Services services);
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    ~Painter();

    void request(PaintOrder order);
    void add_toy(Toy toy, glm::dvec3 target);
    void clear_toys();
    [[nodiscard]] PaintStatus status() const;

private:
    /// A frame, with all that is needed to draw it again.
    struct Frame {
        std::shared_ptr<const Terrain> terrain{};
        std::optional<Snapshot> world{};
        stage::Shot shot{};
        Painting painting{};
        bool relief = false;
        std::uint64_t number = 0; // of the change that it shows
    };
    struct Easel;

    void follow();
    void refine();
    Result<Frame> compose(Easel& easel, const PaintOrder& order,
                          std::span<const std::pair<Toy, glm::dvec3>> toys);
    Result<void> paint(std::optional<stage::Stage>& stage, Frame& frame, glm::ivec2 size);
    void publish(const Result<void>& outcome, const Frame& frame);

    stage::StageDesc desc_;
    Services services_;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    PaintOrder order_;
    std::uint64_t changes_ = 0;
    std::vector<std::pair<Toy, glm::dvec3>> new_toys_;
    bool clearing_toys_ = false;
    std::optional<Frame> coarse_;                            // waits to be drawn in full
    std::shared_ptr<const std::array<Painting, 2>> refined_; // the last that was, before and after
    PaintStatus status_;
    bool stopping_ = false;
    std::thread follower_, refiner_;
};

} // namespace tarn::editor
