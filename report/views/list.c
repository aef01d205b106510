/* Every view, in the order of --help. */
#include "report/views/view.h"

extern const struct view summary_view, dump_view, check_view;
extern const struct view sites_view, objects_view, cache_view, reuse_view, sharing_view;
extern const struct view timeline_view, diff_view, gpu_view, html_view, calls_view, fields_view;
extern const struct view findings_view, bbv_view;

const struct view *const view_list[] = {
    &summary_view, &dump_view,   &check_view, &findings_view, &sites_view,   &calls_view,
    &objects_view, &fields_view, &cache_view, &reuse_view,    &sharing_view, &timeline_view,
    &diff_view,    &gpu_view,    &html_view,  &bbv_view,      NULL,
};
