bulkhead_box(files USES host_core shared_media)
bulkhead_box(session USES shared_protocol shared_console shared_world shared_movement)
bulkhead_box(input USES shared_console)
bulkhead_box(window USES host_client_input shared_media PkgConfig::sdl)

bulkhead_box(sound USES shared_media shared_console PkgConfig::sdl)
bulkhead_box(cinematic USES host_client_sound renderer_api)
bulkhead_box(view USES host_client_session host_client_sound renderer_api)
bulkhead_box(hud USES host_client_session host_client_input renderer_api)
bulkhead_box(menu USES host_client_files host_client_input renderer_api PkgConfig::imgui)
include(menu/Typeface.cmake)

bulkhead_box(download USES host_client_files PkgConfig::curl)
bulkhead_box(listen USES host_server)
