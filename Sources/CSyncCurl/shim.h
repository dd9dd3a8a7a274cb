// Swift cannot call libcurl's variadic functions.
#include <curl/curl.h>

typedef size_t (*sync_data_callback)(char *, size_t, size_t, void *);

static inline void sync_set_long(CURL *easy, CURLoption option, long value) { curl_easy_setopt(easy, option, value); }

static inline void sync_set_text(CURL *easy, CURLoption option, const char *value) {
  curl_easy_setopt(easy, option, value);
}

static inline void sync_set_pointer(CURL *easy, CURLoption option, void *value) {
  curl_easy_setopt(easy, option, value);
}

static inline void sync_set_callbacks(CURL *easy, void *context, sync_data_callback header, sync_data_callback body,
                                      curl_opensocket_callback open, curl_prereq_callback connected,
                                      curl_debug_callback trace) {
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, context);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, context);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, context);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, connected);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, context);
  curl_easy_setopt(easy, CURLOPT_DEBUGFUNCTION, trace);
  curl_easy_setopt(easy, CURLOPT_DEBUGDATA, context);
}

static inline void sync_allow_only_http(CURL *easy) {
#if CURL_AT_LEAST_VERSION(7, 85, 0)
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
#else
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS, CURLPROTO_HTTP | CURLPROTO_HTTPS);
#endif
}

static inline const char *sync_default_ca_bundle(CURL *easy) {
  char *path = NULL;
#if CURL_AT_LEAST_VERSION(7, 84, 0)
  curl_easy_getinfo(easy, CURLINFO_CAINFO, &path);
#endif
  return path;
}

// Otherwise, ending a transfer whose name lookup hangs would block the loop until the lookup returns.
static inline void sync_never_wait_for_resolver(CURL *easy) {
#if CURL_AT_LEAST_VERSION(7, 87, 0)
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
}

static inline long sync_status(CURL *easy) {
  long status = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

static inline curl_off_t sync_downloaded_bytes(CURL *easy) {
  curl_off_t size = -1;
  curl_easy_getinfo(easy, CURLINFO_SIZE_DOWNLOAD_T, &size);
  return size;
}

static inline void sync_keep_connections(CURLM *multi, long count) {
  curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, count);
}

static inline void sync_share_tls_sessions(CURLSH *share) {
  curl_share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
}
