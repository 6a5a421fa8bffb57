#include "minecraft/packs/check.hpp"

#include "core/try.hpp"
#include "minecraft/packs/linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tarn::packs {
namespace {

bool has_folder(const Archive& archive, const std::string& folder) {
    const auto next = archive.sizes.lower_bound(folder);
    return next != archive.sizes.end() && next->first.starts_with(folder);
}

Result<Pack> open_pack(const std::filesystem::path& path) {
    TARN_ASSIGN(auto files, Archive::open(path));
    if (!files->sizes.contains("pack.mcmeta") && !has_folder(*files, "assets/")) {
        for (const auto& [file, size] : files->sizes) {
            if (file.ends_with("/pack.mcmeta")) {
                return Error{
                    fmt::format("has its pack.mcmeta in {}, and the game looks only at the top; name that "
                                "folder, or zip what is inside it",
                                file.substr(0, file.rfind('/') + 1)),
                    files->name};
            }
        }
        return Error{"is not a resource pack: it has no pack.mcmeta", files->name};
    }
    return Pack{files, read_pack_meta(*files)};
}

Result<std::shared_ptr<const Archive>> open_assets(const std::filesystem::path& path,
                                                   const Release& release) {
    TARN_ASSIGN(auto assets, Archive::open(path));
    if (!has_folder(*assets, "assets/minecraft/shaders/core/")) {
        return Error{"has no assets/minecraft/shaders/core; name the client's jar, or the folder that it was "
                     "unpacked into",
                     assets->name};
    }
    const std::string name = read_jar_release(*assets);
    if (const auto own = find_release(name); own && own->format != release.format) {
        return Error{fmt::format("is release {}, not {}; add --game {}", name, release.name, own->name),
                     assets->name};
    }
    return assets;
}

/// Joins findings that say the same of one place, and drops a warning where there is worse of its kind.
Findings merged(Findings all) {
    std::multimap<std::tuple<Severity, std::string, std::string, int>, Finding> ordered;
    for (Finding& finding : all) {
        std::tuple key{finding.severity, finding.place.pack, finding.place.file, finding.place.line};
        ordered.emplace(std::move(key), std::move(finding));
    }
    Findings kept;
    std::map<std::string, std::size_t> by_message;
    std::set<std::string> grave;
    for (auto& [key, finding] : ordered) {
        const std::string subject = fmt::format("{} {}", finding.kind, finding.place.text());
        if (finding.severity != Severity::warning) {
            grave.insert(subject);
        } else if (finding.kind == "block-layout" && grave.contains(subject)) {
            continue;
        }
        const bool everywhere =
            finding.severity == Severity::warning && finding.kind == "version"; // said once
        const auto [entry, is_new] =
            by_message.emplace((everywhere ? "" : subject) + finding.message, kept.size());
        if (is_new) {
            kept.push_back(std::move(finding));
            continue;
        }
        auto& programs = kept[entry->second].programs;
        std::ranges::copy_if(finding.programs, std::back_inserter(programs), [&](const std::string& name) {
            return std::ranges::count(programs, name) == 0;
        });
    }
    return kept;
}

class ReleaseCheck {
public:
    ReleaseCheck(const PackSet& set, const Release& release, const CheckDesc& desc, Linker& linker)
        : set_(set), desc_(desc), linker_(linker), stack_(set.stack(release)),
          result_{.release = release, .declared = true} {}

