#include "minecraft/packs/render.hpp"

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "minecraft/packs/exhibits.hpp"
#include "minecraft/packs/water.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::packs {
namespace {

constexpr int ticks_a_second = 20;

// In the order of Sheet.
constexpr auto sheet_names = std::to_array<std::string_view>(
    {"main", "translucent", "item_entity", "particles", "weather", "clouds", "entity_outline"});

Error error_of(const Finding& finding) {
    return {finding.message, finding.place.text()};
}

RgbImage<std::uint8_t> rgb_of(const RgbaImage& image, bool flip) {
    RgbImage<std::uint8_t> rgb{image.width, image.height};
    for (int row = 0; row < image.height; ++row) {
        const std::size_t start = static_cast<std::size_t>(flip ? image.height - 1 - row : row) * image.width;
        for (const auto& texel : std::span(image.pixels).subspan(start, image.width)) {
            rgb.channels.insert(rgb.channels.end(), texel.begin(), texel.begin() + 3);
        }
    }
    return rgb;
}

glm::ivec2 size_of(const gpu::Image& image) {
    return {image.desc.width, image.desc.height};
}

/// A chain with its own targets, which last from frame to frame.
struct RunningChain {
    Chain chain;
    std::map<std::string, Target> targets{};
};

class Director {
public:
    Director(host::Context& context, Painter painter, const PackSet& set, const BlockWorld& blocks,
             Snapshot water, const Shot& shot, const StepListener& on_step)
        : context_(context), painter_(std::move(painter)), release_(set.release),
          stack_(set.stack(set.release)), pipelines_(core_pipelines(release_)), linker_(on_step),
          blocks_(blocks), water_world_(std::move(water)), shot_(shot), on_step_(on_step),
          size_(shot.environment.state.framebuffer_size.x, shot.environment.state.framebuffer_size.y) {}

    Result<void> draw_frame(const EnvironmentState& state) {
        TARN_ASSIGN(frame_, compute_frame(state, shot_.environment.presets));
        game_time_ = state.game_time;
        frame_.line_width = std::max(2.5F, frame_.globals.ScreenSize.x / 768);
        if (release_.reverses_depth()) {
            frame_.projection.ProjMat = to_api(glm::mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1) *
                                               to_glm(frame_.projection.ProjMat));
        }
        if (sheets_.empty()) {
            TARN_TRY(prepare(state));
        }
        TARN_TRY(draw_screen(lightmap_, pipeline("lightmap"), {.blocks = blocks_of(frame_)}));
        TARN_TRY(draw_world(state));
        for (const ChainName& name : chain_names()) {
            TARN_TRY(runs(name.name) ? run_chain(name) : Result<void>{});
        }
        if (shows("gui")) {
            TARN_TRY(draw_gui());
        }
        return {};
    }

    Result<Picture> picture() {
        TARN_ASSIGN(const RgbaImage screen, painter_.read(sheet(Sheet::main)));
        TARN_ASSIGN(const RgbaImage lightmap, painter_.read(lightmap_));
        return Picture{rgb_of(screen, true), rgb_of(lightmap, false)};
    }

private:
    [[nodiscard]] bool shows(std::string_view part) const { return !shot_.hidden.contains(part); }
    [[nodiscard]] bool runs(std::string_view chain) const {
        return std::ranges::count(shot_.chains, chain) > 0;
    }

    [[nodiscard]] const Pipeline& pipeline(std::string_view name) const {
        return *std::ranges::find(pipelines_, name, &Pipeline::name);
    }

    void step(const std::string& doing) const {
        if (on_step_) {
            on_step_(doing);
        }
    }

    /// Without the transparency chain, all but the outline is drawn straight into the main target.
    Target& sheet(Sheet which) {
        return sheets_[which == Sheet::entity_outline || runs("transparency")
                           ? static_cast<std::size_t>(which)
                           : 0];
    }

