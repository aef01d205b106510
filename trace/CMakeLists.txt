# The format and the statistics, for the pass, the runtime and the reader. Only table_encode.c,
# which the runtime does not use, calls malloc.
add_library(memprof-trace-core STATIC
  base/pages.c
  text/decimal.c text/stats_block.c text/value.c
  format/chunk.c format/program.c format/table_decode.c format/table_encode.c format/table_fault.c
  format/table_image.c format/table_listing.c format/table_types.c format/term.c format/writer.c
  codec/columns.c codec/index.c codec/loop_starts.c codec/outline.c codec/row_group_decode.c
  codec/row_group_encode.c codec/series.c
  stats/counters.c stats/footprint_plan.c stats/nest_cache.c stats/run_cache.c stats/seen_filter.c stats/shadow.c
  stats/stats.c stats/tally_columns.c stats/tally_log.c
  calls/anchors.c calls/mend.c calls/move.c calls/stack.c calls/tree.c
  count/call_counts.c count/sums.c
  expand/decoder.c expand/expand.c expand/expand_calls.c expand/expand_planned.c
  expand/expand_time.c expand/plan.c
  record/budget.c record/compressor.c record/encoder.c record/encoder_pool.c record/queue.c
  record/recorder.c record/staging.c record/worker.c
  gpu/encode.c)
target_link_libraries(memprof-trace-core PUBLIC memprof-common "${MEMPROF_ZSTD}")
