/* batchlab's public interface: the one header to include, for a policy plug-in or for the library.
 * Programs written against it keep working with every later release. */
#ifndef BATCHLAB_H
#define BATCHLAB_H

#ifdef __cplusplus
extern "C" {
#endif

#include "batchlab/branch.h"
#include "batchlab/job_features.h"
#include "batchlab/library.h"
#include "batchlab/plugin.h"
#include "batchlab/predictor.h"
#include "batchlab/site.h"

#ifdef __cplusplus
}
#endif

#endif
