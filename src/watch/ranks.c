/* The table of devices: a row for each rank. */
#include "watch/page.h"

#include "runtime/error.h"
#include "runtime/util.h"

#include <cladist/job.h>

#include <math.h>

static void write_count_cell(FILE *out, int64_t count) {
    fputs("<td>", out);
    cld_write_count(out, count);
    fputs("</td>", out);
}

static void write_rank(FILE *out, const cld_rank_info *info, int rank, bool is_job) {
    fputs("<tr>", out);
    if (is_job)
        write_count_cell(out, rank);
    fputs("<td class=\"device\">", out);
    cld_write_text(out, info->device, CLD_LONGEST_NAME);
    fputs("</td>", out);
    write_count_cell(out, info->islands);
    write_count_cell(out, info->population);
    if (info->rate < 100)
        fprintf(out, "<td>%.3g</td>", info->rate);
    else
        write_count_cell(out, llround(info->rate));
    if (is_job) {
        write_count_cell(out, info->generations);
        fprintf(out, "<td>%.1f%%</td><td>",
                info->seconds > 0 ? 100 * info->migration_seconds / info->seconds : 0);
        cld_write_number(out, info->value);
        fputs(info->violation > 0 ? " <span class=\"bad\">infeasible</span></td>" : "</td>", out);
    }
    fputs("</tr>\n", out);
}

cld_status cld_write_ranks(const cld_page *page) {
    FILE *out = page->out;
    const int ranks = page->result.ranks;
    const bool is_job = ranks > 1;
    fprintf(out,
            "<section id=\"ranks\"><h2>Device%s</h2>\n<div class=\"wide\"><table><thead><tr>%s"
            "<th>Device</th><th>Islands</th><th>Population</th><th>Evaluations/s</th>%s"
            "</tr></thead><tbody>\n",
            is_job ? "s" : "", is_job ? "<th>Rank</th>" : "",
            is_job ? "<th>Generations</th><th>Migrating</th><th>Best</th>" : "");
    for (int rank = 0; rank < cld_min(ranks, CLD_MAX_REPORT_ROWS); rank++) {
        cld_rank_info info = {.size = sizeof info};
        CLD_TRY(cld_search_get_rank(&info, page->search, rank));
        write_rank(out, &info, rank, is_job);
    }
    fputs("</tbody></table></div>\n", out);
    cld_write_omission(out, "the first", CLD_MAX_REPORT_ROWS, ranks, "ranks");
    fputs("</section>\n", out);
    return CLD_OK;
}
