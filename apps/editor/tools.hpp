// What the mouse does in the picture.
#pragma once

#include "editor/guides.hpp"
#include "editor/session.hpp"
#include "editor/toys.hpp"

namespace tarn::editor {

enum class Tool : std::uint8_t {
    select,
    river,
    lake,
    fill,
    spring,
    rock,
    paint,
    fall,
    lamp,
    mesh,
    gate,
    stone,
    boat
};

/// The mouse in one frame.
struct Pointer {
    glm::dvec2 pixel{};
    bool inside = false; // over the picture, with no panel or dialog in the way
    bool left = false, right = false, middle = false;
    bool double_click = false;
    bool shift = false, alt = false;
    double wheel = 0;
};

/// What the paint tool lays down.
struct Brush {
    enum class Purpose : std::uint8_t { flow, foam, waves, water, dry };

    Purpose purpose = Purpose::flow;
    double width_m = 8;
    double fade_m = 2;
    double speed_mps = 1;
    double foam = 0.6;
    double waves = 0;
    std::string water = "muddy";

    /// An outline's flow runs as its first side does.
    [[nodiscard]] Paint paint(std::vector<Xz> points, bool as_stroke) const;
};

class Tools {
public:
    explicit Tools(Session& session) : session_(session) {}

    void update(const Pointer& pointer);

    [[nodiscard]] Tool tool() const { return tool_; }
    void choose(Tool tool);

    /// Whether a line is half drawn or something is held, and the document therefore shows a preview.
    [[nodiscard]] bool busy() const { return !draft_.empty() || drag_.has_value(); }

    [[nodiscard]] bool drawing() const { return !draft_.empty(); }

    /// Keeps what is under way.
    void finish();
    /// Drops what is under way; or else goes back to selecting; or else selects nothing.
    void cancel();
    /// The last point of a line that is being drawn.
    void take_back();

    [[nodiscard]] std::string hint() const;
    [[nodiscard]] Overlay overlay() const;
    [[nodiscard]] std::span<const Track> tracks() const { return tracks_; }
    [[nodiscard]] std::optional<glm::dvec3> cursor() const { return cursor_; }

    double river_width_m = 8;
    PropKind prop_kind = PropKind::boulder;
    double prop_size_m = 2;
    double fall_drop_m = 2;
    Brush brush;
    std::filesystem::path mesh_file;
    bool mesh_is_water = false;
    std::function<void(Toy, glm::dvec3)> on_toy{};

private:
    // In units of the interface.
    static constexpr double snap_reach = 13;

    /// Something that can be picked or dragged.
    struct Grip {
        enum class Part : std::uint8_t {
            body,
            line,
            point,
            width,
            depth,
            level,
            point_level,
            spot,
            move,
            turn
        };

        Part part = Part::body;
        Knot knot{};
        glm::dvec2 pixel{};
        glm::dvec3 anchor{}; // the point that it belongs to
        double value_m = 0;
    };

    /// Where a river's end would join other water, or a fall would stand.
    struct Joint {
        Xz place{};
        std::string water{};
    };

    struct Press {
        enum class Purpose : std::uint8_t { pan, turn, box, stroke };

        glm::dvec2 pixel{};
        std::optional<glm::dvec3> ground{};
        bool left = false;
        Purpose purpose = Purpose::pan;
        bool moved = false;
    };

    // tools.cpp
    void refresh();
    void hover();
    void suggest();
    [[nodiscard]] bool on_terrain() const;
    void press();
    void move(glm::dvec2 from);
    void release(const Press& released);
    void click();
    void place();
    void select_in_box(glm::dvec2 corner);

    // grips.cpp
    [[nodiscard]] std::vector<Grip> handles() const;
    void add_grip(std::vector<Grip>& grips, Grip::Part part, const Knot& knot, glm::dvec3 anchor,
                  glm::dvec2 aside_px, double value_m = 0) const;
    void add_point_grips(std::vector<Grip>& grips, const Knot& knot) const;
    void add_body_grips(std::vector<Grip>& grips, Item item) const;
    [[nodiscard]] std::optional<Grip> grip_at(glm::dvec2 pixel) const;
    [[nodiscard]] std::optional<Item> body_at() const;
    [[nodiscard]] bool is_end(const Knot& knot) const;
    void drag();
    void drag_point(const Grip& grip, glm::dvec2 pixel);
    void drag_selection(const Grip& grip, glm::dvec2 pixel);

    // drafts.cpp
    [[nodiscard]] Xz snapped(glm::dvec2 pixel, Xz place, std::optional<Item> own) const;
    [[nodiscard]] std::optional<Joint> joint_at(glm::dvec2 pixel, Xz place, std::optional<Item> own) const;
    [[nodiscard]] std::optional<Knot> end_at_cursor() const;
    [[nodiscard]] bool closes_loop() const;
    [[nodiscard]] std::optional<Edit> draft_edit(Tool as) const;
    void extend_draft();
    void extend_stroke();
    void show_draft();
    void finish_draft(Tool as);
    void select_draft(Tool as);
    void drop_draft();

    // tool_overlay.cpp
    [[nodiscard]] std::string grip_hint(const std::string& around) const;
    void add_handles(Overlay& overlay) const;
    void add_draft(Overlay& overlay) const;

    Session& session_;
    Tool tool_ = Tool::select;
    Pointer pointer_;
    Lens lens_;
    Land land_; // stays as it was while something is held or drawn, so that the bake cannot move it
    std::shared_ptr<const Version> laid_version_;
    const Scene* committed_ = nullptr;
    std::vector<Track> tracks_;
    std::vector<std::pair<Item, glm::dvec3>> spots_;
    std::optional<glm::dvec3> cursor_;
    std::optional<Grip> hovered_, drag_;
    std::optional<Press> press_;
    std::optional<Joint> joint_;
    std::vector<Xz> draft_;
    std::optional<Knot> extended_; // the end that the draft starts from
    bool draft_is_fed_ = false;
    bool draft_is_stroke_ = false;
    std::optional<Xz> suggested_at_;
    std::optional<io::FoundLake> hollow_;
    std::vector<Xz> stream_;
};

} // namespace tarn::editor