    Result<void> prepare(const EnvironmentState& state) {
        step("reading the textures");
        std::vector<ModelFace> model;
        if (!shot_.signals.model.empty()) {
            TARN_ASSIGN(model, read_model(stack_, shot_.signals.model));
        }
        std::vector<std::string> sprites = block_textures();
        std::ranges::transform(model, std::back_inserter(sprites), &ModelFace::texture);
        TARN_ASSIGN(const Atlas atlas, Atlas::create(stack_, sprites));
        TARN_ASSIGN(atlas_, painter_.upload(atlas.levels));
        TARN_ASSIGN(cloud_cover_, find_texture(stack_, "environment/clouds"));
        TARN_ASSIGN(textures_[std::string(font)], painter_.upload(std::array{font_texture()}));
        TARN_ASSIGN(textures_[""], painter_.upload(std::array{overlay_texture()}));
        step("");
        if (shows("terrain")) {
            const auto biome = shot_.environment.presets.biomes.find(state.biome);
            sections_ =
                mesh_sections(blocks_, atlas,
                              {camera_of(frame_),
                               to_glm(frame_.projection.ProjMat) * to_glm(frame_.transforms.ModelViewMat),
                               biome == shot_.environment.presets.biomes.end() ? Biome{}.water_color
                                                                               : biome->second.water_color,
                               !shot_.tarn_water, model});
        }
        TARN_ASSIGN(lightmap_, painter_.create_target({16, 16}, false));
        TARN_TRY(painter_.clear(lightmap_, glm::vec4(1)));
        while (sheets_.size() < sheet_names.size()) {
            TARN_ASSIGN(sheets_.emplace_back(), painter_.create_target(size_, true));
        }
        return {};
    }

    [[nodiscard]] std::vector<PackedBlock> blocks_of(const EnvironmentFrame& frame) const {
        std::vector<PackedBlock> blocks;
        blocks.reserve(uniform_blocks.size());
        for (const UniformBlock block : uniform_blocks) {
            blocks.push_back(pack_block(frame, block, release_.layouts));
        }
        return blocks;
    }

    Result<void> draw(Target& target, const Pipeline& pipeline, const Draw& what) {
        if (what.batches.empty() || what.batches[0].vertices.empty()) {
            return {};
        }
        const auto [entry, is_new] = programs_.try_emplace(pipeline.name);
        Program& program = entry->second;
        if (is_new) {
            program = linker_.link(stack_, release_, pipeline);
        }
        if (!program.vertex || !program.fragment) {
            return error_of(*std::ranges::min_element(program.findings, {}, &Finding::severity));
        }
        const std::string doing = fmt::format("drawing {} with {} and {}", pipeline.name,
                                              stack_.find(pipeline.vertex)->place().text(),
                                              stack_.find(pipeline.fragment)->place().text());
        step(doing);
        const Result<void> drawn = painter_.draw(target, pipeline, program, what);
        return drawn ? drawn : Error{fmt::format("{}: {}", doing, drawn.error().message)};
    }

    Result<void> draw_screen(Target& target, const Pipeline& pipeline, Draw what) {
        const Mesh corners{{{0, 0, 0}}, {{1, 0, 0}}, {{1, 1, 0}}, {{0, 1, 0}}};
        what.shape = Shape::fan;
        what.batches = {{std::span(corners).first(release_.draws_screen_quads() ? 4 : 3)}};
        return draw(target, pipeline, what);
    }

    /// `key` is an id, or a file's name in the stack. The empty key is the overlay.
    Result<gpu::Image*> texture(const std::string& key) {
        if (!textures_.contains(key)) {
            step("reading the texture " + key);
            TARN_ASSIGN(const RgbaImage image,
                        key.ends_with(".png") ? read_texture(stack_, key) : find_texture(stack_, key));
            TARN_ASSIGN(textures_[key], painter_.upload({&image, 1}));
        }
        return &textures_[key];
    }

