/* How the team fits into the process that it is linked into. */
#include "team/team.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void Routine(void);

/* libgfortran refers to these weakly, and calls them once libgomp has brought threads in. A static
 * link takes them from the C library only if something asks for them outright. */
__attribute__((used)) static Routine *const needed_by_libgfortran[] = {
    (Routine *)pthread_cond_broadcast, (Routine *)pthread_cond_destroy,
    (Routine *)pthread_cond_init,      (Routine *)pthread_cond_wait,
    (Routine *)pthread_create,         (Routine *)pthread_getspecific,
    (Routine *)pthread_join,           (Routine *)pthread_key_create,
    (Routine *)pthread_key_delete,     (Routine *)pthread_mutex_destroy,
    (Routine *)pthread_mutex_init,     (Routine *)pthread_mutex_lock,
    (Routine *)pthread_mutex_trylock,  (Routine *)pthread_mutex_unlock,
    (Routine *)pthread_once,           (Routine *)pthread_self,
    (Routine *)pthread_setspecific,
};

/* This rank's share of the node's cores; 0 if there is no such limit. */
static long share;

/* Open MPI and MPICH each say how many ranks they have started on this node. */
__attribute__((constructor)) static void find_share(void)
{
    const char *open_mpi = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    const char *text = open_mpi ? open_mpi : getenv("MPI_LOCALNRANKS");
    long ranks = text && !getenv("OMP_NUM_THREADS") ? strtol(text, NULL, 10) : 0;
    long cores = ranks > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 0;

    if (cores > 0)
        share = cores > ranks ? cores / ranks : 1;
}

int kapok_most_threads(void)
{
    int allowed = omp_get_max_threads();

    return share && share < allowed ? (int)share : allowed;
}

static bool backward;

__attribute__((constructor)) static void find_order(void)
{
    const char *order = getenv("KAPOK_ORDER");

    backward = order && strcmp(order, "backward") == 0;
}

bool kapok_is_backward(void)
{
    return backward;
}
