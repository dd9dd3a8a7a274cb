// page DATABASE COUNT: the median time in microseconds of reading hn/top through the view, with a prepared statement.
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, char **argv) {
  const char *sql = "SELECT * FROM list_entries WHERE list = 'hn/top' ORDER BY position";
  sqlite3 *db;
  sqlite3_stmt *page;
  if (argc != 3 || sqlite3_open_v2(argv[1], &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) ||
      sqlite3_prepare_v2(db, sql, -1, &page, NULL))
    return 2;
  int count = atoi(argv[2]);
  double *times = calloc(count, sizeof *times);
  for (int run = 0; run < count; run++) {
    double start = now();
    int rows = 0;
    for (; sqlite3_step(page) == SQLITE_ROW; rows++)
      for (int column = 0; column < sqlite3_column_count(page); column++)
        if (sqlite3_column_type(page, column) == SQLITE_TEXT) sqlite3_column_text(page, column);
        else sqlite3_column_int64(page, column);
    sqlite3_reset(page);
    times[run] = now() - start;
    if (rows != 30) return 1;
  }
  qsort(times, count, sizeof *times, ascending);
  printf("%f\n", times[count / 2]);
}
