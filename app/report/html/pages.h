/* The page of each kind of result. `plots` are the tables of app/questions/plots/plots.h. */
#ifndef BL_APP_REPORT_HTML_PAGES_H
#define BL_APP_REPORT_HTML_PAGES_H

#include "app/report/html/page.h"

typedef void bl_page_maker(bl_page *page, const cJSON *plots);

bl_page_maker bl_comparison_page, bl_validation_page, bl_inspection_page;

/* These draw from the result alone. */
bl_page_maker bl_calibration_page, bl_capacity_page, bl_study_page, bl_tuning_page;

/* The whole page, with its caveats, notes and glossary. The caller frees it. */
bl_page bl_make_page(bl_page_maker *make, const cJSON *result, const cJSON *plots);

/* "KIND: LOG", and a subtitle with the number of jobs and the machine. */
void bl_page_set_heading(bl_page *page, const char *kind);

/* Charts that several pages have. */
void bl_page_add_waits(bl_page *page, const cJSON *plots);
void bl_page_add_timeline(bl_page *page, const cJSON *plots);
void bl_page_add_comparison_charts(bl_page *page, const cJSON *plots);
void bl_page_add_heat_maps(bl_page *page, const cJSON *plots);
void bl_page_add_estimates(bl_page *page, const cJSON *plots);

/* For a chart of the groups that are most off; NULL if it has them all. */
const char *bl_page_worst_caption(bl_page *page, const cJSON *groups, int drawn);

/* One chart for each value that the rows have in `column`, called NAME-1, NAME-2, ... and with
 * that value after its title. Their shades, if they have any, are on one scale. */
void bl_page_add_facets(bl_page *page, const bl_chart *chart, const cJSON *rows,
                        const char *column);

#endif
