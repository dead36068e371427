/* The JSON files built into the program, by the names that users know them by. */
#ifndef BL_BASE_PRESET_H
#define BL_BASE_PRESET_H

#include "base/asset.h"
#include "base/units.h"

/* The file's name without its folder and extension. */
bl_label bl_preset_name(const bl_asset_file *file);

/* The text lasts as long as the program. It is NULL, with a suggestion in `error`, if the folder
 * has no such preset. Case is ignored. */
const char *bl_preset_text(const char *folder, const char *name, const char *kind, bl_error *error);

#endif
