#include "policies/slurm/nodes/timetable.h"

#include <string.h>

void bl_timetable_free(bl_timetable *self)
{
    free(self->slices.items);
    free(self->rows.items);
}

bool bl_timetable_begin(bl_timetable *self, const bl_machine *machine, bool plans_licences,
                        const bl_bits *nodes, bl_time begin, bl_time end, bl_error *error)
{
    self->node_words = bl_bits_words(machine->nodes);
    self->row_words = self->node_words + (plans_licences ? machine->extras.count : 0);
    self->end = end;
    self->slices.count = 0;
    self->records = 1;
    if (!bl_vec_reserve(&self->rows, self->row_words, error))
        return false;
    self->rows.count = self->row_words;
    memcpy(self->rows.items, nodes, self->node_words * sizeof(bl_bits));
    for (size_t word = self->node_words; word < self->row_words; word++)
        self->rows.items[word] = (bl_bits)machine->extras.items[word - self->node_words].total;
    return bl_vec_push(&self->slices, ((bl_time_slice){begin, 0}), error);
}

static bl_bits *row_of(const bl_timetable *self, size_t slice)
{
    return self->rows.items + self->slices.items[slice].row;
}

static bl_time end_of(const bl_timetable *self, size_t slice)
{
    return slice + 1 < self->slices.count ? self->slices.items[slice + 1].begin : self->end;
}

/* The first slice that ends after `time`, or the number of slices. */
static size_t slice_at(const bl_timetable *self, bl_time time)
{
    size_t low = 0, high = self->slices.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (end_of(self, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bl_bits *stock_of(const bl_timetable *self, size_t slice, const bl_extra *licence)
{
    return row_of(self, slice) + self->node_words + licence->resource - BL_FIRST_EXTRA;
}

static bool has_licences(const bl_timetable *self, size_t slice, bl_extra_list licences)
{
    for (size_t i = 0; self->row_words > self->node_words && i < licences.count; i++)
        if (*stock_of(self, slice, &licences.items[i]) < (bl_bits)licences.items[i].amount)
            return false;
    return true;
}

/* Whether the next slice has a wanted node that is not both in this one and among `nodes`. */
static bool next_has_more(const bl_timetable *self, size_t slice, const bl_bits *wanted,
                          const bl_bits *nodes)
{
    const bl_bits *row = row_of(self, slice), *next = row_of(self, slice + 1);
    for (size_t word = 0; word < self->node_words; word++)
        if (wanted[word] & next[word] & ~(nodes[word] & row[word]))
            return true;
    return false;
}

bl_gap bl_timetable_narrow(const bl_timetable *self, const bl_bits *wanted, bl_extra_list licences,
                           bl_time start, bl_time end, bl_bits *nodes)
{
    bl_gap gap = {false, BL_NEVER, BL_NEVER};
    memcpy(nodes, wanted, self->node_words * sizeof(bl_bits));
    for (size_t slice = slice_at(self, start); slice < self->slices.count; slice++) {
        if (gap.better_from == BL_NEVER && slice + 1 < self->slices.count &&
            next_has_more(self, slice, wanted, nodes))
            gap.better_from = end_of(self, slice);
        if (self->slices.items[slice].begin > end) {
            gap.next_slice = self->slices.items[slice].begin;
            break;
        }
        bl_bits_intersect(nodes, nodes, row_of(self, slice), self->node_words);
        if (!has_licences(self, slice, licences)) {
            gap.lacks_licences = true;
            gap.better_from = end_of(self, slice);
        }
    }
    return gap;
}

bool bl_timetable_clashes(const bl_timetable *self, const bl_planned_use *booking)
{
    for (size_t slice = slice_at(self, booking->start);
         slice < self->slices.count && self->slices.items[slice].begin < booking->end; slice++) {
        for (size_t i = 0; i < booking->parcel_count; i++) {
            int32_t first = booking->parcels[i].node, end = first + booking->parcels[i].count;
            if (bl_bits_find(row_of(self, slice), first, end, false) < end)
                return true;
        }
        if (!has_licences(self, slice, booking->licences))
            return true;
    }
    return false;
}

/* Makes a slice begin at `time`, unless that is outside the window, and returns the first slice
 * that does not begin earlier. There must be room for one more. */
static size_t cut_at(bl_timetable *self, bl_time time)
{
    size_t slice = slice_at(self, time);
    bl_time_slice *slices = self->slices.items;
    if (slice == self->slices.count || slices[slice].begin >= time)
        return slice;
    memmove(slices + slice + 1, slices + slice,
            (self->slices.count++ - slice) * sizeof(bl_time_slice));
    slices[slice + 1] = (bl_time_slice){time, self->rows.count};
    memcpy(row_of(self, slice + 1), row_of(self, slice), self->row_words * sizeof(bl_bits));
    self->rows.count += self->row_words;
    self->records++;
    return slice + 1;
}

/* Slurm joins only the first pair of equal slices that it finds. */
static void join_one_pair(bl_timetable *self, size_t from, size_t to)
{
    bl_time_slice *slices = self->slices.items;
    for (size_t slice = BL_MAX(from, 1); slice <= to && slice < self->slices.count; slice++)
        if (memcmp(row_of(self, slice - 1), row_of(self, slice),
                   self->row_words * sizeof(bl_bits)) == 0) {
            memmove(slices + slice, slices + slice + 1,
                    (--self->slices.count - slice) * sizeof(bl_time_slice));
            return;
        }
}

bool bl_timetable_book(bl_timetable *self, const bl_planned_use *booking, bl_error *error)
{
    if (!bl_vec_reserve(&self->slices, self->slices.count + 2, error) ||
        !bl_vec_reserve(&self->rows, self->rows.count + 2 * self->row_words, error))
        return false;
    size_t first = cut_at(self, booking->start), end = cut_at(self, booking->end);
    for (size_t slice = first; slice < end; slice++) {
        for (size_t i = 0; i < booking->parcel_count; i++)
            bl_bits_put_range(row_of(self, slice), booking->parcels[i].node,
                              booking->parcels[i].count, false);
        for (size_t i = 0; self->row_words > self->node_words && i < booking->licences.count; i++) {
            bl_bits *stock = stock_of(self, slice, &booking->licences.items[i]);
            *stock -= BL_MIN(*stock, (bl_bits)booking->licences.items[i].amount);
        }
    }
    join_one_pair(self, first, end);
    return true;
}
