bulkhead_box(mapbuilder USES shared_base shared_math mods_sdk)
