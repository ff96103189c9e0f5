#include "driver/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* An analysis that takes this many seconds of processor time is taken to be stuck. */
enum { ISOLATED_SECONDS = 1200 };

/* Files in memory stand in for pipes, which could fill up while nobody reads them. */
static int memory_file(Text text)
{
    int descriptor = memfd_create("kapok", MFD_CLOEXEC);

    if (descriptor < 0 || pwrite(descriptor, text.data, text.length, 0) != (ssize_t)text.length)
        g_error("cannot make a file in memory: %s", g_strerror(errno));
    return descriptor;
}

static Text read_and_close(Arena *arena, int descriptor)
{
    off_t size = lseek(descriptor, 0, SEEK_END);
    char *data = arena_alloc(arena, MAX(size, 0) + 1);
    ssize_t length = pread(descriptor, data, MAX(size, 0), 0);

    close(descriptor);
    return (Text){data, MAX(length, 0)};
}

void process_bind_to_parent(int parent)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(STATUS_SIGNAL + SIGTERM);
}

/* Waits for a child, and returns its status as a shell would. */
static int await_child(int child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return STATUS_NOT_FOUND;
    return WIFSIGNALED(status) ? STATUS_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static void set_up_child(void *parent)
{
    process_bind_to_parent(*(const int *)parent);
}

static char **changed_environment(StringList changes)
{
    char **environment = g_get_environ();

    VEC_EACH (change, changes) {
        g_auto(GStrv) parts = g_strsplit(*change, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    return environment;
}

/* Descriptors stay open because make's jobserver is among them. */
static int spawn_and_wait(Arena *arena, const Process *process, const int streams[3])
{
    const char **words = ARENA_ARRAY(arena, const char *, process->words.count + 1);
    g_auto(GStrv) environment = changed_environment(process->environment);
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_SEARCH_PATH |
                        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (streams[0] < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    g_autoptr(GError) error = NULL;
    int parent = getpid();
    GPid child = 0;

    memcpy(words, process->words.items, process->words.count * sizeof *words);
    if (g_spawn_async_with_fds(process->folder, (char **)words, environment, flags, set_up_child,
                               &parent, &child, streams[0], streams[1], streams[2], &error))
        return await_child(child);
    dprintf(process->captures ? streams[2] : STDERR_FILENO, "kapok: error: %s\n", error->message);
    return STATUS_NOT_FOUND;
}

int process_run(Arena *arena, Process *process)
{
    int streams[3] = {process->input.data ? memory_file(process->input) : -1, -1, -1};

    for (int i = 1; i < 3 && process->captures; i++)
        streams[i] = memory_file(text_of(""));
    fflush(stdout);
    int status = spawn_and_wait(arena, process, streams);
    if (process->input.data)
        close(streams[0]);
    if (process->captures) {
        process->output = read_and_close(arena, streams[1]);
        process->errors = read_and_close(arena, streams[2]);
    }
    return status;
}

int process_run_words(Arena *arena, StringList words)
{
    return process_run(arena, &(Process){.words = words});
}

void process_replay(const Process *process)
{
    fwrite(process->output.data, 1, process->output.length, stdout);
    fflush(stdout);
    fwrite(process->errors.data, 1, process->errors.length, stderr);
}

const char *process_complaint(Arena *arena, const Process *process)
{
    const char *text = process->errors.data + strspn(process->errors.data, "\n*");
    const char *line = strcasestr(text, "error:");

    if (!line)
        line = strcasestr(text, "error");
    if (!line)
        line = text;
    while (line > text && line[-1] != '\n')
        line--;
    return *line ? arena_strndup(arena, line, strcspn(line, "\n")) : "no message";
}

G_GNUC_NORETURN static void work_in_child(IsolatedWork *work, void *data, int answer, int errors)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){ISOLATED_SECONDS, ISOLATED_SECONDS});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(errors, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    GVariant *value = work(data);
    ssize_t size = (ssize_t)g_variant_get_size(value);
    _exit(write(answer, g_variant_get_data(value), size) != size);
}

GVariant *process_isolate(Arena *arena, IsolatedWork *work, void *data, const char *type,
                          const char **failure)
{
    int answer = memory_file(text_of("")), errors = memory_file(text_of(""));
    int parent = getpid();

    fflush(stdout);
    int child = fork();
    if (child == 0) {
        process_bind_to_parent(parent);
        work_in_child(work, data, answer, errors);
    }
    int status = child < 0 ? STATUS_NOT_FOUND : await_child(child);
    Text value = read_and_close(arena, answer);
    Process ended = {.errors = read_and_close(arena, errors)};
    if (status == 0)
        return g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(type), value.data,
                                                          value.length, FALSE, NULL, NULL));
    *failure = arena_printf(arena, "internal error (%s): %s",
                            status > STATUS_SIGNAL ? g_strsignal(status - STATUS_SIGNAL) : "failed",
                            process_complaint(arena, &ended));
    return NULL;
}
