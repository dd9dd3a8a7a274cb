// Swift can call neither variadic functions nor macros that cast.
#include <sqlite3.h>

static inline int sync_db_config(sqlite3 *db, int option, int value) {
  return sqlite3_db_config(db, option, value, (int *)0);
}

static inline int sync_bind_text(sqlite3_stmt *statement, int index, const void *text, sqlite3_uint64 size) {
  return sqlite3_bind_text64(statement, index, size ? (const char *)text : "", size, SQLITE_STATIC, SQLITE_UTF8);
}

static inline int sync_bind_blob(sqlite3_stmt *statement, int index, const void *bytes, sqlite3_uint64 size) {
  return sqlite3_bind_blob64(statement, index, size ? bytes : "", size, SQLITE_STATIC);
}

static inline void sync_result_text(sqlite3_context *context, const void *text, sqlite3_uint64 size) {
  sqlite3_result_text64(context, size ? (const char *)text : "", size, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static inline int sync_disable_memory_statistics(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }

static inline int sync_keep_only_json_modules(sqlite3 *db) {
  const char *kept[] = {"json_each", "json_tree", 0};
  return sqlite3_drop_modules(db, kept);
}

// Takes or releases some locks of the write-ahead log through SQLite's own file, which knows of the
// other connections in this process. The connection must have read the database in WAL mode.
static inline int sync_lock_log(sqlite3 *db, int first, int count, int locked) {
  sqlite3_file *file = 0;
  int code = sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  if (code != SQLITE_OK) return code;
  int action = locked ? SQLITE_SHM_LOCK : SQLITE_SHM_UNLOCK;
  return file->pMethods->xShmLock(file, first, count, action | SQLITE_SHM_EXCLUSIVE);
}