    Result<void> draw_exhibit(Target& target, const Exhibit& exhibit, EnvironmentFrame frame) {
        frame.transforms = exhibit.transforms;
        TARN_ASSIGN(gpu::Image* const first, texture(std::string(exhibit.texture)));
        TARN_ASSIGN(gpu::Image* const second, texture(std::string(exhibit.second_texture)));
        return draw(
            target, pipeline(exhibit.pipeline),
            {exhibit.shape,
             {{exhibit.mesh}},
             blocks_of(frame),
             {{"Sampler0", first,
               exhibit.pipeline == "glint" ? Sampling::linear_repeating : Sampling::nearest_repeating},
              {"Sampler1", second, Sampling::nearest_repeating},
              {"Sampler2", &lightmap_.color, Sampling::linear}}});
    }

    Result<void> draw_sky(Target& target, const EnvironmentFrame& frame, bool with_lights) {
        const Vec4 fog = frame.fog.FogColor;
        TARN_TRY(painter_.clear(target, glm::floor(255.0F * glm::vec4(fog.x, fog.y, fog.z, 0)) / 255.0F));
        for (const Exhibit& exhibit :
             shows("sky") ? sky_exhibits(frame, with_lights) : std::vector<Exhibit>{}) {
            TARN_TRY(draw_exhibit(target, exhibit, frame));
        }
        return {};
    }

    Result<void> draw_clouds(Target& target, const EnvironmentFrame& frame) {
        if (!shows("clouds") || frame.attributes.cloud_color.a == 0) {
            return {};
        }
        Clouds clouds = clouds_of(frame, cloud_cover_, game_time_);
        const std::size_t most_bytes = context_.device().properties.limits.maxTexelBufferElements;
        clouds.faces.resize(std::min(clouds.faces.size(), most_bytes / 3 * 3)); // the furthest go
        const Mesh corners(clouds.faces.size() / 3 * 4);
        return draw(
            target, pipeline("clouds"),
            {.batches = {{corners, {clouds.info}}}, .blocks = blocks_of(frame), .cloud_faces = clouds.faces});
    }

    Result<void> draw_terrain(Target& target, Layer layer) {
        constexpr std::array names{"solid_terrain", "cutout_terrain", "translucent_terrain"};
        const bool sharpens = release_.format >= 75; // in its shader, from a bilinear sampler
        Draw what{.blocks = blocks_of(frame_),
                  .images = {{"Sampler0", &atlas_, sharpens ? Sampling::linear : Sampling::nearest},
                             {"Sampler2", &lightmap_.color, Sampling::linear}}};
        for (const Section& section : sections_) {
            if (const Mesh& mesh = section.layers.at(layer); !mesh.empty()) {
                const glm::ivec3 corner = section.corner;
                EnvironmentFrame moved = frame_;
                moved.transforms.ModelOffset = to_api(glm::vec3(glm::dvec3(corner) - camera_of(frame_)));
                const SectionDesc desc{
                    {corner.x, corner.y, corner.z}, {size_of(atlas_).x, size_of(atlas_).y}, 0, 0};
                what.batches.push_back(
                    {mesh,
                     {pack_block(chunk_section(frame_, desc)),
                      pack_block(moved, UniformBlock::dynamic_transforms, release_.layouts)}});
            }
        }
        if (layer == translucent_layer) {
            std::ranges::reverse(what.batches);
        }
        return draw(target, pipeline(names.at(layer)), what);
    }

    /// It mirrors the pack's own sky and clouds, and is lit by the pack's own light map.
    Result<void> draw_tarn_water(double time_s) {
        std::vector<Target> faces;
        for (int face = 0; face < 6; ++face) {
            TARN_ASSIGN(faces.emplace_back(), painter_.create_target(glm::ivec2(sky_face_side), true));
            TARN_TRY(draw_sky(faces.back(), sky_face_frame(frame_, face), false));
            TARN_TRY(draw_clouds(faces.back(), sky_face_frame(frame_, face)));
        }
        step("");
        if (!water_) {
            TARN_ASSIGN(water_, TarnWater::create(context_, size_));
        }
        TARN_ASSIGN(const RgbaImage lightmap, painter_.read(lightmap_));
        const auto& stand = blocks_.stand();
        return water_->draw(sheet(Sheet::main), water_world_,
                            {frame_, blocks_.lift(), time_s, lightmap, faces,
                             stand ? std::optional(stand->block(lamp_on_stand)) : std::nullopt});
    }

