#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/units.h"

/* A signal handler walks this list to remove the drafts' files, so it must always match the names
 * on disk. Both change under a lock. Whoever holds the lock blocks signals, so the handler never
 * waits for the thread that it interrupted. */
static bl_draft *named_drafts;
static atomic_flag is_locked = ATOMIC_FLAG_INIT;

static void wait_for_lock(void)
{
    while (atomic_flag_test_and_set(&is_locked))
        poll(NULL, 0, 1);
}

static void lock(sigset_t *blocked_before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, blocked_before);
    wait_for_lock();
}

static void unlock(const sigset_t *blocked_before)
{
    atomic_flag_clear(&is_locked);
    pthread_sigmask(SIG_SETMASK, blocked_before, NULL);
}

static bool give_name(bl_draft *draft)
{
    sigset_t signals;
    lock(&signals);
    if (draft->descriptor >= 0) {
        draft->named = linkat(AT_FDCWD, bl_labelf("/proc/self/fd/%d", draft->descriptor).text,
                              AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) == 0;
    } else {
        draft->descriptor = open(draft->name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
        draft->named = draft->descriptor >= 0;
    }
    if (draft->named) {
        draft->next = named_drafts;
        named_drafts = draft;
    }
    unlock(&signals);
    return draft->named;
}

/* Call this only once the name has gone from the disk. In between, a signal handler merely tries to
 * remove a file that is not there. */
static void forget_name(bl_draft *draft)
{
    sigset_t signals;
    lock(&signals);
    bl_draft **link = &named_drafts;
    while (*link != draft)
        link = &(*link)->next;
    *link = draft->next;
    draft->named = false;
    unlock(&signals);
}

bl_draft *bl_draft_create(const char *path, bool needs_name)
{
    const char *slash = strrchr(path, '/');
    size_t folder_length = slash ? (size_t)(slash - path) + 1 : 0;
    bl_draft *draft = calloc(1, sizeof *draft + folder_length + sizeof(bl_label));
    if (!draft)
        return NULL;
    memcpy(draft->name, path, folder_length);
    draft->descriptor = -1;
    if (!needs_name && access("/proc/self/fd", X_OK) == 0)
        draft->descriptor = open(slash ? draft->name : ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);

    unsigned long long unique = (unsigned long long)getpid();
    (void)!getrandom(&unique, sizeof unique, 0);
    snprintf(draft->name + folder_length, sizeof(bl_label), ".batchlab-%llx.part", unique);
    if (draft->descriptor >= 0 || give_name(draft))
        return draft;
    int cause = errno;
    free(draft);
    errno = cause;
    return NULL;
}

bool bl_draft_publish(bl_draft *draft, const char *path)
{
    if (!(draft->named || give_name(draft)) || rename(draft->name, path) != 0)
        return false;
    forget_name(draft);
    return true;
}

void bl_draft_free(bl_draft *draft)
{
    if (!draft)
        return;
    close(draft->descriptor);
    if (draft->named) {
        unlink(draft->name);
        forget_name(draft);
    }
    free(draft);
}

void bl_drafts_abandon(void)
{
    /* The lock is never released, so that no other thread can name a draft from now on. */
    wait_for_lock();
    for (const bl_draft *draft = named_drafts; draft; draft = draft->next)
        unlink(draft->name);
}
