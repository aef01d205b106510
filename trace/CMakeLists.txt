# The format and the statistics, for the pass, the runtime and the reader. Only table_encode.c,
# which the runtime does not use, calls malloc.
add_library(memprof-trace-core STATIC
  budget.c counters.c decimal.c decoder.c expand.c expand_planned.c expand_time.c focus.c
  frame_decode.c frame_encode.c index.c marking.c memo.c pages.c plan.c program.c recorder.c
  restarts.c series.c shadow.c sieve.c stager.c stats.c stats_block.c table_decode.c table_encode.c
  table_fault.c tally.c term.c value.c writer.c gpu/encode.c)
target_link_libraries(memprof-trace-core PUBLIC "${MEMPROF_ZSTD}")

# The installed reader library.
add_library(memprof-trace SHARED
  reader/catalog.c reader/error.c reader/merge.c reader/pool.c reader/recover.c reader/source.c
  reader/stream.c reader/summarise.c reader/trace.c reader/walk.c gpu/decode.c)
target_link_libraries(memprof-trace PRIVATE memprof-trace-core Threads::Threads)
target_link_options(memprof-trace PRIVATE "LINKER:--exclude-libs,ALL" "LINKER:-z,defs")
set_target_properties(memprof-trace PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