    ReleaseResult run() {
        for (const Pack& pack : set_.packs) {
            check_meta(pack);
        }
        for (const Pipeline& pipeline : core_pipelines(result_.release)) {
            check_pipeline(pipeline);
        }
        for (const ChainName& name : chain_names()) {
            loaded_.insert(resource_name(name.name, "post_effect/", ".json"));
            const Chain chain = read_chain(stack_, name, result_.release);
            add(chain.findings);
            for (const Pass& pass : chain.passes) {
                check_pipeline(pass.pipeline);
            }
        }
        check_other_files();
        result_.findings = merged(std::move(result_.findings));
        const Severity worst = result_.findings.empty() ? Severity::warning : result_.findings[0].severity;
        result_.verdict = worst == Severity::error    ? Verdict::fails
                          : worst == Severity::defect ? Verdict::defective
                          : result_.pairs.empty()     ? Verdict::no_effect
                                                      : Verdict::works;
        return std::move(result_);
    }

private:
    void add(const Findings& findings) { std::ranges::copy(findings, std::back_inserter(result_.findings)); }

    void warn(std::string_view kind, Place place, std::string message) {
        result_.findings.push_back({Severity::warning, kind, std::move(place), std::move(message)});
    }

    void check_meta(const Pack& pack) {
        const Release& release = result_.release;
        const auto& formats = pack.meta.formats;
        add(pack.meta.findings);
        result_.declared = result_.declared && formats && formats->holds(release);
        if (formats && !formats->holds(release)) {
            const auto [lowest, highest] = *formats;
            warn("format", {pack.files->name, "pack.mcmeta", pack.meta.formats_line},
                 fmt::format(
                     "declares format {}{}, but {} has format {}, so the game calls the pack incompatible",
                     lowest.first, highest.first == lowest.first ? "" : fmt::format(" to {}", highest.first),
                     release.name, release.format));
        }
        for (const std::string& file : pack.files->outside) {
            warn("file", {pack.files->name, file},
                 file.find('\\') != std::string::npos
                     ? "has backslashes in its path, and is left out; make the zip with another tool"
                     : "is a link or a path that could lead out of the pack, and is left out");
        }
        std::set<std::string> unlisted;
        for (const auto& [file, size] : pack.files->sizes) {
            const std::string top = file.substr(0, file.find('/'));
            if (top != "__MACOSX" && file.starts_with(top + "/assets/") &&
                file.find("/shaders/") != std::string::npos &&
                std::ranges::count(pack.meta.overlays, top, &Overlay::folder) == 0 &&
                unlisted.insert(top).second) {
                warn("unused", {pack.files->name, top},
                     "nothing loads this folder: pack.mcmeta lists no such overlay");
            }
        }
    }

    void check_pipeline(const Pipeline& pipeline) {
        bool reached = desc_.everything || pipeline.own;
        for (const ImportedFile& imported : files_of(stack_, pipeline)) {
            loaded_.insert(imported.name);
            reached = reached || imported.file.own;
        }
        if (!reached) {
            return;
        }
        const Program program =
            linker_.link(stack_, result_.release, pipeline, result_.release.format == set_.release.format);
        add(program.findings);
        auto pair = std::ranges::find_if(result_.pairs, [&](const CheckedPair& other) {
            return other.vertex == pipeline.vertex && other.fragment == pipeline.fragment;
        });
        if (pair == result_.pairs.end()) {
            pair = result_.pairs.insert(pair, {pipeline.vertex, pipeline.fragment});
        }
        pair->users.push_back(pipeline.name);
        pair->links = pair->links && program.links;
    }

    [[nodiscard]] std::string why_unused(const std::string& name) const {
        if (!is_resource_name(name)) {
            return "the game takes only a-z, 0-9 and _-. in a name";
        }
        if (name.ends_with(".glsl")) {
            return "no shader in use imports it";
        }
        if (name.find("/post_effect/") != std::string::npos) {
            return "the game runs only its own six post chains";
        }
        if (name.ends_with(".json")) {
            return "programs are fixed in the game, and have no JSON files";
        }
        const auto uses = [&](const Pipeline& pipeline) {
            return pipeline.vertex == name || pipeline.fragment == name;
        };
        for (const Release& release : releases()) {
            if (std::ranges::any_of(core_pipelines(release), uses)) {
                return fmt::format("{} has such a program, but {} has not", release.name,
                                   result_.release.name);
            }
        }
        return fmt::format("no program or post chain of {} names it", result_.release.name);
    }

