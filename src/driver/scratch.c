#include "driver/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 100000, OPEN_FOLDERS = 16, REMOVAL_ATTEMPTS = 20 };

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

/* A compiler that is being stopped may still add a file. */
void scratch_remove(const char *folder)
{
    for (int i = 0; i < REMOVAL_ATTEMPTS; i++) {
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
        if (access(folder, F_OK) != 0)
            return;
        g_usleep(G_USEC_PER_SEC / 100);
    }
}

static const char *make_scratch(Arena *arena)
{
    g_autofree char *made = g_dir_make_tmp("kapok-XXXXXX", NULL);

    return made ? string_take(arena, realpath(made, NULL)) : NULL;
}

/* The signals that ask a build to stop, less those that the caller wants ignored. */
static sigset_t stopping_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    sigset_t signals;

    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

/* Passes signals on until the worker ends, and returns its wait status. */
static int await_worker(int worker, const sigset_t *awaited)
{
    int status = 0;

    while (waitpid(worker, &status, WNOHANG) == 0) {
        int number = sigwaitinfo(awaited, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(worker, number);
    }
    return status;
}

int scratch_supervise(Driver *driver, ScratchWork *work, StringList words, const char **failure)
{
    sigset_t awaited = stopping_signals(), before;
    int supervisor = getpid(), status = 0;

    signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    driver->scratch = make_scratch(driver->arena);
    int worker = driver->scratch ? fork() : -1;
    if (worker == 0) {
        process_bind_to_parent(supervisor);
        sigprocmask(SIG_SETMASK, &before, NULL);
        status = work(driver, words);
        fflush(stdout);
        _exit(status);
    }
    if (worker < 0)
        *failure = arena_printf(driver->arena, "cannot start work in a temporary folder: %s",
                                g_strerror(errno));
    else
        status = await_worker(worker, &awaited);
    if (driver->scratch)
        scratch_remove(driver->scratch);
    driver->scratch = NULL;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (WIFSIGNALED(status) && sigismember(&awaited, WTERMSIG(status)))
        raise(WTERMSIG(status));
    if (WIFSIGNALED(status))
        *failure =
            arena_printf(driver->arena, "internal error (%s)", g_strsignal(WTERMSIG(status)));
    return *failure ? STATUS_ERRORS : WEXITSTATUS(status);
}

const char *scratch_path(Driver *driver, Arena *arena, const char *name)
{
    const char *folder =
        arena_printf(arena, "%s/%d", driver->scratch, g_atomic_int_add(&driver->scratch_count, 1));

    mkdir(folder, 0700);
    return arena_printf(arena, "%s/%s", folder, name);
}

static Text response_text(Arena *arena, StringList words)
{
    GString *text = g_string_new(NULL);

    for (int i = 1; i < words.count; i++) {
        g_string_append_c(text, '"');
        for (const char *c = words.items[i]; *c; c++)
            g_string_append_printf(text, strchr("\"\\", *c) ? "\\%c" : "%c", *c);
        g_string_append(text, "\"\n");
    }
    return text_take(arena, text);
}

int scratch_run_compiler(Driver *driver, Process *process)
{
    Arena *arena = driver->arena;
    Text response = response_text(arena, process->words);

    if (response.length > LONGEST_COMMAND) {
        const char *path = scratch_path(driver, arena, "arguments");
        StringList words = {0};
        words_add(arena, &words, process->words.items[0], arena_printf(arena, "@%s", path), NULL);
        if (text_write(response, path))
            process->words = words;
    }
    return process_run(arena, process);
}
