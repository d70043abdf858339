# bulkhead-gameproc32, for mods that were built for i386.
