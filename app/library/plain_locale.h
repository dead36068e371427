/* A host program may have set a locale with a decimal comma, or in which I is not the capital of i.
 * Whatever reads or writes text for it does so between these two calls. */
#ifndef BL_APP_LIBRARY_PLAIN_LOCALE_H
#define BL_APP_LIBRARY_PLAIN_LOCALE_H

#include <locale.h>

/* Gives this thread the C locale, and returns the one to go back to. */
locale_t bl_plain_locale_enter(void);
void bl_plain_locale_leave(locale_t hosts);

#endif
