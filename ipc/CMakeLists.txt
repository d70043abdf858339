bulkhead_box(launch)
