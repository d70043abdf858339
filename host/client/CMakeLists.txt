bulkhead_box(files USES host_core shared_media)
bulkhead_box(input USES shared_console)
bulkhead_box(window USES host_client_input shared_media PkgConfig::sdl)

bulkhead_box(sound USES shared_media shared_console PkgConfig::sdl)
bulkhead_box(cinematic USES host_client_sound renderer_api)
bulkhead_box(view USES host_client_session host_client_sound renderer_api)
bulkhead_box(hud USES host_client_session host_client_input renderer_api)
bulkhead_box(menu USES host_client_files host_client_input renderer_api PkgConfig::imgui)
include(menu/Typeface.cmake)

bulkhead_box(download USES host_client_files shared_deflate PkgConfig::curl)
bulkhead_box(listen USES host_server)

bulkhead_box(play USES host_client_view host_client_hud host_client_download host_client_cinematic)
bulkhead_box(module USES host_client_play host_supervisor)
bulkhead_box(app USES host_client_module host_client_menu host_client_window host_client_listen host_journal renderer_gl)

add_executable(bulkhead app/main.cpp)
target_link_libraries(bulkhead PRIVATE host_client_app)
add_dependencies(bulkhead bulkhead-gameproc)
