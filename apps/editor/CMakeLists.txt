find_package(Threads REQUIRED)

# What knows nothing of a window.
tarn_library(editing
    SOURCES baker.cpp document.cpp edits.cpp guides.cpp navigator.cpp painter.cpp scene_text.cpp session.cpp
            tools.cpp toys.cpp
    PUBLIC tarn::stage tarn::io Threads::Threads)

find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
tarn_library(editor
    SOURCES canvas.cpp dialogs.cpp fields.cpp inspector.cpp panels.cpp readouts.cpp window.cpp
    PUBLIC tarn::editing PkgConfig::imgui
    PRIVATE glfw)
tarn_shaders(tarn_editor
    shaders/editor_blur.frag shaders/editor_line.vert shaders/editor_line.frag shaders/editor_panel.vert
    shaders/editor_panel.frag shaders/editor_sheen.vert shaders/editor_sheen.frag ../stage/shaders/stage_screen.vert)
