// Writes the brook in the current format version, as docs/world-file.md describes.
#include "world/worlds.hpp"

#include <fstream>
#include <iostream>

int main(int count, char** arguments) { // NOLINT(bugprone-exception-escape)
    if (count != 2) {
        std::cerr << "usage: make_world_fixture FILE\n";
        return 2;
    }
    const tarn::test::Bytes bytes = tarn::test::brook::file_with_rapids();
    std::ofstream file(arguments[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return file.flush() ? 0 : 1;
}
