# The menus' typeface, menu.ttf, from Debian's fonts-play or else DejaVu. Without either, they use Dear ImGui's own.
find_file(BULKHEAD_MENU_FONT NAMES Play-Bold.ttf DejaVuSansCondensed-Bold.ttf DejaVuSans.ttf
  PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/play truetype/dejavu TTF)
if(BULKHEAD_MENU_FONT)
  configure_file(${BULKHEAD_MENU_FONT} ${BULKHEAD_DATA_DIR}/menu.ttf COPYONLY)
endif()
