// The files behind a path: itself, or what a folder or an archive holds.
#pragma once

#include "io/gdal.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace tarn::io {

struct InputFile {
    std::string name{};              // by which GDAL opens it
    std::filesystem::path shown{};   // in messages, with an archive as a folder
    std::filesystem::path on_disk{}; // itself, or the archive that holds it
    bool asked_for = false;          // and not found among others

    /// In lower case, with its point, and without that of gzip.
    [[nodiscard]] std::string ending() const;
};

/// Looks into folders and into .zip, .kmz, .tar and .gz files, however nested, in the order of their names.
/// Hidden files are left out. The error holds only a message.
Result<std::vector<InputFile>> files_within(const GdalScope& gdal, const std::filesystem::path& path);

/// Up to `count` bytes from `offset`. The error holds only a message, as do those of the next two.
Result<std::string> read_part(const InputFile& file, std::uint64_t offset, std::size_t count);
Result<std::uint64_t> size_of(const InputFile& file);
Result<std::string> read_whole(const InputFile& file);

} // namespace tarn::io
