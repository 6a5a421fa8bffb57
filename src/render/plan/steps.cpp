#include "render/plan/steps.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::render {
namespace {

using plan::SlotKind, plan::StepKind;

plan::Region region_of(ivec2 size) {
    return {.width = static_cast<std::uint32_t>(size.x), .height = static_cast<std::uint32_t>(size.y)};
}

/// None for a sampler.
std::optional<Use> use_of(SlotKind kind) {
    switch (kind) {
    case SlotKind::uniform_buffer:
        return Use::uniform;
    case SlotKind::read_buffer:
    case SlotKind::read_image:
        return Use::storage_read;
    case SlotKind::texture:
        return Use::sampled;
    case SlotKind::written_buffer:
    case SlotKind::written_image:
        return Use::storage_write;
    default:
        return std::nullopt;
    }
}

const Ref* find_in(std::span<const Ref> refs, std::uint64_t hash) {
    const auto found = std::ranges::find(refs, hash, [](const Ref& ref) { return ref.name.hash; });
    return found != refs.end() ? &*found : nullptr;
}

const Ref* find_in(std::initializer_list<Declared> list, std::uint64_t hash) {
    for (const Declared& declared : list) {
        if (const Ref* found = find_in(declared.refs, hash)) {
            return found;
        }
    }
    return nullptr;
}

Error fault_in(const KnownPipeline& pipeline, std::string message) {
    const plan::Shader* shader =
        pipeline.key.fragment != nullptr ? pipeline.key.fragment : pipeline.key.first;
    return Error{std::move(message), "", 0, std::string(shader->name)};
}

Result<void> check_all_used(const KnownPipeline& pipeline, std::initializer_list<Declared> list) {
    for (const auto& [refs, must_be_used] : list) {
        if (must_be_used && std::ranges::count(pipeline.slot_hashes, refs[0].name.hash) == 0) {
            return fault_in(pipeline,
                            fmt::format("does not use \"{}\", which its step declares", refs[0].name.text));
        }
    }
    return {};
}

} // namespace

void Steps::begin(const Specialisation& features, bool rehearsal) {
    features_ = features;
    rehearsal_ = rehearsal;
    error_.reset();
    compute_end_ = 0;
    shared_.clear();
    passes_.clear();
    pending_.clear();
    uses_.clear();
    bytes_.clear();
}

void Steps::add(const plan::Step& step, Order order) {
    pending_.push_back({step, order, {uses_.size(), 0}});
    pending_.back().step.pass = order == Order::first ? 0 : static_cast<std::uint32_t>(passes_.size() - 1);
}

