/* Independent jobs on as many threads as make's jobserver, or else the machine, allows. */
#ifndef KAPOK_DRIVER_JOBS_H
#define KAPOK_DRIVER_JOBS_H

typedef void Job(void *data, int index);

/* Runs the job for each index below `count`. No thread is left when it returns. `activity` is
 * for the progress line. */
void jobs_run(Job *job, void *data, int count, const char *activity);

#endif
