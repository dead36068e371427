#include "workloads/formats/swf_header.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "sim/workload.h"

#define BLANKS " \t"

/* The value if the comment is `key: value`, or NULL. */
static char *value_of(char *comment, const char *key)
{
    size_t length = strlen(key);
    if (strncasecmp(comment, key, length) != 0)
        return NULL;
    char *colon = comment + length + strspn(comment + length, BLANKS);
    return *colon == ':' ? colon + 1 + strspn(colon + 1, BLANKS) : NULL;
}

/* A remark may follow the number. A value such as "unknown" leaves it as it was. */
static bool read_number(const char *value, double largest, int64_t *number, bl_error *error)
{
    double real;
    const char *end = bl_scan_real(value, &real);
    if (!end)
        return true;
    if (real != floor(real) || fabs(real) > largest || (*end && !strchr(BLANKS "(", *end)))
        return bl_fail(error, "'%.60s' is not a plain whole number up to %.0f", value, largest);
    *number = (int64_t)real;
    return true;
}

/* `NUMBER NAME DETAILS`, where the name is one word or is in double quotes. */
static bool read_queue(bl_swf_header *header, char *number, bl_error *error)
{
    size_t digits = strspn(number, "0123456789");
    char *name = number + digits + strspn(number + digits, BLANKS);
    if (digits == 0 || name == number + digits || *name == '(')
        return true;
    number[digits] = '\0';
    const char *closing = *name == '"' ? strrchr(name + 1, '"') : NULL;
    name += closing != NULL;
    size_t length = closing ? (size_t)(closing - name) : strcspn(name, BLANKS);
    if (length == 0 || bl_names_find(&header->queue_numbers, number))
        return true;
    bl_name queue;
    return bl_names_intern(&header->queue_numbers, number, digits, &queue, error) &&
           bl_names_append(&header->queue_names, name, length, &queue, error);
}

bool bl_swf_header_read(bl_swf_header *header, char *comment, bl_error *error)
{
    const struct {
        const char *key;
        double largest;
        int64_t *number;
    } numbers[] = {
        {"MaxProcs", BL_CORES_MAX, &header->max_procs},
        {"MaxNodes", BL_CORES_MAX, &header->max_nodes},
        {"UnixStartTime", bl_seconds(BL_TIME_MAX), &header->epoch},
        {"TimeZone", bl_seconds(BL_DAY), &header->utc_offset},
    };

    comment += strspn(comment, BLANKS);
    for (size_t i = 0; i < BL_COUNT(numbers); i++) {
        const char *value = value_of(comment, numbers[i].key);
        if (value && !read_number(value, numbers[i].largest, numbers[i].number, error))
            return bl_fail_in(error, "%s", numbers[i].key);
    }
    const char *zone = value_of(comment, "TimeZoneString");
    if (zone)
        header->zone = bl_labelf("%.*s", (int)strcspn(zone, BLANKS), zone);
    const char *preemption = value_of(comment, "Preemption");
    if (preemption)
        header->repeats_parts = strncasecmp(preemption, "Double", 6) == 0;
    const char *synthetic = value_of(comment, "Synthetic");
    if (synthetic)
        header->synthetic = strncasecmp(synthetic, "Yes", 3) == 0;
    char *queue = value_of(comment, "Queue");
    return !queue || read_queue(header, queue, error);
}

const char *bl_swf_header_queue(const bl_swf_header *header, const char *number)
{
    bl_name queue = bl_names_find(&header->queue_numbers, number);
    return queue ? bl_names_text(&header->queue_names, queue) : number;
}

void bl_swf_header_free(bl_swf_header *header)
{
    bl_names_free(&header->queue_numbers);
    bl_names_free(&header->queue_names);
}
