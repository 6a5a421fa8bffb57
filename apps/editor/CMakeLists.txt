find_package(Threads REQUIRED)

# What knows nothing of a window or a device.
tarn_library(editing
    SOURCES baker.cpp document.cpp drafts.cpp edits.cpp flood.cpp grips.cpp group_edits.cpp guides.cpp items.cpp
            line_edits.cpp navigator.cpp scene_text.cpp selection.cpp session.cpp tool_overlay.cpp tools.cpp toys.cpp
    PUBLIC tarn::stage tarn::io Threads::Threads)

tarn_library(editor
    SOURCES dialogs.cpp editor.cpp fields.cpp fonts.cpp form.cpp inspector.cpp markers.cpp panels.cpp readouts.cpp
            tool_options.cpp water_panel.cpp widgets.cpp window.cpp
            drawing/effects.cpp drawing/live_picture.cpp drawing/sketch.cpp drawing/window_renderer.cpp
    PUBLIC tarn::editing tarn::window)
tarn_shaders(tarn_editor
    shaders/editor_blur.frag shaders/editor_changes.frag shaders/editor_drape.frag
    shaders/editor_line.vert shaders/editor_line.frag
    shaders/editor_picture.frag shaders/editor_relief.frag shaders/editor_sheen.vert shaders/editor_sheen.frag
    ../stage/shaders/stage_screen.vert)
