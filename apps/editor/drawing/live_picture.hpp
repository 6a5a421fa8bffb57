// The stage's picture of what is being edited, kept on the device at the resolution that keeps up.
#pragma once

#include "editor/baker.hpp"
#include "editor/drawing/effects.hpp"
#include "editor/drawing/pace.hpp"
#include "editor/drawing/picture_status.hpp"
#include "editor/toys.hpp"
#include "host/frame_queue.hpp"

#include <future>

namespace tarn::editor {

struct PictureRequest {
    std::shared_ptr<const Version> version{}; // for the sky and the lamps
    Land land{};
    std::shared_ptr<World> world{}; // of the land; null until there is a bake
    Camera camera{};
    glm::ivec2 size{1};
    float haze = 1;
    std::string debug_view{};
    bool playing = false; // time runs
    bool handled = false; // more changes are on their way, so a fine picture would be wasted
    bool relief = false;  // for a camera that looks straight down
};

/// Every change is drawn at once, from the latest survey of the ground, while another thread makes the next.
/// Where those pictures are coarse, the view is drawn in full once it rests. A picture that would hold up the
/// window is drawn in steps, between which the window's frames pass, and the last one stands in meanwhile.
class LivePicture {
public:
    /// The context must outlast it.
    static Result<std::unique_ptr<LivePicture>> create(host::Context& context, Tasks tasks);

    /// `now_s`, here and below, is on any clock that does not go back.
    void request(PictureRequest request, double now_s);
    void add_toy(Toy toy, glm::dvec3 target);
    void clear_toys();

    /// Submits what is due. True if there is something new to show. It fails only if the device does; other
    /// troubles go to the status.
    Result<bool> update(double now_s);

    [[nodiscard]] const PictureStatus& status() const { return status_; }

    /// To draw over one another, in a later frame of the context's graphics queue.
    [[nodiscard]] std::span<gpu::Image* const> layers() const { return layers_; }

    /// Waits for the picture, which must be fine.
    Result<RgbImage<std::uint8_t>> read();

private:
    /// What is slow to make, and so comes from another thread.
    struct Stage {
        stage::Recorder recorder;
        stage::Targets coarse{}, full{};
    };

    /// What a survey is made for.
    struct Subject {
        std::uint64_t contents = 0; // counts the changes of land and setting
        std::uint64_t change = 0;   // counts all
        glm::ivec2 size{};
        bool refines = false; // or else it serves the pictures that follow changes

        bool operator==(const Subject&) const = default;
    };

    /// Only the survey that is under way may touch it.
    struct Surveying {
        stage::Surveyor surveyor{};
        std::string setting_key{};
        std::shared_ptr<const stage::Setting> setting{};
    };

    /// A picture that is under way.
    struct Drawing {
        stage::PendingPicture picture;
        Lens lens;
        bool relief = false;
        bool stirs = false;
        bool refines = false;
        bool in_steps = false;
        Pace* pace = nullptr;                                         // that learns from it
        std::shared_ptr<double> seconds = std::make_shared<double>(); // on the GPU, so far
    };

    LivePicture(host::Context& context, Tasks tasks);

    Result<void> collect();
    void order_survey(const Subject& subject, double now_s);
    void take_survey();
    [[nodiscard]] stage::Shot shot_at(glm::ivec2 size) const;

    /// Keeps an error for the status, and drops the picture that it came from.
    void check(const Result<void>& outcome);
    Result<void> begin(const std::shared_ptr<const stage::Survey>& survey, glm::ivec2 size, int slices);
    Result<void> follow(Pace& pace, double now_s);
    Result<void> record_step(host::Frame& frame);
    Result<void> finish(host::Frame& frame, Drawing& drawing);
    void report(stage::Targets& targets, Pace* pace, double seconds);
    Result<void> stand_in(host::Frame& frame);

    host::Context* context_;
    Tasks tasks_;
    PictureRequest request_;
    std::string setting_key_;
    std::uint64_t contents_ = 0, changes_ = 0;
    double changed_s_ = 0;
    PictureStatus status_;

    Toys toys_;
    double time_s_ = 0;
    Pace moving_, playing_;
    glm::ivec2 size_{};
    double usual_s_; // of a picture that follows a change

    Surveying surveying_;
    std::shared_ptr<const stage::Survey> survey_;
    Subject ordered_, surveyed_;
    double ordered_s_ = 0;

    std::unique_ptr<Stage> stage_;
    Effects effects_;
    std::optional<Drawing> drawing_;
    std::uint64_t followed_change_ = 0;
    std::shared_ptr<const stage::Survey> followed_survey_;
    double followed_s_ = 0;
    bool refinement_due_ = false;
    std::optional<Lens> refined_; // the view in `Stage::full`, if it has been refined
    gpu::Image before_;           // the coarse picture that it refined
    gpu::Image changes_image_;

    std::vector<gpu::Image*> finished_; // the layers of the last picture
    Lens finished_lens_;
    std::vector<gpu::Image*> layers_; // those, or what stands in for them
    std::optional<Lens> layers_lens_;

    // These wait as they go, and so come last.
    std::future<Result<std::unique_ptr<Stage>>> starting_;
    std::future<Result<std::shared_ptr<const stage::Survey>>> next_survey_;
    std::unique_ptr<host::FrameQueue> frames_;
};

} // namespace tarn::editor