    Result<void> draw_world(const EnvironmentState& state) {
        Target& main = sheet(Sheet::main);
        std::vector<Exhibit> exhibits;
        if (blocks_.stand()) {
            exhibits = stand_exhibits(blocks_, frame_, shot_.signals);
        }
        if (frame_.rain_level > 0 && shows("weather")) {
            exhibits.push_back(rain_exhibit(blocks_, frame_));
        }
        const auto draw_on = [&](Sheet which) -> Result<void> {
            for (const Exhibit& exhibit : exhibits) {
                TARN_TRY(exhibit.sheet == which ? draw_exhibit(sheet(which), exhibit, frame_)
                                                : Result<void>{});
            }
            return {};
        };
        TARN_TRY(draw_sky(main, frame_, true));
        TARN_TRY(draw_terrain(main, solid_layer));
        TARN_TRY(draw_terrain(main, cutout_layer));
        TARN_TRY(draw_on(Sheet::main));
        if (shot_.tarn_water && shows("terrain")) {
            TARN_TRY(draw_tarn_water((static_cast<double>(state.game_time) + state.partial_tick) /
                                     ticks_a_second));
        }
        for (const Sheet which :
             {Sheet::item_entity, Sheet::translucent, Sheet::particles, Sheet::clouds, Sheet::weather}) {
            Target& target = sheet(which);
            if (&target != &main) {
                TARN_TRY(painter_.clear(target, {}));
                TARN_TRY(which == Sheet::clouds ? Result<void>{} : painter_.copy(*main.depth, *target.depth));
            }
            TARN_TRY(which == Sheet::translucent ? draw_terrain(target, translucent_layer) : Result<void>{});
            TARN_TRY(which == Sheet::clouds ? draw_clouds(target, frame_) : draw_on(which));
        }
        if (runs("entity_outline")) {
            TARN_TRY(painter_.clear(sheet(Sheet::entity_outline), {}));
            TARN_TRY(draw_on(Sheet::entity_outline));
        }
        return {};
    }

    Result<void> draw_gui() {
        EnvironmentFrame flat = frame_;
        flat.fog = {};
        flat.projection = gui_projection(gui_size(frame_));
        for (const Exhibit& exhibit : gui_exhibits(frame_, shot_.signals)) {
            TARN_TRY(draw_exhibit(sheet(Sheet::main), exhibit, flat));
        }
        return {};
    }

    Result<RunningChain> start_chain(const ChainName& name) {
        RunningChain running{read_chain(stack_, name, release_)};
        if (const auto fault = std::ranges::find(running.chain.findings, Severity::error, &Finding::severity);
            fault != running.chain.findings.end()) {
            return error_of(*fault);
        }
        std::int64_t pixels = 0;
        for (const auto& [id, desc] : running.chain.targets) {
            const glm::ivec2 size(desc.width.value_or(size_.x), desc.height.value_or(size_.y));
            pixels += std::int64_t{size.x} * size.y;
            if (pixels > most_target_pixels) {
                return Error{fmt::format(
                    "at this size the targets of the {} chain come to more than {} MiB, which is the limit",
                    name.name, 4 * most_target_pixels / mebibyte)};
            }
            TARN_ASSIGN(running.targets[id], painter_.create_target(size, false));
        }
        return running;
    }

    Target& target_named(RunningChain& running, const std::string& name) {
        const auto own = running.targets.find(name);
        return own != running.targets.end()
                   ? own->second
                   : sheets_[std::ranges::find(sheet_names, name) - sheet_names.begin()];
    }