    /// The game resolves the imports of every shader, whether it uses it or not.
    void check_other_files() {
        if (desc_.on_step) {
            desc_.on_step("reading the shaders that nothing uses");
        }
        const bool is_target = result_.release.format == set_.release.format;
        const bool cut_short = std::ranges::any_of(result_.findings, [](const Finding& finding) {
            return finding.severity == Severity::error && finding.kind != "compile";
        });
        for (const auto& [name, file] : stack_.shader_files()) {
            if (!file.own || loaded_.contains(name)) {
                continue;
            }
            if ((name.ends_with(".vsh") || name.ends_with(".fsh")) && is_resource_name(name)) {
                if (const auto fault = expand_imports(stack_, name).fault; fault && fault->kind != "file") {
                    add({*fault});
                }
            }
            // After a broken import or chain, what else it would have loaded is unknown.
            if (is_target &&
                (!cut_short || name.find("/shaders/core/") != std::string::npos || !is_resource_name(name))) {
                warn("unused", file.place(), "nothing loads this file: " + why_unused(name));
            }
        }
    }

    const PackSet& set_;
    const CheckDesc& desc_;
    Linker& linker_;
    Stack stack_;
    std::set<std::string> loaded_;
    ReleaseResult result_;
};

/// A pack should not claim releases that it is broken on.
void check_claims(const PackSet& set, CheckReport& report) {
    std::string names;
    for (const ReleaseResult& result : report.releases) {
        if (result.declared && result.verdict >= Verdict::defective) {
            names += fmt::format("{}{}", names.empty() ? "" : ", ", result.release.name);
        }
    }
    if (!names.empty() && set.packs.size() == 1 && report.target.verdict < Verdict::defective) {
        const Pack& pack = set.packs[0];
        report.target.findings.push_back({Severity::warning,
                                          "format",
                                          {pack.files->name, "pack.mcmeta", pack.meta.formats_line},
                                          "declares releases that the pack does not work on: " + names});
    }
}

} // namespace

Result<PackSet> PackSet::open(std::span<const std::filesystem::path> packs,
                              const std::filesystem::path& assets, const Release& release) {
    PackSet set{release};
    if (!assets.empty()) {
        TARN_ASSIGN(set.assets, open_assets(assets, release));
    }
    for (const std::filesystem::path& path : packs) {
        TARN_ASSIGN(Pack pack, open_pack(path));
        set.packs.push_back(std::move(pack));
    }
    return set;
}

Stack PackSet::stack(const Release& for_release) const {
    Stack stack;
    stack.add(assets && for_release.format == release.format ? assets : base_pack(for_release), false);
    for (const Pack& pack : packs) {
        stack.add(pack.files, true);
        for (const Overlay& overlay : pack.meta.overlays) {
            if (overlay.formats.holds(for_release)) {
                stack.add(pack.files, true, overlay.folder);
            }
        }
    }
    return stack;
}

std::size_t ReleaseResult::linked() const {
    return std::ranges::count(pairs, true, &CheckedPair::links);
}

CheckReport check(const PackSet& set, const CheckDesc& desc) {
    Linker linker(desc.on_step);
    CheckReport report{ReleaseCheck(set, set.release, desc, linker).run()};
    if (!desc.other_releases) {
        return report;
    }
    for (const Release& release : releases()) {
        if (release.format == set.release.format) {
            report.releases.push_back(report.target);
        } else if (!report.releases.empty() && release.format == report.releases.back().release.format) {
            report.releases.push_back(ReleaseResult(report.releases.back()));
        } else {
            report.releases.push_back(ReleaseCheck(set, release, desc, linker).run());
        }
        report.releases.back().release = release;
    }
    check_claims(set, report);
    return report;
}

} // namespace tarn::packs
