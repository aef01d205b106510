/* The kinds of finding. docs/findings.md says when each is made. */
#ifndef MP_REPORT_FINDINGS_JUDGES_H
#define MP_REPORT_FINDINGS_JUDGES_H

#include "report/findings/groups.h"

extern const struct judge stride_judge, transposition_judge, capacity_judge, chase_judge;
extern const struct judge conflict_judge, layout_judge;

/* Each of these adds the findings that matter. */
void judge_sharing(struct inquiry *inquiry, enum sharing_kind kind);
/* Not under a filter that selects accesses: blocks are counted over the whole run. */
void judge_churn(struct inquiry *inquiry);
void judge_fresh_pages(struct inquiry *inquiry);
void judge_unused(struct inquiry *inquiry); /* only for a whole run, and after all the others */

/* What those cost in all, in cycles. No cache has counted it. */
double stall_of_sharing(const struct sharing_result *sharing);
double stall_of_churn(const struct objects_result *objects);
double stall_of_fresh_pages(const struct objects_result *objects);

#endif
