#include "bake/bodies/shape.hpp"

namespace tarn {
namespace {

class Placeholder final : public Shape {
public:
    [[nodiscard]] std::optional<ShapeSample> sample(glm::dvec2 /*place*/) const override { return {}; }
    void detailed_parts(const std::function<void(const Box&)>& /*name*/) const override {}
    void describe(const Box& /*box*/, Digest& /*digest*/) const override {}
};

} // namespace

std::unique_ptr<Shape> make_placeholder(Body body) {
    auto shape = std::make_unique<Placeholder>();
    shape->body = std::move(body);
    return shape;
}

ShapeIndex::ShapeIndex(const BakeGround& ground, const Shapes& shapes) {
    std::vector<Segment> boxes;
    for (std::uint32_t number = 0; number < shapes.size(); ++number) {
        if (shapes[number]->body.kind == BodyKind::ocean) {
            boxes.push_back({glm::dvec2(-1e9), glm::dvec2(1e9), number});
        } else if (const Box open = shapes[number]->open_water().grown(ground.sample_reach_m());
                   open.low.x <= open.high.x) {
            boxes.push_back({open.low, open.high, number});
        } else {
            shapes[number]->detailed_parts([&](const Box& box) {
                // Parts that follow each other mostly overlap, and one box does for several.
                Box both = box;
                if (!boxes.empty() && boxes.back().number == number) {
                    both.add(Box{boxes.back().from, boxes.back().to});
                    if (glm::all(glm::lessThan(both.high - both.low, 2.0 * (box.high - box.low)))) {
                        boxes.back() = {both.low, both.high, number};
                        return;
                    }
                }
                boxes.push_back({box.low, box.high, number});
            });
        }
    }
    boxes_ = Segments(std::move(boxes));
}

void describe_terrain(const Terrain& terrain, const Box& box, Digest& digest) {
    const auto sample_of = [&](glm::dvec2 place, double margin) {
        const glm::dvec2 at = (place - to_glm(terrain.origin_m)) / to_glm(terrain.cell_m) + margin;
        return glm::ivec2(glm::clamp(at, glm::dvec2(0), glm::dvec2(terrain.columns - 1, terrain.rows - 1)));
    };
    const glm::ivec2 first = sample_of(box.low, -2);
    const glm::ivec2 last = sample_of(box.high, 2);
    digest.add(terrain.columns, terrain.rows, terrain.cell_m, terrain.origin_m);
    std::vector<float> fetched(last.x - first.x + 1);
    for (int row = first.y; row <= last.y; ++row) {
        std::span<const float> heights = fetched;
        if (terrain.heights_m.empty()) {
            std::ranges::generate(fetched,
                                  [&, column = first.x]() mutable { return terrain.at(column++, row); });
        } else {
            heights = std::span(terrain.heights_m)
                          .subspan(static_cast<std::size_t>(row) * terrain.columns + first.x, fetched.size());
        }
        digest.add(Digest::key_of(std::as_bytes(heights)));
    }
}

} // namespace tarn
