bulkhead_box(api USES shared_media)
