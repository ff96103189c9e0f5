/* The team runtime: its cuts, its overlap test, and its choice between a team and one thread. */
#include "../../runtime/team/team.h"

#include <glib.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

static KapokPieces cut(int64_t manner, KapokLoop loop)
{
    KapokPieces pieces;

    kapok_divide_(&(KapokJob){.manner = manner, .work = 100000000}, &loop, &pieces);
    g_assert_cmpint(pieces.lines[0], ==, 0);
    g_assert_cmpint(pieces.lines[pieces.count], ==, loop.trips);
    for (int piece = 0; piece < pieces.count; piece++)
        g_assert_cmpint(pieces.lines[piece], <, pieces.lines[piece + 1]);
    return pieces;
}

static void test_cuts(void)
{
    KapokPieces vector = cut(0, (KapokLoop){100001, 64, KAPOK_MOST_PIECES, 1, 1, 1});
    KapokPieces triangle = cut(0, (KapokLoop){10000, 1, 2, 0, 5000, 10000});

    for (int piece = 0; piece < vector.count; piece++)
        g_assert_cmpint(vector.lines[piece] % 64, ==, 0);
    g_assert_cmpint(ABS(triangle.lines[1] - 7071), <, 5);
    g_assert_cmpint(cut(0, (KapokLoop){3, 1, KAPOK_MOST_PIECES, 1, 1, 1}).count, ==, 3);
    g_assert_cmpint(cut(KAPOK_REHEARSED, (KapokLoop){500, 1, 8, 1, 1, 1}).lines[1], ==, 1);
}

static void copy_kernel(const KapokPiece *piece, int *to, const int *from)
{
    for (int64_t i = piece->begin; i < piece->end; i++)
        to[i] = from[i] + 1;
}

static int64_t fork_copy(int *to, int *from, int64_t twins)
{
    KapokJob job = {.manner = KAPOK_EAGER, .work = 1, .arguments = 2};
    KapokArgument table[] = {{.high = 400, .rivals = 2, .twins = twins}, {.high = 400}};
    KapokPieces pieces = cut(KAPOK_EAGER, (KapokLoop){100, 1, KAPOK_MOST_PIECES, 1, 1, 1});

    kapok_fork_((KapokKernel *)copy_kernel, &job, &pieces, table, to, from);
    return job.done;
}

static void test_overlap(void)
{
    int store[200] = {0};

    omp_set_num_threads(1);
    g_assert_cmpint(fork_copy(store + 99, store, 2), ==, 0);
    g_assert_cmpint(fork_copy(store, store, 0), ==, 0);
    g_assert_cmpint(store[99], ==, 0);
    g_assert_cmpint(fork_copy(store, store, 2), ==, 1);
    g_assert_cmpint(fork_copy(store + 100, store, 0), ==, 1);
    g_assert_cmpint(store[199], ==, 2);
}

/* Returns how many of the calls form a team. */
static int teams_in(Pace *pace, int calls, int64_t with_team, int64_t alone)
{
    int teams = 0;

    while (calls--) {
        bool team = kapok_pace_wants_team(pace);
        teams += team;
        kapok_pace_record(pace, 1000, team ? with_team : alone, 0);
    }
    return teams;
}

static void test_pace(void)
{
    Pace *pace = kapok_pace_of(test_pace, 1000);

    g_assert_cmpint(teams_in(pace, 2000, 3000, 5000), >, 1900);
    teams_in(pace, 4000, 9000, 5000);
    g_assert_cmpint(teams_in(pace, 2000, 9000, 5000), <, 100);
    teams_in(pace, 8000, 3000, 5000);
    g_assert_cmpint(teams_in(pace, 2000, 3000, 5000), >, 1900);
}

/* Two loops whose data must move whenever only one of them has a team. */
static void test_neighbours(void)
{
    Pace *paces[] = {kapok_pace_of(test_neighbours, 1000), kapok_pace_of(test_neighbours, 9000)};
    bool had_team = true;
    int teams = 0;

    for (int call = 0; call < 4000; call++) {
        bool team = kapok_pace_wants_team(paces[call % 2]);
        kapok_pace_record(paces[call % 2], 1000, (team ? 7000 : 5000) + (team != had_team) * 6000,
                          0);
        teams += had_team = team;
    }
    g_assert_cmpint(teams, <, 400);
}

static void visit(const KapokPiece *piece, int *visits)
{
    for (int64_t i = piece->begin; i < piece->end; i++)
        visits[i]++;
}

static void check_crew(int threads, int64_t manner)
{
    int marks[64] = {0};
    KapokJob job = {.manner = manner, .work = 100000000, .arguments = 1};
    KapokPieces pieces = cut(manner, (KapokLoop){64, 1, KAPOK_MOST_PIECES, 1, 1, 1});

    omp_set_num_threads(threads);
    kapok_fork_((KapokKernel *)visit, &job, &pieces, &(KapokArgument){0}, marks);
    g_assert_false(omp_in_parallel());
    for (int i = 0; i < 64; i++)
        g_assert_cmpint(marks[i], ==, 1);
}

/* Each iteration runs once, whether workers come or not, as the team grows, and after a fork. */
static void test_crew(void)
{
    int status;

    for (int call = 0; call < 300; call++)
        check_crew(2 + call / 100 + call % 2, call % 7 ? 0 : KAPOK_EAGER);
    pid_t child = fork();
    if (!child) {
        check_crew(3, KAPOK_EAGER);
        _exit(0);
    }
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_cmpint(status, ==, 0);
}

static void test_crowding(void)
{
    int64_t millisecond = 1000000, now = 1000 * millisecond;

    kapok_pace_note_team(now, 4 * millisecond, 50000);
    g_assert_false(kapok_pace_is_crowded(now + 1, 1000));
    kapok_pace_note_team(now + 5 * millisecond, 4 * millisecond, 50000);
    g_assert_true(kapok_pace_is_crowded(now + 6 * millisecond, 1000));
    g_assert_false(kapok_pace_is_crowded(now + 6 * millisecond, 1000000000));
    g_assert_false(kapok_pace_is_crowded(now + 100 * millisecond, 1000));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/team/cuts", test_cuts);
    g_test_add_func("/team/overlap", test_overlap);
    g_test_add_func("/team/pace", test_pace);
    g_test_add_func("/team/neighbours", test_neighbours);
    g_test_add_func("/team/crew", test_crew);
    g_test_add_func("/team/crowding", test_crowding);
    return g_test_run();
}
