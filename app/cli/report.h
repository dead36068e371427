/* --report and --figures. */
#ifndef BL_APP_CLI_REPORT_H
#define BL_APP_CLI_REPORT_H

#include "app/cli/outputs.h"
#include "app/cli/terminal.h"
#include "app/questions/comparison.h"
#include "app/report/html/pages.h"

bool cli_wants_report(const cli_call *call);

/* Both write what the call asks for, if anything. */
bool cli_report(const cli_call *call, bl_page_maker *make, const cJSON *result, const cJSON *plots,
                bl_error *error);
bool cli_report_comparison(const cli_call *call, bl_page_maker *make,
                           const bl_comparison *comparison, bl_error *error);

#endif
