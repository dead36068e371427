#include "app/library/plain_locale.h"

locale_t bl_plain_locale_enter(void)
{
    /* The C library has this one ready, so it takes no memory. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

void bl_plain_locale_leave(locale_t hosts)
{
    if (hosts)
        freelocale(uselocale(hosts));
}
