#include "io/archives.hpp"

#include "core/try.hpp"
#include "io/files.hpp"

#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>

namespace tarn::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_files = 100'000;
constexpr int most_nesting = 16; // of folders and archives; a link can make a loop

std::string ending_of(const fs::path& path) {
    return lower_case(utf8(path.extension()));
}

bool is_folder(const std::string& name) {
    VSIStatBufL status;
    return VSIStatExL(name.c_str(), &status, VSI_STAT_NATURE_FLAG) == 0 && VSI_ISDIR(status.st_mode);
}

/// GDAL's name for an archive as a folder, or nothing for another file.
std::optional<std::string> as_folder(const InputFile& file) {
    const std::string ending = file.ending();
    const bool is_zip = ending == ".zip" || ending == ".kmz";
    if (!is_zip && ending != ".tar" && ending != ".tgz") {
        return std::nullopt;
    }
    // Braces say where the archive's own name ends, unless that has one.
    const bool braced = utf8(file.on_disk).find_first_of("{}") == std::string::npos;
    return (is_zip ? "/vsizip/" : "/vsitar/") + (braced ? "{" + file.name + "}" : file.name);
}

Result<void> add_files(InputFile file, int nesting, std::vector<InputFile>& files) {
    if (files.size() >= most_files || nesting > most_nesting) {
        return Error{
            fmt::format("holds more than {} files, or folders more than {} deep; name a folder of the "
                        "files that you mean",
                        most_files, most_nesting)};
    }
    const bool is_plain_folder = is_folder(file.name);
    const std::optional<std::string> folder = is_plain_folder ? file.name : as_folder(file);
    if (!folder) {
        file.name.insert(0, ending_of(file.shown) == ".gz" ? "/vsigzip/" : "");
        files.push_back(std::move(file));
        return {};
    }
    const CPLStringList listing(VSIReadDir(folder->c_str()));
    if (!is_plain_folder && listing.empty()) {
        return Error{fmt::format("{} cannot be unpacked, or is empty; check that it is whole",
                                 utf8(file.shown.filename()))};
    }
    std::vector<std::string> names(listing.List(), listing.List() + listing.size());
    std::ranges::sort(names);
    const bool is_on_disk = !folder->starts_with("/vsi");
    for (const std::string& name : names) {
        const fs::path part = path_from_utf8(name);
        std::error_code ignored;
        if (!name.starts_with('.') && name != "__MACOSX" &&
            !(is_on_disk && fs::is_other(file.on_disk / part, ignored))) {
            TARN_TRY(add_files(
                {*folder + "/" + name, file.shown / part, is_on_disk ? file.on_disk / part : file.on_disk},
                nesting + 1, files));
        }
    }
    return {};
}

} // namespace

std::string InputFile::ending() const {
    return ending_of(ending_of(shown) == ".gz" ? shown.stem() : shown);
}

Result<std::vector<InputFile>> files_within(const GdalScope& /*gdal*/, const fs::path& path) {
    fs::path absolute;
    if (std::error_code ignored; !is_remote(path) && fs::is_directory(path, ignored)) {
        absolute = fs::canonical(path);
    } else if (Result<fs::path> found = local_file(path)) {
        absolute = *std::move(found);
    } else {
        return Error{found.error().message};
    }
    std::vector<InputFile> files;
    TARN_TRY(add_files({utf8(absolute), path, absolute, true}, 0, files));
    return files;
}

Result<std::string> read_part(const InputFile& file, std::uint64_t offset, std::size_t count) {
    const Owned<VSILFILE*, VSIFCloseL> stream(VSIFOpenL(file.name.c_str(), "rb"));
    if (!stream || VSIFSeekL(stream.get(), offset, SEEK_SET) != 0) {
        return Error{"cannot be read; check that it is whole"};
    }
    std::string bytes(count, '\0');
    bytes.resize(VSIFReadL(bytes.data(), 1, count, stream.get()));
    return bytes;
}

Result<std::uint64_t> size_of(const InputFile& file) {
    constexpr std::uint64_t most_bytes = std::uint64_t{4} << 30U;
    VSIStatBufL status;
    if (VSIStatL(file.name.c_str(), &status) != 0) {
        return Error{"cannot be read; check that it is whole"};
    }
    if (static_cast<std::uint64_t>(status.st_size) > most_bytes) {
        return Error{"is larger than the limit of 4 GiB; split it"};
    }
    return static_cast<std::uint64_t>(status.st_size);
}

Result<std::string> read_whole(const InputFile& file) {
    TARN_ASSIGN(const std::uint64_t length, size_of(file));
    return read_part(file, 0, length);
}

} // namespace tarn::io
