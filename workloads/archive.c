#include "workloads/archive.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/suggest.h"

const bl_archive_log bl_archive_logs[] = {
    {"anl-intrepid", "l_anl_int", "ANL-Intrepid-2009-1"},
    {"cea-curie", "l_cea_curie", "CEA-Curie-2011-2.1-cln"},
    {"ciemat-euler", "l_ciemat_euler", "CIEMAT-Euler-2008-1"},
    {"ctc-sp2", "l_ctc_sp2", "CTC-SP2-1996-3.1-cln"},
    {"ctc-sp2-1995", "l_ctc_sp2", "CTC-SP2-1995-2"},
    {"das2-fs0", "l_das2", "DAS2-fs0-2003-1"},
    {"das2-fs1", "l_das2", "DAS2-fs1-2003-1"},
    {"das2-fs2", "l_das2", "DAS2-fs2-2003-1"},
    {"das2-fs3", "l_das2", "DAS2-fs3-2003-1"},
    {"das2-fs4", "l_das2", "DAS2-fs4-2003-1"},
    {"hpc2n", "l_hpc2n", "HPC2N-2002-2.2-cln"},
    {"intel-netbatch-a", "l_intel_netbatch", "Intel-NetbatchA-2012-1"},
    {"intel-netbatch-b", "l_intel_netbatch", "Intel-NetbatchB-2012-1"},
    {"intel-netbatch-c", "l_intel_netbatch", "Intel-NetbatchC-2012-1"},
    {"intel-netbatch-d", "l_intel_netbatch", "Intel-NetbatchD-2012-1"},
    {"kit-fh2", "l_kit_fh2", "KIT-FH2-2016-1"},
    {"kth-sp2", "l_kth_sp2", "KTH-SP2-1996-2.1-cln"},
    {"lanl-cm5", "l_lanl_cm5", "LANL-CM5-1994-4.1-cln"},
    {"lanl-o2k", "l_lanl_o2k", "LANL-O2K-1999-2"},
    {"lcg", "l_lcg", "LCG-2005-1"},
    {"llnl-atlas", "l_llnl_atlas", "LLNL-Atlas-2006-2.1-cln"},
    {"llnl-t3d", "l_llnl_t3d", "LLNL-T3D-1996-2"},
    {"llnl-thunder", "l_llnl_thunder", "LLNL-Thunder-2007-1.1-cln"},
    {"llnl-ubgl", "l_llnl_ubgl", "LLNL-uBGL-2006-2"},
    {"lpc-egee", "l_lpc", "LPC-EGEE-2004-1.2-cln"},
    {"metacentrum-2009", "l_metacentrum", "METACENTRUM-2009-2"},
    {"metacentrum-2013", "l_metacentrum2", "METACENTRUM-2013-3"},
    {"nasa-ipsc", "l_nasa_ipsc", "NASA-iPSC-1993-3.1-cln"},
    {"osc-cluster", "l_osc", "OSC-Clust-2000-3.1-cln"},
    {"pik-iplex", "l_pik_iplex", "PIK-IPLEX-2009-1"},
    {"ricc", "l_ricc", "RICC-2010-2"},
    {"sandia-ross", "l_sandia_ross", "Sandia-Ross-2001-1.1-cln"},
    {"sdsc-blue", "l_sdsc_blue", "SDSC-BLUE-2000-4.2-cln"},
    {"sdsc-ds", "l_sdsc_ds", "SDSC-DS-2004-2.1-cln"},
    {"sdsc-par-1995", "l_sdsc_par", "SDSC-Par-1995-3.1-cln"},
    {"sdsc-par-1996", "l_sdsc_par", "SDSC-Par-1996-3.1-cln"},
    {"sdsc-sp2", "l_sdsc_sp2", "SDSC-SP2-1998-4.2-cln"},
    {"sharcnet", "l_sharcnet", "SHARCNET-2005-2"},
    {"unilu-gaia", "l_unilu_gaia", "UniLu-Gaia-2014-2"},
    {0},
};

const bl_archive_log *bl_archive_find(const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (const bl_archive_log *log = bl_archive_logs; log->name; log++) {
        if (strcasecmp(log->name, name) == 0)
            return log;
        bl_suggestion_offer(&suggestion, log->name);
    }
    bl_suggestion_explain(&suggestion, "archive log", error);
    return NULL;
}

char *bl_archive_path(const bl_archive_log *log, bl_error *error)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    /* The XDG specification says to ignore a relative path. */
    if (cache && cache[0] == '/')
        return bl_format(error, "%s/batchlab/%s" BL_ARCHIVE_SUFFIX, cache, log->stem);
    if (home && home[0] == '/')
        return bl_format(error, "%s/.cache/batchlab/%s" BL_ARCHIVE_SUFFIX, home, log->stem);
    bl_error_set(error, "there is no cache folder; set HOME or XDG_CACHE_HOME to an absolute path");
    return NULL;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool bl_archive_resolve(const char *argument, char **path, bl_error *error)
{
    bl_error unknown;
    const bl_archive_log *log = is_file(argument) ? NULL : bl_archive_find(argument, &unknown);
    *path = log ? bl_archive_path(log, error) : bl_strdup(argument, error);
    if (!*path)
        return false;
    if (!log || is_file(*path))
        return true;
    free(*path);
    *path = NULL;
    return bl_fail(error, "the log %s has not been fetched; run `batchlab fetch %s`", log->name,
                   log->name);
}