    Result<void> run_pass(RunningChain& running, const Pass& pass) {
        Target& output = target_named(running, pass.output);
        const glm::vec2 output_size = size_of(output.color);
        EnvironmentFrame flat = frame_;
        flat.projection = post_projection({output_size.x, output_size.y});
        Draw what{.blocks = blocks_of(flat)};
        PackedBlock sizes{"SamplerInfo"};
        append_member(sizes, "vec2", std::array{output_size.x, output_size.y});
        std::optional<Target> earlier; // of an output that is also read
        std::optional<Target> empty;   // for the depth of a chain's own target, which nothing writes
        for (const PassInput& input : pass.inputs) {
            BoundImage bound{input.sampler, nullptr,
                             input.bilinear && !input.depth ? Sampling::linear : Sampling::nearest};
            glm::vec2 size(input.texture_size[0], input.texture_size[1]);
            if (!input.texture.empty()) {
                TARN_ASSIGN(bound.image, texture(input.texture));
            } else {
                Target* source = &target_named(running, input.target);
                size = size_of(source->color);
                std::optional<Target>& stand_in = input.depth ? empty : earlier;
                if (input.depth ? !source->depth : source == &output) {
                    if (!stand_in) {
                        TARN_ASSIGN(stand_in, painter_.create_target(size, input.depth));
                        TARN_TRY(input.depth ? painter_.clear(*stand_in, {})
                                             : painter_.copy(output.color, stand_in->color));
                    }
                    source = &*stand_in;
                }
                bound.image = input.depth ? &*source->depth : &source->color;
            }
            append_member(sizes, "vec2", std::array{size.x, size.y});
            what.images.push_back(bound);
        }
        what.blocks.push_back(sizes);
        return draw_screen(output, pass.pipeline, std::move(what));
    }

    Result<void> run_chain(const ChainName& name) {
        const bool is_new = !chains_.contains(name.name);
        if (is_new) {
            TARN_ASSIGN(RunningChain started, start_chain(name));
            chains_.emplace(name.name, std::move(started));
        }
        RunningChain& running = chains_.at(name.name);
        for (const auto& [id, desc] : running.chain.targets) {
            if (is_new || !desc.persistent) {
                TARN_TRY(painter_.clear(running.targets[id], std::bit_cast<glm::vec4>(desc.clear)));
            }
        }
        for (const Pass& pass : running.chain.passes) {
            TARN_TRY(run_pass(running, pass));
        }
        if (name.name != "entity_outline") {
            return {};
        }
        return draw_screen(
            sheet(Sheet::main), pipeline("outline_blit"),
            {.blocks = blocks_of(frame_), .images = {{"InSampler", &sheet(Sheet::entity_outline).color}}});
    }

    host::Context& context_;
    Painter painter_;
    Release release_;
    Stack stack_;
    std::vector<Pipeline> pipelines_;
    Linker linker_;
    const BlockWorld& blocks_;
    Snapshot water_world_;
    const Shot& shot_;
    const StepListener& on_step_;
    glm::ivec2 size_;

    EnvironmentFrame frame_;
    std::int64_t game_time_ = 0;
    std::map<std::string, Program> programs_;
    std::map<std::string, gpu::Image> textures_;
    gpu::Image atlas_;
    RgbaImage cloud_cover_;
    std::vector<Section> sections_;
    Target lightmap_;
    std::vector<Target> sheets_;
    std::map<std::string_view, RunningChain> chains_;
    std::optional<TarnWater> water_;
};

/// Moves the state's camera into the blocks' space: out of the ground, and into the medium that it is in.
void place_camera(const BlockWorld& blocks, EnvironmentState& state) {
    DVec3& camera = state.camera_position;
    camera.y -= blocks.lift();
    camera.y = std::max(camera.y, blocks.ground_at(glm::floor(to_glm(camera))) + 0.3);
    if (state.camera_medium == CameraMedium::air &&
        blocks.at(glm::floor(to_glm(camera) + glm::dvec3(0, 1.0 / 9, 0))) == Block::water) {
        state.camera_medium = CameraMedium::water;
    }
}

} // namespace