void Steps::keep_bytes(std::span<const std::byte> bytes) {
    pending_.back().copied_bytes = {bytes_.size(), bytes.size()};
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void Steps::use(const Ref& ref, Use use, std::uint32_t slot) {
    if (ref) {
        uses_.push_back({ref.id, ref.host, use, slot, ref.offset, ref.bytes});
        ++pending_.back().uses.count;
    }
}

void Steps::fill(const Ref& buffer, std::span<const std::byte> bytes) {
    if (takes(!bytes.empty())) {
        add({.kind = StepKind::upload}, Order::first);
        use(buffer.part(0, bytes.size()), Use::copy_destination);
        keep_bytes(bytes);
    }
}

void Steps::start_at_zero(const Ref& buffer_or_queries, bool when) {
    if (takes(when)) {
        add({.kind = StepKind::clear}, Order::first);
        use(buffer_or_queries, buffer_or_queries.bytes > 0 ? Use::copy_destination : Use::query);
    }
}

void Steps::upload(const Ref& to, std::span<const std::byte> bytes, const plan::Region& region) {
    if (takes(!bytes.empty())) {
        add({.kind = StepKind::upload, .bytes = bytes, .region = region});
        use(to.part(0, bytes.size()), Use::copy_destination);
    }
}

void Steps::clear(const Targets& targets, bool when) {
    if (takes(when)) {
        add({.kind = StepKind::clear, .region = region_of(targets.size)});
        use(targets.color, Use::color_target);
        use(targets.depth, Use::depth_target);
    }
}

void Steps::copy(const Ref& from, const Ref& to, bool when, ivec2 size) {
    if (takes(when)) {
        add({.kind = StepKind::copy, .region = region_of(size)});
        use(from, Use::copy_source);
        use(to, Use::copy_destination);
    }
}

Result<const KnownPipeline*> Steps::choose(PipelineKey key, std::initializer_list<uint> variants) {
    for (const uint served : variants) {
        key.features = served | features_.of_view;
        if (features_.lean && rehearsal_) {
            TARN_TRY(pipelines_.find(key, passes_.back()));
        } else if (features_.lean && (features_.of_frame & ~served) == 0) {
            return pipelines_.find(key, passes_.back());
        }
    }
    key.features = with_any_frame | features_.of_view;
    return pipelines_.find(key, passes_.back());
}

Result<void> Steps::bind(const KnownPipeline& pipeline, std::initializer_list<Declared> reads,
                         std::initializer_list<Declared> writes) {
    for (std::uint32_t slot = 0; slot < pipeline.slots.size(); ++slot) {
        const std::optional<Use> how = use_of(pipeline.slots[slot].kind);
        if (!how) {
            continue;
        }
        const std::uint64_t hash = pipeline.slot_hashes[slot];
        const bool written = how == Use::storage_write;
        const Ref* ref = find_in(written ? writes : reads, hash);
        if (ref == nullptr && !written) {
            ref = find_in(shared_, hash);
        }
        if (ref == nullptr || (!*ref && !rehearsal_)) {
            return fault_in(pipeline, fmt::format("{} \"{}\", which its step does not declare",
                                                  written ? "writes" : "reads", pipeline.slots[slot].name));
        }
        use(*ref, *how, slot);
    }
    if (rehearsal_ && !pipeline.has_host_shader) {
        TARN_TRY(check_all_used(pipeline, reads));
        TARN_TRY(check_all_used(pipeline, writes));
    }
    return {};
}

Result<void> Steps::add_shaded(const plan::Step& step, const PipelineKey& key,
                               std::initializer_list<uint> variants, Parameters parameters,
                               std::initializer_list<Declared> reads,
                               std::initializer_list<Declared> writes) {
    add(step);
    TARN_ASSIGN(const KnownPipeline* pipeline, choose(key, variants));
    if (pipeline->has_parameters == parameters.bytes.empty()) {
        return fault_in(*pipeline, "must have parameters exactly when its step has");
    }
    pending_.back().step.pipeline = pipeline->id;
    keep_bytes(parameters.bytes);
    return bind(*pipeline, reads, writes);
}

void Steps::dispatch(const Dispatch& step) {
    if (!takes(step.when)) {
        return;
    }
    const glm::uvec2 groups = step.groups;
    if (const auto added =
            add_shaded({.kind = StepKind::dispatch, .counts = {groups.x, groups.y, 1}}, {&step.shader},
                       step.variants, step.parameters, step.reads, step.writes);
        !added) {
        error_ = added.error();
    }
    use(step.arguments, Use::arguments);
}

void Steps::draw(const Draw& step) {
    if (!takes(step.when)) {
        return;
    }
    const auto& [size, color, depth] = step.targets;
    const glm::uvec2 counts(step.vertices, step.instances);
    if (const auto added = add_shaded(
            {.kind = StepKind::draw, .counts = {counts.x, counts.y}, .region = region_of(size)},
            {&step.vertex, &step.fragment, 0, color.format, depth.format, step.depth_test, step.blend},
            step.variants, step.parameters, step.reads, {});
        !added) {
        error_ = added.error();
    }
    use(color, Use::color_target);
    use(depth, Use::depth_target);
    use(step.arguments, Use::arguments);
    use(step.indices, Use::indices);
    use(step.condition, Use::condition);
    use(step.query, Use::query);
}

void Steps::draw_last(const Draw& step) {
    if (takes(step.when)) {
        draw(step);
        pending_.back().order = Order::last;
    }
}

void Steps::assign_parts() {
    std::size_t compute_start = 0;
    for (const plan::Step& step : steps_) {
        if (step.pass < compute_end_ && step.kind != StepKind::dispatch) {
            compute_start = step.pass + 1;
        }
    }
    for (plan::Step& step : steps_) {
        step.part = compute_end_ == 0 || step.pass < compute_start ? plan::Part::before
                    : step.pass < compute_end_                     ? plan::Part::compute
                                                                   : plan::Part::after;
    }
}

Result<plan::Plan> Steps::finish() {
    if (error_) {
        return *error_;
    }
    steps_.clear();
    steps_.reserve(pending_.size());
    for (const Order order : {Order::first, Order::as_given, Order::last}) {
        for (const Pending& pending : pending_) {
            if (pending.order != order) {
                continue;
            }
            plan::Step& step = steps_.emplace_back(pending.step);
            step.uses = std::span(uses_).subspan(pending.uses.first, pending.uses.count);
            if (pending.copied_bytes.count > 0) {
                step.bytes =
                    std::span(bytes_).subspan(pending.copied_bytes.first, pending.copied_bytes.count);
            }
            step.pass = order == Order::last ? static_cast<std::uint32_t>(passes_.size() - 1) : step.pass;
        }
    }
    assign_parts();
    return plan::Plan{passes_, steps_};
}

Result<void> Steps::run(const plan::Plan& plan) {
    if (plan.steps.empty()) {
        return {};
    }
    for (const plan::ResourceUse& use : uses_) {
        if (use.resource != 0) {
            resources_.touch(use.resource);
        }
    }
    return resources_.executor().run(plan);
}

Result<void> Steps::run() {
    TARN_ASSIGN(const plan::Plan plan, finish());
    return run(plan);
}

} // namespace tarn::render