Scene lakeside_scene() {
    constexpr int samples = 160;
    constexpr double cell_m = 4;
    const glm::dvec2 lake(320, 280);
    const auto shore_m = [](double bearing) {
        return 40 + 7 * std::sin(3 * bearing) + 4 * std::cos(2 * bearing);
    };
    Scene scene{.terrain = {samples, samples, {cell_m, cell_m}},
                .wind = {2.5},
                .lakes = {{.name = "lake", .level_m = 62.85, .depth_m = 5}},
                .cameras = {{"raft", {320.5, 68.1, 305.5}, {320.5, 57, 250}, 70}}};
    for (int row = 0; row < samples; ++row) {
        for (int column = 0; column < samples; ++column) {
            const glm::dvec2 point = (glm::dvec2(column, row) + 0.5) * cell_m;
            const glm::dvec2 out = point - lake;
            const double inland_m = std::max(0.0, glm::length(out) - shore_m(std::atan2(out.y, out.x)));
            const double hills_m = 15 + 18 * value_noise(5, point / 55.0) + 3 * value_noise(6, point / 17.0);
            scene.terrain.heights_m.push_back(static_cast<float>(
                63.2 + 0.04 * inland_m + std::max(hills_m, 0.0) * glm::smoothstep(0.0, 85.0, inland_m)));
        }
    }
    for (int corner = 0; corner < 24; ++corner) {
        const double bearing = corner * pi / 12;
        scene.lakes[0].shore.push_back(
            to_api(lake + shore_m(bearing) * glm::dvec2(std::cos(bearing), std::sin(bearing))));
    }
    return scene;
}

std::vector<std::string> chains_to_show(const PackSet& set) {
    const Stack stack = set.stack(set.release);
    std::vector<std::string> names;
    std::set<std::string> seen; // a shader that chains share is shown in the first
    for (const ChainName& name : chain_names()) {
        const auto file = stack.find(resource_name(name.name, "post_effect/", ".json"));
        bool wanted = name.name == "transparency" || (file && file->own);
        for (const Pass& pass : read_chain(stack, name, set.release).passes) {
            for (const std::string& shader : {pass.pipeline.vertex, pass.pipeline.fragment}) {
                const auto found = stack.find(shader);
                wanted = (seen.insert(shader).second && found && found->own) || wanted;
            }
        }
        if (wanted) {
            names.emplace_back(name.name);
        }
    }
    return names;
}

Result<Picture> render(host::Context& context, const PackSet& set, const Terrain& terrain, World& world,
                       const Shot& shot, const StepListener& on_step) {
    EnvironmentState state = shot.environment.state;
    const int chunks = std::min(state.render_distance_chunks.value_or(12), most_render_distance_chunks);
    state.render_distance_chunks = chunks;
    TARN_ASSIGN(const EnvironmentFrame first, compute_frame(state, shot.environment.presets));
    if (on_step) {
        on_step("");
    }
    const Xz place{state.camera_position.x, state.camera_position.z};
    TARN_TRY(world.load_around({&place, 1}, 24.0 * (chunks + 1)));
    TARN_ASSIGN(BlockWorld blocks,
                BlockWorld::create(terrain, world.snapshot(), to_glm(state.camera_position), 16 * chunks));
    place_camera(blocks, state);
    if (!shot.hidden.contains("exhibits")) {
        blocks.add_stand(to_glm(state.camera_position),
                         -glm::transpose(to_glm(first.transforms.ModelViewMat))[2]);
    }
    TARN_ASSIGN(Painter painter, Painter::create(context, set.release.reverses_depth()));
    Director director(context, std::move(painter), set, blocks, world.snapshot(), shot, on_step);
    for (int frame = 0; frame < std::max(shot.frames, 1); ++frame) {
        TARN_TRY(director.draw_frame(state));
        ++state.game_time;
        state.day_time += state.day_time_advancing ? 1 : 0;
        state.wall_clock_ms += 1000 / ticks_a_second;
    }
    return director.picture();
}

} // namespace tarn::packs
